//! Model files: bytes in, meshes out. `docs/files.md` states what is read and how it is numbered.
//!
//! V8 switches a function to optimised code only between calls. So the readers keep the work on a line or a block
//! of records in an `#[inline(never)]` function, and never in the loop that runs once over the whole file.

// A build with only some of the readers leaves helpers of the others unused.
#![cfg_attr(
    not(all(feature = "readers", feature = "draco", feature = "3mf", feature = "las")),
    allow(dead_code, unused_variables)
)]

mod cloud;
mod color;
mod column;
mod detect;
#[cfg(feature = "gltf")]
mod gltf;
mod groups;
mod images;
#[cfg(feature = "las")]
mod las;
mod limits;
mod mtl;
mod names;
mod normals;
mod obj;
mod obj_elements;
mod obj_materials;
mod ply;
mod polygon;
mod progress;
mod scalar;
mod signatures;
mod stl;
mod text;
#[cfg(feature = "3mf")]
mod three_mf;
mod xyz;

use crate::asset::Asset;
use crate::error::{Code, Error, Result};
use detect::Content;
pub use images::image_size;
pub use limits::*;
pub use obj_materials::apply_libraries;
use progress::Progress;
pub use stl::StlStream;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Stl,
    Obj,
    Ply,
    Gltf,
    ThreeMf,
    Las,
    Xyz,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Counts only where the content does not tell the format.
    pub hint: Option<Format>,
    /// A glTF's or a 3MF's images are then neither copied nor looked at.
    pub skips_images: bool,
    /// Otherwise a file gives its lines and points only if it has no triangle.
    pub all_primitives: bool,
}

/// The wasm file that has a reader. Each is a download of its own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Module {
    /// STL, OBJ, PLY and XYZ.
    #[default]
    Plain,
    Gltf,
    Draco,
    ThreeMf,
    Las,
}

/// What must be fetched before `read` can succeed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Needs {
    /// The external buffers that hold geometry, as written in the file, each once.
    pub uris: Vec<String>,
    /// Those that hold only normals and texture coordinates. The model can be read without them.
    pub optional_uris: Vec<String>,
    pub module: Module,
}

/// Looks only at the start of any file but a glTF. If that needs anything, its structure is checked as `read` would.
pub fn needs(bytes: &[u8], options: Options) -> Result<Needs> {
    let module = match detect::content(bytes, options.hint)? {
        #[cfg(feature = "gltf")]
        Content::Gltf => return gltf::needs(&text::decode(bytes)?, options.all_primitives),
        #[cfg(not(feature = "gltf"))]
        Content::Gltf => Module::Gltf,
        Content::ThreeMf => Module::ThreeMf,
        Content::Las => Module::Las,
        _ => Module::Plain,
    };
    Ok(Needs { module, ..Needs::default() })
}

/// `files` holds the buffers that `needs` named.
/// Each mesh has a triangle, a segment or a point, and every index in range.
/// `progress` gets a fraction that never falls and ends at 1.
pub fn read(
    bytes: &[u8],
    options: Options,
    files: &[(String, Vec<u8>)],
    progress: &mut dyn FnMut(f64),
) -> Result<Asset> {
    const PLAIN: bool = cfg!(feature = "readers");
    let Options { hint, skips_images, all_primitives } = options;
    let model = match detect::content(bytes, hint)? {
        Content::BinaryStl if PLAIN => stl::read_binary(bytes, progress),
        Content::TextStl if PLAIN => stl::read_text(&text::decode(bytes)?, progress),
        Content::Obj if PLAIN => obj::read(&text::decode(bytes)?, all_primitives, progress),
        Content::Ply if PLAIN => ply::read(&text::decode(bytes)?, all_primitives, progress),
        Content::Xyz if PLAIN => xyz::read(&text::decode(bytes)?, hint == Some(Format::Xyz), progress),
        #[cfg(feature = "las")]
        Content::Las => las::read(bytes, progress),
        #[cfg(feature = "gltf")]
        Content::Gltf => gltf::read(&text::decode(bytes)?, files, options, progress),
        #[cfg(feature = "3mf")]
        Content::ThreeMf => three_mf::read(bytes, !skips_images, progress),
        _ => Err(Error::new(Code::Unsupported, "this build has no reader for the file's format")),
    }?;
    progress(1.0);
    Ok(model)
}

#[cold]
fn bad_file(message: impl Into<String>) -> Error {
    Error::new(Code::BadFile, message)
}

#[cold]
fn no_triangles() -> Error {
    Error::new(Code::NoTriangles, "the file has no triangles, lines or points; curves are not read")
}
