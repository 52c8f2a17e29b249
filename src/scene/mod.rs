//! Objects, the geometry that they share, and the tree over them.

mod improvement;
mod index;
mod object;
mod objects;
mod set;
mod shape;

pub use index::ObjectIndex;
pub use object::{Change, Object, ObjectColor};
pub use objects::{Placed, Revisions, Scene};
pub use set::{SetBuilder, SetEntry, TriangleSet};
pub use shape::Shape;
