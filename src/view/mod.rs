//! Between the screen and the world: projection, the camera, and the gestures that steer it.

mod camera;
mod gestures;
mod projection;
mod stand_in;

pub use camera::Camera;
pub use gestures::{Action, Button, Controls, Device, Gestures, Pointer, Rules};
pub use projection::View;
pub use stand_in::StandIn;
