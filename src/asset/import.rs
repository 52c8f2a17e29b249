//! Takes an asset into a scene in short steps, of which only the last changes the scene.

use std::ops::Range;
use std::rc::Rc;
use std::vec::IntoIter;

use glam::DAffine3;

use super::{Asset, Placement};
use crate::error::Result;
use crate::material::{Image, Material, Materials, Side};
use crate::memory;
use crate::scene::{Change, ObjectColor, Scene, Shape, StagingScene};

/// A millisecond or two of work.
const ITEMS_PER_STEP: usize = 2048;

pub struct AssetImport {
    shapes: IntoIter<Shape>,
    placements: IntoIter<Placement>,
    unbound: IntoIter<Vec<Material>>,
    lists: Vec<Materials>,
    /// By `Texture::source`. Give them before the first step.
    pub images: Vec<Option<Rc<Image>>>,
    /// Whether a single-sided material makes its objects so.
    pub follows_sides: bool,
    state: Option<Change>,
    staging: StagingScene,
}

impl AssetImport {
    /// `state` stands in for the first placement's, where the mesh is a caller's own.
    pub fn new(asset: Asset<Shape>, state: Option<Change>) -> Result<Self> {
        let mut staging = StagingScene::new(asset.meshes.len(), asset.placements.len())?;
        staging.set_nodes(asset.nodes);
        Ok(Self {
            shapes: asset.meshes.into_iter(),
            placements: asset.placements.into_iter(),
            lists: memory::with_capacity(asset.appearance.lists.len())?,
            unbound: asset.appearance.lists.into_iter(),
            images: Vec::new(),
            follows_sides: false,
            state,
            staging,
        })
    }

    /// Returns whether there is more to do before `join`.
    pub fn step(&mut self, scene: &mut Scene) -> Result<bool> {
        if self.placements.len() == 0 {
            return self.staging.prepare(scene);
        }
        for _ in 0..ITEMS_PER_STEP {
            if let Some(shape) = self.shapes.next() {
                self.staging.add_shape(shape);
            } else if let Some(mut list) = self.unbound.next() {
                memory::check_headroom()?;
                list.iter_mut().for_each(|material| material.bind(&self.images));
                self.lists.push(Rc::new(list));
            } else if let Some(Placement { mesh, name, transform, color, materials, single_sided, visible }) =
                self.placements.next()
            {
                let materials = materials.map(|list| self.lists[list as usize].clone());
                let side = (single_sided && self.follows_sides).then_some(Side::Front);
                let (transform, color) = (Some(DAffine3::from_mat4(transform)), color.map(ObjectColor::from));
                let own = Change {
                    name: Some(name),
                    transform,
                    color,
                    materials,
                    side,
                    visible: Some(visible),
                    ..Change::default()
                };
                self.staging.add_object(mesh, self.state.take().unwrap_or(own));
            }
        }
        Ok(true)
    }

    /// Adds all of it or nothing, and returns the ids.
    pub fn join(self, scene: &mut Scene) -> Result<Range<u32>> {
        self.staging.join(scene)
    }
}
