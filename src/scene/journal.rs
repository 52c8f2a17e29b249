//! The last few objects that were moved, reshaped or recoloured. Any number of widgets can follow it, each at its own pace.

/// A power of two, so that the count may wrap.
const LENGTH: usize = 1024;

#[derive(Default)]
pub struct Journal {
    /// A ring.
    slots: Vec<u32>,
    count: usize,
}

impl Journal {
    pub(super) fn note(&mut self, slot: usize) {
        self.slots.resize(LENGTH, 0);
        self.slots[self.count % LENGTH] = slot as u32;
        self.count = self.count.wrapping_add(1);
    }

    /// How many changes there have been.
    pub fn count(&self) -> usize {
        self.count
    }

    /// The slots of the objects that changed after an earlier `count`, with repeats. They hold only while the scene's
    /// structure is as it was then. None where there were too many to remember.
    pub fn since(&self, count: usize) -> Option<impl ExactSizeIterator<Item = usize>> {
        let missed = self.count.wrapping_sub(count);
        (missed <= LENGTH).then(|| (0..missed).map(move |step| self.slots[count.wrapping_add(step) % LENGTH] as usize))
    }
}
