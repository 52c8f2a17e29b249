//! What is under or near a point on screen, and what it snaps to.

mod by_distance;
mod centre_snap;
mod edge_lookup;
mod edge_snap;
mod feature_lines;
mod feature_snap;
mod junction;
mod nearby;
pub(super) mod pointer;
pub(super) mod snap;
mod straight_edge;
mod thin_snap;
