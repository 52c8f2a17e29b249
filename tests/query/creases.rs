//! The lines of `edges: "creases"`, on solids whose edges are known.

use std::f64::consts::TAU;

use fastrand::Rng;
use glam::{DAffine3, DVec3};

use crate::meshes::{Triangle, blob, cube, point, shape_of, sheet};

/// Asserts that the lines and the expected ones cover each other, also after a turn has rounded the corners.
fn assert_lines(name: &str, triangles: &[Triangle], expected: &[[DVec3; 2]]) {
    let turn = DAffine3::from_axis_angle(point(&mut Rng::with_seed(90)).normalize(), 1.0);
    for placement in [DAffine3::IDENTITY, DAffine3::from_translation(DVec3::splat(7.0)) * turn] {
        let placed = triangles.iter().map(|triangle| triangle.map(|corner| placement.transform_point3(corner)));
        let shape = shape_of(&placed.collect::<Vec<_>>());
        let ends = |line: &[u32; 2]| line.map(|corner| triangles[corner as usize / 3][corner as usize % 3]);
        let found: Vec<_> = shape.creases().unwrap().iter().map(ends).collect();
        for (lines, others, fault) in [(&found[..], expected, "stray"), (expected, &found[..], "missing")] {
            for point in lines.iter().flat_map(|&[a, b]| (0..10).map(move |at| a.lerp(b, f64::from(at) * 0.1 + 0.05))) {
                let holds = |&[a, b]: &[DVec3; 2]| {
                    a.lerp(b, ((point - a).dot(b - a) / a.distance_squared(b)).clamp(0.0, 1.0)).distance(point) < 1e-3
                };
                assert!(others.iter().any(holds), "{name}: a {fault} line at {point}");
            }
        }
    }
}

fn around(corners: &[(f64, f64)], z: f64) -> Vec<[DVec3; 2]> {
    let at = |index: usize| DVec3::new(corners[index % corners.len()].0, corners[index % corners.len()].1, z);
    (0..corners.len()).map(|index| [at(index), at(index + 1)]).collect()
}

fn plate(cells: usize, [x, y]: [f64; 2], side: f64, z: f64) -> Vec<Triangle> {
    sheet(cells, cells, &|u, v| DVec3::new(x + u * side / cells as f64, y + v * side / cells as f64, z))
}

#[test]
fn a_cube_has_twelve_edges_however_it_is_meshed() {
    let square = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)];
    let uprights = square.map(|(x, y)| [DVec3::new(x, y, -1.0), DVec3::new(x, y, 1.0)]);
    let edges = [around(&square, 1.0), around(&square, -1.0), uprights.to_vec()].concat();
    let mut flipped = cube();
    flipped[3].reverse();
    assert_lines("plain", &cube(), &edges);
    assert_lines("wound both ways", &flipped, &edges);
    assert_lines("twice over", &[cube(), cube()].concat(), &edges);
    assert_lines("T-junctions", &[&cube()[..8], &plate(3, [-1.0; 2], 2.0, 1.0), &cube()[10..]].concat(), &edges);
}

#[test]
fn a_plate_has_only_its_border() {
    let (left, oblong) = (plate(1, [0.0; 2], 2.0, 0.0), around(&[(0.0, 0.0), (4.0, 0.0), (4.0, 2.0), (0.0, 2.0)], 0.0));
    let filler = [0.0, 1.0, 2.0].map(|y| DVec3::new(2.0, y, 0.0));
    let with = |right: Vec<Triangle>| [left.clone(), right].concat();
    assert_lines("T-junctions", &with(plate(3, [2.0, 0.0], 2.0, 0.0)), &oblong);
    assert_lines("a crack", &with(plate(1, [2.00002, 0.0], 2.0, 0.0)), &oblong);
    assert_lines("a filler", &with([plate(2, [2.0, 0.0], 2.0, 0.0), vec![filler, [DVec3::NAN; 3]]].concat()), &oblong);
    let step = [(0.0, 0.0), (2.0, 0.0), (2.0, 0.5), (3.0, 0.5), (3.0, 1.5), (2.0, 1.5), (2.0, 2.0), (0.0, 2.0)];
    assert_lines("a side that is partly a border", &with(plate(1, [2.0, 0.5], 1.0, 0.0)), &around(&step, 0.0));
}

#[test]
fn round_faces_have_no_lines_and_a_prism_has() {
    assert_lines("a ball", &blob(&mut Rng::with_seed(91), 40, 0.0, &|point| point), &[]);
    for sides in [6, 8, 12, 32] {
        let rim = |step: f64| ((step * TAU / sides as f64).cos(), (step * TAU / sides as f64).sin());
        let corners: Vec<_> = (0..sides).map(|step| rim(step as f64)).collect();
        let mut edges = [around(&corners, 0.0), around(&corners, 1.0)].concat();
        edges.extend(corners.iter().filter(|_| sides <= 8).map(|&(x, y)| [0.0, 1.0].map(|z| DVec3::new(x, y, z))));
        assert_lines("a tube", &sheet(sides, 1, &|u, v| DVec3::new(rim(u).0, rim(u).1, v)), &edges);
    }
}

#[test]
fn a_slight_chamfer_has_lines_and_a_coarse_fillet_has_none() {
    // Each strip of a bent sheet, as its width and its direction in degrees.
    let fillet = [(4.0, 0.0), (0.5, 15.0), (0.5, 45.0), (0.5, 75.0), (4.0, 90.0)];
    for (strips, has_lines) in [(&fillet[..], false), (&[(1.0, 0.0), (1.0, 30.0), (1.0, 90.0)], true)] {
        let mut profile = vec![DVec3::ZERO];
        for &(width, degrees) in strips {
            let (sin, cos) = f64::to_radians(degrees).sin_cos();
            profile.push(profile[profile.len() - 1] + DVec3::new(cos, sin, 0.0) * width);
        }
        let rims = profile.windows(2).flat_map(|pair| [0.0, 1.0].map(|z| [pair[0].with_z(z), pair[1].with_z(z)]));
        let across = (0..profile.len()).filter(|at| has_lines || at % strips.len() == 0);
        let edges: Vec<_> = rims.chain(across.map(|at| [profile[at], profile[at].with_z(1.0)])).collect();
        assert_lines("a bent sheet", &sheet(strips.len(), 1, &|u, v| profile[u as usize].with_z(v)), &edges);
    }
}
