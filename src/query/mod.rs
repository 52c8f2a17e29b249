//! Questions asked of a scene. None needs a browser or a GPU.

mod crossings;
mod extent;
mod facet;
mod filter;
mod grow;
mod hit;
mod lens;
mod measure;
mod nearby;
mod pick;
mod ray;
mod select;
mod snap;
mod tile;
mod visible;
mod wing;

pub use extent::boxes_in_view;
pub use filter::{Filter, Side};
pub use grow::grow;
pub use hit::{Hit, Snap};
pub use measure::{Measures, bounds_of, measure};
pub use pick::{Reach, is_in_sight, pick};
pub use ray::{nearest, raycast, raycast_all};
pub use select::{Selecting, select};
