//! Validated arrays of triangles, lines or points.

mod attribute;
mod corners;
mod primitive;
mod property;
mod rounding;
mod source;
mod triangles;
mod vertices;

pub use attribute::{Attribute, ComponentType, Descriptor, Domain, Semantic, Values, find_attribute};
pub use corners::{Corners, PackedTriangle};
pub use primitive::Primitive;
pub use property::{NumberType, Property};
pub use rounding::Rounding;
pub use source::{Coordinates, Group, MeshEdit, MeshSource};
pub use triangles::{MAX_TRIANGLES, Mesh};
pub use vertices::Vertices;
