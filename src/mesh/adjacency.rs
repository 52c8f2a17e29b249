//! Which triangles share an edge. Vertices join by position, so unwelded meshes have neighbours too.

use std::ops::Range;

use super::vertices::BLOCK;
use super::weld::{weld, weld_near};
use super::{Mesh, WeldTolerance};
use crate::error::Result;
use crate::memory;

const NONE: u32 = u32::MAX;
/// Marks a side that runs from its lower welded vertex to its higher one.
const ASCENDS: u32 = 1 << 31;

/// Side `3 * t + k` of the mesh runs from corner `k` of triangle `t` to its next corner.
#[derive(Debug)]
pub struct Adjacency {
    /// Links all the sides that lie on one edge in a ring, however many there are and whichever way they run.
    next_on_edge: Vec<u32>,
}

impl Adjacency {
    pub fn new(mesh: &Mesh, tolerance: WeldTolerance) -> Result<Self> {
        Ok(Self::with_welds(mesh, tolerance)?.0)
    }

    /// Also gives, for each vertex, the first that it is one with. Vertices that differ by rounding leave borders, so
    /// only those on a border are compared by distance, and a closed mesh pays nothing for it.
    pub(super) fn with_welds(mesh: &Mesh, tolerance: WeldTolerance) -> Result<(Self, Vec<u32>)> {
        let mut welded = weld(mesh.vertices())?;
        let exact = Self::over(mesh, &welded)?;
        let (sides, mut tolerances) = (exact.next_on_edge.len() as u32, Vec::new());
        let mut side = exact.next_border(0);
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
            side = exact.next_border(side + 1);
        }
        if !weld_near(mesh.vertices(), &tolerances, &mut welded)? {
            return Ok((exact, welded));
        }
        drop((exact, tolerances));
        Ok((Self::over(mesh, &welded)?, welded))
    }

    /// The first side from this one on that is alone on its edge, or the number of sides.
    #[inline(never)]
    fn next_border(&self, mut side: u32) -> u32 {
        while self.next_on_edge.get(side as usize).is_some_and(|next| next & !ASCENDS != side) {
            side += 1;
        }
        side
    }

    /// Lists the sides by their lower vertex, and then rings those of each list that share the higher one.
    fn over(mesh: &Mesh, welded: &[u32]) -> Result<Self> {
        let count = mesh.triangle_count();
        let mut lists = Lists {
            first: memory::filled(NONE, welded.len())?,
            next: memory::with_capacity(count * 3)?,
            high: memory::with_capacity(count * 3)?,
        };
        for start in (0..count).step_by(BLOCK) {
            lists.add(mesh, welded, start as u32..count.min(start + BLOCK) as u32);
        }
        let mut latest = memory::filled((NONE, NONE), welded.len())?;
        for start in (0..welded.len()).step_by(BLOCK) {
            lists.ring(start..welded.len().min(start + BLOCK), &mut latest);
        }
        Ok(Self { next_on_edge: lists.next })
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

/// The sides that start from each welded vertex, taken as going up.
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
