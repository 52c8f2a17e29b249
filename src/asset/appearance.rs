//! What a file says about its looks, beside its meshes' attributes.

use super::image_file::ImageFile;
use crate::material::Material;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Appearance {
    /// Each is the materials of one or more placements, and is not empty.
    pub lists: Vec<Vec<Material>>,
    /// Only the reader's side has these.
    pub images: Vec<ImageFile>,
    /// An OBJ's `.mtl` files, until `formats::apply_libraries` has read them.
    pub libraries: Vec<String>,
}
