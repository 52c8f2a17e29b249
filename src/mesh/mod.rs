//! Validated triangle arrays.

mod source;

pub use source::{Coordinates, MeshSource};
