use std::collections::BTreeSet;

use fastrand::Rng;
use glam::{DAffine3, DVec3};
use raypick::geom::Plane;
use raypick::mesh::{Coordinates, MeshSource};
use raypick::query::{grow, measure};
use raypick::scene::{Change, Scene, Shape, TriangleSet};

use crate::meshes::{Triangle, blob, cube, members, point, reversed, scattered, scene_of, sheet};

fn normal([a, b, c]: Triangle) -> DVec3 {
    (b - a).cross(c - a) / 2.0
}

/// For a mesh whose triangles are all wound alike.
fn plain_flood(triangles: &[Triangle], seed: usize, degrees: f64) -> Vec<(u32, u32)> {
    let (mut taken, mut waiting) = (BTreeSet::from([seed]), vec![seed]);
    while let Some(from) = waiting.pop() {
        for (to, other) in triangles.iter().enumerate() {
            let shares_an_edge = other.iter().filter(|corner| triangles[from].contains(corner)).count() == 2;
            let is_smooth = || normal(*other).angle_between(normal(triangles[from])).to_degrees() <= degrees;
            if shares_an_edge && is_smooth() && taken.insert(to) {
                waiting.push(to);
            }
        }
    }
    taken.into_iter().map(|triangle| (0, triangle as u32)).collect()
}

#[test]
fn grow_agrees_with_a_plain_flood_however_triangles_are_wound() {
    let (mut rng, mut sizes) = (Rng::with_seed(50), BTreeSet::new());
    for _ in 0..6 {
        let mut triangles = blob(&mut rng, 14, 0.15, &|point| point);
        triangles.retain(|[a, b, c]| a != b && b != c && c != a);
        rng.shuffle(&mut triangles);
        let flipped: Vec<_> =
            triangles.iter().map(|&[a, b, c]| if rng.bool() { [a, c, b] } else { [a, b, c] }).collect();
        let scene = scene_of(&flipped);
        for degrees in [5.0, 15.0, 25.0, 60.0] {
            let seed = rng.usize(..triangles.len());
            let found = members(&grow(&scene, 0, seed as u32, degrees, &[]).unwrap());
            assert_eq!(found, plain_flood(&triangles, seed, degrees));
            sizes.insert(found.len());
        }
    }
    assert!(sizes.len() > 8, "{sizes:?}");
}

#[test]
fn grow_stops_at_a_clip_plane_and_refuses_a_seed_that_is_not_there() {
    let scene = scene_of(&sheet(10, 1, &|x, y| DVec3::new(x, y, 0.0)));
    let cut = Plane { normal: DVec3::NEG_X, offset: 3.5 };
    assert_eq!(members(&grow(&scene, 0, 0, 1.0, &[cut]).unwrap()).len(), 8);
    assert!(grow(&scene, 0, 20, 1.0, &[]).unwrap_err().message.contains("no triangle 20"));
}

#[test]
fn grow_takes_all_of_one_side_of_a_two_sided_sheet() {
    let front = sheet(6, 5, &|x, y| DVec3::new(x, y, x * x / 64.0));
    let scene = scene_of(&[front.clone(), reversed(front)].concat());
    for (seed, side) in [(7, 0..60), (67, 60..120)] {
        assert_eq!(members(&grow(&scene, 0, seed, 20.0, &[]).unwrap()), side.map(|own| (0, own)).collect::<Vec<_>>());
    }
}

#[test]
fn a_cube_has_its_figures_far_away_and_in_a_mirror() {
    let (mut scene, far) = (scene_of(&cube()), DVec3::new(4e8, -3e8, 1e7));
    let transform = Some(DAffine3::from_translation(far) * DAffine3::from_scale(DVec3::new(-1.0, 2.0, 3.0)));
    scene.update(0, Change { transform, ..Change::default() }, None).unwrap();
    let whole = measure(&scene, None).unwrap();
    assert_eq!((whole.triangles, whole.area, whole.normal), (12.0, 88.0, DVec3::ZERO));
    assert!((whole.volume - 48.0).abs() < 1e-9 && whole.centroid.abs_diff_eq(far, 1e-6));
    assert_eq!(measure(&scene, Some(&TriangleSet::single(0, 0))).unwrap().normal, DVec3::NEG_X);
}

#[test]
fn measure_agrees_with_plain_sums() {
    let mut rng = Rng::with_seed(51);
    let triangles = scattered(&mut rng, 3001, 0.3);
    let transform =
        DAffine3::from_cols(point(&mut rng) + DVec3::X * 3.0, DVec3::new(0.4, 1.0, 0.0), DVec3::Z, point(&mut rng));
    let mut scene = scene_of(&triangles);
    scene.update(0, Change { transform: Some(transform), ..Change::default() }, None).unwrap();
    let world = || triangles.iter().map(|triangle| triangle.map(|corner| transform.transform_point3(corner)));
    let area: f64 = world().map(|triangle| normal(triangle).length()).sum();
    let moment: DVec3 = world().map(|triangle| triangle.iter().sum::<DVec3>() / 3.0 * normal(triangle).length()).sum();
    let found = measure(&scene, None).unwrap();
    assert!((found.area / area - 1.0).abs() < 1e-12 && found.centroid.abs_diff_eq(moment / area, 1e-10));
    assert!(found.normal.abs_diff_eq(world().map(normal).sum::<DVec3>().normalize(), 1e-10));
}

/// A slanted hole of radius 2 and depth 5, whose far end is wider by `taper` of its depth.
fn wall(segments: usize, rings: usize, taper: f64, center: DVec3, round: fn(f64) -> f64) -> Vec<Triangle> {
    let (u, v) = AXIS.any_orthonormal_pair();
    let corner = |segment: usize, ring: usize| {
        let (sin, cos) = ((segment % segments) as f64 / segments as f64 * std::f64::consts::TAU).sin_cos();
        let depth = 5.0 * ring as f64 / rings as f64;
        (center + (u * cos + v * sin) * (2.0 + taper * depth) + AXIS * depth).map(round)
    };
    let quad = |at: usize| {
        let [a, b, c, d] = [(0, 0), (1, 0), (1, 1), (0, 1)].map(|(x, y)| corner(at % segments + x, at / segments + y));
        [[a, b, c], [a, c, d]]
    };
    (0..segments * rings).flat_map(quad).collect()
}

const AXIS: DVec3 = DVec3::new(2.0 / 7.0, 3.0 / 7.0, 6.0 / 7.0);

#[test]
fn a_holes_wall_has_no_normal_but_a_slight_taper_has() {
    let normal_of = |triangles: &[Triangle]| {
        let positions = Coordinates::Double(triangles.as_flattened().iter().flat_map(DVec3::to_array).collect());
        let mut scene = Scene::default();
        let shape = Shape::new(MeshSource { positions, ..MeshSource::default() }).unwrap();
        scene.add(shape, Change::default()).unwrap();
        measure(&scene, None).unwrap().normal
    };
    let near = DVec3::new(120.3, -45.1, 17.7);
    let check = |center: DVec3, taper: f64, round: fn(f64) -> f64| {
        for (segments, rings) in [(12, 1), (64, 1), (300, 40)] {
            assert_eq!(normal_of(&wall(segments, rings, 0.0, center, round)), DVec3::ZERO, "{center} {segments}");
            assert!(
                normal_of(&wall(segments, rings, taper, center, round)).dot(AXIS).abs() > 0.99,
                "{taper} {segments}"
            );
        }
    };
    check(near, 2e-5, |value| f64::from(value as f32));
    check(near, 1e-3, |value| format!("{value:.5e}").parse().unwrap());
    check(near, 2e-4, |value| format!("{value:.6e}").parse().unwrap());
    check(DVec3::new(4e5, 5e6, 300.0), 1e-5, |value| format!("{value:.6}").parse().unwrap());
    let speck = [DVec3::ZERO, DVec3::X, DVec3::Y].map(|corner| corner + 500_000.0);
    assert_eq!(normal_of(&[speck]), DVec3::Z);
}

#[test]
fn grow_crosses_an_edge_of_many_triangles_to_those_that_continue() {
    let mut rng = Rng::with_seed(58);
    for blades in [3, 12, 40, 300] {
        let tips: Vec<_> = (0..blades).map(|_| point(&mut rng).with_z(0.0).normalize().as_vec3().as_dvec3()).collect();
        let scene = scene_of(&tips.iter().map(|&tip| [DVec3::NEG_Z, DVec3::Z, tip]).collect::<Vec<_>>());
        for degrees in [1.0, 10.0, 40.0, 180.0] {
            let (mut taken, mut waiting) = (BTreeSet::from([0]), vec![0]);
            while let Some(from) = waiting.pop() {
                let continues = |&to: &usize| (-tips[from]).angle_between(tips[to]).to_degrees() <= degrees;
                waiting.extend((0..blades).filter(continues).filter(|&to| taken.insert(to)));
            }
            let expected: Vec<_> = taken.into_iter().map(|triangle| (0, triangle as u32)).collect();
            assert_eq!(members(&grow(&scene, 0, 0, degrees, &[]).unwrap()), expected, "{blades} at {degrees}");
        }
    }
}
