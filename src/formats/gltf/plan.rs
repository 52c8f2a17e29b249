//! What the default scene will take to read, worked out from the JSON alone and checked against the limits.

use std::collections::HashMap;
use std::ops::Range;

use super::accessor::Accessor;
use super::document::{Document, Item, NodeItem, ViewItem};
use super::fault::Fault;
use super::nodes::{self, Instances};
use super::pose::{Deformation, Pose};
use super::primitive::Primitive;
use super::skin::Skin;
use super::{buffers, meshopt, schema};
use crate::error::Result;
use crate::formats::limits::{self, *};
use crate::formats::no_triangles;
use crate::memory::{self, TryGrow};

/// One of the asset's meshes: a primitive in a pose.
pub struct Part<'a> {
    /// An index into the plan's `primitives`.
    pub primitive: usize,
    pub deformation: Deformation<'a>,
}

#[derive(Default)]
pub struct Plan<'a> {
    /// The asset's meshes, in the order of their first placement.
    pub parts: Vec<Part<'a>>,
    pub primitives: Vec<Primitive<'a>>,
    /// The range of `parts` that each node places.
    pub nodes: Vec<Range<usize>>,
    /// By their index in the file, those that some part has.
    pub skins: Vec<Option<Skin<'a>>>,
    /// In the pose.
    pub fault: Fault,
    pub appearance_fault: Fault,
    /// The buffer views that are read, each once.
    pub views: Vec<ViewItem<'a>>,
    /// Those that only the shading needs. They may be missing.
    pub optional_views: Vec<ViewItem<'a>>,
    pub is_deformed: bool,
    pub objects: u64,
    pub triangles: u64,
    /// Whether lines and points are read.
    takes_thin: bool,
    /// Each placed mesh's range of `primitives`.
    meshes: Vec<Option<Range<usize>>>,
    /// Each pose's range of `parts`.
    poses: HashMap<Pose, Range<usize>>,
    pose_elements: u64,
    is_view_listed: Vec<bool>,
    placed_triangles: u64,
    vertices: u64,
    implied_elements: u64,
    expanded_bytes: u64,
}

impl<'a> Plan<'a> {
    pub fn new(document: &'a Document<'a>, all_primitives: bool) -> Result<Self> {
        let mut plan = Self::taking(document, all_primitives)?;
        if plan.objects == 0 && !all_primitives {
            plan = Self::taking(document, true)?;
        }
        if plan.objects == 0 { Err(no_triangles()) } else { Ok(plan) }
    }

    fn taking(document: &'a Document<'a>, takes_thin: bool) -> Result<Self> {
        let mut plan = Self {
            takes_thin,
            meshes: memory::filled(None, document.root.meshes.len())?,
            nodes: memory::filled(0..0, document.root.nodes.len())?,
            skins: memory::filled(None, document.root.skins.len())?,
            is_view_listed: memory::filled(false, document.root.buffer_views.len())?,
            ..Self::default()
        };
        nodes::walk(document, &mut |node, _| plan.add_node(node))?;
        for part in 0..plan.parts.len() {
            let result = plan.add_shading(part);
            plan.appearance_fault.unless(result);
        }
        Ok(plan)
    }

    pub fn is_thin(&self, part: usize) -> bool {
        self.primitives[self.parts[part].primitive].is_thin()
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
        for primitive in &self.primitives[primitives.clone()] {
            self.placed_triangles += instances.count as u64 * primitive.triangles as u64;
        }
        limits::check(self.placed_triangles, MAX_PLACED_TRIANGLES, "triangles in all placements")?;
        if self.nodes[node.index].is_empty() {
            self.add_pose_elements(node.json.weights.len().max(mesh.json.weights.len()))?;
            let pose = Pose::of(node, mesh, &mut self.fault)?;
            self.nodes[node.index] = match self.poses.get(&pose) {
                Some(parts) => parts.clone(),
                None => self.add_pose(pose, primitives)?,
            };
        }
        self.add_accessors(&instances.accessors)
    }

    fn add_mesh(&mut self, mesh: Item<'a, schema::Mesh<'a>>) -> Result<Range<usize>> {
        let start = self.primitives.len();
        for json in mesh.json.primitives.iter() {
            let Some(primitive) = Primitive::new(mesh.inner(json), self.takes_thin, &mut self.appearance_fault)? else {
                continue;
            };
            self.is_deformed |= !json.targets.is_empty();
            self.primitives.try_push(primitive)?;
        }
        self.meshes[mesh.index] = Some(start..self.primitives.len());
        Ok(start..self.primitives.len())
    }

    /// Each pose of a mesh is a copy of it, and counts in full.
    fn add_pose(&mut self, pose: Pose, primitives: Range<usize>) -> Result<Range<usize>> {
        let start = self.parts.len();
        for index in primitives {
            let primitive = &self.primitives[index];
            let Primitive { item, positions, indices, colors, triangles, .. } = *primitive;
            self.triangles += triangles as u64;
            self.vertices += positions.count as u64;
            limits::check(self.triangles, MAX_TRIANGLES, "triangles")?;
            limits::check(self.vertices, MAX_VERTICES, "vertices")?;
            match &primitive.draco {
                Some(draco) => self.add_view(draco.view)?,
                None => self.add_accessors(&[Some(positions), indices, colors])?,
            }
            self.add_pose_elements(item.json.targets.len())?;
            let deformation = Deformation::new(item, positions.count, &pose, &mut self.fault)?;
            self.add_deformation(&deformation)?;
            self.parts.try_push(Part { primitive: index, deformation })?;
        }
        self.poses.try_reserve(1).map_err(|_| memory::out_of_memory())?;
        self.poses.insert(pose, start..self.parts.len());
        Ok(start..self.parts.len())
    }

    fn add_deformation(&mut self, deformation: &Deformation<'a>) -> Result<()> {
        // Morph targets are mostly zeros that no bytes back, so these have a limit of their own.
        for accessor in deformation.accessors() {
            self.add_pose_elements(accessor.count)?;
            self.add_views_of(accessor)?;
        }
        if let Some(skin) = deformation.skin
            && self.skins[skin.item.index].replace(skin).is_none()
        {
            self.add_pose_elements(skin.inverse_binds.map_or(0, |accessor| accessor.count))?;
            self.add_accessors(&[skin.inverse_binds])?;
        }
        Ok(())
    }

    /// After all that the triangles need, so that it cannot bring a file past a limit.
    fn add_shading(&mut self, part: usize) -> Result<()> {
        let mut targets = std::mem::take(&mut self.parts[part].deformation.normal_targets);
        let arrays = &self.primitives[self.parts[part].primitive].shading.arrays;
        let accessors: Vec<_> = arrays.iter().map(|&(_, _, accessor)| accessor).collect();
        for accessor in &accessors {
            let result = self.add_optional(accessor);
            self.appearance_fault.unless(result);
        }
        if accessors.is_empty() {
            targets.clear();
        }
        for (accessor, _) in &targets {
            self.add_pose_elements(accessor.count)?;
            self.add_optional(accessor)?;
        }
        self.parts[part].deformation.normal_targets = targets;
        Ok(())
    }

    fn add_optional(&mut self, accessor: &Accessor<'a>) -> Result<()> {
        for view in accessor.views()? {
            buffers::buffer_of(view)?;
            if self.list(view)? {
                self.optional_views.try_push(view)?;
            }
        }
        Ok(())
    }

    fn add_pose_elements(&mut self, count: usize) -> Result<()> {
        self.pose_elements += count as u64;
        limits::check(self.pose_elements, MAX_POSE_ELEMENTS, "elements of skins and morph targets")
    }

    fn add_accessors(&mut self, accessors: &[Option<Accessor<'a>>]) -> Result<()> {
        for accessor in accessors.iter().flatten() {
            let (dense, sparse) = (accessor.dense()?, accessor.sparse()?);
            if dense.is_none() {
                self.implied_elements += (accessor.count - sparse.map_or(0, |[indices, _]| indices.count)) as u64;
                limits::check(self.implied_elements, MAX_IMPLIED_ELEMENTS, "accessor elements without data")?;
            }
            self.add_views_of(accessor)?;
        }
        Ok(())
    }

    fn add_views_of(&mut self, accessor: &Accessor<'a>) -> Result<()> {
        accessor.views()?.try_for_each(|view| self.add_view(view))
    }

    fn add_view(&mut self, view: ViewItem<'a>) -> Result<()> {
        if self.list(view)? { self.views.try_push(view) } else { Ok(()) }
    }

    /// Counts a view, and returns whether it is new.
    fn list(&mut self, view: ViewItem<'a>) -> Result<bool> {
        if std::mem::replace(&mut self.is_view_listed[view.index], true) {
            return Ok(false);
        }
        if let Some(compression) = meshopt::compression(view) {
            self.expanded_bytes = self.expanded_bytes.saturating_add(meshopt::expanded_bytes(compression)?);
            limits::check(self.expanded_bytes, MAX_BYTES, "bytes after decompression")?;
        }
        Ok(true)
    }
}
