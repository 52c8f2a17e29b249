//! What a widget does with input: its camera, its tools and its selection. Nothing here touches the DOM or GL.

mod controller;
mod dimensions;
mod events;
mod input;
mod marks;
mod measuring;
mod navigation;
mod options;
mod paints;
mod part;
mod pending;
mod preparing;
mod ruler;
mod scheduler;
mod segmenting;
mod selecting;
mod state;
mod stroke;
mod tint;

pub use controller::CameraController;
pub use dimensions::ShownDimension;
pub use events::Event;
pub use input::{CanvasSize, Key, Modifiers};
pub use options::{Along, Mode, Options, Orbit, Tool};
pub use state::State;
