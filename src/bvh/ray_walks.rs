//! Walks many rays through one tree, a step of each in turn.
//!
//! A lone ray spends most of its time on jumps that were guessed wrong and on waits for its next node. A step here has
//! no jump, and the steps of different rays do not wait for each other.

use bytemuck::Zeroable;
use glam::{BVec4A, DVec3, Vec4};

use super::Tree;
use super::node::{Child, Leaf, Node};
use super::ray_walk::{STACK_SIZE, Slabs};
use crate::geom::ShearedRay;

/// How many rays are on their way at once. Each has a number below this, its lane.
pub const RAY_LANES: usize = 32;

/// A list of lanes.
#[derive(Zeroable)]
pub struct Lanes {
    lanes: [u8; 256],
    len: u8,
}

impl Lanes {
    #[inline(always)]
    pub fn push_if(&mut self, lane: usize, is_wanted: bool) {
        self.lanes[usize::from(self.len)] = lane as u8;
        self.len += u8::from(is_wanted);
    }

    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = usize> {
        self.lanes[..usize::from(self.len)].iter().map(|&lane| usize::from(lane) % RAY_LANES)
    }

    /// Empties the list.
    #[inline(always)]
    pub fn drain(&mut self) -> impl Iterator<Item = usize> {
        self.lanes[..usize::from(std::mem::take(&mut self.len))].iter().map(|&lane| usize::from(lane) % RAY_LANES)
    }
}

#[derive(Zeroable)]
#[repr(C)]
struct Walk {
    slabs: Slabs,
    far: Vec4,
    /// The place in the stack of the child in hand. The waiting ones lie below it, down to place 1.
    top: u8,
    /// Four places are written at once.
    children: [Child; STACK_SIZE + 4],
    entries: [f32; STACK_SIZE + 4],
}

#[derive(Zeroable)]
pub struct RayWalks {
    walks: [Walk; RAY_LANES],
    walking: Lanes,
    stopped: Lanes,
    /// Keeps the reads that only fill the cache from being optimised away.
    fetched: u32,
}

impl RayWalks {
    /// For a lane that is new, or whose walk has ended. The limits are as for `RayWalk`.
    #[inline(always)]
    pub fn start(&mut self, lane: usize, ray: &ShearedRay, near: f32, far: f32) {
        let walk = &mut self.walks[lane];
        (walk.slabs, walk.far) = (Slabs::new(ray, DVec3::ZERO, near), Vec4::splat(far));
        (walk.children[0], walk.children[1], walk.top) = (Child::NONE, Child::ROOT, 2);
        self.walking.push_if(lane, true);
    }

    pub fn is_idle(&self) -> bool {
        self.walking.len == 0
    }

    /// Of a lane that `advance` has left at one.
    #[inline(always)]
    pub fn leaf(&self, lane: usize) -> Option<Leaf> {
        self.walks[lane].children[usize::from(self.walks[lane].top)].as_leaf()
    }

    /// For a lane at a leaf: drops what the ray enters beyond `far`.
    #[inline(always)]
    pub fn shorten(&mut self, lane: usize, far: f32) {
        let (walk, mut kept) = (&mut self.walks[lane], 1u8);
        for place in 1..usize::from(walk.top) {
            let entry = walk.entries[place];
            (walk.children[usize::from(kept)], walk.entries[usize::from(kept)]) = (walk.children[place], entry);
            kept += 1 - u8::from(entry > far);
        }
        (walk.top, walk.far) = (kept, Vec4::splat(far));
    }

    /// Goes on until many rays are at a leaf or at their end, and lists those. The tree must have a node.
    #[inline(never)]
    pub fn advance(&mut self, tree: &Tree, at_leaves: &mut Lanes, ended: &mut Lanes) {
        loop {
            self.take_next(tree.nodes());
            self.open_nodes(tree.nodes());
            if self.stopped.len >= self.walking.len {
                break;
            }
        }
        for lane in self.stopped.drain() {
            let walk = &self.walks[lane];
            at_leaves.push_if(lane, walk.children[usize::from(walk.top)].is_leaf());
            ended.push_if(lane, walk.top == 0);
            self.walking.push_if(lane, walk.top != 0);
        }
    }

    /// Takes the nearest waiting child of each ray. Those for which that is no node stop.
    #[inline(never)]
    fn take_next(&mut self, nodes: &[Node]) {
        let Some(last) = nodes.len().checked_sub(1) else { return };
        let (mut walking, mut stopped, mut fetched) = (0u8, self.stopped.len, 0);
        for at in 0..usize::from(self.walking.len) {
            let lane = self.walking.lanes[at];
            let walk = &mut self.walks[usize::from(lane) % RAY_LANES];
            walk.top -= 1;
            let index = walk.children[usize::from(walk.top)].index();
            (self.walking.lanes[usize::from(walking)], self.stopped.lanes[usize::from(stopped)]) = (lane, lane);
            walking += u8::from(index <= last);
            stopped += u8::from(index > last);
            // WebAssembly has no prefetch. In so short a loop, many of these reads are under way at once.
            let words: &[u32; 28] = bytemuck::must_cast_ref(&nodes[index.min(last)]);
            fetched ^= words[0] ^ words[14] ^ words[27];
        }
        (self.walking.len, self.stopped.len, self.fetched) = (walking, stopped, fetched);
    }

    /// Puts the children that a ray meets in the place of their parent.
    #[inline(never)]
    fn open_nodes(&mut self, nodes: &[Node]) {
        for &lane in &self.walking.lanes[..usize::from(self.walking.len)] {
            let walk = &mut self.walks[usize::from(lane) % RAY_LANES];
            let top = usize::from(walk.top);
            let node = &nodes[walk.children[top].index()];
            let (entries, met) = walk.slabs.meet(node, walk.far);
            let (children, entries) = furthest_first(&node.children, entries, met);
            if let Some(places) = walk.children[top..].first_chunk_mut::<4>() {
                *places = bytemuck::must_cast(children);
            }
            if let Some(places) = walk.entries[top..].first_chunk_mut::<4>() {
                *places = bytemuck::must_cast(entries);
            }
            walk.top += met.bitmask().count_ones() as u8;
        }
    }
}

/// The children, as bits, and their entries. Those that are met come first, and the nearest of them last.
#[cfg(target_feature = "simd128")]
#[inline(always)]
fn furthest_first(children: &[Child; 4], entries: Vec4, met: BVec4A) -> (Vec4, Vec4) {
    use std::arch::wasm32::*;
    let (children, entries) = (v128::from(bytemuck::must_cast::<_, Vec4>(*children)), v128::from(entries));
    // A key orders as its entry does, and ends in the place of its slot's last byte. That of a miss is zero.
    let ordered = v128_xor(entries, v128_or(i32x4_shr(entries, 31), u32x4_splat(1 << 31)));
    let keys = v128_and(v128_or(v128_and(ordered, u32x4_splat(!15)), u32x4(3, 7, 11, 15)), met.into());
    let other = u32x4_shuffle::<1, 0, 3, 2>(keys, keys);
    let keys = u32x4_shuffle::<0, 5, 2, 7>(u32x4_max(keys, other), u32x4_min(keys, other));
    let other = u32x4_shuffle::<2, 3, 0, 1>(keys, keys);
    let keys = u32x4_shuffle::<0, 1, 6, 7>(u32x4_max(keys, other), u32x4_min(keys, other));
    let other = u32x4_shuffle::<0, 2, 1, 3>(keys, keys);
    let keys = u32x4_shuffle::<0, 1, 6, 7>(u32x4_max(keys, other), u32x4_min(keys, other));
    let last_bytes = i32x4_mul(v128_and(keys, u32x4_splat(15)), u32x4_splat(0x0101_0101));
    let bytes = i32x4_sub(last_bytes, u32x4_splat(0x0001_0203));
    (u8x16_swizzle(children, bytes).into(), u8x16_swizzle(entries, bytes).into())
}

#[cfg(not(target_feature = "simd128"))]
fn furthest_first(children: &[Child; 4], entries: Vec4, met: BVec4A) -> (Vec4, Vec4) {
    let mut slots = [0, 1, 2, 3];
    slots.sort_by(|&a, &b| met.test(b).cmp(&met.test(a)).then(entries[b].total_cmp(&entries[a])));
    (bytemuck::must_cast(slots.map(|slot| children[slot])), slots.map(|slot| entries[slot]).into())
}
