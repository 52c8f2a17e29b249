//! Validated triangle arrays.

mod adjacency;
mod corners;
mod source;
mod triangles;
mod vertices;

pub use adjacency::Adjacency;
pub use corners::Corners;
pub use source::{Coordinates, MeshSource};
pub use triangles::{MAX_TRIANGLES, Mesh};
pub use vertices::Vertices;
