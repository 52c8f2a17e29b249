//! The draw calls for what is in view, kept from frame to frame.

use std::ops::Range;

use super::gl::{Buffer, Gl};
use super::layout::{Entry, Layout};
use crate::error::Result;
use crate::memory::TryGrow;
use crate::scene::Scene;

/// How many calls the model, or the paint, may spend on leaving out what is not in view, where each run takes one.
const SPARE_CALLS: usize = 32;

/// Where vertices come from.
#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    /// By its number, with the images of the object in a slot.
    Pool(u32, Option<u32>),
    /// The own buffers of the shape that the object in this slot has.
    Shape(u32),
    /// The paint's buffer, which holds corners and not indices.
    Corners,
}

pub struct Batch {
    pub source: Source,
    /// Which of its paint's buffers has the triangles. None for the source's own.
    pub paint: Option<usize>,
    /// Its part of `DrawList::runs`.
    pub runs: Range<usize>,
    /// Its part of `DrawList::instances`, for a `Source::Shape`.
    pub instances: Range<usize>,
}

#[derive(Default)]
pub struct DrawList {
    pub batches: Vec<Batch>,
    /// Of triangles, ascending within a batch.
    pub runs: Vec<Range<u32>>,
    /// Each instance's record.
    pub instances: Option<Buffer>,
    records: Vec<f32>,
    /// The last batch takes no more.
    is_closed: bool,
}

impl DrawList {
    pub fn clear(&mut self) {
        self.batches.clear();
        self.runs.clear();
        self.records.clear();
    }

    /// Objects come by ascending id, so that the first of coincident ones wins as it does in a pick. A shape's instances
    /// all come with its first.
    pub fn set_to_model(&mut self, scene: &Scene, layout: &Layout, only_translucent: bool) -> Result<()> {
        self.clear();
        let is_wanted = |entry: &Entry| entry.is_in_view && (entry.is_translucent || !only_translucent);
        let mut shapes = layout.shapes.iter().map(|shape| &layout.instances[shape.clone()]).peekable();
        for (slot, entry) in layout.entries.iter().enumerate() {
            if let Some(allocation) = entry.allocation.filter(|_| is_wanted(entry)) {
                self.add_run(
                    Source::Pool(allocation.pool, entry.maps_of),
                    None,
                    allocation.start[1]..allocation.start[1] + allocation.triangles,
                )?;
            } else if entry.allocation.is_some() && entry.is_in_view {
                // Joined runs would draw it with another's images.
                self.is_closed |= matches!(self.batches.last().map(|last| last.source), Some(Source::Pool(_, maps @ Some(_))) if maps != entry.maps_of);
            } else if let Some(instances) = shapes.next_if(|instances| instances[0] == slot) {
                let triangles = scene.stored_at(slot).map_or(0, |stored| stored.shape.mesh().triangle_count());
                for entry in instances.iter().map(|&slot| &layout.entries[slot]).filter(|entry| is_wanted(entry)) {
                    self.add_instance(slot, None, triangles, entry.record)?;
                }
            }
        }
        Ok(())
    }

    pub fn triangle_count(&self) -> u64 {
        let of_batch = |batch: &Batch| {
            let triangles: u64 = self.runs[batch.runs.clone()].iter().map(|run| run.len() as u64).sum();
            triangles * batch.instances.len().max(1) as u64
        };
        self.batches.iter().map(of_batch).sum()
    }

    pub fn add_run(&mut self, source: Source, paint: Option<usize>, run: Range<u32>) -> Result<()> {
        if !self.continues(source, paint)?
            || self.runs.last_mut().filter(|last| last.end == run.start).map(|last| last.end = run.end).is_none()
        {
            self.runs.try_push(run)?;
        }
        self.extend_batch();
        Ok(())
    }

    /// Instances that follow each other with the same slot and paint take one call.
    pub fn add_instance(&mut self, slot: usize, paint: Option<usize>, triangles: usize, record: u32) -> Result<()> {
        if !self.continues(Source::Shape(slot as u32), paint)? {
            self.runs.try_push(0..triangles as u32)?;
        }
        self.records.try_push(record as f32)?;
        self.extend_batch();
        Ok(())
    }

    /// Whether the last batch is of this kind. If not, it begins one.
    fn continues(&mut self, source: Source, paint: Option<usize>) -> Result<bool> {
        if !std::mem::take(&mut self.is_closed)
            && self.batches.last().is_some_and(|last| last.source == source && last.paint == paint)
        {
            return Ok(true);
        }
        let (runs, records) = (self.runs.len(), self.records.len());
        self.batches.try_push(Batch { source, paint, runs: runs..runs, instances: records..records }).map(|()| false)
    }

    fn extend_batch(&mut self) {
        if let Some(batch) = self.batches.last_mut() {
            (batch.runs.end, batch.instances.end) = (self.runs.len(), self.records.len());
        }
    }

    /// Call it once all has been added. `peers` is the number of lists that share the spare calls.
    pub fn finish(&mut self, gl: &Gl, has_multi_draw: bool, peers: usize) {
        let split = self.batches.iter().filter(|batch| batch.runs.len() > 1).count();
        for batch in self.batches.iter_mut().filter(|batch| !has_multi_draw || batch.source == Source::Corners) {
            let most = 1 + SPARE_CALLS / (split * peers).max(1);
            batch.runs.end = batch.runs.start + merge_runs(&mut self.runs[batch.runs.clone()], most);
        }
        if !self.records.is_empty() {
            self.instances.get_or_insert_with(|| Buffer::new(gl, Gl::ARRAY_BUFFER)).replace(&self.records);
        }
    }
}

/// Joins runs across their narrowest gaps until at most `most` are left, and returns how many. What lies in a gap is out
/// of view, or has no area or a record of zeros, and so shows nothing.
pub fn merge_runs(runs: &mut [Range<u32>], most: usize) -> usize {
    let (mut count, mut width) = (runs.len(), 1);
    while count > most {
        let mut last = 0;
        for next in 1..count {
            let run = runs[next].clone();
            if run.start - runs[last].end <= width && last + 1 + count - next > most {
                runs[last].end = run.end;
            } else {
                last += 1;
                runs[last] = run;
            }
        }
        (count, width) = (last + 1, width.saturating_mul(2));
    }
    count
}
