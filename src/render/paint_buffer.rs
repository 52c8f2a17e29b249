//! The patches of one paint that can be drawn together, in one buffer.

use std::ops::Range;

use super::drawn::DrawnMesh;
use super::gl::{Buffer, Gl};
use super::patch::{Encoding, Patch};
use super::scatter;
use crate::error::Result;
use crate::memory;
use crate::order;
use crate::scene::Scene;

/// A patch with more triangles than this has room to grow from the start, since moving it would be a large upload.
const LARGE: usize = 4096;

/// What a patch is to be.
#[derive(Clone, Copy)]
pub struct PatchSpec<'a> {
    pub object: u32,
    pub slot: usize,
    pub drawn: DrawnMesh<'a>,
    pub triangles: &'a [u32],
    pub encoding: Encoding,
}

impl PatchSpec<'_> {
    fn room(&self, is_growing: bool) -> usize {
        let count = self.triangles.len();
        if is_growing || count > LARGE { self.drawn.mesh.triangle_count().min(count + count / 2) } else { count }
    }

    fn fits(&self, patch: &Patch) -> bool {
        (patch.room / 4..=patch.room).contains(&self.triangles.len())
    }
}

pub struct PaintBuffer {
    pub buffer: Buffer,
    /// In triangles. Room is only handed out from the end, until all is written anew.
    capacity: usize,
    used: usize,
    /// Ascending by object.
    pub patches: Vec<Patch>,
    /// The places that have yet to be written.
    stale: Vec<Range<u32>>,
}

impl PaintBuffer {
    pub fn new(gl: &Gl, has_corners: bool) -> Self {
        let target = if has_corners { Gl::ARRAY_BUFFER } else { Gl::ELEMENT_ARRAY_BUFFER };
        Self { buffer: Buffer::new(gl, target), capacity: 0, used: 0, patches: Vec::new(), stale: Vec::new() }
    }

    /// `wanted` is ascending by object and not empty. `is_same` says that no object's triangles have changed.
    pub fn update(&mut self, wanted: &[PatchSpec], is_same: bool) -> Result<()> {
        let mut old = std::mem::replace(&mut self.patches, memory::with_capacity(wanted.len())?);
        let (mut needed, mut added) = (0usize, 0usize);
        for wanted in wanted {
            let held = old.binary_search_by_key(&wanted.object, |patch| patch.object).ok().map(|at| &mut old[at]);
            let (object, slot, encoding) = (wanted.object, wanted.slot, wanted.encoding);
            let mut patch = Patch {
                object,
                slot,
                start: usize::MAX,
                room: wanted.room(held.is_some()),
                held: Vec::new(),
                encoding,
            };
            match held.filter(|held| wanted.fits(held)) {
                Some(held) => patch = Patch { slot, held: std::mem::take(&mut held.held), ..*held },
                None => added = added.saturating_add(patch.room),
            }
            needed = needed.saturating_add(patch.room);
            self.patches.push(patch);
        }

        let is_anew = added > self.capacity - self.used || needed < self.used / 4;
        if is_anew {
            self.stale.clear();
            let spare = if wanted.len() > 1 { needed / 2 } else { 0 };
            (self.capacity, self.used) = (needed.saturating_add(spare), 0);
            let bytes = self.capacity.checked_mul(wanted[0].encoding.words() * 4);
            self.buffer.allocate(bytes.ok_or_else(memory::out_of_memory)?);
        } else {
            // Those that stay have been emptied.
            old.iter_mut().try_for_each(|patch| patch.truncate(0, &mut self.stale))?;
        }
        for (patch, wanted) in self.patches.iter_mut().zip(wanted) {
            let is_new = is_anew || patch.start == usize::MAX;
            if is_new {
                patch.held.clear();
                (patch.start, self.used) = (self.used, self.used + patch.room);
            }
            if patch.encode_as(wanted.encoding) || is_new || !is_same {
                patch.update(wanted.triangles, &mut self.stale)?;
            }
        }
        Ok(())
    }

    /// Returns whether the buffer now holds what the patches do.
    pub fn upload(&mut self, gl: &Gl, scene: &Scene, words_left: &mut usize) -> Result<bool> {
        if self.stale.is_empty() {
            return Ok(true);
        }
        let (patches, size) = (&self.patches, self.patches[0].encoding.words());
        let by_start =
            memory::collected(order::ranked(patches.len(), &|at| patches[at].start as u64)?.map(|at| &patches[at]))?;
        scatter::write(gl, &self.buffer, &mut self.stale, size, words_left, &|first, words| {
            let before = by_start.partition_point(|patch| patch.start + patch.room <= first);
            let end = first + words.len() / size;
            for patch in by_start[before..].iter().take_while(|patch| patch.start < end) {
                scene.stored_at(patch.slot).inspect(|stored| patch.encode(DrawnMesh::of(stored.shape), first, words));
            }
        })?;
        Ok(self.stale.is_empty())
    }
}
