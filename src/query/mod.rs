//! Questions asked of a scene. None needs a browser or a GPU. Each folder uses only what is above it.

mod filter;

mod cutouts;
mod descent;

mod ray;

mod screen;

mod thin;

mod visibility;

mod brep;

mod pick;

mod sets;

mod scans;

mod preparation;

pub use brep::between::{Between, Operand, between};
pub use brep::edge::{Edge, edge, edge_id, for_each_edge, tangent_chain};
pub use brep::face::{Face, face, step_toward_face};
pub use brep::parts::{Hole, Parts, parts};
pub use brep::placed::Placed;
pub use filter::{Filter, Side};
pub use pick::pointer::{PickRadii, SnapTo, pick, step_toward_pick};
pub use preparation::{Need, Preparation};
pub use ray::body::{Body, for_each_cap};
pub use ray::cast::{nearest, raycast, raycast_all_into};
pub use ray::closest::closest;
pub use ray::hit::{Hit, Snap, SnapKind, SurfacePoint};
pub use ray::many::ManyRays;
pub use ray::threshold::{add_thin_hits, raycast_within};
pub use scans::part::PartSearch;
pub use scans::path::{Anchor, Path, PathSearch};
pub use screen::extent::{boxes_in_view, nearest_in_view};
pub use sets::bulk::{bulk_of, flat_side};
pub use sets::expand::expand;
pub use sets::grow::{Growth, grow};
pub use sets::measure::{Measures, bounds_of, measure};
pub use sets::points::{corners, point_at};
pub use sets::select::{RegionSearch, SelectOptions, select};
pub use sets::whole::{Whole, WholeSearch, wholes};
pub use visibility::sight::{hit_under, hits_under, is_in_sight};
