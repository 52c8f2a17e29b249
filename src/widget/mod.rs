//! A scene on a canvas: gestures in, events out.

mod canvas;
mod events;
mod marks;
mod options;
mod paints;
mod rig;
mod state;
mod tools;

pub use canvas::Widget;
pub use events::Event;
pub use options::{Mode, Options, Tool};
pub use state::State;
