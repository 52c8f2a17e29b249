//! A node: four boxes, laid out for one SIMD test.

use std::num::NonZeroU32;
use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec4};

use crate::geom::{Aabb, Axis, exp2};

/// The most triangles in a leaf.
pub const LEAF_CAPACITY: usize = 8;
/// The most items that a child's encoding can count.
pub const LONGEST_LEAF: usize = 16;
/// Items tested at once. A node with a slot to spare splits its leaves down to this.
pub const LANES: usize = 4;
/// The build never goes deeper, so a walk needs only a fixed stack.
pub const MAX_DEPTH: usize = 64;

/// Boxes are stored this much too large, as a share of their largest coordinate: sixteen f32 roundings. The slab test
/// (3 roundings of a length up to 3 times that coordinate), the anchor (2), the ends of the span (1), a clamped slope
/// (1/4) and the padding itself (1) need fewer, so the test is conservative at no cost per ray (after Ize 2013).
const PADDING: f32 = exp2(-20) as f32;

/// A node's index, or a leaf: a run of the tree's `order`.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Child(u32);

impl Child {
    /// Marks an unused slot. It is no node's index, so even a ray that overflows f32 and meets every box stops there.
    pub const NONE: Self = Self(Self::LEAF - 1);
    pub const ROOT: Self = Self(0);
    const LEAF: u32 = 1 << 31;

    pub fn node(index: usize) -> Self {
        Self(index as u32)
    }

    /// Of 1 to `LONGEST_LEAF` items.
    #[inline]
    pub fn leaf(items: Range<usize>) -> Self {
        Self(Self::LEAF | ((items.start << 4) + (items.end - items.start)).wrapping_sub(1) as u32)
    }

    pub fn is_leaf(self) -> bool {
        self.0 & Self::LEAF != 0
    }

    #[inline]
    pub fn as_leaf(self) -> Option<Leaf> {
        NonZeroU32::new(self.0).filter(|_| self.is_leaf()).map(Leaf)
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }

    #[inline]
    pub fn items(self) -> Range<usize> {
        let start = (self.0 & !Self::LEAF) as usize >> 4;
        start..start + (self.0 & 15) as usize + 1
    }
}

/// A child that is a leaf. With its `Option`, it fits a register.
#[derive(Clone, Copy)]
pub struct Leaf(NonZeroU32);

impl Leaf {
    /// Its stretch of the tree's `order`.
    #[inline]
    pub fn items(self) -> Range<usize> {
        Child(self.0.get()).items()
    }
}

/// One side of a node's boxes, as the byte offset of its plane, which spares the walk a shift and a bounds check.
#[derive(Clone, Copy, Zeroable)]
#[repr(u8)]
pub enum Face {
    MinX = 0,
    MinY = 16,
    MinZ = 32,
    MaxX = 48,
    MaxY = 64,
    MaxZ = 80,
}

impl Face {
    #[inline]
    pub fn new(axis: Axis, is_max: bool) -> Self {
        const FACES: &[[Face; 3]; 2] = &[[Face::MinX, Face::MinY, Face::MinZ], [Face::MaxX, Face::MaxY, Face::MaxZ]];
        FACES[usize::from(is_max)][axis as usize]
    }
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Node {
    /// Min x, y, z, then max x, y, z, with one lane a child.
    pub(super) planes: [Vec4; 6],
    pub children: [Child; 4],
}

const _: () = assert!(size_of::<Node>() == 112);

impl Node {
    #[inline]
    pub(super) fn plane(&self, face: Face) -> Vec4 {
        let bytes: &[u8; size_of::<Self>()] = bytemuck::must_cast_ref(self);
        match bytes.split_at(face as usize).1.first_chunk::<16>() {
            Some(plane) => bytemuck::must_cast(*plane),
            None => unreachable!("every face is a plane of the node"),
        }
    }

    #[inline]
    pub(super) fn set_boxes(&mut self, [a, b, c, d]: &[Aabb; 4]) {
        let min = Mat4::from_cols(a.min, b.min, c.min, d.min).transpose();
        let max = Mat4::from_cols(a.max, b.max, c.max, d.max).transpose();
        let largest = max.x_axis.max(max.y_axis).max(max.z_axis).max(-min.x_axis.min(min.y_axis).min(min.z_axis));
        let pad = largest.max(Vec4::ZERO) * PADDING + Vec4::splat(f32::MIN_POSITIVE);
        self.planes = [
            min.x_axis - pad,
            min.y_axis - pad,
            min.z_axis - pad,
            max.x_axis + pad,
            max.y_axis + pad,
            max.z_axis + pad,
        ];
    }

    /// Unused slots come last.
    pub(super) fn last_child(&self) -> Child {
        self.children.into_iter().rfind(|&child| child != Child::NONE).unwrap_or(Child::NONE)
    }

    /// The children's padded boxes.
    pub fn boxes(&self) -> [Aabb; 4] {
        let [min_x, min_y, min_z, max_x, max_y, max_z] = self.planes;
        let min = Mat4::from_cols(min_x, min_y, min_z, min_z).transpose();
        let max = Mat4::from_cols(max_x, max_y, max_z, max_z).transpose();
        [
            Aabb { min: min.x_axis, max: max.x_axis },
            Aabb { min: min.y_axis, max: max.y_axis },
            Aabb { min: min.z_axis, max: max.z_axis },
            Aabb { min: min.w_axis, max: max.w_axis },
        ]
    }
}

pub fn union_of([a, b, c, d]: &[Aabb; 4]) -> Aabb {
    a.union(*b).union(c.union(*d))
}
