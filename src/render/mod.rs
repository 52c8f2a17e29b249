//! Draws a scene with WebGL2.
//!
//! The model, the paint, the hover tint and the edges are each kept in a layer of their own, over one depth buffer.
//! A frame draws again only the layers that changed, so a hover costs the same on any model.

mod gl;
mod instances;
mod layers;
mod mesh_pass;
mod paint;
mod picture;
mod renderer;
mod screen_pass;
mod shaders;
mod shapes;

pub use gl::{Gl, create_context, largest_side};
pub use picture::{Color, Mark, Picture};
pub use renderer::{Progress, Renderer};
