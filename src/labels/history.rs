//! The steps that can be undone and redone, as differences.

use std::collections::VecDeque;

use super::Patch;
use crate::error::Result;
use crate::memory;

/// The oldest steps are dropped above this. The newest stays, whatever its size.
const MAX_BYTES: usize = 64 << 20;

/// Swapping its patches in order, and then reversing that order, both undoes and redoes it.
#[derive(Default)]
pub struct Step {
    pub patches: Vec<Patch>,
}

impl Step {
    fn bytes(&self) -> usize {
        size_of::<Self>() + self.patches.iter().map(Patch::bytes).sum::<usize>()
    }
}

#[derive(Default)]
pub struct History {
    steps: VecDeque<Step>,
    /// How many of them are in effect.
    done: usize,
    bytes: usize,
}

impl History {
    /// So that `push` cannot fail.
    pub fn reserve(&mut self) -> Result<()> {
        self.steps.try_reserve(1).map_err(|_| memory::out_of_memory())
    }

    pub fn push(&mut self, step: Step) {
        while self.steps.len() > self.done {
            self.bytes -= self.steps.pop_back().map_or(0, |undone| undone.bytes());
        }
        self.bytes += step.bytes();
        self.steps.push_back(step);
        while self.bytes > MAX_BYTES && self.steps.len() > 1 {
            self.bytes -= self.steps.pop_front().map_or(0, |oldest| oldest.bytes());
        }
        self.done = self.steps.len();
    }

    /// The newest that is in effect.
    pub fn last(&self) -> Option<&Step> {
        self.steps.get(self.done.checked_sub(1)?)
    }

    /// Goes one step back or forward, and returns the step to swap for that.
    pub fn travel(&mut self, is_back: bool) -> Option<&mut Step> {
        let at = self.done.checked_sub(is_back.into())?;
        let step = self.steps.get_mut(at)?;
        self.done = at + usize::from(!is_back);
        Some(step)
    }

    /// A step that changed only this object goes with it.
    pub fn forget(&mut self, object: u32) {
        let (mut at, done) = (0, self.done);
        self.steps.retain_mut(|step| {
            let had_patches = !step.patches.is_empty();
            self.bytes -= step.bytes();
            step.patches.retain(|patch| patch.object != object);
            let stays = !(had_patches && step.patches.is_empty());
            self.bytes += if stays { step.bytes() } else { 0 };
            self.done -= usize::from(!stays && at < done);
            at += 1;
            stays
        });
    }
}
