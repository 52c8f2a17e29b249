//! A 4-wide box tree. It sees only boxes, so it serves triangles and objects alike.

mod build;
mod morton;
mod node;
mod overlap;
mod refit;
mod traverse;
mod validate;

pub use node::Node;
pub use traverse::SlabRay;

use crate::geom::Aabb;

/// What a tree is built over. The methods take batches, which makes the dynamic call cheap.
pub trait Items {
    fn count(&self) -> usize;
    /// A quick box around every item. It may be too large.
    fn rough_bounds(&self) -> Aabb;
    /// The box of each item. An item that takes no part has an empty one.
    fn boxes(&self, items: &[u32], boxes: &mut [Aabb]);
    /// The box around some items.
    fn union(&self, items: &[u32]) -> Aabb;
}

#[derive(Debug)]
pub struct Tree {
    /// The root comes first, and every node before its children.
    nodes: Vec<Node>,
    /// The items leaf by leaf. The items themselves are never reordered.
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

    /// The exact box around the items.
    pub fn bounds(&self) -> Aabb {
        self.bounds
    }
}
