//! What is seen, and what is hidden.

mod cap_mask;
mod centroids;
pub(super) mod occluders;
mod overdraw;
mod pixels;
pub(super) mod sight;
pub(super) mod visible;
mod visible_thin;
