//! Draws a scene with WebGL2.
//!
//! The model, the paint, the hover tint and the edges are each kept in a layer of their own, over one depth buffer.
//! A frame draws again only the layers that changed, so a hover costs only what it tints.
//!
//! Small meshes are copied into pools, and other shapes have buffers of their own and are instanced. Either way a vertex
//! finds its object's matrix and colour by the number of a record.

mod anchor;
mod attributes;
mod bitmap;
mod cap_pass;
mod caps;
mod draw_list;
mod drawn;
mod emphasis;
mod eye_dome;
mod frustum;
mod gl;
mod labels;
mod layers;
mod layout;
mod lines;
mod material_runs;
mod materials;
mod mesh_pass;
mod mesh_program;
mod model;
mod paint;
mod paint_buffer;
mod patch;
mod peels;
mod pool;
mod records;
mod renderer;
mod scatter;
mod screen_pass;
mod shapes;
mod stream;
mod textures;
mod thin_paint;
mod thin_pass;
mod upload;
mod upload_budget;
mod writer;

pub use gl::{Gl, create_context, is_in_use, largest_side};

pub use bitmap::Bitmap;
pub use renderer::{FrameStatus, Renderer};
