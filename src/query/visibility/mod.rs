//! What is seen, and what is hidden.

mod cap_mask;
mod centroids;
mod coverage4;
pub(super) mod occluders;
mod overdraw;
mod pieces;
mod pixels;
pub(super) mod sight;
mod tile;
pub(super) mod visible;
mod visible_thin;
