//! An allowance of work, for what is done in steps.

use std::ops::Range;

pub(super) const BATCH: usize = 128;

/// What a step may still do, counted in items looked at once. Each takes some 5 to 10 ns.
pub struct Budget(pub usize);

impl Budget {
    /// As much of `wanted` as is left.
    pub fn take(&mut self, wanted: usize) -> usize {
        let taken = wanted.min(self.0);
        self.0 -= taken;
        taken
    }

    /// The next stretch of `0..count` after `done`, where each costs `price`.
    pub fn next_batch(&mut self, done: usize, count: usize, price: usize) -> Option<Range<usize>> {
        let batch = done..count.min(done + BATCH);
        (!batch.is_empty() && self.take(batch.len() * price) > 0).then_some(batch)
    }
}
