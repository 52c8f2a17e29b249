//! Makes sets of triangles, and measures them.

pub(super) mod bulk;
pub(super) mod expand;
pub(super) mod grow;
pub(super) mod measure;
mod members;
pub(super) mod noise;
pub(super) mod points;
pub(super) mod select;
pub(super) mod whole;
