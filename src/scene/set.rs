//! Sets of triangles across objects.

use crate::error::Result;
use crate::memory::{self, TryGrow};
use crate::order;

#[derive(Debug, PartialEq)]
pub struct SetEntry {
    pub object: u32,
    pub triangles: Vec<u32>,
}

/// Ascending by object and then by triangle, with no repeat and no empty entry.
#[derive(Debug, Default, PartialEq)]
pub struct TriangleSet {
    entries: Vec<SetEntry>,
}

impl TriangleSet {
    pub fn single(object: u32, triangle: u32) -> Self {
        Self { entries: vec![SetEntry { object, triangles: vec![triangle] }] }
    }

    pub fn entries(&self) -> &[SetEntry] {
        &self.entries
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn contains(&self, object: u32, triangle: u32) -> bool {
        let slot = self.entries.binary_search_by_key(&object, |entry| entry.object);
        slot.is_ok_and(|slot| self.entries[slot].triangles.binary_search(&triangle).is_ok())
    }

    pub fn union(&self, other: &Self) -> Result<Self> {
        let mut union = SetBuilder::default();
        for entry in self.entries.iter().chain(&other.entries) {
            union.extend(entry.object, &entry.triangles)?;
        }
        union.finish()
    }

    pub fn difference(&self, other: &Self) -> Result<Self> {
        let mut rest = SetBuilder::default();
        for entry in &self.entries {
            let slot = other.entries.binary_search_by_key(&entry.object, |taken| taken.object);
            let mut taken = slot.map_or(&[][..], |slot| &other.entries[slot].triangles);
            for &triangle in entry.triangles.iter().filter(|&&triangle| !order::skip_to(&mut taken, triangle)) {
                rest.push(entry.object, triangle)?;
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
        self.run_for(object)?.try_push(triangle)
    }

    pub fn extend(&mut self, object: u32, triangles: &[u32]) -> Result<()> {
        self.run_for(object)?.try_extend(triangles)
    }

    pub fn extend_with_first(&mut self, object: u32, count: usize) -> Result<()> {
        let run = self.run_for(object)?;
        run.make_room(count)?;
        run.extend(0..count as u32);
        Ok(())
    }

    fn run_for(&mut self, object: u32) -> Result<&mut Vec<u32>> {
        if self.runs.last().is_none_or(|run| run.object != object) {
            self.runs.try_push(SetEntry { object, triangles: Vec::new() })?;
        }
        let last = self.runs.len() - 1;
        Ok(&mut self.runs[last].triangles)
    }

    pub fn finish(mut self) -> Result<TriangleSet> {
        let mut entries: Vec<SetEntry> = memory::with_capacity(self.runs.len())?;
        for run in order::ranked(self.runs.len(), &|run| self.runs[run].object.into())? {
            let (object, triangles) = (self.runs[run].object, std::mem::take(&mut self.runs[run].triangles));
            match entries.last_mut() {
                Some(entry) if entry.object == object => entry.triangles.try_extend(&triangles)?,
                _ if triangles.is_empty() => {}
                _ => entries.push(SetEntry { object, triangles }),
            }
        }
        entries.iter_mut().try_for_each(|entry| order::sort_unique(&mut entry.triangles))?;
        memory::check_headroom()?;
        Ok(TriangleSet { entries })
    }
}
