//! A 4-wide box tree. It sees only boxes, so it serves triangles and objects alike.

mod best_first;
mod build;
mod fit;
mod grid;
mod morton;
mod node;
mod point_walk;
mod radix;
mod ray_walk;
mod ray_walks;
mod refit;
mod sah;
mod split;
mod walk;

pub use best_first::{Branch, MinHeap};
pub use fit::union_of_items;
pub use grid::MortonGrid;
pub use node::{Child, Leaf, MAX_DEPTH, Node};
pub use point_walk::{PointWalk, Refine};
pub use radix::MortonKey;
pub use ray_walk::{RayWalk, Stack};
pub use ray_walks::{Lanes, RAY_LANES, RayWalks};
pub use sah::SahBuilder;
pub use walk::Flow;

use crate::geom::Aabb;

/// Of looking at one item, which decides how many share a box.
#[derive(Clone, Copy, PartialEq)]
pub enum ItemCost {
    Low,
    Usual,
    /// Each is worth a box of its own.
    High,
}

/// What a tree is built over.
pub trait Items {
    fn count(&self) -> usize;
    fn cost(&self) -> ItemCost {
        ItemCost::Usual
    }
    /// The box of each of some items; an item that takes no part has an empty one. A batch makes the dynamic call cheap,
    /// and lets the processor wait for many items' memory at once.
    fn boxes(&self, items: &[u32], boxes: &mut [Aabb]);

    /// The sort key of each of some items. Doing this in one loop with their boxes makes a build faster.
    fn keys(&self, items: &[u32], grid: &mut MortonGrid, keys: &mut [MortonKey]) {
        keys_one_by_one(&|items, boxes| self.boxes(items, boxes), items, grid, keys);
    }
}

/// `Items::keys`, where speed matters less.
#[inline(never)]
pub fn keys_one_by_one(
    boxes: &dyn Fn(&[u32], &mut [Aabb]),
    items: &[u32],
    grid: &mut MortonGrid,
    keys: &mut [MortonKey],
) {
    for (&number, key) in items.iter().zip(keys) {
        let mut bounds = [Aabb::EMPTY];
        boxes(&[number], &mut bounds);
        *key = MortonKey { number, code: if bounds[0].is_empty() { 0 } else { grid.code(bounds[0]) } };
    }
}

#[derive(Debug)]
pub struct Tree {
    /// The root comes first, and every node before its children.
    nodes: Vec<Node>,
    /// The items leaf by leaf from left to right, so that each subtree is one run. The items themselves never move.
    order: Vec<u32>,
    bounds: Aabb,
    /// How much sibling boxes overlapped when the tree was built; measured before the first refit.
    built_overlap: Option<f64>,
}

impl Default for Tree {
    fn default() -> Self {
        Self::from_parts(Vec::new(), Vec::new(), Aabb::EMPTY)
    }
}

impl Tree {
    /// Puts together again what `nodes`, `order` and `bounds` gave.
    pub fn from_parts(nodes: Vec<Node>, order: Vec<u32>, bounds: Aabb) -> Self {
        Self { nodes, order, bounds, built_overlap: None }
    }

    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    pub fn order(&self) -> &[u32] {
        &self.order
    }

    pub fn bytes(&self) -> usize {
        size_of_val(self.nodes()) + size_of_val(self.order())
    }

    /// The exact box around the items.
    pub fn bounds(&self) -> Aabb {
        self.bounds
    }
}
