//! Builds the tree top-down by splitting runs of Morton codes (Lauterbach et al. 2009).

use std::hint::select_unpredictable;

use glam::Vec4;

use super::morton::{self, Sorter};
use super::node::{Child, LANES, LEAF_CAPACITY, LONGEST_LEAF, MAX_DEPTH, Node};
use super::radix::BLOCK;
use super::{ItemCost, Items, Tree};
use crate::error::Result;
use crate::geom::Aabb;
use crate::memory::{self, TryGrow};

/// A run of equal codes longer than this is sorted again within its own bounds, which makes far outliers harmless.
const CROWDED_CELL: usize = 32;
/// From here on runs are halved, which ends any run of up to 2^28 items within `MAX_DEPTH`.
const HALVING_DEPTH: usize = MAX_DEPTH - 16;
/// How many codes a split looks at in one go.
const WINDOW: usize = 16;

impl Tree {
    pub fn build(items: &dyn Items) -> Result<Self> {
        let count = items.count();
        if count == 0 {
            return Ok(Self::default());
        }
        let mut order = memory::zeroed(count)?;
        morton::count_up(&mut order);
        let child_slots = Builder::run(items, &mut order)?;
        // Only now, so that the nodes take the place of the scratch space and leave no hole.
        let mut nodes = memory::zeroed(child_slots.len())?;
        nodes
            .chunks_mut(BLOCK)
            .zip(child_slots.chunks(BLOCK))
            .for_each(|(nodes, child_slots)| adopt(nodes, child_slots));
        let mut tree = Self::from_parts(nodes, order, Aabb::EMPTY);
        tree.fit(items);
        Ok(tree)
    }
}

#[inline(never)]
fn adopt(nodes: &mut [Node], child_slots: &[[Child; 4]]) {
    for at in 0..nodes.len().min(child_slots.len()) {
        nodes[at].children = child_slots[at];
    }
}

struct Builder<'a> {
    sorter: Sorter<'a>,
    order: &'a mut [u32],
    /// The code of each of `order`, and a window's worth of spare ones.
    codes: &'a mut [u32],
    /// A run may be a leaf up to this length, and is split no further from the second.
    leaf_lengths: (usize, usize),
    /// The children of each node.
    child_slots: Vec<[Child; 4]>,
}

impl Builder<'_> {
    fn run(items: &dyn Items, order: &mut [u32]) -> Result<Vec<[Child; 4]>> {
        let count = order.len();
        let (mut codes, mut sorter) = (memory::zeroed(count + WINDOW)?, Sorter::new(items)?);
        sorter.sort(order, &mut codes[..count]);
        let leaf_lengths = match items.cost() {
            ItemCost::Low => (LONGEST_LEAF, LEAF_CAPACITY),
            ItemCost::Usual => (LEAF_CAPACITY, LANES),
            ItemCost::High => (1, 1),
        };
        let child_slots = memory::with_capacity(count / leaf_lengths.0.max(LEAF_CAPACITY) + 1)?;
        let mut builder = Builder { sorter, order, codes: &mut codes, leaf_lengths, child_slots };
        builder.add_node(0, count, 1)?;
        Ok(builder.child_slots)
    }

    /// Makes the node for a run of items, and those below it.
    fn add_node(&mut self, start: usize, end: usize, depth: usize) -> Result<()> {
        // Child k is the run from cut k to cut k + 1. Each round splits the longest.
        let ([mut first, mut second, mut third], (longest_leaf, short_enough)) = ([end; 3], self.leaf_lengths);
        for _ in 1..4 {
            let (a, b, c) = (first - start, second - first, third - second);
            let (from, to) = if a >= b && a >= c {
                (start, first)
            } else if b >= c {
                (first, second)
            } else {
                (second, third)
            };
            if to - from <= short_enough {
                break;
            }
            let cut = if depth < HALVING_DEPTH { self.split(from, to) } else { from.midpoint(to) };
            [first, second, third] = [first.min(cut), second.min(first.max(cut)), third.min(second.max(cut))];
        }

        let (cuts, index) = ([start, first, second, third, end], self.child_slots.len());
        let leaves = [leaf_of(start, first), leaf_of(first, second), leaf_of(second, third), leaf_of(third, end)];
        self.child_slots.try_push(leaves)?;
        let mut long = u32::from(first - start > longest_leaf)
            | u32::from(second - first > longest_leaf) << 1
            | u32::from(third - second > longest_leaf) << 2
            | u32::from(end - third > longest_leaf) << 3;
        while long != 0 {
            let slot = long.trailing_zeros() as usize % 4;
            long &= long - 1;
            let child_slots = self.child_slots.as_mut_slice();
            child_slots[index][slot] = Child::node(child_slots.len());
            self.add_node(cuts[slot], cuts[slot + 1], depth + 1)?;
        }
        Ok(())
    }

    /// Where the right part of a run begins.
    #[inline(never)]
    fn split(&mut self, start: usize, end: usize) -> usize {
        let (codes, last) = (&*self.codes, self.codes[end - 1]);
        if codes[start] == last {
            return self.split_cell(start, end);
        }
        // The right part has the highest differing bit set.
        let lower_bits = 31 - (codes[start] ^ last).leading_zeros();
        let threshold = last >> lower_bits << lower_bits;
        let (mut below, mut left) = (start, end - start - 1);
        while left > WINDOW {
            let half = left / 2;
            below = select_unpredictable(codes[below + half] < threshold, below + half, below);
            left -= half;
        }
        below + 1 + count_below(codes.split_at(below + 1).1, threshold)
    }

    #[inline(never)]
    fn split_cell(&mut self, start: usize, end: usize) -> usize {
        if end - start <= CROWDED_CELL {
            return start.midpoint(end);
        }
        self.sorter.sort(&mut self.order[start..end], &mut self.codes[start..end]);
        self.split(start, end)
    }
}

/// Meaningless for a long run.
fn leaf_of(start: usize, end: usize) -> Child {
    select_unpredictable(start == end, Child::NONE, Child::leaf(start..end))
}

/// How many of a window's first codes are below the threshold. Thirty-bit codes compare as the floats of the same bits.
#[inline]
fn count_below(codes: &[u32], threshold: u32) -> usize {
    let Some(&window) = codes.first_chunk::<WINDOW>() else { unreachable!("there are spare codes") };
    let ([a, b, c, d], limit) = (bytemuck::must_cast::<_, [Vec4; 4]>(window), Vec4::splat(f32::from_bits(threshold)));
    let below = a.cmplt(limit).bitmask()
        | b.cmplt(limit).bitmask() << 4
        | c.cmplt(limit).bitmask() << 8
        | d.cmplt(limit).bitmask() << 12;
    below.trailing_ones() as usize
}
