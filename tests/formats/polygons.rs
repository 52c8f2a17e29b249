//! Users store these triangle numbers. A change to an expected list here breaks their data.

use std::f64::consts::TAU;

use raypick::error::Code;
use raypick::formats::MAX_CONCAVE_CORNERS;

use crate::support::*;

fn obj(corners: impl IntoIterator<Item = [f64; 3]>) -> String {
    let vertices: Vec<_> = corners.into_iter().map(|[x, y, z]| format!("v {x} {y} {z}\n")).collect();
    let face: String = (1..=vertices.len()).map(|number| format!(" {number}")).collect();
    format!("{}f{face}\n", vertices.concat())
}

fn flat(corners: &[[i32; 2]]) -> String {
    obj(corners.iter().map(|&[x, y]| [x.into(), y.into(), 0.0]))
}

fn fan(corners: u32) -> Vec<[u32; 3]> {
    (1..corners - 1).map(|corner| [0, corner, corner + 1]).collect()
}

fn ring(corners: usize, mut radius: impl FnMut(usize) -> f64) -> Vec<[f64; 3]> {
    let corner = |at| {
        let ((sin, cos), radius) = ((at as f64 / corners as f64 * TAU).sin_cos(), radius(at));
        [cos * radius, sin * radius, 0.0]
    };
    (0..corners).map(corner).collect()
}

#[test]
fn convex_and_self_crossing_polygons_are_fans() {
    assert_eq!(triangles(&read_part(flat(&[[0, 0], [1, 0], [2, 0], [2, 2], [0, 2], [0, 1]]))), fan(6));
    assert_eq!(triangles(&read_part(flat(&[[0, 0], [4, 3], [4, 0], [0, 1]]))), fan(4));
    assert_eq!(triangles(&read_part(flat(&[[0, 0], [1, 1], [2, 2], [3, 3]]))), fan(4));
    assert_eq!(triangles(&read_part(obj(ring(100_000, |_| 1.0)))), fan(100_000));
    assert_eq!(triangles(&read_part(flat(&[[4, 0], [1, 1], [0, 4], [9, 0]]).replace('9', "nan"))), fan(4));
}

#[test]
fn concave_polygons_are_clipped_from_the_second_corner_in_any_plane() {
    let notched = [[0.0, 0.0], [4.0, 0.0], [4.0, 4.0], [3.0, 4.0], [2.0, 1.0], [0.0, 4.0]];
    let planes: [fn([f64; 2]) -> [f64; 3]; 4] =
        [|[u, v]| [u, v, 0.0], |[u, v]| [v, u, 0.0], |[u, v]| [7.0, u, v], |[u, v]| [u + 5e6, u / 2.0, v]];
    for plane in planes {
        assert_eq!(triangles(&read_part(obj(notched.map(plane)))), [[1, 2, 3], [1, 3, 4], [4, 5, 0], [4, 0, 1]]);
    }
    assert_eq!(triangles(&read_part(flat(&[[4, 0], [1, 1], [0, 4], [0, 0]]))), [[1, 2, 3], [1, 3, 0]]);
}

#[test]
fn bridged_holes_and_repeated_corners_keep_their_area() {
    let frame = [[0, 0], [4, 0], [4, 4], [0, 4], [0, 0], [1, 1], [1, 3], [3, 3], [3, 1], [1, 1]];
    let stutter = [[4, 0], [4, 0], [1, 1], [1, 1], [0, 4], [0, 2], [0, 0], [0, 0]];
    for (corners, expected) in [(frame.as_slice(), 12.0), (&stutter, 4.0)] {
        for start in 0..corners.len() {
            let cut = world_triangles(&read(flat(&[&corners[start..], &corners[..start]].concat())));
            assert_eq!((cut.len(), area(&cut)), (corners.len() - 2, expected), "from corner {start}");
        }
    }
}

#[test]
fn random_simple_polygons_keep_their_area() {
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..500 {
        let corners = ring(random.usize(4..60), |_| 0.1 + random.f64());
        let sides = corners.iter().zip(corners.iter().cycle().skip(1));
        let expected: f64 = sides.map(|(a, b)| (a[0] * b[1] - a[1] * b[0]) / 2.0).sum();
        assert!((area(&world_triangles(&read(obj(corners)))) - expected).abs() < 1e-5);
    }
}

#[test]
fn a_huge_concave_polygon_is_too_large() {
    assert_refused(obj(ring(MAX_CONCAVE_CORNERS + 2, |at| 1.0 + (at % 2) as f64)), Code::TooLarge, "concave");
}

#[test]
fn a_huge_polygon_that_only_rounding_dents_is_a_fan() {
    for radius in [0.5, 1.0, 100.0] {
        let corners =
            ring(200_000, |_| radius).into_iter().map(|corner| corner.map(|value| (value * 1e6).round() / 1e6));
        let model = read(obj(corners));
        assert_eq!(triangles(&model.meshes[0]), fan(200_000));
        assert!((area(&world_triangles(&model)) / (TAU / 2.0 * radius * radius) - 1.0).abs() < 1e-4);
    }
}
