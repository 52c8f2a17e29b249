//! One number for each triangle of an object, the style of each number, and the history of their changes.

mod history;
mod labelling;
mod styles;
mod values;

pub use history::{History, Step};
pub use labelling::Labelling;
pub use styles::{Style, Styles};
pub use values::{LABELS_PER_BLOCK, ObjectLabels, Patch};
