//! Objects, the geometry that they share, and the tree over them.

mod attribute_log;
mod improvement;
mod index;
mod journal;
mod labelling;
mod node_tree;
mod object;
mod objects;
mod parts;
mod placed;
mod run_bounds;
mod scan_copy;
mod set;
mod shape;
mod staging;

pub use attribute_log::AttributeLog;
pub use index::ObjectIndex;
pub use journal::Journal;
pub use node_tree::{NodeTree, NodeTreeBuilder, Span, TreeNode};
pub use object::{Change, Object, ObjectColor};
pub use objects::{Revisions, Scene};
pub use parts::{Parts, SceneNode};
pub use placed::{Placed, Stored};
pub use scan_copy::{ScanCopy, ScanModule, ScanSearch, has_scan_module, set_scan_module};
pub use set::{SetBuilder, SetEntry, TriangleSet};
pub use shape::Shape;
pub use staging::StagingScene;
