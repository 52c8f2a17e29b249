//! Builds the tree top-down by splitting runs of Morton codes (Lauterbach et al. 2009).

use bytemuck::Zeroable;

use super::morton::{self, Key, code_of};
use super::node::{Child, LEAF_CAPACITY, MAX_DEPTH, Node, union_of};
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
        let mut order = memory::with_capacity(count)?;
        order.extend(0..count as u32);
        let mut keys = memory::filled(0, count)?;
        morton::sort(items, &order, items.rough_bounds(), &mut keys)?;

        let mut builder = Builder { items, keys, order, nodes: memory::with_capacity(count / 8 + 1)? };
        let bounds = builder.add_node(Run { start: 0, end: count, coincident: false }, 1)?;
        builder.nodes.shrink_to_fit();
        Ok(Self::from_parts(builder.nodes, builder.order, bounds))
    }
}

#[derive(Clone, Copy, Default)]
struct Run {
    start: usize,
    end: usize,
    /// Sorting again has been tried, and could not tell the centres apart.
    coincident: bool,
}

impl Run {
    #[inline(always)]
    fn len(self) -> usize {
        self.end - self.start
    }
}

struct Builder<'a> {
    items: &'a dyn Items,
    keys: Vec<Key>,
    order: Vec<u32>,
    nodes: Vec<Node>,
}

impl Builder<'_> {
    fn add_node(&mut self, run: Run, depth: usize) -> Result<Aabb> {
        let index = self.nodes.len();
        self.nodes.try_push(Node::zeroed())?;

        let mut runs = [run, Run::default(), Run::default(), Run::default()];
        let mut used = 1;
        while used < 4 {
            let longest = (1..used).fold(0, |best, slot| if runs[slot].len() > runs[best].len() { slot } else { best });
            if runs[longest].len() <= LANES {
                break;
            }
            (runs[longest], runs[used]) = self.split(runs[longest], depth)?;
            used += 1;
        }

        let (mut boxes, mut children) = ([Aabb::EMPTY; 4], [Child::NONE; 4]);
        for (slot, &run) in runs[..used].iter().enumerate() {
            (children[slot], boxes[slot]) = if run.len() <= LEAF_CAPACITY {
                let items = self.items;
                (Child::leaf(run.start..run.end), items.union(self.write_order(run)))
            } else {
                (Child::node(self.nodes.len()), self.add_node(run, depth + 1)?)
            };
        }
        self.nodes[index] = Node::new(&boxes, children);
        Ok(union_of(&boxes))
    }

    #[inline(always)]
    fn split(&mut self, mut run: Run, depth: usize) -> Result<(Run, Run)> {
        let mut differing = if depth < HALVING_DEPTH { self.differing_bits(run) } else { 0 };
        if differing == 0 && run.len() > CROWDED_CELL && !run.coincident && depth < HALVING_DEPTH {
            self.sort_again(run)?;
            differing = self.differing_bits(run);
            run.coincident = differing == 0;
        }
        let middle = run.start
            + match differing.checked_ilog2() {
                Some(bit) => self.keys[run.start..run.end].partition_point(|&key| code_of(key) >> bit & 1 == 0),
                None => run.len() / 2,
            };
        Ok((Run { end: middle, ..run }, Run { start: middle, ..run }))
    }

    #[inline(always)]
    fn differing_bits(&self, run: Run) -> u32 {
        code_of(self.keys[run.start] ^ self.keys[run.end - 1])
    }

    #[cold]
    fn sort_again(&mut self, run: Run) -> Result<()> {
        self.write_order(run);
        let numbers = &self.order[run.start..run.end];
        morton::sort(
            self.items,
            numbers,
            morton::centre_bounds(self.items, numbers),
            &mut self.keys[run.start..run.end],
        )
    }

    #[inline(always)]
    fn write_order(&mut self, run: Run) -> &[u32] {
        let numbers = &mut self.order[run.start..run.end];
        for (number, &key) in numbers.iter_mut().zip(&self.keys[run.start..run.end]) {
            *number = key as u32;
        }
        numbers
    }
}
