//! The nearest points of two triangles, in f64. Either may have collapsed to a line or a point.

use glam::DVec3;

use super::nearest::{nearest_on_triangle, share_nearest};
use super::triangle::area_vector;

/// They are one point where the triangles touch or cross.
pub fn nearest_of_triangles(first: &[DVec3; 3], second: &[DVec3; 3]) -> [DVec3; 2] {
    let (mut least, mut nearest) = (f64::INFINITY, [first[0], second[0]]);
    let mut offer = |pair: [DVec3; 2]| {
        if pair[0].distance_squared(pair[1]) < least {
            (least, nearest) = (pair[0].distance_squared(pair[1]), pair);
        }
    };
    for (own, other, is_swapped) in [(first, second, false), (second, first, true)] {
        let normal = area_vector(other);
        for corner in 0..3 {
            let (from, to) = (own[corner], own[(corner + 1) % 3]);
            let heights = [normal.dot(from - other[0]), normal.dot(to - other[0])];
            if heights[0] * heights[1] < 0.0 {
                let crossing = from.lerp(to, heights[0] / (heights[0] - heights[1]));
                let is_within =
                    |at: usize| (other[(at + 1) % 3] - other[at]).cross(crossing - other[at]).dot(normal) >= 0.0;
                if (0..3).all(is_within) {
                    return [crossing; 2];
                }
            }
            let foot = from + nearest_on_triangle(&[other[0] - from, other[1] - from, other[2] - from], normal).0;
            offer(if is_swapped { [foot, from] } else { [from, foot] });
        }
    }
    // All that is left is a point inside a side of each.
    for pair in 0..9 {
        let (own, other) = (pair / 3, pair % 3);
        let (from, start, end) = (first[own], second[other], second[(other + 1) % 3]);
        let run = first[(own + 1) % 3] - from;
        let normal = run.cross(end - start);
        let share = (start - from).cross(end - start).dot(normal) / normal.length_squared();
        if share > 0.0 && share < 1.0 {
            let point = from + run * share;
            offer([point, start.lerp(end, share_nearest(start, end, point))]);
        }
    }
    nearest
}
