//! Gives a tree's nodes their boxes, from the leaves up. Building and refitting both end in this.

use super::node::{Child, Node, union_of};
use super::{Items, Tree};
use crate::geom::Aabb;

/// Items per call of `Items::boxes`. Their boxes stay in the first-level cache.
const BATCH: usize = 128;

pub fn union_of_items(items: &dyn Items, numbers: &[u32]) -> Aabb {
    let mut window = Window::new(items, numbers);
    (0..numbers.len()).fold(Aabb::EMPTY, |bounds, at| bounds.union(window.union(at, at + 1)))
}

impl Tree {
    pub(super) fn fit(&mut self, items: &dyn Items) {
        self.bounds = fit_node(&mut self.nodes, 0, &mut Window::new(items, &self.order));
    }
}

fn fit_node(nodes: &mut [Node], index: usize, window: &mut Window) -> Aabb {
    let children = nodes[index].children;
    let boxes = [
        fit_child(nodes, children[0], window),
        fit_child(nodes, children[1], window),
        fit_child(nodes, children[2], window),
        fit_child(nodes, children[3], window),
    ];
    nodes[index].set_boxes(&boxes);
    union_of(&boxes)
}

#[inline]
fn fit_child(nodes: &mut [Node], child: Child, window: &mut Window) -> Aabb {
    if child.is_leaf() {
        window.union(child.items().start, child.items().end)
    } else if child == Child::NONE {
        Aabb::EMPTY
    } else {
        fit_node(nodes, child.index(), window)
    }
}

/// The boxes of a stretch of the tree's order. It only moves forward, as a walk from left to right does.
struct Window<'a> {
    items: &'a dyn Items,
    order: &'a [u32],
    start: usize,
    end: usize,
    /// The spare ones make bounds checks needless.
    boxes: [Aabb; BATCH + 16],
}

impl<'a> Window<'a> {
    fn new(items: &'a dyn Items, order: &'a [u32]) -> Self {
        Self { items, order, start: 0, end: 0, boxes: [Aabb::EMPTY; BATCH + 16] }
    }

    #[inline]
    fn union(&mut self, start: usize, end: usize) -> Aabb {
        if end > self.end {
            self.move_to(start);
        }
        // Picks that overlap cover a leaf of any length, without a loop whose end the processor would have to guess.
        let (first, count) = ((start - self.start) % BATCH, end - start);
        let boxes = &self.boxes;
        if count <= 4 {
            let (last, middle) = ((count - 1) % 4, count / 2 % 4);
            boxes[first].union(boxes[first + last]).union(boxes[first + last / 2].union(boxes[first + middle]))
        } else if count <= 8 {
            self.four_from(first).union(self.four_from(first + (count - 4) % 8))
        } else {
            self.eight_from(first).union(self.eight_from(first + (count - 8) % 16))
        }
    }

    #[inline(never)]
    fn eight_from(&self, first: usize) -> Aabb {
        self.four_from(first).union(self.four_from(first + 4))
    }

    #[inline]
    fn four_from(&self, first: usize) -> Aabb {
        let boxes = &self.boxes;
        boxes[first].union(boxes[first + 1]).union(boxes[first + 2].union(boxes[first + 3]))
    }

    #[inline(never)]
    fn move_to(&mut self, start: usize) {
        (self.start, self.end) = (start, self.order.len().min(start + BATCH));
        self.items.boxes(&self.order[start..self.end], &mut self.boxes);
    }
}
