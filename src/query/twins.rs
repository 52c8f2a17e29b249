//! Finds the other sides on a side's edge without the adjacency, whose first use costs as much as the whole mesh.

use glam::DVec3;

use crate::bvh::Flow;
use crate::geom::{Bounds, Overlap};
use crate::scene::Shape;

/// The ends of side `3 * t + k`, which runs from corner `k` of triangle `t`.
#[inline]
pub fn ends_of(corners: &[DVec3; 3], side: u32) -> (DVec3, DVec3) {
    (corners[side as usize % 3], corners[(side as usize + 1) % 3])
}

/// Visits each side of another triangle that has the same ends, but for rounding. Returns how many boxes and
/// triangles it looked at.
pub fn search_twins(shape: &Shape, side: u32, visit: &mut dyn FnMut(u32) -> Flow) -> usize {
    let (mesh, mut boxes, mut triangles) = (shape.mesh(), 0, 0);
    let (from, to) = ends_of(&mesh.corners(side / 3), side);
    let tolerance = DVec3::splat(shape.weld_tolerance().beside(from, to));
    let (low, high) = (from.min(to) + tolerance, from.max(to) - tolerance);
    let same = |a: DVec3, b: DVec3| (a - b).abs().cmple(tolerance).all();
    let classify = &mut |bounds: &Bounds| {
        boxes += 1;
        if bounds.min.cmple(low).all() && bounds.max.cmpge(high).all() { Overlap::Partial } else { Overlap::Outside }
    };
    let walk = shape.tree().walk(classify, &mut |others, _| {
        triangles += others.len();
        Ok(others.iter().filter(|&&other| other != side / 3 && mesh.is_finite(other)).try_for_each(|&other| {
            let corners = mesh.corners(other);
            let is_twin = |&twin: &u32| {
                let (start, end) = ends_of(&corners, twin);
                (same(start, from) && same(end, to)) || (same(start, to) && same(end, from))
            };
            (other * 3..other * 3 + 3).find(is_twin).map_or(Flow::Continue(()), &mut *visit)
        }))
    });
    walk.map_or(0, |_| boxes + triangles)
}

/// As `search_twins`, but it turns to the adjacency once searches have cost as much as that does.
pub fn for_each_twin(shape: &Shape, side: u32, visit: &mut dyn FnMut(u32) -> Flow) {
    match shape.adjacency_if_earned() {
        Some(adjacency) => _ = adjacency.across(side).filter(|other| other / 3 != side / 3).try_for_each(visit),
        None => shape.note_search(search_twins(shape, side, visit)),
    }
}
