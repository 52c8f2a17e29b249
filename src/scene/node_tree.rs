//! One file's part tree, in two flat arrays, so that it crosses from the worker and joins a scene without being rebuilt.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use crate::error::Result;
use crate::memory::TryGrow;

const NO_PARENT: u32 = u32::MAX;

/// A stretch of a tree's text. A node that the file places many times has its text once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Span {
    start: u32,
    end: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct TreeNode {
    parent: u32,
    first_object: u32,
    object_count: u32,
    /// Its lines and points, which come after all the file's objects of triangles.
    first_thin: u32,
    thin_count: u32,
    /// How many of its own objects and of its children are left.
    holders: u32,
    pub name: Span,
    /// JSON, or empty.
    pub extras: Span,
}

impl TreeNode {
    pub fn parent(&self) -> Option<u32> {
        (self.parent != NO_PARENT).then_some(self.parent)
    }

    /// Its own of triangles, counted from the file's first.
    pub fn objects(&self) -> Range<u32> {
        self.first_object..self.first_object + self.object_count
    }

    pub fn thin_objects(&self) -> Range<u32> {
        self.first_thin..self.first_thin + self.thin_count
    }

    pub fn is_gone(&self) -> bool {
        self.holders == 0
    }
}

/// Depth first, as the file's objects are. Each of those has a node, unless there are no nodes at all.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct NodeTree {
    pub nodes: Vec<TreeNode>,
    /// UTF-8.
    pub text: Vec<u8>,
    /// By its file's format.
    pub is_z_up: bool,
}

impl NodeTree {
    pub fn text(&self, Span { start, end }: Span) -> &[u8] {
        &self.text[start as usize..end as usize]
    }

    pub(super) fn owner_of(&self, object: u32) -> Option<usize> {
        let own = if object < self.nodes.first()?.first_thin { TreeNode::objects } else { TreeNode::thin_objects };
        let last = self.nodes.partition_point(|node| own(node).start <= object).checked_sub(1)?;
        own(&self.nodes[last]).contains(&object).then_some(last)
    }

    /// For when one of a node's objects is removed. Returns how many nodes go with it.
    pub(super) fn release(&mut self, owner: usize) -> usize {
        let (mut next, mut gone) = (owner, 0);
        while let Some(node) = self.nodes.get_mut(next) {
            node.holders -= 1;
            if !node.is_gone() {
                break;
            }
            (next, gone) = (node.parent as usize, gone + 1);
        }
        gone
    }
}

/// Takes nodes depth first, and leaves out those with no object at or below them.
#[derive(Default)]
pub struct NodeTreeBuilder {
    tree: NodeTree,
    /// From a root to the last node.
    path: Vec<u32>,
    objects: u32,
    thin_objects: u32,
}

impl NodeTreeBuilder {
    pub fn add_text(&mut self, text: &str) -> Result<Span> {
        let start = self.tree.text.len() as u32;
        self.tree.text.try_extend(text.as_bytes())?;
        Ok(Span { start, end: self.tree.text.len() as u32 })
    }

    /// The file's next `object_count` objects are its own.
    pub fn add_node(&mut self, depth: usize, name: Span, extras: Span, object_count: u32) -> Result<()> {
        self.climb_to(depth);
        let (parent, first_object) = (self.path.last().copied().unwrap_or(NO_PARENT), self.objects);
        self.objects += object_count;
        self.path.try_push(self.tree.nodes.len() as u32)?;
        let (first_thin, holders) = (self.thin_objects, object_count);
        self.tree.nodes.try_push(TreeNode {
            parent,
            first_object,
            object_count,
            first_thin,
            thin_count: 0,
            holders,
            name,
            extras,
        })
    }

    /// The file's next `count` objects of lines or points are the last node's.
    pub fn add_thin_objects(&mut self, count: u32) {
        if let Some(node) = self.tree.nodes.last_mut() {
            (node.thin_count, node.holders) = (node.thin_count + count, node.holders + count);
            self.thin_objects += count;
        }
    }

    pub fn finish(mut self) -> NodeTree {
        self.climb_to(0);
        self.tree.nodes.iter_mut().for_each(|node| node.first_thin += self.objects);
        self.tree
    }

    fn climb_to(&mut self, depth: usize) {
        let nodes = &mut self.tree.nodes;
        for index in self.path.drain(depth..).rev() {
            let node = nodes[index as usize];
            if node.is_gone() {
                // All below it have gone already, so it is the last.
                nodes.pop();
            } else if let Some(parent) = node.parent() {
                nodes[parent as usize].holders += 1;
            }
        }
    }
}
