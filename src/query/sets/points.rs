//! Where triangles, and points on them, are in the world now. Their objects need not be drawn.

use glam::DVec3;

use crate::error::{Error, Result};
use crate::scene::{Scene, TriangleSet};

const BATCH: usize = 1024;

/// Hands over the set's triangles in order, some at a time, each counter-clockwise from its front.
pub fn corners(scene: &Scene, set: &TriangleSet, take: &mut dyn FnMut(&[[DVec3; 3]])) -> Result<()> {
    scene.check_set(set)?;
    let mut batch = Vec::with_capacity(BATCH.min(set.triangle_count()));
    for entry in set.entries() {
        let (object, shape) = scene.get(entry.object)?;
        let to_world = object.to_world(shape);
        let is_clockwise = shape.mesh().is_clockwise_after(&to_world.matrix3);
        for &triangle in &entry.triangles {
            let [a, b, c] = shape.mesh().corners(triangle).map(|corner| to_world.transform_point3(corner) + 0.0);
            batch.push(if is_clockwise { [a, c, b] } else { [a, b, c] });
            if batch.len() == BATCH {
                take(&batch);
                batch.clear();
            }
        }
    }
    take(&batch);
    Ok(())
}

/// The weights count by their shares, so ones that were rounded for storage still give a point of the triangle.
pub fn point_at(scene: &Scene, object: u32, triangle: u32, weights: DVec3) -> Result<DVec3> {
    scene.check_triangle(object, triangle)?;
    let sum = weights.element_sum();
    if !(sum > 0.0 && sum.is_finite()) {
        return Err(Error::invalid("anchor.barycentric must add up to more than zero, as a hit's add up to 1"));
    }
    // A hit's own weights give its very point.
    let weights = if (sum - 1.0).abs() < 1e-14 { weights } else { weights / sum };
    let (object, shape) = scene.get(object)?;
    let [a, b, c] = shape.mesh().corners(triangle);
    Ok(object.to_world(shape).transform_point3(a + (b - a) * weights.y + (c - a) * weights.z))
}
