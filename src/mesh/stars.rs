//! Which triangles meet at a vertex. Vertices join as they do for the adjacency.

use std::ops::Range;

use super::vertices::BLOCK;
use super::{AdjacencyBuild, Mesh, WeldTolerance};
use crate::error::Result;
use crate::memory;

const NONE: u32 = u32::MAX;

/// Each star is a list of corners, and goes by its first. Corner `3 * t + k` is corner `k` of triangle `t`.
#[derive(Debug)]
pub struct Stars {
    of_vertex: Vec<u32>,
    next_corner: Vec<u32>,
}

impl Stars {
    pub fn new(mesh: &Mesh, tolerance: WeldTolerance) -> Result<Self> {
        let mut build = AdjacencyBuild::default();
        while build.step(mesh, tolerance)?.is_none() {}
        let (mut welded, count) = (build.weld.firsts, mesh.triangle_count());
        let mut stars =
            Self { of_vertex: memory::filled(NONE, welded.len())?, next_corner: memory::filled(NONE, count * 3)? };
        for start in (0..count).step_by(BLOCK) {
            stars.add(mesh, &welded, start as u32..count.min(start + BLOCK) as u32);
        }
        welded.iter_mut().for_each(|first| *first = stars.of_vertex[*first as usize]);
        Ok(Self { of_vertex: welded, ..stars })
    }

    #[inline(never)]
    fn add(&mut self, mesh: &Mesh, welded: &[u32], triangles: Range<u32>) {
        for triangle in triangles.filter(|&triangle| mesh.is_finite(triangle)) {
            for (corner, vertex) in (triangle * 3..).zip(mesh.vertices_of(triangle)) {
                self.next_corner[corner as usize] =
                    std::mem::replace(&mut self.of_vertex[welded[vertex as usize] as usize], corner);
            }
        }
    }

    /// The star at a vertex of a finite triangle. Vertices that are one have the same.
    #[inline]
    pub fn at(&self, vertex: u32) -> u32 {
        self.of_vertex[vertex as usize]
    }

    #[inline]
    pub fn triangles(&self, star: u32) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(star), |&corner| {
            Some(self.next_corner[corner as usize]).filter(|&next| next != NONE)
        })
        .map(|corner| corner / 3)
    }
}
