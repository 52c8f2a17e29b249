use std::collections::BTreeSet;

use fastrand::Rng;
use glam::DVec3;
use raypick::query::{expand, grow};
use raypick::scene::{Change, SetBuilder, TriangleSet};

use crate::meshes::{Triangle, blob, coordinates, members, point, scene_of, sheet};

fn set_of(triangles: &BTreeSet<(u32, u32)>) -> TriangleSet {
    let mut set = SetBuilder::default();
    triangles.iter().for_each(|&(object, triangle)| set.push(object, triangle).unwrap());
    set.finish().unwrap()
}

#[test]
fn expand_agrees_with_comparing_every_pair_of_triangles() {
    let (mut rng, mut sizes) = (Rng::with_seed(90), BTreeSet::new());
    for _ in 0..6 {
        // With holes, so that some triangles touch at nothing but a vertex.
        let mut triangles = blob(&mut rng, 12, 0.1, &|point| point);
        triangles.retain(|_| rng.f64() < 0.7);
        rng.shuffle(&mut triangles);
        triangles[0][1].x = f64::NAN;
        let mut scene = scene_of(&triangles);
        scene.instance(0, Change::default()).unwrap();
        let touch = |a: u32, b: u32| {
            a == b
                || (a != 0
                    && b != 0
                    && triangles[a as usize].iter().any(|corner| triangles[b as usize].contains(corner)))
        };
        let all = || (0..2).flat_map(|object| (0..triangles.len() as u32).map(move |triangle| (object, triangle)));
        for rings in [-40i32, -3, -2, -1, 0, 1, 2, 3, 40] {
            let (toward, least) = (point(&mut rng).normalize(), if rings < 0 { -0.7 } else { 0.9 });
            let start: BTreeSet<_> = all().filter(|&(_, at)| triangles[at as usize][0].dot(toward) > least).collect();
            let mut expected = start.clone();
            for _ in 0..rings.abs().min(20) {
                let is_next = |&(object, own): &(u32, u32)| {
                    let mut around = (0..triangles.len() as u32).filter(|&other| touch(own, other));
                    let is_in = |other| expected.contains(&(object, other));
                    if rings > 0 { around.any(is_in) } else { around.all(is_in) }
                };
                expected = all().filter(is_next).collect();
            }
            assert_eq!(expand(&scene, &set_of(&start), rings).unwrap(), set_of(&expected), "{rings}");
            sizes.insert(expected.len());
        }
    }
    assert!(sizes.len() > 20, "{sizes:?}");
}

#[test]
fn expand_follows_moved_vertices() {
    let mut strip = sheet(4, 1, &|x, y| DVec3::new(x, y, 0.0));
    let mut scene = scene_of(&strip);
    assert_eq!(expand(&scene, &TriangleSet::single(0, 0), i32::MAX).unwrap().triangle_count(), 8);
    strip[4..].iter_mut().flatten().for_each(|corner| corner.z = 1.0);
    scene.update(0, Change::default(), Some(coordinates(&strip))).unwrap();
    assert_eq!(expand(&scene, &TriangleSet::single(0, 0), i32::MAX).unwrap().triangle_count(), 4);
}

fn flooded(triangles: &[Triangle]) -> [usize; 2] {
    let scene = scene_of(triangles);
    let rings = expand(&scene, &TriangleSet::single(0, 0), i32::MAX).unwrap();
    [members(&grow(&scene, 0, 0, 180.0, &[]).unwrap()).len(), rings.triangle_count()]
}

#[test]
fn vertices_that_differ_by_rounding_are_one() {
    let mut rng = Rng::with_seed(91);
    for (scale, centre) in [(1.0, 0.0), (1e-6, 0.0), (1e5, 0.0), (1.0, 300.0)] {
        // Every copy of a vertex is off by up to a step of f32, and a zero by the noise of f64.
        let mut triangles = sheet(20, 20, &|x, y| (DVec3::new(x - 10.0, y - 10.0, 0.0) + centre) * scale);
        for value in triangles.iter_mut().flatten().flat_map(|corner| corner.as_mut().iter_mut()) {
            let stepped = f32::from_bits((*value as f32).to_bits().wrapping_add_signed(rng.i32(-1..=1)));
            *value = if *value == 0.0 { (rng.f64() - 0.5) * 1e-15 * scale } else { stepped.into() };
        }
        assert_eq!(flooded(&triangles), [800; 2], "{scale} {centre}");
    }
}

#[test]
fn a_gap_stays_a_gap_however_small_the_mesh_and_however_far_a_stray() {
    for (scale, gap, expected) in [(1.0, 5e-17, 4), (1.0, 1e-4, 4), (1.0, 0.05, 2), (1e-9, 0.05, 2), (1e-9, 5e-17, 4)] {
        let plate = |left: f64| sheet(1, 1, &move |x, y| DVec3::new(left + x * 10.0, y * 10.0, 0.0) * scale);
        let stray = vec![[DVec3::X, DVec3::Y, DVec3::Z].map(|corner| corner * 1e12)];
        assert_eq!(flooded(&[plate(-10.0), plate(gap), stray].concat()), [expected; 2], "{scale} {gap}");
    }
}
