//! Model files: bytes in, meshes out. `docs/files.md` states what is read and how it is numbered.
//!
//! V8 switches a function to optimised code only between calls. So the readers keep the work on a line or a block
//! of records in an `#[inline(never)]` function, and never in the loop that runs once over the whole file.

mod color;
mod detect;
mod gltf;
mod groups;
mod images;
mod limits;
mod mtl;
mod names;
mod normals;
mod obj;
mod obj_materials;
mod ply;
mod polygon;
mod progress;
mod scalar;
mod signatures;
mod stl;
mod text;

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
}

/// What must be fetched before `read` can succeed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Needs {
    /// The external buffers that hold geometry, as written in the file, each once.
    pub uris: Vec<String>,
    /// Those that hold only normals and texture coordinates. The model can be read without them.
    pub optional_uris: Vec<String>,
    pub draco: bool,
}

/// Looks only at the start of any file but a glTF, whose structure it checks as `read` would.
pub fn needs(bytes: &[u8], hint: Option<Format>) -> Result<Needs> {
    match detect::content(bytes, hint)? {
        Content::Text(Format::Gltf) => gltf::needs(&text::decode(bytes)?),
        Content::Glb => gltf::needs(bytes),
        _ => Ok(Needs::default()),
    }
}

/// `hint` counts only where the content does not tell the format. `files` holds the buffers that `needs` named.
/// Each mesh has a triangle, and every index in range. `progress` gets a fraction that never falls and ends at 1.
pub fn read(
    bytes: &[u8],
    hint: Option<Format>,
    files: &[(String, Vec<u8>)],
    progress: &mut dyn FnMut(f64),
) -> Result<Asset> {
    read_with(bytes, hint, files, true, progress)
}

/// As `read`. Without `images`, a glTF's are neither copied nor looked at.
pub fn read_with(
    bytes: &[u8],
    hint: Option<Format>,
    files: &[(String, Vec<u8>)],
    images: bool,
    progress: &mut dyn FnMut(f64),
) -> Result<Asset> {
    let model = match detect::content(bytes, hint)? {
        Content::BinaryStl => stl::read_binary(bytes, progress),
        Content::Glb => gltf::read(bytes, files, images, progress),
        Content::Text(format) => {
            let text = text::decode(bytes)?;
            match format {
                Format::Stl => stl::read_text(&text, progress),
                Format::Obj => obj::read(&text, progress),
                Format::Ply => ply::read(&text, progress),
                Format::Gltf => gltf::read(&text, files, images, progress),
            }
        }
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
    Error::new(Code::NoTriangles, "the file has no triangles; points, lines and curves are not read")
}
