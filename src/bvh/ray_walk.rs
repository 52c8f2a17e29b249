//! Walks a ray through the tree, near boxes first.

use std::mem::MaybeUninit;

use bytemuck::Zeroable;
use glam::{BVec4A, DVec3, Vec4};

use super::Tree;
use super::node::{Child, Face, Leaf, MAX_DEPTH, Node};
use crate::geom::{Axis, ShearedRay};

/// A higher rate is lowered to this, which keeps infinity times zero out of the slab test.
const STEEPEST: Vec4 = Vec4::splat((1 << 26) as f32);

/// One axis of a ray, as the slab test wants it.
#[derive(Zeroable)]
struct Slab {
    entry_face: Face,
    exit_face: Face,
    entry_origin: Vec4,
    exit_origin: Vec4,
    /// The parameter per unit of this axis.
    rate: Vec4,
}

impl Slab {
    #[inline]
    fn new(axis: Axis, direction: f64, anchor: f64, main: f64, slack: f64) -> Self {
        let (backward, slack) = (direction.is_sign_negative(), slack.copysign(direction));
        let rate = Vec4::splat((main.abs() / direction) as f32);
        Self {
            entry_face: Face::new(axis, backward),
            exit_face: Face::new(axis, !backward),
            entry_origin: Vec4::splat((anchor + slack) as f32),
            exit_origin: Vec4::splat((anchor - slack) as f32),
            rate: rate.min(STEEPEST).max(-STEEPEST),
        }
    }

    #[inline(always)]
    fn entry(&self, node: &Node) -> Vec4 {
        (node.plane(self.entry_face) - self.entry_origin) * self.rate
    }

    #[inline(always)]
    fn exit(&self, node: &Node) -> Vec4 {
        (node.plane(self.exit_face) - self.exit_origin) * self.rate
    }
}

/// A ray from the parameter `near` on, as the slab test wants it.
#[derive(Zeroable)]
pub(super) struct Slabs {
    axes: [Slab; 3],
    near: Vec4,
}

impl Slabs {
    #[inline(always)]
    pub fn new(ray: &ShearedRay, margin: DVec3, near: f32) -> Self {
        let slack = margin + ray.slack();
        let axes = [
            Slab::new(ray.axes[0], ray.direction.x, ray.anchor.x, ray.direction.z, slack.x),
            Slab::new(ray.axes[1], ray.direction.y, ray.anchor.y, ray.direction.z, slack.y),
            Slab::new(ray.axes[2], ray.direction.z, 0.0, ray.direction.z, slack.z),
        ];
        Self { axes, near: Vec4::splat(near) }
    }

    /// Where the ray enters each of a node's boxes, and which it meets before `far`.
    #[inline(always)]
    pub fn meet(&self, node: &Node, far: Vec4) -> (Vec4, BVec4A) {
        let [x, y, z] = &self.axes;
        let enters = x.entry(node).max(y.entry(node)).max(z.entry(node).max(self.near));
        let leaves = x.exit(node).min(y.exit(node)).min(z.exit(node).min(far));
        (enters, enters.cmple(leaves))
    }
}

#[derive(Clone, Copy)]
pub(super) struct Pending {
    pub child: Child,
    pub entry: f32,
}

/// Each level of the tree leaves at most three children waiting.
pub(super) const STACK_SIZE: usize = 256;
const _: () = assert!(3 * MAX_DEPTH < STACK_SIZE);

/// Left uninitialised: clearing it would take as long as a short ray.
pub struct Stack(pub(super) [MaybeUninit<Pending>; STACK_SIZE]);

impl Default for Stack {
    fn default() -> Self {
        Self([const { MaybeUninit::uninit() }; STACK_SIZE])
    }
}

/// A ray on its way through a tree. Its parameter is `ShearedRay::parameter_at`'s.
pub struct RayWalk<'a> {
    slabs: Slabs,
    nodes: &'a [Node],
    stack: &'a mut Stack,
    /// The stack's slots below this have been written.
    waiting: usize,
}

impl<'a> RayWalk<'a> {
    #[inline]
    pub fn new(tree: &'a Tree, ray: &ShearedRay, near: f32, stack: &'a mut Stack) -> Self {
        Self::widened(tree, ray, DVec3::ZERO, near, stack)
    }

    /// It meets the boxes that it would if they were larger by `margin`, which goes along the ray's `axes`.
    #[inline(always)]
    pub fn widened(tree: &'a Tree, ray: &ShearedRay, margin: DVec3, near: f32, stack: &'a mut Stack) -> Self {
        stack.0[0].write(Pending { child: Child::ROOT, entry: f32::NEG_INFINITY });
        Self { slabs: Slabs::new(ray, margin, near), nodes: tree.nodes.as_slice(), stack, waiting: 1 }
    }

    /// The next leaf that the ray may meet before the parameter `far`.
    ///
    /// A call of its own: inlined beside `new`, V8 moves the ray's set-up, divisions and all, into this loop.
    #[inline(never)]
    pub fn next_leaf(&mut self, far: f32) -> Option<Leaf> {
        let (mut waiting, slots) = (self.waiting, &mut self.stack.0);
        while waiting > 0 {
            waiting -= 1;
            // SAFETY: `new` wrote the first slot, and each later rise of `waiting` follows a write of its slot.
            let Pending { child: mut current, entry } = unsafe { slots[waiting % STACK_SIZE].assume_init() };
            if entry > far {
                continue;
            }
            // Neither a leaf nor an unused slot is a node's index.
            while let Some(node) = self.nodes.get(current.index()) {
                let (enters, met) = self.slabs.meet(node, Vec4::splat(far));
                let met = met.bitmask();
                let [a, b, c, d] = node.children;
                // Unlike a computed index, a jump lets the processor guess, and begin on the next node.
                current = match met {
                    0 => break,
                    1 => a,
                    2 => b,
                    4 => c,
                    8 => d,
                    _ => nearest_child(node, enters, met, slots, &mut waiting),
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

/// Picks the child that the ray enters first, and stacks the others with the nearer on top.
#[inline(always)]
pub(super) fn nearest_child(
    node: &Node,
    entries: Vec4,
    mut met: u32,
    slots: &mut [MaybeUninit<Pending>; STACK_SIZE],
    waiting: &mut usize,
) -> Child {
    let entries = entries.to_array();
    let (mut first, mut second) = ordered(take_next(node, &entries, &mut met), take_next(node, &entries, &mut met));
    while met != 0 {
        let (middle, last) = ordered(second, take_next(node, &entries, &mut met));
        slots[*waiting % STACK_SIZE].write(last);
        *waiting += 1;
        (first, second) = ordered(first, middle);
    }
    slots[*waiting % STACK_SIZE].write(second);
    *waiting += 1;
    first.child
}

#[inline]
fn take_next(node: &Node, entries: &[f32; 4], met: &mut u32) -> Pending {
    let slot = met.trailing_zeros() as usize % 4;
    *met &= *met - 1;
    Pending { child: node.children[slot], entry: entries[slot] }
}

fn ordered(a: Pending, b: Pending) -> (Pending, Pending) {
    if a.entry <= b.entry { (a, b) } else { (b, a) }
}
