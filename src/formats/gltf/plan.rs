//! What the default scene will take to read, worked out from the JSON alone and checked against the limits.

use std::ops::Range;

use super::accessor::Accessor;
use super::document::{Document, Item, NodeItem, ViewItem};
use super::nodes::{self, Instances};
use super::primitive::Primitive;
use super::{meshopt, schema};
use crate::error::Result;
use crate::formats::limits::{self, *};
use crate::formats::no_triangles;
use crate::memory::{self, TryGrow};

#[derive(Default)]
pub struct Plan<'a> {
    /// The asset's meshes, in the order of their first placement.
    pub primitives: Vec<Primitive<'a>>,
    /// Each placed mesh's range of `primitives`.
    pub meshes: Vec<Option<Range<usize>>>,
    /// The buffer views that are read, each once.
    pub views: Vec<ViewItem<'a>>,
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
            meshes: memory::filled(None, document.root.meshes.len())?,
            is_view_listed: memory::filled(false, document.root.buffer_views.len())?,
            ..Self::default()
        };
        nodes::walk(document, &mut |node, _| plan.add_node(node))?;
        if plan.objects == 0 { Err(no_triangles()) } else { Ok(plan) }
    }

    pub fn has_draco(&self) -> bool {
        self.primitives.iter().any(|primitive| primitive.draco.is_some())
    }

    fn add_node(&mut self, node: NodeItem<'a>) -> Result<()> {
        let Some(mesh) = node.follow::<schema::Mesh>(node.json.mesh)? else { return Ok(()) };
        let instances = Instances::of(node)?;
        let primitives = match &self.meshes[mesh.index] {
            Some(primitives) => primitives.clone(),
            None => self.add_mesh(mesh)?,
        };
        if primitives.is_empty() {
            return Ok(());
        }
        self.is_deformed |= !node.json.skin.is_absent();
        self.objects += instances.count as u64 * primitives.len() as u64;
        limits::check(self.objects, MAX_OBJECTS, "objects")?;
        for primitive in &self.primitives[primitives] {
            self.placed_triangles += instances.count as u64 * primitive.triangles as u64;
        }
        limits::check(self.placed_triangles, MAX_PLACED_TRIANGLES, "triangles in all placements")?;
        self.add_accessors(&instances.accessors)
    }

    fn add_mesh(&mut self, mesh: Item<'a, schema::Mesh<'a>>) -> Result<Range<usize>> {
        let start = self.primitives.len();
        for json in mesh.json.primitives.iter() {
            let Some(primitive) = Primitive::new(mesh.inner(&json.0))? else { continue };
            self.is_deformed |= !json.targets.is_empty();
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

    fn add_view(&mut self, view: ViewItem<'a>) -> Result<()> {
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
