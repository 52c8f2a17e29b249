//! Adds rings of triangles to a set, or takes them off.

use crate::error::Result;
use crate::memory::{self, TryGrow};
use crate::order;
use crate::scene::{Scene, SetBuilder, Shape, TriangleSet};
use crate::topology::HalfEdge;

/// A ring is the triangles that touch at a vertex or along a seam. Taking rings off is adding them to the rest of the
/// object, so a border of the mesh wears nothing away.
pub fn expand(scene: &Scene, set: &TriangleSet, rings: i32) -> Result<TriangleSet> {
    scene.check_set(set)?;
    let mut passed = SetBuilder::default();
    for entry in set.entries() {
        let (shape, own) = (scene.get(entry.object)?.1, &entry.triangles[..]);
        shape.mesh().require_triangles()?;
        if rings == 0 || own.is_empty() || own.len() == shape.mesh().triangle_count() {
            continue;
        }
        let mut ring = touching(shape, own)?;
        retain(&mut ring, own, false);
        let mut before = Vec::new();
        if rings > 0 {
            passed.extend(entry.object, &ring)?;
            before = memory::copied(own)?;
        }
        // A ring touches only itself and the two beside it, so nothing as large as the mesh need mark what is passed.
        for _ in u32::from(rings > 0)..rings.unsigned_abs() {
            let mut next = touching(shape, &ring)?;
            retain(&mut next, &ring, false);
            retain(&mut next, &before, false);
            if rings < 0 {
                retain(&mut next, own, true);
            }
            if next.is_empty() {
                break;
            }
            passed.extend(entry.object, &next)?;
            before = std::mem::replace(&mut ring, next);
        }
    }
    if rings < 0 { set.difference(&passed.finish()?) } else { set.union(&passed.finish()?) }
}

/// Ascending, and with the triangles themselves.
fn touching(shape: &Shape, triangles: &[u32]) -> Result<Vec<u32>> {
    let (mesh, connectivity, stars) = (shape.mesh(), shape.connectivity()?, shape.stars()?);
    let (mut met, mut found) = (memory::with_capacity(triangles.len() * 3)?, Vec::new());
    for &triangle in triangles.iter().filter(|&&triangle| mesh.takes_part(triangle)) {
        mesh.vertices_of(triangle).into_iter().for_each(|vertex| met.push(connectivity.welded(vertex)));
        for own in HalfEdge::of(triangle).into_iter().filter(|&own| connectivity.twin(own).is_none()) {
            connectivity.across(own).try_for_each(|other| found.try_push(other.triangle()))?;
        }
    }
    order::sort_unique(&mut met)?;
    for vertex in met {
        stars.triangles_at(vertex).try_for_each(|triangle| found.try_push(triangle))?;
    }
    order::sort_unique(&mut found)?;
    Ok(found)
}

/// Keeps those that are among the others, or those that are not. Both lists ascend.
fn retain(triangles: &mut Vec<u32>, mut others: &[u32], among: bool) {
    triangles.retain(|&triangle| order::skip_to(&mut others, triangle) == among);
}
