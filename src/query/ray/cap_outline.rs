//! The outline of the cap that a plane gives an object.

use glam::DVec3;

use super::cap::reaches_across;
use crate::bvh::Flow;
use crate::error::Result;
use crate::geom::{Bounds, Overlap, Plane};
use crate::memory::TryGrow;
use crate::mesh::Solid;
use crate::query::shells::solid_of;
use crate::scene::Placed;

/// Sets `lines` to the outline, in stored coordinates and no order. They run as their triangles are wound, so the solid's
/// rule tells what is inside them. A face that lies in the plane counts as kept, as it does for a ray.
pub fn cap_outline<'a>(placed: Placed<'a>, plane: &Plane, lines: &mut Vec<[DVec3; 2]>) -> Result<Option<&'a Solid>> {
    lines.clear();
    if !reaches_across(plane, &placed.object.bounds) {
        return Ok(None);
    }
    let Some(solid) = solid_of(placed.shape)? else { return Ok(None) };
    let (mesh, mut local) = (placed.shape.mesh(), plane.to_local(&placed.frame.to_world));
    let rounding = plane.rounding(placed.object.bounds.min.abs().max(placed.object.bounds.max.abs()));
    local.offset += rounding;
    let classify = &mut |bounds: &Bounds| {
        let reach =
            local.normal.abs().dot(bounds.half_size()) + 4.0 * local.rounding(bounds.min.abs().max(bounds.max.abs()));
        if local.height(bounds.centre()).abs() <= reach { Overlap::Partial } else { Overlap::Outside }
    };
    _ = placed.shape.tree().walk(classify, &mut |triangles, _| {
        for &triangle in triangles.iter().filter(|&&triangle| solid.has(triangle) && mesh.is_finite(triangle)) {
            if let Some(line) = cut(&mesh.corners(triangle), &local) {
                lines.try_push(line)?;
            }
        }
        Ok(Flow::Continue(()))
    })?;
    Ok((!lines.is_empty()).then_some(solid))
}

fn cut(corners: &[DVec3; 3], plane: &Plane) -> Option<[DVec3; 2]> {
    let (heights, mut ends) = (corners.map(|corner| plane.height(corner)), [None; 2]);
    for (from, to) in [(0, 1), (1, 2), (2, 0)] {
        let leaves = heights[to] < 0.0;
        if leaves != (heights[from] < 0.0) {
            // From the kept end, so that both triangles of an edge give the very same point.
            let (kept, lost) = if leaves { (from, to) } else { (to, from) };
            let share = heights[kept] / (heights[kept] - heights[lost]);
            ends[usize::from(leaves)] = Some(corners[kept] + (corners[lost] - corners[kept]) * share);
        }
    }
    Some([ends[0]?, ends[1]?])
}
