//! Which triangles share an edge. Vertices join by position, so unwelded meshes have neighbours too.

use std::ops::Range;

use super::vertices::BLOCK;
use super::weld::{Weld, weld_near};
use super::{Mesh, WeldTolerance};
use crate::error::Result;
use crate::memory;

const NONE: u32 = u32::MAX;
const BLOCKS_PER_STEP: usize = 12;
/// Marks a side that runs from its lower welded vertex to its higher one.
const ASCENDS: u32 = 1 << 31;

/// Side `3 * t + k` of the mesh runs from corner `k` of triangle `t` to its next corner.
#[derive(Debug)]
pub struct Adjacency {
    /// Links all the sides that lie on one edge in a ring, however many there are and whichever way they run.
    next_on_edge: Vec<u32>,
}

impl Adjacency {
    /// For each welded vertex on a border, how far a copy of it may be. Empty for a closed mesh.
    fn border_tolerances(&self, mesh: &Mesh, welded: &[u32], tolerance: WeldTolerance) -> Result<Vec<f32>> {
        let (sides, mut tolerances) = (self.next_on_edge.len() as u32, Vec::new());
        let mut side = self.next_border(0);
        while side < sides {
            let (corners, vertices) = (mesh.corners(side / 3), mesh.vertices_of(side / 3));
            let ends = [side as usize % 3, (side as usize + 1) % 3];
            if tolerances.is_empty() {
                tolerances = memory::zeroed::<f32>(welded.len())?;
            }
            if mesh.is_finite(side / 3) {
                let beside = tolerance.beside(corners[ends[0]], corners[ends[1]]) as f32;
                for end in ends {
                    let widest = &mut tolerances[welded[vertices[end] as usize] as usize];
                    *widest = if beside > *widest { beside } else { *widest };
                }
            }
            side = self.next_border(side + 1);
        }
        Ok(tolerances)
    }

    /// The first side from this one on that is alone on its edge, or the number of sides.
    #[inline(never)]
    fn next_border(&self, mut side: u32) -> u32 {
        while self.next_on_edge.get(side as usize).is_some_and(|next| next & !ASCENDS != side) {
            side += 1;
        }
        side
    }

    /// The next side on this side's edge, or itself.
    #[inline]
    pub fn next(&self, side: u32) -> u32 {
        self.next_on_edge[side as usize] & !ASCENDS
    }

    /// Whether two sides on one edge run against each other, as they do where the winding is the same.
    #[inline]
    pub fn are_opposed(&self, side: u32, other: u32) -> bool {
        (self.next_on_edge[side as usize] ^ self.next_on_edge[other as usize]) & ASCENDS != 0
    }

    /// The other sides on this side's edge.
    pub fn across(&self, side: u32) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(self.next(side)), |&other| Some(self.next(other)))
            .take_while(move |&other| other != side)
    }
}

/// Welds the vertices, lists the sides by their lower vertex, and then rings those of each list that share the higher one.
///
/// Vertices that differ by rounding leave borders. So only those on a border are compared by distance, in which case
/// the sides are listed again, and a closed mesh pays nothing for it.
#[derive(Default)]
pub struct AdjacencyBuild {
    pub(super) weld: Weld,
    lists: Lists,
    /// How many vertices' lists are rings.
    ringed: usize,
    latest: Vec<(u32, u32)>,
    has_joined_near: bool,
}

impl AdjacencyBuild {
    /// Works through a few blocks. None until enough calls have been made.
    pub fn step(&mut self, mesh: &Mesh, tolerance: WeldTolerance) -> Result<Option<Adjacency>> {
        let (vertices, triangles) = (mesh.vertices().count(), mesh.triangle_count());
        for _ in 0..BLOCKS_PER_STEP {
            let listed = self.lists.next.len() / 3;
            if self.weld.firsts.len() < vertices {
                self.weld.add_block(mesh.vertices())?;
            } else if self.latest.len() < vertices {
                self.latest = memory::filled((NONE, NONE), vertices)?;
                self.lists.first = memory::filled(NONE, vertices)?;
                (self.lists.next, self.lists.high) =
                    (memory::with_capacity(triangles * 3)?, memory::with_capacity(triangles * 3)?);
            } else if listed < triangles {
                self.lists.add(mesh, &self.weld.firsts, listed as u32..triangles.min(listed + BLOCK) as u32);
            } else if self.ringed < vertices {
                self.lists.ring(self.ringed..vertices.min(self.ringed + BLOCK), &mut self.latest);
                self.ringed += BLOCK;
            } else {
                let adjacency = Adjacency { next_on_edge: std::mem::take(&mut self.lists).next };
                (self.latest, self.ringed) = Default::default();
                if std::mem::replace(&mut self.has_joined_near, true) {
                    return Ok(Some(adjacency));
                }
                let tolerances = adjacency.border_tolerances(mesh, &self.weld.firsts, tolerance)?;
                return Ok((!weld_near(mesh.vertices(), &tolerances, &mut self.weld.firsts)?).then_some(adjacency));
            }
        }
        Ok(None)
    }
}

/// The sides that start from each welded vertex, taken as going up.
#[derive(Default)]
struct Lists {
    first: Vec<u32>,
    next: Vec<u32>,
    /// Each side's higher vertex, and `ASCENDS`.
    high: Vec<u32>,
}

impl Lists {
    #[inline(never)]
    fn add(&mut self, mesh: &Mesh, welded: &[u32], triangles: Range<u32>) {
        let fetcher = mesh.fetcher();
        for triangle in triangles {
            let ([a, b, c], is_finite) = (fetcher.vertices_of(triangle), mesh.is_finite(triangle));
            let [a, b, c] = [welded[a as usize], welded[b as usize], welded[c as usize]];
            self.add_side(a, b, is_finite);
            self.add_side(b, c, is_finite);
            self.add_side(c, a, is_finite);
        }
    }

    #[inline]
    fn add_side(&mut self, from: u32, to: u32, is_finite: bool) {
        let side = self.next.len() as u32;
        let is_edge = from != to && is_finite;
        self.next.push(if is_edge { std::mem::replace(&mut self.first[from.min(to) as usize], side) } else { side });
        self.high.push(from.max(to) | if from < to { ASCENDS } else { 0 });
    }

    /// Turns some lists into rings. `latest` holds, for each vertex, the last list and side that had it as the higher end.
    #[inline(never)]
    fn ring(&mut self, lows: Range<usize>, latest: &mut [(u32, u32)]) {
        for low in lows {
            let mut side = self.first[low];
            while side != NONE {
                let high = self.high[side as usize];
                let (list, earlier) = std::mem::replace(&mut latest[(high & !ASCENDS) as usize], (low as u32, side));
                let mut onward = side;
                if list == low as u32 {
                    let link = &mut self.next[earlier as usize];
                    (onward, *link) = (*link & !ASCENDS, *link & ASCENDS | side);
                }
                side = std::mem::replace(&mut self.next[side as usize], onward | high & ASCENDS);
            }
        }
    }
}
