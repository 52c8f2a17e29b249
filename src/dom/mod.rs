//! Reads the page: where the canvas is, how large it is, and what an event means.

mod content_box;
mod input;
mod style;
mod surface;

pub use content_box::{ContentBox, place_of};
pub use input::{EVENT_TYPES, Input, read_event};
pub use surface::Surface;
