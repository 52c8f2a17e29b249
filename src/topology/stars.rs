//! Which triangles meet at each welded vertex, also where they share no edge.

use super::connectivity::NONE;
use super::{Connectivity, HalfEdge};
use crate::error::Result;
use crate::memory;
use crate::mesh::Mesh;
use crate::work::Budget;

/// For each vertex, a list of the half-edges that start there.
pub struct Stars {
    first: Vec<u32>,
    next: Vec<u32>,
}

impl Stars {
    pub fn new(mesh: &Mesh, connectivity: &Connectivity) -> Result<Self> {
        let count = mesh.triangle_count() * 3;
        let (mut first, mut next) = (memory::filled(NONE, mesh.vertices().count())?, memory::with_capacity(count)?);
        while let Some(batch) = Budget::unlimited().next_batch(next.len(), count, 1) {
            next.extend(batch.map(|own| HalfEdge(own as u32)).map(|own| {
                let first = &mut first[connectivity.welded(own.vertex(mesh)) as usize];
                if mesh.takes_part(own.triangle()) { std::mem::replace(first, own.0) } else { NONE }
            }));
        }
        Ok(Self { first, next })
    }

    /// Those at a welded vertex that take part.
    #[inline]
    pub fn triangles_at(&self, vertex: u32) -> impl Iterator<Item = u32> {
        let listed = |own: u32| (own != NONE).then_some(HalfEdge(own));
        std::iter::successors(listed(self.first[vertex as usize]), move |own| listed(self.next[own.index()]))
            .map(HalfEdge::triangle)
    }
}
