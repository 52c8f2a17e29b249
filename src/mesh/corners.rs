//! Fetches triangles' corners for the SIMD kernels.

use glam::{DVec3, Vec4};

use crate::geom::Aabb;

#[derive(Clone, Copy)]
pub struct Corners<'a> {
    /// Three numbers for each vertex, and one more.
    padded: &'a [f32],
    indices: Option<&'a [[u32; 3]]>,
    /// How many triangles the vertices make without indices.
    unindexed: u32,
}

impl<'a> Corners<'a> {
    /// # Safety
    /// `padded` is not empty, and each index is below the number of whole vertices before its last number.
    #[inline(always)]
    pub(super) unsafe fn new(padded: &'a [f32], indices: Option<&'a [[u32; 3]]>) -> Self {
        Self { padded, indices, unindexed: ((padded.len() - 1) / 9) as u32 }
    }

    #[inline(always)]
    pub fn vertices_of(self, triangle: u32) -> [u32; 3] {
        match self.indices {
            Some(indices) => indices[triangle as usize],
            None => {
                assert!(triangle < self.unindexed);
                [triangle * 3, triangle * 3 + 1, triangle * 3 + 2]
            }
        }
    }

    /// The corners' offsets from the mesh's origin. Each fourth lane belongs to the next vertex.
    #[inline(always)]
    pub fn lanes(self, triangle: u32) -> [Vec4; 3] {
        let ([a, b, c], first) = (self.vertices_of(triangle), self.padded.as_ptr());
        // SAFETY: by `new` or by the assertion these are vertices, so four numbers from each are within `padded`.
        // Checking each here makes a refit a tenth slower.
        unsafe {
            [
                first.add(a as usize * 3).cast::<Vec4>().read_unaligned(),
                first.add(b as usize * 3).cast::<Vec4>().read_unaligned(),
                first.add(c as usize * 3).cast::<Vec4>().read_unaligned(),
            ]
        }
    }

    #[inline(always)]
    pub fn doubles(self, triangle: u32) -> [DVec3; 3] {
        let [a, b, c] = self.lanes(triangle);
        [widen(a), widen(b), widen(c)]
    }

    /// The box of each triangle. It is meaningless for one that is not finite.
    #[inline(always)]
    pub fn boxes(self, triangles: &[u32], boxes: &mut [Aabb]) {
        let boxes = &mut boxes[..triangles.len()];
        for place in 0..triangles.len() {
            boxes[place] = Aabb::of_triangle(self.lanes(triangles[place]));
        }
    }
}

#[inline(always)]
fn widen(lanes: Vec4) -> DVec3 {
    DVec3::new(lanes.x.into(), lanes.y.into(), lanes.z.into())
}
