//! What touches what in a mesh. It is worked out once for a shape, and every query reads it.

mod bodies;
mod build;
mod connectivity;
mod creases;
mod edges;
mod geodesic;
mod half_edge;
mod loose_ends;
mod radial;
mod round_rim;
mod seams;
mod section;
mod shells;
mod solid;
mod stars;
mod union_find;
mod weld;

pub use bodies::MeshBody;
pub use build::ConnectivityBuild;
pub use connectivity::Connectivity;
pub use creases::CreaseSearch;
pub use edges::{EdgeClassifier, SHARPEST_FACET, SMOOTH_COSINE};
pub use geodesic::{SurfacePoint, shortest_path};
pub use half_edge::HalfEdge;
pub use round_rim::has_round_rim;
pub use seams::{Crack, SeamSearch};
pub use section::{HalfLine, Section};
pub use shells::{Topology, TopologyBuild};
pub use solid::{CutLine, Member, Solid, SolidBuild};
pub use stars::Stars;
pub use union_find::UnionFind;
