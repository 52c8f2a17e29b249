//! A mesh with its tree: what instances share.

use std::cell::OnceCell;

use super::AttributeLog;
use super::improvement::Improvement;
use crate::bvh::{Budget, Items, MortonGrid, MortonKey, Tree, keys_one_by_one};
use crate::error::Result;
use crate::geom::Aabb;
use crate::memory;
use crate::mesh::{Adjacency, Coordinates, Mesh, MeshEdit, MeshSource, PackedTriangle, Solid, Vertices};

/// For a tree and its packed triangles together.
const MAX_BYTES_PER_TRIANGLE: usize = 24;

pub struct Shape {
    mesh: Mesh,
    tree: Tree,
    /// An improved tree's triangles in the order of its leaves, which spares a ray two look-ups. It may be empty.
    packed: Vec<PackedTriangle>,
    improvement: Improvement,
    /// A better tree, while its triangles are being packed.
    successor: Option<Box<(Tree, Vec<PackedTriangle>)>>,
    adjacency: OnceCell<Adjacency>,
    /// Found on first use, by `query::solid_of`. None for a mesh without a closed shell.
    pub solid: OnceCell<Option<Solid>>,
    /// Found on first use, by `query::creases_of`.
    pub creases: OnceCell<Vec<[u32; 2]>>,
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
            packed: Vec::new(),
            improvement: Improvement::default(),
            successor: None,
            adjacency: OnceCell::new(),
            solid: OnceCell::new(),
            creases: OnceCell::new(),
            attribute_log: AttributeLog::default(),
            revision: 0,
        }
    }

    pub fn mesh(&self) -> &Mesh {
        &self.mesh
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
        if budget.0 > 0
            && let Some(successor) = self.successor.take()
        {
            (self.tree, self.packed) = *successor;
        }
    }

    pub fn revision(&self) -> u32 {
        self.revision
    }

    /// Built on first use.
    pub fn adjacency(&self) -> Result<&Adjacency> {
        if let Some(adjacency) = self.adjacency.get() {
            return Ok(adjacency);
        }
        let adjacency = Adjacency::new(&self.mesh)?;
        Ok(self.adjacency.get_or_init(|| adjacency))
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
        self.adjacency.take();
        self.solid.take();
        self.creases.take();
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

    fn are_costly(&self) -> bool {
        false
    }

    fn boxes(&self, triangles: &[u32], boxes: &mut [Aabb]) {
        let (corners, boxes) = (self.fetcher(), &mut boxes[..triangles.len()]);
        for slot in 0..triangles.len() {
            boxes[slot] = corners.bounds(triangles[slot]);
        }
        if !self.vertices().all_finite {
            for (bounds, _) in boxes.iter_mut().zip(triangles).filter(|(_, triangle)| !self.is_finite(**triangle)) {
                *bounds = Aabb::EMPTY;
            }
        }
    }

    fn keys(&self, triangles: &[u32], grid: &mut MortonGrid, keys: &mut [MortonKey]) {
        if !self.vertices().all_finite {
            return keys_one_by_one(self, triangles, grid, keys);
        }
        // A copy of the grid can stay in registers.
        let (corners, keys, mut copy) = (self.fetcher(), &mut keys[..triangles.len()], *grid);
        for slot in 0..triangles.len() {
            keys[slot] = MortonKey { number: triangles[slot], code: copy.code(corners.bounds(triangles[slot])) };
        }
        grid.seen = copy.seen;
    }
}
