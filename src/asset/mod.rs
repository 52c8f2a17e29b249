//! A loaded file: its meshes and where they stand. It is read in a worker, and crosses to the page as one byte stream.

mod appearance;
mod image_file;
mod import;
mod material_record;
mod not_finite;
mod progress;
mod receive;
mod section;
mod send;

use glam::{DMat4, DVec3};

use crate::error::{Code, Error, Result};
use crate::mesh::MeshSource;
use crate::scene::NodeTree;
pub use appearance::Appearance;
pub use image_file::{ImageData, ImageFile, Treatment};
pub use import::AssetImport;
pub use receive::Receiver;
pub use send::send;

/// One object to be.
#[derive(Clone, Debug, PartialEq)]
pub struct Placement {
    /// An index into the asset's meshes.
    pub mesh: usize,
    /// May be empty.
    pub name: String,
    /// Affine and finite.
    pub transform: DMat4,
    /// sRGB.
    pub color: Option<[u8; 3]>,
    /// An index into the appearance's lists.
    pub materials: Option<u32>,
    /// Whether its material has only a front.
    pub single_sided: bool,
    pub visible: bool,
}

/// A reader gives arrays as its meshes, and a `Receiver` gives shapes.
#[derive(Clone, Debug, PartialEq)]
pub struct Asset<M = MeshSource> {
    /// Each has at least one placement.
    pub meshes: Vec<M>,
    /// In the order of the objects' ids.
    pub placements: Vec<Placement>,
    /// Empty for a format that has no part tree.
    pub nodes: NodeTree,
    pub appearance: Appearance,
    /// In 3MF's words, where the file states it. Only the reader's side has it.
    pub unit: Option<String>,
    pub warnings: Vec<String>,
}

impl Asset {
    pub fn single(source: MeshSource, warnings: Vec<String>) -> Self {
        let placement = Placement {
            mesh: 0,
            name: String::new(),
            transform: DMat4::IDENTITY,
            color: None,
            materials: None,
            single_sided: false,
            visible: true,
        };
        Self {
            meshes: vec![source],
            placements: vec![placement],
            nodes: NodeTree::default(),
            appearance: Appearance::default(),
            unit: None,
            warnings,
        }
    }

    /// Adds another object of the same file, which has no nodes and no images.
    pub fn append(&mut self, other: Self) {
        let (meshes, lists) = (self.meshes.len(), self.appearance.lists.len() as u32);
        self.placements.extend(other.placements.into_iter().map(|placement| Placement {
            mesh: placement.mesh + meshes,
            materials: placement.materials.map(|list| list + lists),
            ..placement
        }));
        self.meshes.extend(other.meshes);
        self.appearance.lists.extend(other.appearance.lists);
        self.warnings.extend(other.warnings);
    }

    /// About the origin, by its placements' transforms.
    pub fn scale(&mut self, factor: f64) -> Result<()> {
        for Placement { transform, .. } in &mut self.placements {
            *transform = DMat4::from_scale(DVec3::splat(factor)) * *transform;
            if !transform.is_finite() {
                return Err(Error::new(Code::BadFile, "a transform is not finite in that unit"));
            }
        }
        Ok(())
    }
}
