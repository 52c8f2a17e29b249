//! Divides a mesh's surface into the pieces that people mean. It knows meshes and their topology, and no scene.

mod grow;

pub use grow::Flood;
