//! Builds the tree top-down by splitting runs of Morton codes (Lauterbach et al. 2009).

use bytemuck::Zeroable;

use super::morton::{self, Key, Sorter, code_of};
use super::node::{Child, LEAF_CAPACITY, MAX_DEPTH, Node};
use super::{Items, Tree};
use crate::error::Result;
use crate::geom::Aabb;
use crate::memory::{self, TryGrow};

/// Items tested at once. A node with a slot to spare splits its leaves down to this.
const LANES: usize = 4;
/// A run of equal codes longer than this is sorted again within its own bounds, which makes far outliers harmless.
const CROWDED_CELL: usize = 32;
/// From here on runs are halved, which ends any run of up to 2^28 items within `MAX_DEPTH`.
const HALVING_DEPTH: usize = MAX_DEPTH - 16;

impl Tree {
    pub fn build(items: &dyn Items) -> Result<Self> {
        let count = items.count();
        if count == 0 {
            return Ok(Self::default());
        }
        // What stays is allocated before what goes, so that the scratch space leaves no hole.
        let mut order = memory::zeroed(count)?;
        let nodes = memory::with_capacity(count / 8 + 1)?;
        let mut keys = memory::zeroed(count)?;
        let mut sorter = Sorter::new(items);
        sorter.sort_all(&mut keys)?;

        let mut builder = Builder { sorter: &mut sorter, keys: &mut keys, nodes };
        builder.add_node(0, count, 1)?;
        let mut nodes = builder.nodes;
        nodes.shrink_to_fit();
        for (numbers, keys) in order.chunks_mut(1 << 12).zip(keys.chunks(1 << 12)) {
            morton::numbers_of(keys, numbers);
        }
        let mut tree = Self::from_parts(nodes, order, Aabb::EMPTY);
        tree.fit(items);
        Ok(tree)
    }
}

struct Builder<'a, 'b> {
    sorter: &'a mut Sorter<'b>,
    keys: &'a mut [Key],
    nodes: Vec<Node>,
}

impl Builder<'_, '_> {
    /// Makes the node for a run of keys, and those below it. Their boxes come later.
    fn add_node(&mut self, start: usize, end: usize, depth: usize) -> Result<Child> {
        let index = self.nodes.len();
        self.nodes.try_push(Node::zeroed())?;

        // Child k is the run from cut k to cut k + 1. Each round splits the longest.
        let mut cuts = [start, end, end, end, end];
        for _ in 1..4 {
            let [a, b, c, d, _] = cuts;
            let (first, second, third) = (b - a, c - b, d - c);
            let (from, to) = if first >= second && first >= third {
                (a, b)
            } else if second >= third {
                (b, c)
            } else {
                (c, d)
            };
            if to - from <= LANES {
                break;
            }
            let cut = from + self.split(from, to, depth)?;
            cuts = [a, b.min(cut), c.min(b.max(cut)), c.max(cut), d];
        }

        let mut children = [Child::NONE; 4];
        for slot in 0..4 {
            let (from, to) = (cuts[slot], cuts[slot + 1]);
            if to - from > LEAF_CAPACITY {
                children[slot] = self.add_node(from, to, depth + 1)?;
            } else if to > from {
                children[slot] = Child::leaf(from..to);
            }
        }
        self.nodes.as_mut_slice()[index].children = children;
        Ok(Child::node(index))
    }

    /// How many keys of a run go to the left.
    #[inline(always)]
    fn split(&mut self, start: usize, end: usize, depth: usize) -> Result<usize> {
        let count = end - start;
        let mut differing = code_of(self.keys[start] ^ self.keys[end - 1]);
        if differing == 0 && count > CROWDED_CELL && depth < HALVING_DEPTH {
            differing = self.sort_again(start, end)?;
        }
        if differing == 0 || depth >= HALVING_DEPTH {
            return Ok(count / 2);
        }
        // The first key with the highest differing bit set, found without a branch to mispredict.
        let threshold = self.keys[end - 1] >> (32 + differing.ilog2()) << (32 + differing.ilog2());
        let (mut below, mut left) = (start, count - 1);
        while left > 1 {
            let half = left / 2;
            below = std::hint::select_unpredictable(self.keys[below + half] < threshold, below + half, below);
            left -= half;
        }
        Ok(below + 1 - start)
    }

    /// Returns the bits in which the new codes differ.
    #[cold]
    fn sort_again(&mut self, start: usize, end: usize) -> Result<u32> {
        let keys = &mut self.keys[start..end];
        self.sorter.sort_again(keys)?;
        Ok(code_of(keys[0] ^ keys[keys.len() - 1]))
    }
}
