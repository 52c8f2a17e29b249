//! The natural part of a scan round some seeds. People cut a shape in its valleys and necks, so a border is cheap where
//! the surface is concave. The part is chosen on a graph of a few thousand cells, and its border is then moved to the
//! cheapest place nearby: among the cells, among smaller patches, and among the triangles.

mod border;
mod choice;
mod field;
mod graph;
mod min_cut;
mod parts;
mod surface;

pub use parts::PartGraph;
