//! Divides a mesh's surface into the pieces that people mean. It knows meshes and their topology, and no scene.

mod brep;
mod cad;
mod faces;
mod grow;
mod scan;
mod scan_messages;

pub use brep::{Brep, Circle, Curve, Drawing, DrawingBuild, MeshEdge};
pub use cad::{FaceKind, Figures, Source};
pub use faces::Faces;
pub use grow::Flood;
pub use scan::PartGraph;
pub use scan_messages::{PathQuestion, ScanArray, ScanHeader, ScanQuestion};
