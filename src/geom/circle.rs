//! Whether some points follow a circle.

use glam::DVec3;

use super::triangle::area_vector;

/// The centre and the axis of the circle through three points. Not finite for points on a line.
#[inline(never)]
pub fn circle_through(points @ [a, b, c]: [DVec3; 3]) -> (DVec3, DVec3) {
    let normal = area_vector(&points);
    let offset = ((c - a) * a.distance_squared(b) - (b - a) * a.distance_squared(c)).cross(normal);
    (a + offset / (2.0 * normal.length_squared()), normal / normal.length())
}

/// The greater of how far a point is off a circle's sphere and off its plane.
pub fn miss_of_circle(centre: DVec3, axis: DVec3, radius: f64, point: DVec3) -> f64 {
    (point.distance(centre) - radius).abs().max(axis.dot(point - centre).abs())
}

pub fn turn_cosine([before, at, after]: [DVec3; 3]) -> f64 {
    (at - before).normalize().dot((after - at).normalize())
}
