use std::collections::BTreeSet;

use fastrand::Rng;
use glam::{DVec2, DVec3};
use raypick::geom::{Rect, Region};
use raypick::query::{Filter, SelectOptions, select};

use crate::meshes::members;
use crate::stage::{SIZE, Stage};

type Holds = Box<dyn Fn(DVec2) -> bool>;

/// A box, a triangular lasso or a dab, with a plain test of whether it holds a point. All three are convex.
fn random_region(rng: &mut Rng, kind: usize) -> (Region, Holds) {
    let [a, b, c] = [0; 3].map(|_| DVec2::new(rng.f64(), rng.f64()) * SIZE);
    match kind % 3 {
        0 => (Region::rectangle(Rect::spanning(a, b)), Box::new(move |p| ((p - a) * (p - b)).max_element() <= 0.0)),
        1 => {
            let turns = move |p: DVec2| [(a, b), (b, c), (c, a)].map(|(from, to)| (to - from).perp_dot(p - from) > 0.0);
            (Region::lasso(&[a, b, c]).unwrap(), Box::new(move |p| turns(p) == [turns(p)[0]; 3]))
        }
        _ => (Region::brush(&[a], 12.0).unwrap(), Box::new(move |p| p.distance(a) <= 12.0)),
    }
}

fn selected(stage: &Stage, region: &Region, through: bool, contained: bool) -> BTreeSet<(u32, u32)> {
    let set =
        select(&stage.scene, &stage.view, region, SelectOptions { through, contained, whole: None }, Filter::NONE)
            .unwrap();
    members(&set).into_iter().collect()
}

pub fn assert_visible_is_what_rays_see(stage: &Stage, region: &Region, holds: &dyn Fn(DVec2) -> bool) -> usize {
    let centres = (0..SIZE as usize * SIZE as usize)
        .map(|pixel| DVec2::new(pixel as f64 % SIZE, (pixel as f64 / SIZE).floor()) + 0.5);
    let at_pixels = centres.filter(|&centre| holds(centre)).filter_map(|centre| Some(stage.seen_at(centre)?.0));
    let at_centroids = (0..stage.world.len()).filter(|&index| {
        let centroid = stage.world[index].iter().sum::<DVec3>() / 3.0;
        stage.view.sees(centroid).is_some() && holds(stage.on_screen(centroid)) && stage.is_uncovered(centroid, index)
    });
    let expected: BTreeSet<_> = at_pixels.chain(at_centroids).map(|index| stage.names[index]).collect();
    assert_eq!(selected(stage, region, false, false), expected);
    expected.len()
}

#[test]
fn what_is_visible_is_what_a_ray_for_each_sample_sees() {
    let (mut rng, mut found) = (Rng::with_seed(30), 0);
    for kind in 0..30 {
        let (stage, (region, holds)) = (Stage::random(&mut rng), random_region(&mut rng, kind));
        found += assert_visible_is_what_rays_see(&stage, &region, &holds);
    }
    assert!(found > 500, "{found}");
}

#[test]
fn through_takes_what_overlaps_and_contained_what_lies_within() {
    let (mut rng, mut within) = (Rng::with_seed(31), 0);
    for kind in 0..30 {
        let (stage, (region, holds)) = (Stage::random(&mut rng), random_region(&mut rng, kind));
        let [overlapping, contained] = [false, true].map(|contained| selected(&stage, &region, true, contained));
        for (triangle, name) in stage.world.iter().zip(&stage.names) {
            let [a, b, c] = triangle.map(|corner| stage.on_screen(corner));
            if ![a, b, c].iter().all(|&corner| stage.view.viewport.contains(corner)) {
                continue;
            }
            assert_eq!(contained.contains(name), [a, b, c].into_iter().all(&holds));
            if [a, b, c, (a + b + c) / 3.0].into_iter().any(&holds) {
                assert!(overlapping.contains(name));
            } else if !Rect::spanning(a, b).including(c).meets(region.bounds()) {
                assert!(!overlapping.contains(name));
            }
        }
        assert!(selected(&stage, &region, false, true).is_subset(&contained));
        within += contained.len();
    }
    assert!(within > 500, "{within}");
}
