//! One object's labels, and changes to them.

use std::cell::Cell;
use std::ops::Range;

use super::Styles;
use crate::error::Result;
use crate::memory::{self, TryGrow};

/// Changes are noted, and so uploaded, in blocks of this many.
pub const LABELS_PER_BLOCK: usize = 64;

#[derive(Clone, Debug)]
pub struct ObjectLabels {
    /// In pairs, so that they lie in whole words, and padded to whole blocks.
    words: Vec<u32>,
    count: usize,
    /// The revision at which each block last changed.
    changed: Vec<u32>,
    /// What `hide_any` has said, and at which revision.
    hides: Cell<Option<(u32, bool)>>,
}

impl ObjectLabels {
    pub fn new(count: usize) -> Result<Self> {
        let blocks = count.div_ceil(LABELS_PER_BLOCK);
        let words = memory::zeroed(blocks * LABELS_PER_BLOCK / 2)?;
        Ok(Self { words, count, changed: memory::zeroed(blocks)?, hides: Cell::new(None) })
    }

    #[inline]
    pub fn values(&self) -> &[u16] {
        &bytemuck::cast_slice(&self.words)[..self.count]
    }

    pub fn blocks(&self) -> &[[u32; LABELS_PER_BLOCK / 2]] {
        self.words.as_chunks().0
    }

    pub fn blocks_changed_since(&self, revision: u32) -> impl Iterator<Item = u32> {
        (0..).zip(&self.changed).filter(move |(_, changed)| **changed > revision).map(|(block, _)| block)
    }

    /// `revision` changes whenever the answer may.
    pub fn hide_any(&self, styles: &Styles, revision: u32) -> bool {
        let known = self.hides.get().filter(|known| known.0 == revision).map(|known| known.1);
        let hides = known.unwrap_or_else(|| self.values().iter().any(|&label| styles.get(label).is_hidden));
        self.hides.set(Some((revision, hides)));
        hides
    }

    /// Trades labels with the patch, which then undoes this. `counts` goes by label, and must reach all of the patch's.
    pub fn swap(&mut self, patch: &mut Patch, counts: &mut [u32], revision: u32) {
        let values: &mut [u16] = bytemuck::cast_slice_mut(&mut self.words);
        let triangles = patch.runs.iter().flat_map(Range::clone).map(|triangle| triangle as usize);
        for (triangle, other) in triangles.zip(&mut patch.labels) {
            counts[usize::from(*other)] = counts[usize::from(*other)].wrapping_add(1);
            std::mem::swap(&mut values[triangle], other);
            counts[usize::from(*other)] = counts[usize::from(*other)].wrapping_sub(1);
            self.changed[triangle / LABELS_PER_BLOCK] = revision;
        }
    }
}

/// Other labels for some triangles of one object.
#[derive(Default)]
pub struct Patch {
    pub object: u32,
    runs: Vec<Range<u32>>,
    labels: Vec<u16>,
}

impl Patch {
    pub fn of(object: u32) -> Self {
        Self { object, ..Self::default() }
    }

    #[inline]
    pub fn push(&mut self, triangle: u32, label: u16) -> Result<()> {
        match self.runs.last_mut().filter(|run| run.end == triangle) {
            Some(run) => run.end += 1,
            None => self.runs.try_push(triangle..triangle + 1)?,
        }
        self.labels.try_push(label)
    }

    pub fn labels(&self) -> &[u16] {
        &self.labels
    }

    /// With no spare room.
    pub fn try_clone(&self) -> Result<Self> {
        let (runs, labels) = (memory::collected(self.runs.iter().cloned())?, memory::copied(&self.labels)?);
        Ok(Self { object: self.object, runs, labels })
    }

    pub(super) fn bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(&self.runs[..]) + size_of_val(&self.labels[..])
    }
}
