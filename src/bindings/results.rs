//! Lays results out as `js/results.ts` reads them.

use js_sys::{Array, Uint32Array};

use super::block;
use crate::query::Hit;
use crate::scene::TriangleSet;

pub const HIT_LENGTH: usize = 23;

pub fn hit_numbers(hit: &Hit) -> [f64; HIT_LENGTH] {
    let Hit { vertices, barycentric, point, normal, .. } = *hit;
    let snap = hit.snap.map_or([-1.0; 6], |snap| {
        let edge_end = snap.edge_end.map_or(-1.0, f64::from);
        [snap.object.into(), snap.point.x, snap.point.y, snap.point.z, snap.vertex.into(), edge_end]
    });
    #[rustfmt::skip]
    let numbers = [
        hit.object.into(), hit.triangle.into(), hit.polygon.into(),
        vertices[0].into(), vertices[1].into(), vertices[2].into(),
        barycentric.x, barycentric.y, barycentric.z,
        hit.distance,
        point.x, point.y, point.z,
        normal.x, normal.y, normal.z,
        hit.front_facing.into(),
        snap[0], snap[1], snap[2], snap[3], snap[4], snap[5],
    ];
    numbers
}

/// Puts the hit into the block, and returns whether there is one.
pub fn reply_hit(hit: Option<&Hit>) -> bool {
    hit.inspect(|hit| block::reply(&hit_numbers(hit))).is_some()
}

/// Each object, followed by a copy of its triangles.
pub fn set_arrays(set: &TriangleSet) -> Array {
    let arrays = Array::new();
    for entry in set.entries() {
        arrays.push(&entry.object.into());
        arrays.push(&Uint32Array::from(&entry.triangles[..]));
    }
    arrays
}
