//! Fetches triangles' corners for the SIMD kernels.

use glam::{DVec3, Vec4};

use crate::geom::Aabb;

#[derive(Clone, Copy)]
pub struct Corners<'a> {
    /// Three numbers for each vertex, and one more.
    padded: &'a [f32],
    indices: Option<&'a [[u32; 3]]>,
    triangles: u32,
}

impl<'a> Corners<'a> {
    /// # Safety
    /// Each index, or without indices each number below 3 times `triangles`, is one of the vertices in `padded`.
    #[inline]
    pub(super) unsafe fn new(padded: &'a [f32], indices: Option<&'a [[u32; 3]]>, triangles: u32) -> Self {
        Self { padded, indices, triangles }
    }

    #[inline]
    pub fn vertices_of(self, triangle: u32) -> [u32; 3] {
        match self.indices {
            Some(indices) => indices[triangle as usize],
            None => {
                assert!(triangle < self.triangles);
                [triangle * 3, triangle * 3 + 1, triangle * 3 + 2]
            }
        }
    }

    /// The corners' offsets from the mesh's origin. Each fourth lane belongs to the next vertex.
    #[inline]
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

    #[inline]
    pub fn doubles(self, triangle: u32) -> [DVec3; 3] {
        let [a, b, c] = self.lanes(triangle);
        [widen(a), widen(b), widen(c)]
    }

    /// Meaningless for a triangle that is not finite.
    #[inline]
    pub fn bounds(self, triangle: u32) -> Aabb {
        Aabb::of_triangle(self.lanes(triangle))
    }
}

#[inline]
fn widen(lanes: Vec4) -> DVec3 {
    DVec3::new(lanes.x.into(), lanes.y.into(), lanes.z.into())
}
