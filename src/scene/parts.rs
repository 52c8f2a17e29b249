//! The part trees of the files in a scene. A file's objects have consecutive ids, so an object need not name its node.

use std::iter::Chain;
use std::ops::Range;

use super::NodeTree;
use crate::error::{Code, Error, Result};
use crate::memory::TryGrow;

/// Ids must fit the `Int32Array` that `raycastMany` returns. Those of nodes keep to the same range.
pub(super) fn check_ids(next: u32, count: usize) -> Result<()> {
    if count > i32::MAX as usize - next as usize {
        return Err(Error::new(Code::TooLarge, "this scene has used up its ids; make a new scene"));
    }
    Ok(())
}

struct LoadedTree {
    tree: NodeTree,
    first_object: u32,
    first_node: u32,
    nodes_left: usize,
}

pub struct SceneNode<'a> {
    pub id: u32,
    pub parent: Option<u32>,
    /// UTF-8.
    pub name: &'a [u8],
    /// JSON, or empty.
    pub extras: &'a [u8],
    /// The ids of its own, with those that have been removed.
    pub objects: Chain<Range<u32>, Range<u32>>,
}

#[derive(Default)]
pub struct Parts {
    /// Ascending by both kinds of id.
    trees: Vec<LoadedTree>,
    next_id: u32,
    /// Ascending: the only objects of files that have no nodes, and in which z is up.
    z_up_objects: Vec<u32>,
}

impl Parts {
    /// Makes room, so that `add` cannot fail.
    pub(super) fn reserve(&mut self, tree: &NodeTree) -> Result<()> {
        check_ids(self.next_id, tree.nodes.len())?;
        self.z_up_objects.make_room(1)?;
        self.trees.make_room(1)
    }

    pub(super) fn add(&mut self, tree: NodeTree, first_object: u32) {
        let (first_node, nodes_left) = (self.next_id, tree.nodes.len());
        if nodes_left > 0 {
            self.next_id += nodes_left as u32;
            self.trees.push(LoadedTree { tree, first_object, first_node, nodes_left });
        } else if tree.is_z_up {
            self.z_up_objects.push(first_object);
        }
    }

    /// For when an object is removed.
    pub(super) fn release(&mut self, object: u32) {
        if let Ok(at) = self.z_up_objects.binary_search(&object) {
            self.z_up_objects.remove(at);
        }
        let Some((slot, owner)) = self.find_owner(object) else { return };
        let loaded = &mut self.trees[slot];
        loaded.nodes_left -= loaded.tree.release(owner);
        if loaded.nodes_left == 0 {
            self.trees.remove(slot);
        }
    }

    /// The id of an object's node, and the ids of that node's own objects, removed or not: those of triangles if it is
    /// one of them, and else those of lines and points.
    pub fn node_of(&self, object: u32) -> Option<(u32, Range<u32>)> {
        let (slot, owner) = self.find_owner(object)?;
        let loaded = &self.trees[slot];
        let [solid, thin] = loaded.objects_of(owner);
        Some((loaded.first_node + owner as u32, if solid.contains(&object) { solid } else { thin }))
    }

    /// Whether an object's file says that z is up.
    pub fn is_z_up(&self, object: u32) -> bool {
        self.z_up_objects.binary_search(&object).is_ok()
            || self.find_owner(object).is_some_and(|(slot, _)| self.trees[slot].tree.is_z_up)
    }

    /// The node with this id, or else the next that is still there.
    pub fn node_from(&self, id: u32) -> Option<SceneNode<'_>> {
        let first = self.trees.partition_point(|loaded| loaded.first_node <= id).saturating_sub(1);
        self.trees[first..].iter().find_map(|loaded| {
            let LoadedTree { tree, first_node, .. } = loaded;
            let index = (id.saturating_sub(*first_node) as usize..tree.nodes.len())
                .find(|&index| !tree.nodes[index].is_gone())?;
            let node = &tree.nodes[index];
            let [solid, thin] = loaded.objects_of(index);
            Some(SceneNode {
                id: first_node + index as u32,
                parent: node.parent().map(|parent| first_node + parent),
                name: tree.text(node.name),
                extras: tree.text(node.extras),
                objects: solid.chain(thin),
            })
        })
    }

    fn find_owner(&self, object: u32) -> Option<(usize, usize)> {
        let slot = self.trees.partition_point(|loaded| loaded.first_object <= object).checked_sub(1)?;
        let loaded = &self.trees[slot];
        Some((slot, loaded.tree.owner_of(object - loaded.first_object)?))
    }
}

impl LoadedTree {
    fn objects_of(&self, node: usize) -> [Range<u32>; 2] {
        let node = &self.tree.nodes[node];
        [node.objects(), node.thin_objects()].map(|own| self.first_object + own.start..self.first_object + own.end)
    }
}
