//! STL. Normals are passed over: the order of the corners tells the front.

mod binary;
mod text;

pub use binary::{StlStream, declared_length, read_binary};
pub use text::read_text;
