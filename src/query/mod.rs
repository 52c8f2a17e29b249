//! Questions asked of a scene. None needs a browser or a GPU.

mod bulk;
mod by_distance;
mod crossings;
mod descent;
mod dihedral;
mod extent;
mod filter;
mod grow;
mod hit;
mod measure;
mod nearby;
mod pick;
mod projected;
mod ray;
mod screen_triangle;
mod select;
mod sight;
mod snap;
mod tile;
mod view_volume;
mod visible;

pub use bulk::{bulk_of, flat_side};
pub use extent::{boxes_in_view, nearest_in_view};
pub use filter::{Filter, Side};
pub use grow::grow;
pub use hit::{Hit, Snap};
pub use measure::{Measures, bounds_of, measure};
pub use pick::{PickRadii, pick};
pub use ray::{nearest, raycast, raycast_all};
pub use select::{SelectOptions, select};
pub use sight::is_in_sight;
