//! Fetches triangles' corners for the SIMD kernels.

use glam::{DVec3, Vec4};

use crate::geom::Aabb;

/// Three vertex numbers of 21 bits.
#[derive(Clone, Copy, Debug)]
pub struct PackedTriangle(u64);

impl PackedTriangle {
    pub const VERTICES: usize = 1 << 21;

    pub fn new([a, b, c]: [u32; 3]) -> Self {
        Self(u64::from(a) | u64::from(b) << 21 | u64::from(c) << 42)
    }

    #[inline]
    pub fn vertices(self) -> [u32; 3] {
        let mask = Self::VERTICES as u32 - 1;
        [self.0 as u32 & mask, (self.0 >> 21) as u32 & mask, (self.0 >> 42) as u32]
    }
}

#[derive(Clone, Copy)]
pub struct Corners<'a> {
    /// Three numbers for each vertex, and one more.
    padded: &'a [f32],
    indices: Option<&'a [[u32; 3]]>,
    triangles: u32,
    /// Without indices, from one corner's vertex to the next: 1, or 0 for points.
    step: u32,
}

impl<'a> Corners<'a> {
    /// # Safety
    /// Each index, or without indices each number below 2 `step` + 1 times `triangles`, is one of the vertices in `padded`.
    #[inline]
    pub(super) unsafe fn new(padded: &'a [f32], indices: Option<&'a [[u32; 3]]>, triangles: u32, step: u32) -> Self {
        Self { padded, indices, triangles, step }
    }

    #[inline]
    pub fn vertices_of(self, triangle: u32) -> [u32; 3] {
        match self.indices {
            Some(indices) => indices[triangle as usize],
            None => {
                assert!(triangle < self.triangles);
                let first = triangle * (2 * self.step + 1);
                [first, first + self.step, first + 2 * self.step]
            }
        }
    }

    /// The corners' offsets from the mesh's origin. Each fourth lane belongs to the next vertex.
    #[inline]
    pub fn lanes(self, triangle: u32) -> [Vec4; 3] {
        // SAFETY: by `new` or by the assertion these are vertices.
        unsafe { self.lanes_at(self.vertices_of(triangle)) }
    }

    /// # Safety
    /// The triangle was packed from this mesh.
    #[inline]
    pub unsafe fn packed_lanes(self, triangle: PackedTriangle) -> [Vec4; 3] {
        // SAFETY: by the caller's word these are vertices.
        unsafe { self.lanes_at(triangle.vertices()) }
    }

    /// # Safety
    /// Each is a vertex. Checking that here makes a refit a tenth slower.
    #[inline]
    unsafe fn lanes_at(self, [a, b, c]: [u32; 3]) -> [Vec4; 3] {
        let first = self.padded.as_ptr();
        // SAFETY: four numbers from any vertex on are within `padded`.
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

    /// # Safety
    /// Each is a vertex of this mesh.
    #[inline(always)]
    pub unsafe fn doubles_at(self, vertices: [u32; 3]) -> [DVec3; 3] {
        // SAFETY: by the caller's word.
        let [a, b, c] = unsafe { self.lanes_at(vertices) };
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
