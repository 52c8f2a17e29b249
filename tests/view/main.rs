//! The camera and the gesture state machine.

mod camera;
mod gestures;
