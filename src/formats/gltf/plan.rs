//! What the default scene will take to read, worked out from the JSON alone and checked against the limits.

use std::ops::Range;

use super::accessor::Accessor;
use super::document::{Document, Item};
use super::meshopt;
use super::nodes::{self, Instances};
use super::primitive::Primitive;
use crate::error::Result;
use crate::formats::limits::{self, *};
use crate::formats::no_triangles;
use crate::memory::{self, TryGrow};

#[derive(Default)]
pub struct Plan<'a> {
    /// The model's parts, in the order of their first placement.
    pub primitives: Vec<Primitive<'a>>,
    /// Each placed mesh's range of `primitives`.
    pub meshes: Vec<Option<Range<usize>>>,
    /// The buffer views that are read, each once.
    pub views: Vec<Item<'a>>,
    pub is_deformed: bool,
    pub objects: u64,
    pub triangles: u64,
    is_view_listed: Vec<bool>,
    placed_triangles: u64,
    vertices: u64,
    implied_elements: u64,
    expanded_bytes: u64,
}

impl<'a> Plan<'a> {
    pub fn new(document: &'a Document<'a>) -> Result<Self> {
        let mut plan = Self {
            meshes: memory::filled(None, document.count("meshes"))?,
            is_view_listed: memory::filled(false, document.count("bufferViews"))?,
            ..Self::default()
        };
        nodes::walk(document, &mut |node, _| plan.add_node(node))?;
        if plan.objects == 0 { Err(no_triangles()) } else { Ok(plan) }
    }

    pub fn has_draco(&self) -> bool {
        self.primitives.iter().any(|primitive| primitive.draco.is_some())
    }

    fn add_node(&mut self, node: Item<'a>) -> Result<()> {
        let Some(mesh) = node.follow("mesh", "meshes")? else { return Ok(()) };
        let instances = Instances::of(node)?;
        let parts = match &self.meshes[mesh.index] {
            Some(parts) => parts.clone(),
            None => self.add_mesh(mesh)?,
        };
        if parts.is_empty() {
            return Ok(());
        }
        self.is_deformed |= !node.get("skin").is_null();
        self.objects += instances.count as u64 * parts.len() as u64;
        limits::check(self.objects, MAX_OBJECTS, "objects")?;
        for primitive in &self.primitives[parts] {
            self.placed_triangles += instances.count as u64 * primitive.triangles as u64;
        }
        limits::check(self.placed_triangles, MAX_PLACED_TRIANGLES, "triangles in all placements")?;
        self.add_accessors(&instances.accessors)
    }

    fn add_mesh(&mut self, mesh: Item<'a>) -> Result<Range<usize>> {
        let start = self.primitives.len();
        for json in mesh.get("primitives").array() {
            let Some(primitive) = Primitive::new(mesh.inner(json))? else { continue };
            self.is_deformed |= !json.get("targets").array().is_empty();
            self.triangles += primitive.triangles as u64;
            self.vertices += primitive.positions.count as u64;
            limits::check(self.triangles, MAX_TRIANGLES, "triangles")?;
            limits::check(self.vertices, MAX_VERTICES, "vertices")?;
            match &primitive.draco {
                Some(draco) => self.add_view(draco.view)?,
                None => self.add_accessors(&[Some(primitive.positions), primitive.indices, primitive.colors])?,
            }
            self.primitives.try_push(primitive)?;
        }
        self.meshes[mesh.index] = Some(start..self.primitives.len());
        Ok(start..self.primitives.len())
    }

    fn add_accessors(&mut self, accessors: &[Option<Accessor<'a>>]) -> Result<()> {
        for accessor in accessors.iter().flatten() {
            let (dense, sparse) = (accessor.dense()?, accessor.sparse()?);
            if dense.is_none() {
                self.implied_elements += (accessor.count - sparse.map_or(0, |[indices, _]| indices.count)) as u64;
                limits::check(self.implied_elements, MAX_IMPLIED_ELEMENTS, "accessor elements without data")?;
            }
            for run in dense.iter().chain(sparse.iter().flatten()) {
                self.add_view(run.view)?;
            }
        }
        Ok(())
    }

    fn add_view(&mut self, view: Item<'a>) -> Result<()> {
        if std::mem::replace(&mut self.is_view_listed[view.index], true) {
            return Ok(());
        }
        if let Some(compression) = meshopt::compression(view) {
            self.expanded_bytes = self.expanded_bytes.saturating_add(meshopt::expanded_bytes(compression)?);
            limits::check(self.expanded_bytes, MAX_BYTES, "bytes after decompression")?;
        }
        self.views.try_push(view)
    }
}
