//! Goes through the triangles of a set, or of a whole scene.

use glam::{DAffine3, DVec3};

use crate::error::Result;
use crate::mesh::Mesh;
use crate::scene::{Scene, TriangleSet};

/// V8 switches to optimised code only between calls, so a large object takes many.
const BATCH: usize = 1024;

/// Some finite triangles of one object.
pub struct Batch<'a> {
    pub mesh: &'a Mesh,
    pub to_world: &'a DAffine3,
    /// In the world.
    pub is_clockwise: bool,
    pub triangles: &'a [u32],
}

impl Batch<'_> {
    /// In stored coordinates.
    pub fn corners(&self) -> impl Iterator<Item = [DVec3; 3]> {
        self.triangles.iter().map(|&triangle| self.mesh.corners(triangle))
    }
}

/// No batch is empty. Returns how many triangles there were, finite or not. Hidden ones count only where a set names them.
pub fn for_each_batch(scene: &Scene, set: Option<&TriangleSet>, visit: &mut dyn FnMut(&Batch)) -> Result<f64> {
    let (mut count, mut numbers) = (0.0, Vec::with_capacity(BATCH));
    let mut visit_object = |id: u32, listed: Option<&[u32]>| {
        let (object, shape) = scene.get(id)?;
        let (mesh, to_world) = (shape.mesh(), &object.to_world(shape));
        let (total, is_clockwise) =
            (listed.map_or(mesh.triangle_count(), <[u32]>::len), mesh.is_clockwise_after(&to_world.matrix3));
        for start in (0..total).step_by(BATCH) {
            let end = total.min(start + BATCH);
            numbers.clear();
            match listed {
                Some(listed) => numbers.extend_from_slice(&listed[start..end]),
                None => numbers.extend(start as u32..end as u32),
            }
            if listed.is_none() && mesh.has_hidden() {
                numbers.retain(|&triangle| !mesh.is_hidden(triangle));
            }
            count += numbers.len() as f64;
            if !mesh.vertices().all_finite {
                numbers.retain(|&triangle| mesh.is_finite(triangle));
            }
            if !numbers.is_empty() {
                visit(&Batch { mesh, to_world, is_clockwise, triangles: &numbers });
            }
        }
        Ok(())
    };
    match set {
        Some(set) => {
            scene.check_set(set)?;
            set.entries().iter().try_for_each(|entry| visit_object(entry.object, Some(&entry.triangles)))?;
        }
        None => scene.objects().try_for_each(|(object, _)| visit_object(object.id, None))?,
    }
    Ok(count)
}
