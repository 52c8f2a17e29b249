//! What meets what, on meshes where that is known.

use fastrand::Rng;
use glam::{DQuat, DVec3};
use raypick::topology::HalfEdge;
use raypick::work::Budget;

use crate::meshes::{Triangle, awkward, blob, brick_cube, cube, moved, point, reversed, shape_of, sheet};

fn half_edges(triangles: &[Triangle]) -> impl Iterator<Item = HalfEdge> {
    (0..triangles.len() as u32 * 3).map(HalfEdge)
}

fn shells_of(triangles: &[Triangle]) -> Vec<u32> {
    let shape = shape_of(triangles);
    (0..triangles.len() as u32).map(|triangle| shape.topology().unwrap().shell(triangle)).collect()
}

#[test]
fn meeting_is_mutual_and_the_same_in_steps() {
    let mut rng = Rng::with_seed(110);
    let mut meshes = awkward(&mut rng);
    meshes.extend([("bricks", brick_cube(5)), ("a ball", blob(&mut rng, 20, 0.1, &|point| point))]);
    for (name, triangles) in meshes {
        let (whole, stepped) = (shape_of(&triangles), shape_of(&triangles));
        while stepped.step_toward_topology(&mut Budget::of(100)).unwrap().is_none() {}
        let (whole, stepped) = (whole.topology().unwrap(), stepped.topology().unwrap());
        for own in half_edges(&triangles) {
            assert!(whole.across(own).eq(stepped.across(own)), "{name}");
            assert_eq!(whole.shell(own.triangle()), stepped.shell(own.triangle()), "{name}");
            for other in whole.across(own).take(4) {
                assert!(whole.across(other).any(|back| back == own), "{name}");
                assert_eq!(whole.are_opposed(own, other), whole.are_opposed(other, own), "{name}");
            }
        }
    }
}

#[test]
fn seams_are_those_that_comparing_every_pair_finds() {
    let mut rng = Rng::with_seed(111);
    for crack in [0.0, 1e-5] {
        let exact = brick_cube(4);
        let turn = DQuat::from_axis_angle(point(&mut rng).normalize(), 1.0);
        let placed = exact.iter().map(|triangle| triangle.map(|corner| turn * corner + point(&mut rng) * crack));
        let shape = shape_of(&placed.collect::<Vec<_>>());
        let topology = shape.topology().unwrap();
        let ends = |own: HalfEdge| [own, own.next()].map(|end| exact[end.triangle() as usize][end.corner()]);
        for own in half_edges(&exact) {
            let [from, to] = ends(own);
            let overlaps = |&other: &HalfEdge| {
                let [start, end] = ends(other).map(|end| (end - from).dot(to - from) / from.distance_squared(to));
                let is_on_line = ends(other).iter().all(|end| (*end - from).cross(to - from) == DVec3::ZERO);
                other != own && is_on_line && start.min(end) < 1.0 && start.max(end) > 0.0
            };
            let mut found: Vec<_> = topology.across(own).collect();
            found.sort();
            assert_eq!(found, Vec::from_iter(half_edges(&exact).filter(overlaps)));
            assert!(found.iter().all(|&other| topology.are_opposed(own, other)));
        }
        assert!((crack..crack * 4.0 + 1e-6).contains(&topology.widest_crack()));
    }
}

#[test]
fn solids_that_touch_stay_apart() {
    let turn = DQuat::from_axis_angle(DVec3::new(0.6, 0.0, 0.8), 1.0);
    for offset in [DVec3::X, DVec3::new(1.0, 1.0, 0.0), DVec3::ONE] {
        for mirror in [false, true] {
            // A mirrored face has the same diagonal as the one that it touches.
            let second = if mirror { reversed(moved(cube(), &|at| at.with_x(-at.x))) } else { cube() };
            let pair = [cube(), moved(second, &|corner| corner + offset * 2.0)].concat();
            assert_eq!(shells_of(&moved(pair, &|corner| turn * corner)), [[0; 12], [1; 12]].concat());
        }
    }
}

#[test]
fn the_surface_goes_on_across_triangles_without_area() {
    let [low, middle, high] = [0.0, 1.0, 2.0].map(|y| DVec3::Y * y);
    let left = vec![[low, high, DVec3::NEG_X], [low, middle, high], [low, high, high]];
    let triangles = [left, sheet(1, 2, &|x, y| DVec3::new(x, y, 0.0))].concat();
    let shape = shape_of(&triangles);
    let topology = shape.topology().unwrap();
    let mut beyond: Vec<_> = topology.surface_across(HalfEdge(0)).map(HalfEdge::triangle).collect();
    beyond.sort();
    assert_eq!((beyond, shells_of(&triangles)), (vec![4, 6], vec![0; 7]));
}

#[test]
fn a_cavity_is_not_inside_out() {
    let sized = |scale: f64, x: f64| moved(cube(), &|corner| corner * scale + DVec3::X * x);
    for (shells, expected) in [
        (vec![cube()], vec![false]),
        (vec![reversed(cube())], vec![true]),
        (vec![sized(3.0, 0.0), reversed(sized(2.0, 0.0)), cube()], vec![false; 3]),
        (vec![cube(), reversed(sized(3.0, 0.0))], vec![true; 2]),
        (vec![sized(3.0, 0.0), reversed(sized(1.0, -5.0))], vec![false, true]),
        (vec![reversed(cube()[..10].to_vec())], vec![false]),
    ] {
        let shape = shape_of(&shells.concat());
        let found = (0..shells.len() as u32).map(|shell| shape.topology().unwrap().is_inside_out(shell * 12));
        assert_eq!(Vec::from_iter(found), expected);
    }
}
