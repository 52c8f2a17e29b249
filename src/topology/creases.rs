//! All the borders and creases of a mesh, as lines to draw.

use super::{EdgeClassifier, HalfEdge};
use crate::error::Result;
use crate::memory::TryGrow;
use crate::work::Budget;

#[derive(Default)]
pub struct CreaseSearch {
    done: usize,
    lines: Vec<[u32; 2]>,
}

impl CreaseSearch {
    /// Each line joins two corners; corner `3 * t + k` is corner `k` of triangle `t`.
    pub fn step(&mut self, edges: EdgeClassifier, budget: &mut Budget) -> Result<Option<Vec<[u32; 2]>>> {
        let count = edges.mesh.triangle_count() * 3;
        while let Some(batch) = budget.next_batch(self.done, count, 3) {
            self.done = batch.end;
            self.add(edges, batch.start as u32, batch.end as u32)?;
        }
        Ok((self.done == count).then(|| std::mem::take(&mut self.lines)))
    }

    #[inline(never)]
    fn add(&mut self, edges: EdgeClassifier, start: u32, end: u32) -> Result<()> {
        for own in (start..end).map(HalfEdge) {
            let is_done = |twin| twin < own && !edges.is_thin(twin);
            if !edges.connectivity.twin(own).is_some_and(is_done) {
                edges.for_each_feature(own, &mut |[from, to]| self.lines.try_push([from.1.0, to.1.0]))?;
            }
        }
        Ok(())
    }
}
