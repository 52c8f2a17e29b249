//! What a ray meets, caps included, and the closest point.

pub(super) mod body;
pub(super) mod cap;
pub(super) mod cast;
pub(super) mod closest;
pub(super) mod crossings;
pub(super) mod hit;
pub(super) mod many;
pub(super) mod threshold;
