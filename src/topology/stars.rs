//! Which triangles meet at each welded vertex, also where they share no edge.

use super::connectivity::NONE;
use super::{Connectivity, HalfEdge};
use crate::error::Result;
use crate::memory;
use crate::mesh::Mesh;
use crate::work::Budget;

/// For each vertex, a list of the half-edges that start there.
#[derive(Default)]
pub struct Stars {
    first: Vec<u32>,
    next: Vec<u32>,
}

impl Stars {
    /// Adds to an unfinished one, and hands it over when it is whole.
    pub fn step(&mut self, mesh: &Mesh, connectivity: &Connectivity, budget: &mut Budget) -> Result<Option<Self>> {
        let count = mesh.triangle_count() * 3;
        if self.first.is_empty() {
            *self = Self { first: memory::filled(NONE, mesh.vertices().count())?, next: memory::with_capacity(count)? };
        }
        while let Some(batch) = budget.next_batch(self.next.len(), count, 1) {
            self.next.extend(batch.map(|own| HalfEdge(own as u32)).map(|own| {
                let first = &mut self.first[connectivity.welded(own.vertex(mesh)) as usize];
                if mesh.is_finite(own.triangle()) { std::mem::replace(first, own.0) } else { NONE }
            }));
        }
        Ok((self.next.len() == count).then(|| std::mem::take(self)))
    }

    /// The finite ones at a welded vertex.
    #[inline]
    pub fn triangles_at(&self, vertex: u32) -> impl Iterator<Item = u32> {
        let listed = |own: u32| (own != NONE).then_some(HalfEdge(own));
        std::iter::successors(listed(self.first[vertex as usize]), move |own| listed(self.next[own.index()]))
            .map(HalfEdge::triangle)
    }
}
