//! Finds the sides that run along a side without sharing its vertices, as at a T-junction or a hairline crack.

use glam::DVec3;

use crate::bvh::Flow;
use crate::error::Result;
use crate::geom::{Bounds, Overlap, exp2};
use crate::scene::Shape;

/// A crack is at most this share of its mesh's diagonal, and of the length of the side beside it.
const HAIRLINE: (f64, f64) = (2e-5, 0.02);

/// The widest crack that is no gap, in stored coordinates, beside a side from one point to another.
pub fn hairline(shape: &Shape, from: DVec3, to: DVec3) -> f64 {
    let bounds = shape.tree().bounds().widen();
    let rounding = from.abs().max(to.abs()).max_element() * exp2(-22);
    (bounds.min.distance(bounds.max) * HAIRLINE.0 + rounding).min(from.distance(to) * HAIRLINE.1)
}

/// Visits each side of another triangle that stays within a hairline of this one for some of its length, whether or
/// not they share vertices. Side `3 * t + k` runs from corner `k` of triangle `t`. The shares say which stretch of
/// this side it covers.
pub fn for_each_side_along(shape: &Shape, side: u32, visit: &mut dyn FnMut(u32, [f64; 2]) -> Result<()>) -> Result<()> {
    let mesh = shape.mesh();
    let ends = |corners: &[DVec3; 3], side: u32| (corners[side as usize % 3], corners[(side as usize + 1) % 3]);
    let (from, to) = ends(&mesh.corners(side / 3), side);
    let (run, gap, length) = (to - from, hairline(shape, from, to), from.distance(to));
    let is_near = |bounds: &Bounds| {
        let (offset, size) = (from.midpoint(to) - bounds.centre(), bounds.half_size() + gap);
        let (half, turn) = (run.abs() * 0.5, offset.cross(run * 0.5).abs());
        let reach = DVec3::new(
            size.y * half.z + size.z * half.y,
            size.z * half.x + size.x * half.z,
            size.x * half.y + size.y * half.x,
        );
        offset.abs().cmple(size + half).all() && turn.cmple(reach).all()
    };
    let classify = &mut |bounds: &Bounds| if is_near(bounds) { Overlap::Partial } else { Overlap::Outside };
    let walk = shape.tree().walk(classify, &mut |triangles, _| {
        for &triangle in triangles.iter().filter(|&&triangle| triangle != side / 3) {
            let corners = mesh.corners(triangle);
            for other in triangle * 3..triangle * 3 + 3 {
                let (start, end) = ends(&corners, other);
                let [first, last] = [start, end].map(|point| (point - from).dot(run) / (length * length));
                let shares = [first.min(last).max(0.0), first.max(last).min(1.0)];
                let is_beside = |share: f64| {
                    start.lerp(end, (share - first) / (last - first)).distance_squared(from + run * share) <= gap * gap
                };
                if (shares[1] - shares[0]) * length > 2.0 * gap && shares.into_iter().all(is_beside) {
                    visit(other, shares)?;
                }
            }
        }
        Ok(Flow::Continue(()))
    });
    walk.map(drop)
}
