//! Objects, the geometry that they share, and the tree over them.

mod index;
mod object;
mod objects;
mod set;
mod shape;

pub use index::ObjectIndex;
pub use object::{Change, Object};
pub use objects::{Placed, Scene};
pub use set::{Entry, SetBuilder, TriangleSet};
pub use shape::Shape;
