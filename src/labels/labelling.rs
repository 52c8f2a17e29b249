//! What all the objects of a scene share.

use super::{History, ObjectLabels, Styles};

#[derive(Default)]
pub struct Labelling {
    pub styles: Styles,
    pub history: History,
    /// By label, up to the highest that was ever given. Empty until then.
    pub counts: Vec<u32>,
    /// Counts the steps, undos and redos, and the changes to locks and to visibility.
    pub edits: u32,
    /// How many of the last step's patches, from the first on, take back what it assigned.
    pub assigned: usize,
}

impl Labelling {
    /// For an object that is removed.
    pub fn release(&mut self, object: u32, labels: &ObjectLabels) {
        for &label in labels.values() {
            self.counts[usize::from(label)] = self.counts[usize::from(label)].wrapping_sub(1);
        }
        self.history.forget(object);
        self.edits = self.edits.wrapping_add(1);
    }
}
