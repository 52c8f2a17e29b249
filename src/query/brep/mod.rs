//! Faces, edges, holes and bodies, told in world space, and what lies between them.

pub(super) mod between;
pub(super) mod edge;
pub(super) mod face;
mod gap;
pub(super) mod parts;
pub(super) mod placed;
