//! Walks a ray through the tree, near boxes first.

use std::mem::MaybeUninit;

use glam::Vec4;

use super::Tree;
use super::node::{Child, MAX_DEPTH, Node};
use crate::geom::{ShearedRay, half_to_the};

/// A flatter slope is raised to this, which keeps infinity times zero out of the slab test.
const LEAST_SLOPE: f64 = half_to_the(26);

/// One axis of a ray, as the slab test wants it.
struct Slab {
    /// Which of a node's planes the ray comes in by, and which it leaves by.
    entry_plane: usize,
    exit_plane: usize,
    entry_origin: Vec4,
    exit_origin: Vec4,
    /// Reach per unit of this axis.
    rate: Vec4,
}

impl Slab {
    #[inline(always)]
    fn new(axis: usize, direction: f64, anchor: f64, slope: f64, slack: f64) -> Self {
        let (backward, slack) = (usize::from(direction.is_sign_negative()), slack.copysign(direction));
        let slope = if slope.abs() > LEAST_SLOPE { slope.abs() } else { LEAST_SLOPE };
        // Saying again that the axis is below 3 takes the bounds checks out of the walk.
        let axis = if axis < 2 { axis } else { 2 };
        Self {
            entry_plane: axis + 3 * backward,
            exit_plane: axis + 3 * (backward ^ 1),
            entry_origin: Vec4::splat((anchor + slack) as f32),
            exit_origin: Vec4::splat((anchor - slack) as f32),
            rate: Vec4::splat((1.0f64.copysign(direction) / slope) as f32),
        }
    }

    #[inline(always)]
    fn entry(&self, node: &Node) -> Vec4 {
        (node.planes[self.entry_plane] - self.entry_origin) * self.rate
    }

    #[inline(always)]
    fn exit(&self, node: &Node) -> Vec4 {
        (node.planes[self.exit_plane] - self.exit_origin) * self.rate
    }
}

/// A ray as the slab test wants it. Its parameter is `ShearedRay`'s reach.
pub struct SlabRay([Slab; 3]);

impl SlabRay {
    #[inline(always)]
    pub fn new(ray: &ShearedRay) -> Self {
        let slack = ray.slack();
        Self([
            Slab::new(ray.axes[0], ray.direction.x, ray.anchor.x, ray.shear.x, slack),
            Slab::new(ray.axes[1], ray.direction.y, ray.anchor.y, ray.shear.y, slack),
            Slab::new(ray.axes[2], ray.direction.z, 0.0, 1.0, slack),
        ])
    }

    /// Where the ray enters each child's box, and one bit for each box that it meets between `near` and `far`.
    #[inline(always)]
    fn test(&self, node: &Node, near: Vec4, far: Vec4) -> (Vec4, u32) {
        let [x, y, z] = &self.0;
        let enters = x.entry(node).max(y.entry(node)).max(z.entry(node).max(near));
        let leaves = x.exit(node).min(y.exit(node)).min(z.exit(node).min(far));
        (enters, enters.cmple(leaves).bitmask())
    }
}

#[derive(Clone, Copy)]
struct Pending {
    child: Child,
    entry: f32,
}

/// Each level of the tree leaves at most three children waiting.
const STACK_SIZE: usize = 256;
const _: () = assert!(3 * MAX_DEPTH < STACK_SIZE);

/// Left uninitialised: clearing it would take as long as a short ray.
struct Stack {
    slots: [MaybeUninit<Pending>; STACK_SIZE],
    len: usize,
}

impl Stack {
    #[inline(always)]
    fn push(&mut self, pending: Pending) {
        self.slots[self.len % STACK_SIZE].write(pending);
        self.len += 1;
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<Pending> {
        self.len = self.len.checked_sub(1)?;
        // SAFETY: the stack has had this length before, and `push` then wrote this slot.
        Some(unsafe { self.slots[self.len % STACK_SIZE].assume_init() })
    }
}

impl Tree {
    /// Calls `visit` with the items of each leaf that the ray may meet between two reaches. It returns the reach
    /// beyond which nothing is of interest any more.
    #[inline(always)]
    pub fn walk_ray(&self, ray: &SlabRay, near: f32, mut far: f32, mut visit: impl FnMut(&[u32]) -> f32) {
        let mut stack = Stack { slots: [const { MaybeUninit::uninit() }; STACK_SIZE], len: 0 };
        let (nodes, order) = (self.nodes.as_slice(), self.order.as_slice());
        let mut current = Child::ROOT;
        loop {
            if current.is_leaf() {
                far = visit(&order[current.items()]);
            } else if let Some(node) = nodes.get(current.index()) {
                let (entries, met) = ray.test(node, Vec4::splat(near), Vec4::splat(far));
                if met != 0 {
                    current = nearest_child(node, entries, met, &mut stack);
                    continue;
                }
            }
            current = loop {
                match stack.pop() {
                    Some(pending) if pending.entry <= far => break pending.child,
                    Some(_) => {}
                    None => return,
                }
            };
        }
    }
}

/// Picks the child that the ray enters first, and stacks the others with the nearer on top.
#[inline(always)]
fn nearest_child(node: &Node, entries: Vec4, mut met: u32, stack: &mut Stack) -> Child {
    let entries = entries.to_array();
    let first = take_next(node, &entries, &mut met);
    if met == 0 {
        return first.child;
    }
    let (mut first, mut second) = ordered(first, take_next(node, &entries, &mut met));
    while met != 0 {
        let (middle, last) = ordered(second, take_next(node, &entries, &mut met));
        stack.push(last);
        (first, second) = ordered(first, middle);
    }
    stack.push(second);
    first.child
}

#[inline(always)]
fn take_next(node: &Node, entries: &[f32; 4], met: &mut u32) -> Pending {
    let slot = met.trailing_zeros() as usize % 4;
    *met &= *met - 1;
    Pending { child: node.children[slot], entry: entries[slot] }
}

#[inline(always)]
fn ordered(a: Pending, b: Pending) -> (Pending, Pending) {
    if a.entry <= b.entry { (a, b) } else { (b, a) }
}
