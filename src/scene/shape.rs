//! A mesh with its tree: what instances share.

use std::cell::RefCell;
use std::rc::Rc;

use glam::DMat3;

use super::AttributeLog;
use super::improvement::Improvement;
use super::scan_copy::{ScanCopy, ScanSearch, ScanTransfer};
use crate::bvh::{ItemCost, Items, MortonGrid, MortonKey, Tree, keys_one_by_one};
use crate::error::Result;
use crate::geom::Aabb;
use crate::memory;
use crate::mesh::{Coordinates, Mesh, MeshEdit, MeshSource, PackedTriangle, Primitive, Semantic, Vertices};
use crate::segment::{Brep, Drawing, DrawingBuild, Faces, Figures, ScanQuestion, Source};
use crate::topology::{
    Connectivity, ConnectivityBuild, CreaseSearch, EdgeClassifier, Member, Solid, SolidBuild, Stars, Topology,
    TopologyBuild, has_round_rim,
};
use crate::work::{Budget, Lazy, finished};

/// For a tree and its packed triangles together.
const MAX_BYTES_PER_TRIANGLE: usize = 24;

/// The faces of so many triangles take about a tenth of a second at most.
const QUICK_FACES: usize = 50_000;

/// What is worked out from a mesh's positions on first use, and dropped whole when they move.
#[derive(Default)]
struct Derived {
    connectivity: Lazy<ConnectivityBuild, Rc<Connectivity>>,
    topology: Lazy<TopologyBuild, Topology>,
    stars: Lazy<(), Stars>,
    creases: Lazy<CreaseSearch, Vec<[u32; 2]>>,
    has_round_rim: Lazy<(), bool>,
    /// What it makes with the other shapes of its body, each of which is named by its serial and its revision.
    solid: RefCell<Lazy<SolidBuild, Rc<Solid>>>,
    solid_members: RefCell<Vec<[u32; 2]>>,
    faces: RefCell<Faces>,
    drawing: Lazy<DrawingBuild, Drawing>,
    scan_copy: Lazy<ScanTransfer, Rc<dyn ScanCopy>>,
    /// The copy keeps it.
    part_graph: Lazy<Option<Box<dyn ScanSearch>>, Vec<u32>>,
}

pub struct Shape {
    mesh: Mesh,
    tree: Tree,
    derived: Derived,
    /// An improved tree's triangles in the order of its leaves, which spares a ray two look-ups. It may be empty.
    packed: Vec<PackedTriangle>,
    improvement: Improvement,
    /// A better tree, while its triangles are being packed.
    successor: Option<Box<(Tree, Vec<PackedTriangle>)>>,
    /// Whether its objects have an image to show. Until then, the GPU needs no texture coordinates.
    pub is_textured: bool,
    /// Whether any of its objects has had labels. The GPU then needs a vertex for each corner.
    pub is_labelled: bool,
    attribute_log: AttributeLog,
    /// Counts the times that the vertices have moved.
    revision: u32,
}

impl Shape {
    pub fn new(source: MeshSource) -> Result<Self> {
        let mesh = Mesh::new(source)?;
        let tree = Tree::build(&mesh)?;
        Ok(Self::from_parts(mesh, tree))
    }

    /// The tree must have been built over this mesh.
    pub fn from_parts(mesh: Mesh, tree: Tree) -> Self {
        Self {
            mesh,
            tree,
            derived: Derived::default(),
            packed: Vec::new(),
            improvement: Improvement::default(),
            successor: None,
            is_textured: false,
            is_labelled: false,
            attribute_log: AttributeLog::default(),
            revision: 0,
        }
    }

    pub fn has_vertex_alpha(&self) -> bool {
        self.mesh.attribute(Semantic::Alpha).is_some()
    }

    pub fn mesh(&self) -> &Mesh {
        &self.mesh
    }

    #[inline]
    pub fn is_thin(&self) -> bool {
        self.mesh.primitive().is_thin()
    }

    pub fn tree(&self) -> &Tree {
        &self.tree
    }

    pub fn packed(&self) -> &[PackedTriangle] {
        &self.packed
    }

    pub fn note_ray(&self) {
        self.improvement.note_ray();
    }

    /// Returns whether it has the best tree that it will get. Points and lines keep their first, which is smaller.
    pub(super) fn step_toward_better_tree(&mut self, budget: &mut Budget) -> bool {
        if !self.is_thin() {
            self.improvement.demand();
            self.improve(budget);
        }
        self.successor.is_none() && !self.improvement.is_due(self.mesh.triangle_count())
    }

    pub(super) fn improve(&mut self, budget: &mut Budget) {
        let count = self.mesh.triangle_count();
        let room = count * MAX_BYTES_PER_TRIANGLE;
        if let Some(tree) = self.improvement.advance(&self.mesh, budget).filter(|tree| tree.bytes() <= room) {
            let packs = self.mesh.can_pack() && tree.bytes() + count * size_of::<PackedTriangle>() <= room;
            let packed = memory::with_capacity(if packs { count } else { 0 }).unwrap_or_default();
            self.successor = Some(Box::new((tree, packed)));
        }
        let Some((tree, packed)) = self.successor.as_deref_mut() else { return };
        while let Some(batch) = budget.next_batch(packed.len(), packed.capacity().min(count), 2) {
            packed.extend(
                tree.order()[batch].iter().map(|&triangle| PackedTriangle::new(self.mesh.vertices_of(triangle))),
            );
        }
        if !budget.is_spent()
            && let Some(successor) = self.successor.take()
        {
            (self.tree, self.packed) = *successor;
        }
    }

    pub fn step_toward_connectivity(&self, budget: &mut Budget) -> Result<Option<&Rc<Connectivity>>> {
        self.mesh.require_triangles()?;
        let bounds = self.tree.bounds();
        self.derived.connectivity.step(|build| Ok(build.step(&self.mesh, &bounds.widen(), budget)?.map(Rc::new)))
    }

    pub fn step_toward_topology(&self, budget: &mut Budget) -> Result<Option<&Topology>> {
        let Some(connectivity) = self.step_toward_connectivity(budget)? else { return Ok(None) };
        self.derived.topology.step(|build| build.step(&self.mesh, &self.tree, connectivity, budget))
    }

    fn step_toward_source(&self, distortion: Option<DMat3>, budget: &mut Budget) -> Result<Option<Source<'_>>> {
        let (mesh, bounds) = (&self.mesh, self.tree.bounds().widen());
        Ok(self.step_toward_topology(budget)?.map(|topology| Source { mesh, topology, bounds, distortion }))
    }

    /// As `Faces::step_toward_face`, for an object that distorts the shape so.
    pub fn step_toward_face(
        &self,
        distortion: Option<DMat3>,
        triangle: u32,
        budget: &mut Budget,
        take: &mut dyn FnMut(&[u32]) -> Result<()>,
    ) -> Result<Option<Figures>> {
        let Some(source) = self.step_toward_source(distortion, budget)? else { return Ok(None) };
        self.derived.faces.borrow_mut().step_toward_face(&source, triangle, budget, take)
    }

    pub fn step_toward_brep(&self, distortion: Option<DMat3>, budget: &mut Budget) -> Result<Option<Rc<Brep>>> {
        let Some(source) = self.step_toward_source(distortion, budget)? else { return Ok(None) };
        self.derived.faces.borrow_mut().step_toward_brep(&source, budget)
    }

    pub fn connectivity(&self) -> Result<&Connectivity> {
        finished(self.step_toward_connectivity(&mut Budget::unlimited())).map(|shared| &**shared)
    }

    pub fn topology(&self) -> Result<&Topology> {
        finished(self.step_toward_topology(&mut Budget::unlimited()))
    }

    pub fn edges(&self) -> Result<EdgeClassifier<'_>> {
        Ok(EdgeClassifier { mesh: &self.mesh, connectivity: self.connectivity()? })
    }

    pub fn step_toward_creases(&self, budget: &mut Budget) -> Result<Option<&Vec<[u32; 2]>>> {
        let Some(connectivity) = self.step_toward_connectivity(budget)? else { return Ok(None) };
        self.derived.creases.step(|search| search.step(EdgeClassifier { mesh: &self.mesh, connectivity }, budget))
    }

    pub fn creases(&self) -> Result<&[[u32; 2]]> {
        finished(self.step_toward_creases(&mut Budget::unlimited())).map(Vec::as_slice)
    }

    /// Instances share it, so its faces are those of the mesh before any transform.
    pub fn step_toward_drawing(&self, budget: &mut Budget) -> Result<Option<&Drawing>> {
        self.derived.drawing.step(|build| {
            let Some(brep) = self.step_toward_brep(None, budget)? else { return Ok(None) };
            build.step(&self.mesh, self.connectivity()?, &brep, budget)
        })
    }

    pub fn drawing(&self) -> Result<&Drawing> {
        finished(self.step_toward_drawing(&mut Budget::unlimited()))
    }

    /// Whether snaps use its edges. On a large mesh those take seconds, so it must show a sign of being a CAD part.
    pub fn step_toward_snaps_to_edges(&self, budget: &mut Budget) -> Result<Option<bool>> {
        if self.mesh.triangle_count() <= QUICK_FACES || self.mesh.face_numbers().is_some() {
            return Ok(Some(true));
        }
        let Some(creases) = self.step_toward_creases(budget)? else { return Ok(None) };
        Ok(self.derived.has_round_rim.step(|()| has_round_rim(self.edges()?, creases).map(Some))?.copied())
    }

    pub fn step_toward_scan_copy(&self, budget: &mut Budget) -> Result<Option<&dyn ScanCopy>> {
        self.mesh.require_triangles()?;
        let copy =
            self.derived.scan_copy.step(|transfer| transfer.step(&self.mesh, self.tree.bounds().widen(), budget));
        Ok(copy?.map(|copy| &**copy))
    }

    /// Returns whether `segment` has all that it needs.
    pub fn step_toward_part_graph(&self, budget: &mut Budget) -> Result<bool> {
        let Some(copy) = self.step_toward_scan_copy(budget)? else { return Ok(false) };
        let graph = self.derived.part_graph.step(|search| match search {
            Some(search) => search.step(budget),
            vacant => vacant.insert(copy.ask(&ScanQuestion::Part { include: &[], exclude: &[] }, &[])?).step(budget),
        });
        Ok(graph?.is_some())
    }

    pub fn stars(&self) -> Result<&Stars> {
        finished(self.derived.stars.step(|()| Stars::new(&self.mesh, self.connectivity()?).map(Some)))
    }

    /// Of some members, of which this is the first. `names` tell them from any others.
    pub fn step_toward_solid(
        &self,
        names: Vec<[u32; 2]>,
        members: &[Member],
        budget: &mut Budget,
    ) -> Result<Option<Rc<Solid>>> {
        let Derived { solid, solid_members, .. } = &self.derived;
        if solid_members.replace(names) != *solid_members.borrow() {
            solid.take();
        }
        Ok(solid.borrow().step(|build| Ok(build.step(members, budget)?.map(Rc::new)))?.cloned())
    }

    pub fn revision(&self) -> u32 {
        self.revision
    }

    pub fn attribute_log(&self) -> &AttributeLog {
        &self.attribute_log
    }

    /// Makes all of the edit or none. Returns whether an attribute has come or gone.
    pub(super) fn edit(&mut self, MeshEdit { positions, attributes, removed }: MeshEdit) -> Result<bool> {
        self.mesh.prepare_for(&attributes)?;
        positions.map_or(Ok(()), |positions| self.move_vertices(positions))?;
        let mut has_others = false;
        let mut swap = |semantic, new| {
            let old = self.mesh.swap_attribute(semantic, new);
            has_others |= self.attribute_log.note(old.as_ref(), self.mesh.attribute(semantic));
        };
        removed.iter().for_each(|&semantic| swap(semantic, None));
        attributes.into_iter().for_each(|new| swap(new.semantic, Some(new)));
        Ok(has_others)
    }

    pub fn move_vertices(&mut self, positions: Coordinates) -> Result<()> {
        self.mesh.replace_vertices(Vertices::new(positions)?)?;
        // Vertices join by position, so neighbours may have changed.
        self.derived = Derived::default();
        (self.improvement, self.successor) = (Improvement::default(), None);
        self.revision = self.revision.wrapping_add(1);
        // Without the memory for a new tree, the refitted one is slow but right.
        if !self.tree.refit(&self.mesh)
            && let Ok(tree) = Tree::build(&self.mesh)
        {
            (self.tree, self.packed) = (tree, Vec::new());
        }
        Ok(())
    }
}

impl Items for Mesh {
    fn count(&self) -> usize {
        self.triangle_count()
    }

    fn cost(&self) -> ItemCost {
        if self.primitive() == Primitive::Points { ItemCost::Low } else { ItemCost::Usual }
    }

    fn boxes(&self, triangles: &[u32], boxes: &mut [Aabb]) {
        let (corners, boxes) = (self.fetcher(), &mut boxes[..triangles.len()]);
        for slot in 0..triangles.len() {
            boxes[slot] = corners.bounds(triangles[slot]);
        }
        if !self.all_take_part() {
            for (bounds, _) in boxes.iter_mut().zip(triangles).filter(|(_, triangle)| !self.takes_part(**triangle)) {
                *bounds = Aabb::EMPTY;
            }
        }
    }

    fn keys(&self, triangles: &[u32], grid: &mut MortonGrid, keys: &mut [MortonKey]) {
        if !self.all_take_part() {
            return keys_one_by_one(&|triangles, boxes| self.boxes(triangles, boxes), triangles, grid, keys);
        }
        // A copy of the grid can stay in registers.
        let (corners, keys, mut copy) = (self.fetcher(), &mut keys[..triangles.len()], *grid);
        for slot in 0..triangles.len() {
            keys[slot] = MortonKey { number: triangles[slot], code: copy.code(corners.bounds(triangles[slot])) };
        }
        grid.seen = copy.seen;
    }
}
