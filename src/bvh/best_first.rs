//! The parts of a best-first walk: branches that can be opened in any order, and the queue that orders them.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use super::Tree;
use super::node::Child;
use crate::error::Result;
use crate::geom::{Aabb, Bounds};
use crate::memory;

/// A subtree or a leaf.
#[derive(Clone, Copy)]
pub struct Branch<'a> {
    tree: &'a Tree,
    child: Child,
    bounds: Aabb,
}

impl Tree {
    /// None for a tree without items that take part.
    pub fn root(&self) -> Option<Branch<'_>> {
        let bounds = self.nodes.first()?.boxes().into_iter().fold(Aabb::EMPTY, Aabb::union);
        (!bounds.is_empty()).then_some(Branch { tree: self, child: Child::ROOT, bounds })
    }
}

impl<'a> Branch<'a> {
    pub fn bounds(&self) -> Bounds {
        self.bounds.widen()
    }

    pub fn is_leaf(&self) -> bool {
        self.child.is_leaf()
    }

    /// All that are below it.
    pub fn items(&self) -> &'a [u32] {
        self.tree.items_below(self.child)
    }

    /// Of a branch that is not a leaf.
    pub fn children(&self) -> impl Iterator<Item = Self> + use<'a> {
        let (tree, node) = (self.tree, &self.tree.nodes[self.child.index()]);
        let children = node.children.into_iter().zip(node.boxes());
        children.filter(|(_, bounds)| !bounds.is_empty()).map(move |(child, bounds)| Self { tree, child, bounds })
    }
}

/// No more than the cost of anything in a box. None where nothing in it counts.
type LeastCost<'f> = &'f dyn Fn(&Bounds) -> Option<f64>;

impl Branch<'_> {
    /// Depth first with the cheapest child first, which needs no queue. It passes over what costs more than `limit`, and
    /// `visit` may lower that.
    pub fn descend(&self, cost_of: LeastCost, limit: &mut f64, visit: &mut dyn FnMut(&[u32], &mut f64)) {
        if self.is_leaf() {
            return visit(self.items(), limit);
        }
        let (mut children, mut count) = ([(0.0, *self); 4], 0);
        for child in self.children() {
            let Some(cost) = cost_of(&child.bounds()) else { continue };
            children[count] = (cost, child);
            count += 1;
        }
        while count > 0 {
            let next = (1..count).fold(0, |best, at| if children[at].0 < children[best].0 { at } else { best });
            let (cost, child) = children[next];
            if cost > *limit {
                return;
            }
            count -= 1;
            children[next] = children[count];
            child.descend(cost_of, limit, visit);
        }
    }
}

/// Gives its values back by ascending cost, and those of equal cost by ascending rank.
pub struct MinHeap<T>(BinaryHeap<Costed<T>>);

impl<T> Default for MinHeap<T> {
    fn default() -> Self {
        Self(BinaryHeap::new())
    }
}

impl<T> MinHeap<T> {
    pub fn push(&mut self, cost: f64, rank: u64, value: T) -> Result<()> {
        self.0.try_reserve(1).map_err(|_| memory::out_of_memory())?;
        self.0.push(Costed { cost, rank, value });
        Ok(())
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// Infinite where it is empty.
    pub fn least_cost(&self) -> f64 {
        self.0.peek().map_or(f64::INFINITY, |least| least.cost)
    }

    pub fn pop(&mut self) -> Option<T> {
        self.0.pop().map(|least| least.value)
    }
}

struct Costed<T> {
    cost: f64,
    rank: u64,
    value: T,
}

impl<T> Ord for Costed<T> {
    fn cmp(&self, other: &Self) -> Ordering {
        other.cost.total_cmp(&self.cost).then(other.rank.cmp(&self.rank))
    }
}

impl<T> PartialOrd for Costed<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<T> PartialEq for Costed<T> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl<T> Eq for Costed<T> {}
