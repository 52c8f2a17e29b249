//! Questions about a surface that take many frames: its natural parts, and the shortest way over it.

pub(super) mod part;
pub(super) mod path;
mod surface_task;
