//! What touches what in a mesh. It is worked out once for a shape, and every query reads it.

mod build;
mod connectivity;
mod half_edge;
mod radial;
mod seams;
mod shells;
mod stars;
mod union_find;
mod weld;

pub use build::ConnectivityBuild;
pub use connectivity::Connectivity;
pub use half_edge::HalfEdge;
pub use seams::{Crack, SeamSearch};
pub use shells::{Topology, TopologyBuild};
pub use stars::Stars;
pub use union_find::UnionFind;
