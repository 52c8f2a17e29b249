//! Walks a ray through the tree, near boxes first.

use std::mem::MaybeUninit;

use glam::Vec4;

use super::Tree;
use super::node::{Child, MAX_DEPTH, Node};
use crate::geom::{ShearedRay, half_to_the};

/// A flatter slope is raised to this, which keeps infinity times zero out of the slab test.
const LEAST_SLOPE: f64 = half_to_the(26);

/// A ray as the slab test wants it. Its parameter is `ShearedRay`'s reach.
pub struct SlabRay {
    entry_planes: [usize; 3],
    exit_planes: [usize; 3],
    entry_origin: [Vec4; 3],
    exit_origin: [Vec4; 3],
    /// Reach per unit of each axis.
    rate: [Vec4; 3],
}

impl SlabRay {
    #[inline(always)]
    pub fn new(ray: &ShearedRay) -> Self {
        let (anchor, slack) = (ray.anchor.extend(0.0), ray.slack());
        let axis = |axis: usize, direction: f64, anchor: f64, slope: f64| {
            let backward = usize::from(direction.is_sign_negative());
            let slack = slack.copysign(direction);
            let slope = if slope.abs() > LEAST_SLOPE { slope.abs() } else { LEAST_SLOPE };
            let splat = |value: f64| Vec4::splat(value as f32);
            let rate = splat(1.0f64.copysign(direction) / slope);
            (axis + 3 * backward, axis + 3 - 3 * backward, splat(anchor + slack), splat(anchor - slack), rate)
        };
        let x = axis(ray.axes[0], ray.direction.x, anchor.x, ray.shear.x);
        let y = axis(ray.axes[1], ray.direction.y, anchor.y, ray.shear.y);
        let z = axis(ray.axes[2], ray.direction.z, anchor.z, 1.0);
        Self {
            entry_planes: [x.0, y.0, z.0],
            exit_planes: [x.1, y.1, z.1],
            entry_origin: [x.2, y.2, z.2],
            exit_origin: [x.3, y.3, z.3],
            rate: [x.4, y.4, z.4],
        }
    }

    /// Where the ray enters each child's box, and one bit for each box that it meets between `near` and `far`.
    #[inline(always)]
    fn test(&self, node: &Node, near: Vec4, far: Vec4) -> (Vec4, u32) {
        let entry = |axis: usize| (node.planes[self.entry_planes[axis]] - self.entry_origin[axis]) * self.rate[axis];
        let exit = |axis: usize| (node.planes[self.exit_planes[axis]] - self.exit_origin[axis]) * self.rate[axis];
        let enters = entry(0).max(entry(1)).max(entry(2).max(near));
        let leaves = exit(0).min(exit(1)).min(exit(2).min(far));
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
        if self.nodes.is_empty() {
            return;
        }
        let mut stack = Stack { slots: [const { MaybeUninit::uninit() }; STACK_SIZE], len: 0 };
        let mut current = Child::ROOT;
        loop {
            if current.is_leaf() {
                far = visit(&self.order[current.items()]);
            } else {
                let node = &self.nodes[current.index()];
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
    let take = |met: &mut u32| {
        let slot = met.trailing_zeros() as usize % 4;
        *met &= *met - 1;
        Pending { child: node.children[slot], entry: entries[slot] }
    };
    let ordered = |a: Pending, b: Pending| if a.entry <= b.entry { (a, b) } else { (b, a) };

    let first = take(&mut met);
    if met == 0 {
        return first.child;
    }
    let (mut first, mut second) = ordered(first, take(&mut met));
    while met != 0 {
        let (middle, last) = ordered(second, take(&mut met));
        stack.push(last);
        (first, second) = ordered(first, middle);
    }
    stack.push(second);
    first.child
}
