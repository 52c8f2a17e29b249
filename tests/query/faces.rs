//! `face` on solids whose faces are known.

use std::f64::consts::{FRAC_PI_2, TAU};

use fastrand::Rng;
use glam::{DAffine3, DVec2, DVec3};
use raypick::query::{Face, face, step_toward_face};
use raypick::scene::{Change, Scene};
use raypick::segment::FaceKind;
use raypick::work::Budget;

use crate::meshes::{Triangle, blob, point, scene_of, shape_of, sheet};
use crate::solids::{TrueFace, arc, knob, prism, turned};

fn triangles_of(face: &Face) -> &[u32] {
    &face.set.entries()[0].triangles
}

/// Shuffles the triangles, puts their corners through `write` and the object under `transform`, and asks for each face
/// from a few of its triangles, in a new scene and in one that knows other faces.
#[track_caller]
fn assert_recovered(faces: &[TrueFace], write: &dyn Fn(DVec3) -> DVec3, transform: DAffine3, scale: f64) {
    let mut rng = Rng::with_seed(13);
    let mut labelled: Vec<(usize, Triangle)> = Vec::new();
    for (index, face) in faces.iter().enumerate() {
        labelled.extend(face.triangles.iter().map(|triangle| (index, triangle.map(write))));
    }
    rng.shuffle(&mut labelled);
    let (labels, triangles): (Vec<_>, Vec<_>) = labelled.into_iter().unzip();
    let new_scene = || {
        let mut scene = Scene::default();
        scene.add(shape_of(&triangles), Change { transform: Some(transform), ..Change::default() }).unwrap();
        scene
    };
    let used = new_scene();
    for (index, truth) in faces.iter().enumerate() {
        let own: Vec<u32> = (0..).zip(&labels).filter(|&(_, &label)| label == index).map(|(at, _)| at).collect();
        for scene in [&new_scene(), &new_scene(), &used, &used] {
            let found = face(scene, 0, own[rng.usize(..own.len())]).unwrap();
            let got = (found.kind, triangles_of(&found).len(), found.is_concave);
            assert_eq!(got, (truth.kind, own.len(), truth.is_concave), "face {index}");
            assert_eq!(triangles_of(&found), own, "face {index}");
            assert_eq!(found.radius.is_some(), truth.radius.is_some());
            let ratio = found.radius.zip(truth.radius).map_or(1.0, |(found, truth)| found / (truth * scale));
            assert!((ratio - 1.0).abs() < 1e-3, "face {index}: the radius is {ratio} of the true one");
        }
    }
}

fn turn() -> DAffine3 {
    DAffine3::from_axis_angle(DVec3::new(1.0, 2.0, 3.0).normalize(), 0.7)
}

#[test]
fn each_kind_is_found_at_any_fineness() {
    for steps in [16, 24, 40, 72] {
        assert_recovered(&knob(steps), &|corner| corner, DAffine3::IDENTITY, 1.0);
    }
}

#[test]
fn scale_direction_distance_and_rounding_change_nothing() {
    let turned = |corner| turn().transform_point3(corner);
    for scale in [1e-6, 1e-3, 1e5] {
        assert_recovered(&knob(24), &|corner| turned(corner) * scale, DAffine3::IDENTITY, scale);
    }
    assert_recovered(&knob(24), &|corner| turned(corner) + DVec3::new(900.0, -1500.0, 400.0), DAffine3::IDENTITY, 1.0);
    let six_digits = |corner| turned(corner).map(|value| format!("{value:.5e}").parse().unwrap());
    assert_recovered(&knob(24), &six_digits, DAffine3::IDENTITY, 1.0);
}

#[test]
fn faces_are_told_in_the_world() {
    let mirror =
        DAffine3::from_translation(DVec3::splat(1e6)) * turn() * DAffine3::from_scale(DVec3::new(-3.0, 3.0, 3.0));
    assert_recovered(&knob(24), &|corner| corner, mirror, 3.0);
    // Round only once the object's transform has undone the squeeze.
    let squeeze = DVec3::new(0.5, 1.0, 2.0);
    assert_recovered(&knob(24), &|corner| corner * squeeze, DAffine3::from_scale(squeeze.recip()), 1.0);

    let (faces, mut scene) = (knob(24), Scene::default());
    let triangles: Vec<Triangle> = faces.iter().flat_map(|face| face.triangles.clone()).collect();
    scene.add(shape_of(&triangles), Change { transform: Some(mirror), ..Change::default() }).unwrap();
    let (heights, up) = ([7.5, 3.0, 0.0, -11.0, 4.5, 8.0, 10.0, 11.5, 15.75, 20.0], turn().matrix3.z_axis);
    let mut seed = 0;
    for (index, truth) in faces.iter().enumerate() {
        let found = face(&scene, 0, seed).unwrap();
        assert!(
            found.point.unwrap().distance(mirror.transform_point3(DVec3::Z * heights[index])) < 1e-3,
            "face {index}"
        );
        match (index, found.axis.map(|axis| axis.dot(up))) {
            (9, along) => assert_eq!(along, None),
            (0 | 2, along) => assert!((along.unwrap() + 1.0).abs() < 1e-9),
            (3 | 6, along) => assert!((along.unwrap() - 1.0).abs() < 1e-9),
            (_, along) => assert!((along.unwrap().abs() - 1.0).abs() < 1e-9),
        }
        seed += truth.triangles.len() as u32;
    }
}

#[test]
fn a_prism_has_planes() {
    for sides in [3, 4, 6, 8] {
        assert_recovered(&prism(sides), &|corner| turn().transform_point3(corner), DAffine3::IDENTITY, 1.0);
    }
}

#[test]
fn faces_go_on_across_t_junctions_and_hairline_cracks() {
    let mut split = knob(24);
    for face in split.iter_mut().filter(|face| face.kind <= FaceKind::Cylinder) {
        for index in (1..face.triangles.len()).step_by(6) {
            let [a, b, c] = face.triangles[index];
            face.triangles[index] = [a, b, c.midpoint(a)];
            face.triangles.push([c.midpoint(a), b, c]);
        }
    }
    assert_recovered(&split, &|corner| corner, DAffine3::IDENTITY, 1.0);

    let (mut cracked, mut rng) = (knob(24), Rng::with_seed(5));
    for corner in cracked.iter_mut().flat_map(|face| &mut face.triangles).flatten() {
        *corner += point(&mut rng) * 2e-5;
    }
    assert_recovered(&cracked, &|corner| corner, DAffine3::IDENTITY, 1.0);
}

#[test]
fn a_rough_surface_has_no_simple_faces() {
    let triangles = blob(&mut Rng::with_seed(3), 64, 0.002, &|point| point * DVec3::new(1.0, 1.3, 0.8));
    let scene = scene_of(&triangles);
    for seed in (256..triangles.len() as u32 - 256).step_by(97) {
        assert_eq!(face(&scene, 0, seed).unwrap().kind, FaceKind::Other, "triangle {seed}");
    }
}

#[test]
fn a_free_form_stops_at_the_tangent_faces_beside_it() {
    let shoulder: Vec<DVec2> = arc([0.0, 0.0], 1.0, [0.0, FRAC_PI_2], 12)
        .iter()
        .map(|point| DVec2::new(4.0 + 6.0 * point.x, 8.0 + 3.5 * point.y))
        .collect();
    let face = |kind, profile: &[DVec2], radius: Option<f64>| TrueFace {
        kind,
        triangles: turned(profile, 32),
        radius,
        is_concave: radius.map(|_| false),
    };
    let faces = [
        face(FaceKind::Cylinder, &[DVec2::new(10.0, 0.0), shoulder[0]], Some(10.0)),
        face(FaceKind::Other, &shoulder, None),
        face(FaceKind::Plane, &[shoulder[12], DVec2::new(0.0, 11.5)], None),
    ];
    assert_recovered(&faces, &|corner| corner, DAffine3::IDENTITY, 1.0);
}

#[test]
fn a_huge_face_is_found_in_steps() {
    let flat = sheet(300, 200, &|x, y| turn().transform_point3(DVec3::new(x, y, 0.0)));
    let round = sheet(300, 200, &|x, y| (DVec2::from_angle(x / 100.0) * 50.0).extend(y));
    let wavy = sheet(300, 200, &|x, y| DVec3::new(x, y, (x / 9.0).sin() * (y / 7.0).cos() * 3.0));
    for (triangles, kind) in [(flat, FaceKind::Plane), (round, FaceKind::Cylinder), (wavy, FaceKind::Other)] {
        let scene = scene_of(&triangles);
        let steps =
            (1..).find(|_| step_toward_face(&scene, 0, 60_300, &mut Budget::frame(|| 0.0)).unwrap().is_some()).unwrap();
        let found = face(&scene, 0, 60_300).unwrap();
        assert!(steps >= 3, "{kind:?} took {steps} steps");
        assert_eq!((found.kind, triangles_of(&found).len()), (kind, triangles.len()));
    }
}

#[test]
fn a_face_has_its_area_and_its_sweep() {
    let (faces, mut seed) = (knob(24), 0);
    let scale = DAffine3::from_scale(DVec3::splat(2.0));
    for steps in [6, 13, 23, 24] {
        let is_kept = |triangle: &&Triangle| {
            (triangle.iter().sum::<DVec3>().truncate().to_angle() + TAU) % TAU < TAU * f64::from(steps) / 24.0
        };
        let kept: Vec<Vec<Triangle>> =
            faces.iter().map(|face| face.triangles.iter().filter(is_kept).copied().collect()).collect();
        let mut scene = Scene::default();
        scene.add(shape_of(&kept.concat()), Change { transform: Some(turn() * scale), ..Change::default() }).unwrap();
        for (truth, triangles) in faces.iter().zip(&kept) {
            let found = face(&scene, 0, seed + triangles.len() as u32 - 1).unwrap();
            let area: f64 = triangles.iter().map(|[a, b, c]| (b - a).cross(c - a).length() * 2.0).sum();
            assert_eq!((found.id, found.kind, found.sweep.is_some()), (seed, truth.kind, truth.kind.has_sweep()));
            assert!((found.area / area - 1.0).abs() < 1e-5, "{found:?}");
            assert!(found.sweep.is_none_or(|sweep| (sweep - 15.0 * f64::from(steps)).abs() < 1e-2), "{found:?}");
            seed += triangles.len() as u32;
        }
        seed = 0;
    }
}

#[test]
fn a_hole_is_concave_however_its_solid_is_wound() {
    let mut faces = knob(24);
    faces.iter_mut().flat_map(|face| &mut face.triangles).for_each(|triangle| triangle.swap(0, 1));
    assert_recovered(&faces, &|corner| corner, DAffine3::IDENTITY, 1.0);

    let ball = |radius, angles| turned(&arc([0.0, 0.0], radius, angles, 12), 24);
    let hollow = scene_of(&[ball(5.0, [-FRAC_PI_2, FRAC_PI_2]), ball(2.0, [FRAC_PI_2, -FRAC_PI_2])].concat());
    assert_eq!([0, 1000].map(|seed| face(&hollow, 0, seed).unwrap().is_concave), [Some(false), Some(true)]);
}

fn extruded(kind: FaceKind, outline: &[DVec2], radius: Option<f64>, is_concave: Option<bool>) -> TrueFace {
    let wall = |pair: &[DVec2]| {
        let [a, b, c, d] = [(0, 0.0), (1, 0.0), (1, 9.0), (0, 9.0)].map(|(end, z)| pair[end].extend(z));
        [[a, b, c], [a, c, d]]
    };
    TrueFace { kind, triangles: outline.windows(2).flat_map(wall).collect(), radius, is_concave }
}

#[test]
fn two_fillets_part_at_their_inflection() {
    let faces = [
        extruded(FaceKind::Cylinder, &arc([-3.0, 0.0], 3.0, [-FRAC_PI_2, 0.0], 6), Some(3.0), Some(false)),
        extruded(FaceKind::Cylinder, &arc([2.0, 0.0], 2.0, [TAU / 2.0, FRAC_PI_2], 6), Some(2.0), Some(true)),
    ];
    assert_recovered(&faces, &|corner| corner, DAffine3::IDENTITY, 1.0);
}

#[test]
fn a_flat_on_a_shaft_is_a_plane() {
    for gap in [0.5, 0.7, 1.0] {
        let round = arc([0.0, 0.0], 4.0, [gap / 2.0, TAU - gap / 2.0], 40);
        let faces = [
            extruded(FaceKind::Cylinder, &round, Some(4.0), Some(false)),
            extruded(FaceKind::Plane, &[round[40], round[0]], None, None),
        ];
        assert_recovered(&faces, &|corner| turn().transform_point3(corner), DAffine3::IDENTITY, 1.0);
    }
}

#[test]
fn a_coarse_hole_is_a_cylinder() {
    for sides in 7..12 {
        let triangles = turned(&[DVec2::new(2.0, 5.0), DVec2::new(2.0, 0.0)], sides);
        let hole = TrueFace { kind: FaceKind::Cylinder, triangles, radius: Some(2.0), is_concave: Some(true) };
        assert_recovered(&[hole], &|corner| turn().transform_point3(corner), DAffine3::IDENTITY, 1.0);
    }
}

#[test]
fn three_decimals_are_enough() {
    let three_decimals = |corner| (turn().transform_point3(corner) * 1e3).round() / 1e3;
    assert_recovered(&knob(24), &three_decimals, DAffine3::IDENTITY, 1.0);
}
