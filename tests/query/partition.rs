//! Faces are one partition of any mesh, whatever is asked first and however the work is cut into steps.

use std::f64::consts::TAU;

use fastrand::Rng;
use glam::{DVec2, DVec3};
use raypick::query::{face, step_toward_face};
use raypick::segment::FaceKind;
use raypick::work::Budget;

use crate::meshes::{Triangle, awkward, blob, point, scene_of};
use crate::solids::{arc, knob, prism, tube, turned};

#[track_caller]
fn assert_one_partition(name: &str, triangles: &[Triangle], rng: &mut Rng) {
    let (ascending, shuffled) = (scene_of(triangles), scene_of(triangles));
    let mut order: Vec<u32> = (0..triangles.len() as u32).collect();
    let mut ids = vec![None; triangles.len()];
    for &seed in &order {
        if ids[seed as usize].is_none() {
            let found = face(&ascending, 0, seed).unwrap();
            assert_eq!(found.id, seed, "{name}: a face has the id of its lowest triangle, and holds its seed");
            for &triangle in &found.set.entries()[0].triangles {
                assert_eq!(ids[triangle as usize].replace(seed), None, "{name}: {triangle} is in two faces");
            }
        }
    }

    rng.shuffle(&mut order);
    // A pointer that passes over the mesh leaves work half done.
    for &seed in order.iter().rev().take(40) {
        step_toward_face(&shuffled, 0, seed, &mut Budget::of(rng.usize(1..20_000))).unwrap();
    }
    for &seed in order.iter().take(60) {
        let id = ids[seed as usize].unwrap();
        assert_eq!(face(&shuffled, 0, seed).unwrap(), face(&ascending, 0, id).unwrap(), "{name}: triangle {seed}");
    }
    assert!(face(&shuffled, 0, triangles.len() as u32).is_err());
}

fn random_tube(rng: &mut Rng) -> Vec<Triangle> {
    let (waves, bend) = ([point(rng), point(rng)], 10f64.powf(-2.0 * rng.f64()));
    let centre = |at: f64| DVec3::X * at * 10.0 + (waves[0] * (at * 5.0).sin() + waves[1] * at * at) * bend;
    tube(&centre, 0.1 + rng.f64() * 0.2, rng.usize(8..32), rng.usize(20..120))
}

#[test]
fn any_order_of_questions_gives_one_partition() {
    let mut rng = Rng::with_seed(8);
    for (name, triangles) in awkward(&mut rng) {
        assert_one_partition(name, &triangles, &mut rng);
    }
    for round in 0..12 {
        let solid = [knob(rng.usize(7..40)), prism(rng.usize(3..14))].into_iter().flatten();
        let mut solid: Vec<Triangle> = solid.flat_map(|face| face.triangles).collect();
        let noise = 10f64.powf(-7.0 * rng.f64()) * f64::from(round % 2);
        for corner in solid.iter_mut().flatten() {
            *corner += (*corner * 1e3).map(f64::sin) * noise;
        }
        rng.shuffle(&mut solid);
        solid.truncate(solid.len() - rng.usize(..20));
        solid.iter_mut().step_by(17).for_each(|triangle| triangle.swap(0, 1));
        assert_one_partition(&format!("solid {round}"), &solid, &mut rng);
        assert_one_partition(&format!("tube {round}"), &random_tube(&mut rng), &mut rng);
        let rough = blob(&mut rng, 24, noise, &|point| point * DVec3::new(1.0, 1.1, 1.0));
        assert_one_partition(&format!("blob {round}"), &rough, &mut rng);
    }
}

#[test]
fn a_tube_that_bends_freely_is_one_free_form() {
    let knot = |at: f64| (DVec2::from_angle(9.0 * at) * (2.0 + (13.5 * at).cos())).extend((13.5 * at).sin());
    let wave = |at: f64| DVec3::new(at * 30.0, (at * TAU).sin() * 3.0, at * at * 4.0);
    for (name, centre) in [("knot", &knot as &dyn Fn(f64) -> DVec3), ("wave", &wave)] {
        for (around, along) in [(48, 900), (16, 200), (12, 64)] {
            let triangles = tube(centre, 0.4, around, along);
            let found = face(&scene_of(&triangles), 0, triangles.len() as u32 / 2).unwrap();
            let got = (found.kind, found.set.triangle_count());
            assert_eq!(got, (FaceKind::Other, triangles.len()), "{name}, {around} by {along}");
        }
    }
}

#[test]
fn a_turned_or_extruded_curve_is_one_free_form() {
    for steps in [9, 16, 60] {
        let curve: Vec<DVec2> =
            arc([0.0, 0.0], 1.0, [-1.2, 0.9], steps).iter().map(|at| at * DVec2::new(4.0, 7.0) + 2.0).collect();
        let wall = |pair: &[DVec2]| {
            let [a, b, c, d] = [(0, 0.0), (1, 0.0), (1, 5.0), (0, 5.0)].map(|(end, z)| pair[end].extend(z));
            [[a, b, c], [a, c, d]]
        };
        for (name, triangles) in
            [("turned", turned(&curve, 32)), ("extruded", curve.windows(2).flat_map(wall).collect())]
        {
            let found = face(&scene_of(&triangles), 0, 0).unwrap();
            assert_eq!((found.kind, found.set.triangle_count()), (FaceKind::Other, triangles.len()), "{name}, {steps}");
        }
    }
}
