//! The geometry that queries take short cuts through: walls, layers, slivers and dense parts.

use fastrand::Rng;
use glam::{DAffine3, DVec2, DVec3};
use raypick::geom::{Rect, Region};
use raypick::query::{Filter, PickRadii, SelectOptions, pick, select};

use crate::meshes::{Triangle, blob, members, point, scattered, sheet};
use crate::select::assert_visible_is_what_rays_see;
use crate::stage::{SIZE, Stage, view_from};

fn wall(half_width: f64, z: f64) -> Vec<Triangle> {
    sheet(1, 1, &|u, v| DVec3::new((2.0 * u - 1.0) * half_width, (2.0 * v - 1.0) * half_width * 0.875, z))
}

fn stage(rng: &mut Rng, objects: &[Vec<Triangle>]) -> Stage {
    let objects: Vec<_> = objects.iter().map(|triangles| (triangles.clone(), DAffine3::IDENTITY)).collect();
    Stage::new(&objects, view_from(DVec3::Z * 6.0 + point(rng), rng.bool()))
}

fn everywhere() -> Region {
    Region::rectangle(Rect::spanning(DVec2::ZERO, DVec2::splat(SIZE)))
}

fn visible(stage: &Stage, region: &Region, contained: bool) -> Vec<(u32, u32)> {
    let options = SelectOptions { through: false, contained, whole: None };
    members(&select(&stage.scene, &stage.view, region, options, Filter::NONE).unwrap())
}

#[test]
fn walls_layers_slivers_and_closed_parts_show_what_rays_see() {
    let mut rng = Rng::with_seed(70);
    for round in 0..8 {
        let mut ball = blob(&mut rng, 20, 0.1, &|point| point * 0.5 + DVec3::new(0.5, 0.0, -1.0 + 0.25 * round as f64));
        ball.retain(|[a, b, c]| a != b && b != c && c != a);
        let slivers = scattered(&mut rng, 150, 1.5).into_iter().map(|[a, b, _]| [a, b, b + 1.0 / 64.0]);
        let slivers = slivers.map(|triangle| triangle.map(|corner| corner.as_vec3().as_dvec3())).collect();
        let mut objects = vec![ball, slivers, scattered(&mut rng, 200, 0.05)];
        objects.extend((0..12).map(|layer| wall([1.0, 8.0][round % 2] + 0.125 * layer as f64, -0.0625 * layer as f64)));
        rng.shuffle(&mut objects);
        assert!(assert_visible_is_what_rays_see(&stage(&mut rng, &objects), &everywhere(), &|_| true) > 50);
    }
}

#[test]
fn coincident_layers_are_all_seen_and_hide_what_is_behind() {
    let mut rng = Rng::with_seed(71);
    for layers in [2, 20] {
        let mut objects = vec![wall(1.5, 0.0); layers];
        objects.push(blob(&mut rng, 20, 0.0, &|point| point * 0.3 - DVec3::Z * 0.5));
        let expected: Vec<_> = (0..layers as u32).flat_map(|layer| [(layer, 0), (layer, 1)]).collect();
        let stage = stage(&mut rng, &objects);
        assert_eq!(visible(&stage, &everywhere(), false), expected);
        // Away from the centroids only pixels count, and there the lowest object wins the tie.
        let corner = stage.on_screen(DVec3::new(1.2, 0.0, 0.0));
        let seen = visible(&stage, &Region::brush(&[corner], 1.5).unwrap(), false);
        assert!(!seen.is_empty() && seen.iter().all(|&(object, _)| object == 0), "{seen:?}");
    }
}

#[test]
fn a_snap_passes_over_what_a_wall_hides_and_takes_what_pokes_through() {
    let mut rng = Rng::with_seed(72);
    for (z, pokes) in [(-0.5, false), (-0.2501, false), (-0.24, true)] {
        let ball = blob(&mut rng, 40, 0.0, &|point| point * 0.25 + DVec3::Z * z);
        let stage = stage(&mut rng, &[wall(8.0, 0.0), ball]);
        let (at, radii) = (stage.on_screen(DVec3::ZERO) + 2.0, PickRadii { snap: 6.0, ..PickRadii::default() });
        let hit = pick(&stage.scene, &stage.view, at, radii, Filter::NONE).unwrap().unwrap();
        assert_eq!(hit.object, 0);
        assert_eq!(hit.snap.map(|snap| (snap.object, snap.point.z >= 0.0)), pokes.then_some((1, true)));
    }
}

#[test]
fn rows_of_a_brush_that_just_touch_contain_what_they_cover() {
    let stage = stage(&mut Rng::with_seed(73), &[wall(1.0, 0.0)]);
    for (radius, expected) in [(3.0, 2), (2.9, 0)] {
        let ends = (0..18).map(|end| DVec2::new(if (end + 1) & 2 == 0 { 0.0 } else { SIZE }, f64::from(end / 2 * 6)));
        assert_eq!(visible(&stage, &Region::brush(&ends.collect::<Vec<_>>(), radius).unwrap(), true).len(), expected);
    }
}
