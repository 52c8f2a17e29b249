//! `Scene`: adding, changing and removing objects.

use std::cell::RefCell;
use std::rc::Rc;

use glam::{DAffine3, DVec3};
use js_sys::{Float64Array, Uint8Array, Uint32Array};
use wasm_bindgen::prelude::*;

use super::records::StateRecord;
use super::transfer::array;
use super::upload::MeshUpload;
use crate::error::Result;
use crate::memory;
use crate::mesh::{Domain, Semantic};
use crate::query::{Filter, Hit};
use crate::scene::{Scene, Shape};

/// Long arrays go in and out in slices of this many items, which need no large allocation and stay in the cache.
pub const SLICE: usize = 1024;

#[wasm_bindgen]
#[derive(Default)]
pub struct SceneCore {
    pub(super) scene: Rc<RefCell<Scene>>,
    /// That of the queries to come. It seldom changes, and so need not cross with each ray.
    pub(super) filter: Filter,
    /// Of the last `raycast_all`.
    pub(super) hits: Vec<Hit>,
}

#[wasm_bindgen]
impl SceneCore {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Result<Self> {
        memory::check_headroom().map(|()| Self::default())
    }

    pub fn clear(&self) {
        self.scene.borrow_mut().clear();
    }

    pub fn contains(&self, object: u32) -> bool {
        self.scene.borrow().contains(object)
    }

    pub fn add(&self, upload: &mut MeshUpload, state: &StateRecord) -> Result<u32> {
        let state = state.read()?;
        self.scene.borrow_mut().add(Shape::new(upload.take_source())?, state)
    }

    pub fn instance(&self, of: u32, state: &StateRecord) -> Result<u32> {
        self.scene.borrow_mut().instance(of, state.read()?)
    }

    pub fn update(&self, object: u32, change: &StateRecord) -> Result<()> {
        self.scene.borrow_mut().update(object, change.read()?, None)
    }

    /// Thirteen f64s for each object: its id, and the first three rows of its transform by columns.
    pub fn set_transforms(&self, bytes: &Uint8Array) -> Result<()> {
        let mut scene = self.scene.borrow_mut();
        for [id, columns @ ..] in &array::<[f64; 13]>(bytes)? {
            scene.set_transform(*id as u32, DAffine3::from_cols_array(columns))?;
        }
        Ok(())
    }

    pub fn edit(&self, object: u32, upload: &mut MeshUpload, change: &StateRecord) -> Result<()> {
        self.scene.borrow_mut().edit(object, change.read()?, upload.take_edit())
    }

    pub fn remove(&self, object: u32) -> Result<()> {
        self.scene.borrow_mut().remove(object)
    }

    /// Of its vertices, where it has them.
    pub fn vertex_colors(&self, object: u32) -> Result<Option<Uint8Array>> {
        let scene = self.scene.borrow();
        let colors = scene.get(object)?.1.mesh().attribute(Semantic::Color);
        Ok(colors.filter(|colors| colors.domain == Domain::Vertex).map(|colors| colors.bytes().into()))
    }

    /// Fills arrays of the lengths that `object` gives, with three indices for a segment too. Returns false, and leaves
    /// `indices`, where the mesh has none.
    pub fn copy_geometry(&self, object: u32, positions: &Float64Array, indices: &Uint32Array) -> Result<bool> {
        let scene = self.scene.borrow();
        let mesh = scene.get(object)?.1.mesh();
        let (vertices, mut slice) = (mesh.vertices(), Vec::<DVec3>::with_capacity(SLICE));
        for start in (0..vertices.count() as u32).step_by(SLICE) {
            let end = (start + SLICE as u32).min(vertices.count() as u32);
            // Without an origin the numbers come back bit for bit, -0 too.
            let position = |vertex| {
                if vertices.origin == DVec3::ZERO {
                    vertices.offset(vertex)
                } else {
                    vertices.origin + vertices.offset(vertex)
                }
            };
            slice.clear();
            slice.extend((start..end).map(position));
            positions.subarray(start * 3, end * 3).copy_from(bytemuck::cast_slice(&slice));
        }
        Ok(mesh.indices().inspect(|given| indices.copy_from(given)).is_some())
    }
}
