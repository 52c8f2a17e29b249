//! The point of a line or a triangle that is nearest to another, in f64.

use glam::DVec3;

/// How far along a line its nearest point is, from 0 to 1.
#[inline]
pub fn share_nearest(from: DVec3, to: DVec3, point: DVec3) -> f64 {
    let run = to - from;
    let share = (point - from).dot(run) / run.length_squared();
    if share >= 1.0 {
        1.0
    } else if share > 0.0 {
        share
    } else {
        0.0
    }
}

pub fn distance_to_line(from: DVec3, to: DVec3, point: DVec3) -> f64 {
    (from + (to - from) * share_nearest(from, to, point)).distance(point)
}

/// The point of a triangle that is nearest to the origin, and its weights. `normal` is the area vector.
/// Triangles that share the edge or the vertex that it is on give the very same point.
pub fn nearest_on_triangle(corners @ &[a, b, c]: &[DVec3; 3], normal: DVec3) -> (DVec3, DVec3) {
    let sides = DVec3::new(b.cross(c - b).dot(normal), c.cross(a - c).dot(normal), a.cross(b - a).dot(normal));
    let sum = sides.element_sum();
    if sides.cmpgt(DVec3::ZERO).all() && sum.is_finite() {
        return (normal * (normal.dot(a) / normal.length_squared()), sides / sum);
    }
    let mut nearest = (a, DVec3::X);
    // It is on an edge that has the origin beyond it.
    for (beyond, (mut first, mut second)) in [(sides.x, (1, 2)), (sides.y, (2, 0)), (sides.z, (0, 1))] {
        if beyond > 0.0 && sum.is_finite() {
            continue;
        }
        if corners[first].to_array() > corners[second].to_array() {
            (first, second) = (second, first);
        }
        let (from, to) = (corners[first], corners[second]);
        let share = share_nearest(from, to, DVec3::ZERO);
        let point = if share == 1.0 { to } else { from + (to - from) * share };
        if point.length_squared() < nearest.0.length_squared() {
            nearest = (point, DVec3::AXES[first] * (1.0 - share) + DVec3::AXES[second] * share);
        }
    }
    nearest
}

/// The weights of a point in a triangle's plane, kept within the triangle.
pub fn weights_of(&[a, b, c]: &[DVec3; 3], point: DVec3) -> DVec3 {
    let normal = (b - a).cross(c - a);
    let side = |from: DVec3, to: DVec3| (to - from).cross(point - from).dot(normal);
    let sides = DVec3::new(side(b, c), side(c, a), side(a, b)).max(DVec3::ZERO);
    sides / sides.element_sum()
}
