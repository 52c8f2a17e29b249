//! Between the screen and the world: projection, the camera, and the gestures that steer it.

mod camera;
mod gestures;
mod limits;
mod projection;
mod proxy_camera;

pub use camera::Camera;
pub use gestures::{Action, Button, Controls, Device, Gestures, Pointer, Rules};
pub use limits::{Interval, Limits};
pub use projection::View;
pub use proxy_camera::ProxyCamera;
