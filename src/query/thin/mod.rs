//! Points and lines as a view shows them: discs and capsules of a size in pixels.

pub(super) mod capsule;
pub(super) mod depth_tile;
pub(super) mod front;
