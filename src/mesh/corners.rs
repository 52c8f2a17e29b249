//! Fetches triangles' corners for the SIMD kernels. A copy of this lives in registers through a hot loop.

use glam::{DVec3, Vec4};

use crate::geom::Aabb;

#[derive(Clone, Copy)]
pub struct Corners<'a> {
    /// Three numbers for each of `vertex_count` vertices, and one more.
    padded: &'a [f32],
    vertex_count: u32,
    indices: Option<&'a [[u32; 3]]>,
}

impl<'a> Corners<'a> {
    #[inline(always)]
    pub(super) fn new(padded: &'a [f32], indices: Option<&'a [[u32; 3]]>) -> Self {
        Self { padded, vertex_count: (padded.len().saturating_sub(1) / 3) as u32, indices }
    }

    /// A vertex's offset from the mesh's origin. The fourth lane belongs to the next vertex.
    #[inline(always)]
    pub fn vertex(self, vertex: u32) -> Vec4 {
        assert!(vertex < self.vertex_count);
        // SAFETY: 3 * vertex + 4 <= 3 * vertex_count + 1 <= padded.len(). Slicing here makes the build a third slower.
        unsafe { self.padded.as_ptr().add(vertex as usize * 3).cast::<Vec4>().read_unaligned() }
    }

    #[inline(always)]
    pub fn vertices_of(self, triangle: u32) -> [u32; 3] {
        match self.indices {
            Some(indices) => indices[triangle as usize],
            None => [triangle * 3, triangle * 3 + 1, triangle * 3 + 2],
        }
    }

    #[inline(always)]
    pub fn lanes(self, triangle: u32) -> [Vec4; 3] {
        let [a, b, c] = self.vertices_of(triangle);
        [self.vertex(a), self.vertex(b), self.vertex(c)]
    }

    #[inline(always)]
    pub fn doubles(self, triangle: u32) -> [DVec3; 3] {
        let [a, b, c] = self.lanes(triangle);
        [widen(a), widen(b), widen(c)]
    }

    /// Meaningless for a triangle that is not finite.
    #[inline(always)]
    pub fn bounds(self, triangle: u32) -> Aabb {
        Aabb::of_triangle(self.lanes(triangle))
    }
}

#[inline(always)]
fn widen(lanes: Vec4) -> DVec3 {
    DVec3::new(lanes.x.into(), lanes.y.into(), lanes.z.into())
}
