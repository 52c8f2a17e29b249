//! Divides a mesh's surface into the pieces that people mean. It knows meshes and their topology, and no scene.

mod cad;
mod grow;

pub use cad::{FaceKind, Faces, Figures, Source};
pub use grow::Flood;
