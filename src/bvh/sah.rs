//! Builds a better tree by the surface area heuristic (binned as in Wald 2007), in steps as short as the caller likes.

use std::ops::Range;

use glam::Vec4;

use super::node::{Child, LANES, LEAF_CAPACITY, MAX_DEPTH, Node};
use super::split::{Run, Split};
use super::{ItemCost, Items, Tree};
use crate::error::Result;
use crate::geom::Aabb;
use crate::memory::{self, TryGrow};
use crate::work::{BATCH, Budget};

/// From here on runs are halved, which ends any run within `MAX_DEPTH`.
const HALVING_DEPTH: usize = MAX_DEPTH - 26;
/// In the fourth lane of its box, an item's number has these bits too, which make it an ordinary float.
const NUMBER_MARK: u32 = 1 << 30;

/// A run that is to become a node, and the slot that is to name it.
struct Waiting {
    run: Run,
    depth: usize,
    parent: Option<(usize, usize)>,
}

pub struct SahBuilder {
    /// The items' boxes, which the splits put into the order of the leaves.
    boxes: Vec<Aabb>,
    whole: Run,
    /// A run may be a leaf up to this length, and is split no further from the second.
    leaf_lengths: (usize, usize),
    waiting: Vec<Waiting>,
    /// The children of the node in the making, from left to right, and its depth.
    children: Vec<Run>,
    depth: usize,
    /// Of one of them.
    split: Option<(usize, Split)>,
    nodes: Vec<Node>,
    order: Vec<u32>,
}

impl SahBuilder {
    /// For at least one item.
    pub fn new(items: &dyn Items) -> Result<Self> {
        let count = items.count();
        Ok(Self {
            boxes: memory::with_capacity(count)?,
            whole: Run::EMPTY,
            leaf_lengths: if items.cost() == ItemCost::High { (1, 1) } else { (LEAF_CAPACITY, LANES) },
            waiting: Vec::new(),
            children: Vec::new(),
            depth: 0,
            split: None,
            nodes: memory::with_capacity(count / if items.cost() == ItemCost::High { 2 } else { 8 } + 1)?,
            order: memory::with_capacity(count)?,
        })
    }

    /// Returns the tree once it is done. The items must not change meanwhile.
    pub fn advance(&mut self, items: &dyn Items, budget: &mut Budget) -> Result<Option<Tree>> {
        let count = items.count();
        while let Some(batch) = budget.next_batch(self.boxes.len(), count, 4) {
            self.gather(items, batch);
            if self.boxes.len() == count {
                self.waiting.try_push(Waiting { run: self.whole, depth: 1, parent: None })?;
            }
        }
        while !budget.is_spent() && self.step(budget)? {}
        while let Some(batch) = budget.next_batch(self.order.len(), count, 1) {
            self.order.extend(self.boxes[batch].iter().map(|item| item.min.w.to_bits() & !NUMBER_MARK));
        }
        if self.order.len() < count {
            return Ok(None);
        }
        self.nodes.shrink_to_fit();
        Ok(Some(Tree::from_parts(std::mem::take(&mut self.nodes), std::mem::take(&mut self.order), self.whole.bounds)))
    }

    fn gather(&mut self, items: &dyn Items, batch: Range<usize>) {
        let numbers: [u32; BATCH] = std::array::from_fn(|index| (batch.start + index) as u32);
        let (numbers, mut boxes) = (&numbers[..batch.len()], [Aabb::EMPTY; BATCH]);
        items.boxes(numbers, &mut boxes);
        for (&number, &Aabb { min, max }) in numbers.iter().zip(&boxes) {
            let item = Aabb { min: min.with_w(f32::from_bits(number | NUMBER_MARK)), max: max.with_w(0.0) };
            self.whole.include(item);
            self.boxes.push(item);
        }
        self.whole.end = batch.end;
    }

    /// Returns false when all nodes are made.
    fn step(&mut self, budget: &mut Budget) -> Result<bool> {
        if let Some((slot, split)) = &mut self.split {
            if let Some([left, right]) = split.advance(&mut self.boxes, budget) {
                self.children[*slot] = left;
                self.children.insert(*slot + 1, right);
                self.split = None;
            }
        } else if let Some(slot) = self.child_to_open() {
            self.split =
                Some((slot, Split::new(self.children[slot], self.leaf_lengths.1, self.depth >= HALVING_DEPTH)));
        } else if !self.children.is_empty() {
            self.close_node()?;
        } else if let Some(Waiting { run, depth, parent }) = self.waiting.pop() {
            if let Some((node, slot)) = parent {
                self.nodes[node].children[slot] = Child::node(self.nodes.len());
            }
            self.children.push(run);
            self.depth = depth;
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    /// The one that most rays meet.
    fn child_to_open(&self) -> Option<usize> {
        let open = self.children.iter().enumerate().filter(|(_, run)| run.len() > self.leaf_lengths.1);
        let largest = open.max_by(|(_, a), (_, b)| a.bounds.half_area().total_cmp(&b.bounds.half_area()));
        largest.filter(|_| self.children.len() < 4).map(|(slot, _)| slot)
    }

    fn close_node(&mut self) -> Result<()> {
        let (mut node, mut boxes) = (Node { planes: [Vec4::ZERO; 6], children: [Child::NONE; 4] }, [Aabb::EMPTY; 4]);
        // The leftmost is taken first, so that nodes lie in the order of their leaves.
        for (slot, run) in self.children.drain(..).enumerate().rev() {
            boxes[slot] = run.bounds;
            if run.len() <= self.leaf_lengths.0 {
                node.children[slot] = Child::leaf(run.start..run.end);
            } else {
                self.waiting.try_push(Waiting {
                    run,
                    depth: self.depth + 1,
                    parent: Some((self.nodes.len(), slot)),
                })?;
            }
        }
        node.set_boxes(&boxes);
        self.nodes.try_push(node)
    }
}
