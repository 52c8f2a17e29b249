//! Validated triangle arrays.

mod adjacency;
mod attribute;
mod corners;
mod solid;
mod source;
mod stars;
mod triangles;
mod vertices;
mod weld;

pub use adjacency::{Adjacency, AdjacencyBuild};
pub use attribute::{Attribute, ComponentType, Descriptor, Domain, Semantic, Values, find_attribute};
pub use corners::{Corners, PackedTriangle};
pub use solid::Solid;
pub use source::{Coordinates, Group, MeshEdit, MeshSource};
pub use stars::Stars;
pub use triangles::{MAX_TRIANGLES, Mesh};
pub use vertices::Vertices;
pub use weld::WeldTolerance;
