//! Which triangles to draw for each of a mesh's materials.

use std::ops::Range;

use crate::error::Result;
use crate::memory::TryGrow;
use crate::order;

/// Calls for one mesh, beyond one for each material.
const SPARE_CALLS: usize = 1024;

/// It may span triangles of other materials, which `mesh.vert` leaves out.
pub struct MaterialRun {
    pub material: u32,
    pub triangles: Range<u32>,
}

/// Ascending by material. Where materials change often, runs are joined across their narrowest gaps.
pub fn of(numbers: &[u32]) -> Result<Vec<MaterialRun>> {
    let (mut exact, mut start) = (Vec::new(), 0);
    for run in numbers.chunk_by(|a, b| a == b) {
        exact.try_push(MaterialRun { material: run[0], triangles: start..start + run.len() as u32 })?;
        start += run.len() as u32;
    }
    let mut runs = Vec::new();
    let key = |at: usize| u64::from(exact[at].material) << 32 | at as u64;
    for at in order::ranked(exact.len(), &key)? {
        runs.try_push(MaterialRun { triangles: exact[at].triangles.clone(), ..exact[at] })?;
    }
    let (most, mut widest) = (SPARE_CALLS + runs.chunk_by(|a, b| a.material == b.material).count(), 1);
    while runs.len() > most {
        runs.dedup_by(|next, last| {
            let joins = next.material == last.material && next.triangles.start - last.triangles.end <= widest;
            if joins {
                last.triangles.end = next.triangles.end;
            }
            joins
        });
        widest *= 2;
    }
    runs.shrink_to_fit();
    Ok(runs)
}
