//! STL. Normals are passed over: the order of the corners tells the front.

mod binary;
mod colors;
pub mod sniff;
mod text;

pub use binary::{StlStream, read_binary};
pub use text::read_text;
