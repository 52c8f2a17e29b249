//! Boxes and triangles as a view shows them.

pub(super) mod extent;
pub(super) mod projected;
pub(super) mod region_query;
pub(super) mod screen_triangle;
pub(super) mod view_volume;
