//! Draws a scene with WebGL2.
//!
//! The model, the paint, the hover tint and the edges are each kept in a layer of their own, over one depth buffer.
//! A frame draws again only the layers that changed, so a hover costs the same on any model.

mod attributes;
mod gl;
mod instances;
mod layers;
mod mesh_pass;
mod paint;
mod renderer;
mod screen_pass;
mod shapes;

pub use gl::{Gl, create_context, is_in_use, largest_side};

pub use renderer::{FrameStatus, Renderer};
