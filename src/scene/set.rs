//! Sets of triangles and edges across objects.

use std::ops::Range;

use crate::error::Result;
use crate::memory::{self, TryGrow};
use crate::mesh::Mesh;
use crate::order;

#[derive(Debug, Default)]
pub struct SetEntry {
    pub object: u32,
    pub triangles: Vec<u32>,
    /// Their ids.
    pub edges: Vec<u32>,
}

/// Slices compare byte by byte in wasm, which takes several times as long.
impl PartialEq for SetEntry {
    fn eq(&self, other: &Self) -> bool {
        let same = |a: &[u32], b: &[u32]| a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a == b);
        self.object == other.object && same(&self.triangles, &other.triangles) && same(&self.edges, &other.edges)
    }
}

/// Ascending by object and then by triangle or edge, with no repeat and no empty entry.
#[derive(Debug, Default, PartialEq)]
pub struct TriangleSet {
    entries: Vec<SetEntry>,
}

impl TriangleSet {
    pub fn single(object: u32, triangle: u32) -> Self {
        Self::of(object, vec![triangle])
    }

    /// `triangles` ascend, and there are some.
    pub fn of(object: u32, triangles: Vec<u32>) -> Self {
        Self { entries: vec![SetEntry { object, triangles, edges: Vec::new() }] }
    }

    pub fn single_edge(object: u32, edge: u32) -> Self {
        Self { entries: vec![SetEntry { object, triangles: Vec::new(), edges: vec![edge] }] }
    }

    pub fn entries(&self) -> &[SetEntry] {
        &self.entries
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn has_edges(&self) -> bool {
        self.entries.iter().any(|entry| !entry.edges.is_empty())
    }

    pub fn contains(&self, object: u32, triangle: u32) -> bool {
        self.triangles_of(object).binary_search(&triangle).is_ok()
    }

    pub fn triangles_of(&self, object: u32) -> &[u32] {
        self.entries.binary_search_by_key(&object, |entry| entry.object).map_or(&[], |at| &self.entries[at].triangles)
    }

    pub fn union(&self, other: &Self) -> Result<Self> {
        let mut union = SetBuilder::default();
        for entry in self.entries.iter().chain(&other.entries) {
            union.extend(entry.object, &entry.triangles)?;
            union.extend_edges(entry.object, &entry.edges)?;
        }
        union.finish()
    }

    pub fn difference(&self, other: &Self) -> Result<Self> {
        let mut rest = SetBuilder::default();
        for entry in &self.entries {
            let slot = other.entries.binary_search_by_key(&entry.object, |taken| taken.object);
            let mut taken = slot.map_or(&[][..], |slot| &other.entries[slot].triangles);
            let mut left = &entry.triangles[..];
            while let [first, others @ ..] = left {
                if order::skip_to(&mut taken, *first) {
                    left = others;
                    continue;
                }
                // All before the next one that is taken are copied at once.
                let count = taken.first().and_then(|next| left.iter().position(|own| own >= next));
                let kept;
                (kept, left) = left.split_at(count.unwrap_or(left.len()));
                rest.extend(entry.object, kept)?;
            }
            let mut taken = slot.map_or(&[][..], |slot| &other.entries[slot].edges);
            for &edge in entry.edges.iter().filter(|&&edge| !order::skip_to(&mut taken, edge)) {
                rest.extend_edges(entry.object, &[edge])?;
            }
        }
        rest.finish()
    }

    pub fn intersection(&self, other: &Self) -> Result<Self> {
        self.difference(&self.difference(other)?)
    }

    /// What is in one of the two, and not in both.
    pub fn symmetric_difference(&self, other: &Self) -> Result<Self> {
        self.difference(other)?.union(&other.difference(self)?)
    }

    pub fn triangle_count(&self) -> usize {
        self.entries.iter().map(|entry| entry.triangles.len()).sum()
    }

    pub fn try_clone(&self) -> Result<Self> {
        self.union(&Self::default())
    }

    pub fn retain_objects(&mut self, keep: &dyn Fn(u32) -> bool) {
        self.entries.retain(|entry| keep(entry.object));
    }
}

/// Takes triangles in any order, with repeats. It is fastest when those of one object come together.
#[derive(Default)]
pub struct SetBuilder {
    runs: Vec<SetEntry>,
}

impl SetBuilder {
    pub fn push(&mut self, object: u32, triangle: u32) -> Result<()> {
        self.run_for(object)?.triangles.try_push(triangle)
    }

    pub fn extend(&mut self, object: u32, triangles: &[u32]) -> Result<()> {
        self.run_for(object)?.triangles.try_extend(triangles)
    }

    pub fn extend_edges(&mut self, object: u32, edges: &[u32]) -> Result<()> {
        self.run_for(object)?.edges.try_extend(edges)
    }

    /// Adds a whole object, without its hidden triangles.
    pub fn extend_with_all(&mut self, object: u32, mesh: &Mesh) -> Result<()> {
        self.extend_with_range(object, mesh, 0..mesh.triangle_count() as u32)
    }

    /// As `extend_with_all`, for some of it.
    pub fn extend_with_range(&mut self, object: u32, mesh: &Mesh, triangles: Range<u32>) -> Result<()> {
        let run = &mut self.run_for(object)?.triangles;
        run.make_room(triangles.len())?;
        if mesh.has_hidden() {
            run.extend(triangles.filter(|&triangle| !mesh.is_hidden(triangle)));
        } else {
            run.extend(triangles);
        }
        Ok(())
    }

    fn run_for(&mut self, object: u32) -> Result<&mut SetEntry> {
        if self.runs.last().is_none_or(|run| run.object != object) {
            self.runs.try_push(SetEntry { object, triangles: Vec::new(), edges: Vec::new() })?;
        }
        let last = self.runs.len() - 1;
        Ok(&mut self.runs[last])
    }

    pub fn finish(mut self) -> Result<TriangleSet> {
        let mut entries: Vec<SetEntry> = memory::with_capacity(self.runs.len())?;
        for run in order::ranked(self.runs.len(), &|run| self.runs[run].object.into())? {
            let SetEntry { object, triangles, edges } = std::mem::take(&mut self.runs[run]);
            match entries.last_mut() {
                Some(entry) if entry.object == object => {
                    entry.triangles.try_extend(&triangles)?;
                    entry.edges.try_extend(&edges)?;
                }
                _ if triangles.is_empty() && edges.is_empty() => {}
                _ => entries.push(SetEntry { object, triangles, edges }),
            }
        }
        for list in entries.iter_mut().flat_map(|entry| [&mut entry.triangles, &mut entry.edges]) {
            if list.len() > 1 {
                order::sort_unique(list)?;
            }
        }
        memory::check_headroom()?;
        Ok(TriangleSet { entries })
    }
}
