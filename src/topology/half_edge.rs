//! A side of one triangle.

use glam::DVec3;

use crate::mesh::Mesh;

/// Number `3 * t + k` runs from corner `k` of triangle `t` to its next corner.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct HalfEdge(pub u32);

impl HalfEdge {
    #[inline]
    pub fn of(triangle: u32) -> [Self; 3] {
        [Self(triangle * 3), Self(triangle * 3 + 1), Self(triangle * 3 + 2)]
    }

    #[inline]
    pub fn triangle(self) -> u32 {
        self.0 / 3
    }

    /// The one that it starts at.
    #[inline]
    pub fn corner(self) -> usize {
        self.0 as usize % 3
    }

    #[inline]
    pub fn next(self) -> Self {
        Self(if self.corner() == 2 { self.0 - 2 } else { self.0 + 1 })
    }

    #[inline]
    pub fn previous(self) -> Self {
        Self(if self.corner() == 0 { self.0 + 2 } else { self.0 - 1 })
    }

    /// The corners that it joins, each named by the half-edge that starts there.
    pub fn line(self) -> [u32; 2] {
        [self.0, self.next().0]
    }

    #[inline]
    pub(super) fn index(self) -> usize {
        self.0 as usize
    }

    /// The mesh's own number for its start.
    #[inline(never)]
    pub fn vertex(self, mesh: &Mesh) -> u32 {
        mesh.vertices_of(self.triangle())[self.corner()]
    }

    /// Its start, its end, and its triangle's third corner.
    #[inline(never)]
    pub fn corners(self, mesh: &Mesh) -> [DVec3; 3] {
        let corners = mesh.corners(self.triangle());
        [corners[self.corner()], corners[self.next().corner()], corners[self.previous().corner()]]
    }

    pub fn ends(self, mesh: &Mesh) -> [DVec3; 2] {
        let [from, to, _] = self.corners(mesh);
        [from, to]
    }
}
