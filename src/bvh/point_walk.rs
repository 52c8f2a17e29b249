//! Walks the tree outward from a point, near boxes first.

use glam::Vec4;

use super::Tree;
use super::node::{Child, Leaf, Node};
use super::ray_walk::{Pending, STACK_SIZE, Stack, nearest_child};
use crate::geom::{Bounds, Probe};

/// No more than the squared distance to anything in a box, where that is better known than the probe knows it. None
/// where nothing in the box counts.
pub type Refine<'a> = &'a dyn Fn(&Bounds) -> Option<f64>;

pub struct PointWalk<'a> {
    probe: &'a Probe,
    refine: Option<Refine<'a>>,
    nodes: &'a [Node],
    stack: &'a mut Stack,
    /// The stack's slots below this have been written.
    waiting: usize,
}

impl<'a> PointWalk<'a> {
    pub fn new(tree: &'a Tree, probe: &'a Probe, refine: Option<Refine<'a>>, stack: &'a mut Stack) -> Self {
        stack.0[0].write(Pending { child: Child::ROOT, entry: 0.0 });
        Self { probe, refine, nodes: &tree.nodes, stack, waiting: 1 }
    }

    /// The next leaf that may be within a `Probe::reach`.
    #[inline(never)]
    pub fn next_leaf(&mut self, reach: f32) -> Option<Leaf> {
        let (mut waiting, slots, limit) = (self.waiting, &mut self.stack.0, reach * reach);
        while waiting > 0 {
            waiting -= 1;
            // SAFETY: `new` wrote the first slot, and each later rise of `waiting` follows a write of its slot.
            let Pending { child: mut current, entry } = unsafe { slots[waiting % STACK_SIZE].assume_init() };
            if entry > limit {
                continue;
            }
            // Neither a leaf nor an unused slot is a node's index.
            while let Some(node) = self.nodes.get(current.index()) {
                let (mut distances, mut wanted) = (self.probe.squared_distances(&node.planes), 0b1111);
                if let Some(refine) = self.refine {
                    (distances, wanted) = refined(node, refine, distances, limit);
                }
                let near = !distances.cmpgt(Vec4::splat(limit)).bitmask() & wanted;
                let [a, b, c, d] = node.children;
                current = match near {
                    0 => break,
                    1 => a,
                    2 => b,
                    4 => c,
                    8 => d,
                    _ => nearest_child(node, distances, near, slots, &mut waiting),
                };
            }
            if current.is_leaf() {
                self.waiting = waiting;
                return current.as_leaf();
            }
        }
        self.waiting = 0;
        None
    }
}

/// The distances, and one bit for each child that counts.
#[inline(never)]
fn refined(node: &Node, refine: Refine, mut distances: Vec4, limit: f32) -> (Vec4, u32) {
    let mut wanted = 0;
    for (slot, bounds) in node.boxes().into_iter().enumerate() {
        if !(bounds.is_empty() || distances[slot] > limit)
            && let Some(distance) = refine(&bounds.widen())
        {
            distances[slot] = distances[slot].max(distance as f32);
            wanted |= 1 << slot;
        }
    }
    (distances, wanted)
}
