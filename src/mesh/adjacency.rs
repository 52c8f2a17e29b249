//! Which triangles share an edge. Vertices join by position, so unwelded meshes have neighbours too.

use super::{Corners, Mesh, Vertices};
use crate::error::Result;
use crate::memory;

const NONE: u32 = u32::MAX;

/// Side `3 * t + k` of the mesh runs from corner `k` of triangle `t` to its next corner.
#[derive(Debug)]
pub struct Adjacency {
    /// Links all the sides that lie on one edge in a ring, however many there are and whichever way they run.
    next_on_edge: Vec<u32>,
}

impl Adjacency {
    /// Lists the sides by their lower vertex, and then rings those of each list that share the higher one.
    pub fn new(mesh: &Mesh) -> Result<Self> {
        let welded = weld(mesh.vertices())?;
        let sides = Sides { corners: mesh.fetcher(), welded: &welded };
        let mut next_on_edge = memory::zeroed(mesh.triangle_count() * 3)?;
        let (mut lists, mut latest) = (memory::filled(NONE, welded.len())?, memory::filled(NONE, welded.len())?);
        let (next, lists) = (next_on_edge.as_mut_slice(), lists.as_mut_slice());
        for side in 0..next.len() as u32 {
            let (low, high) = sides.ends(side);
            let is_edge = low != high && mesh.is_finite(side / 3);
            next[side as usize] = if is_edge { std::mem::replace(&mut lists[low], side) } else { side };
        }
        for &first in &*lists {
            ring(&sides, first, next, &mut latest);
        }
        Ok(Self { next_on_edge })
    }

    /// The other sides on this side's edge.
    pub fn across(&self, side: u32) -> impl Iterator<Item = u32> {
        let (mut other, next) = (side, self.next_on_edge.as_slice());
        std::iter::from_fn(move || {
            other = next[other as usize];
            (other != side).then_some(other)
        })
    }
}

struct Sides<'a> {
    corners: Corners<'a>,
    welded: &'a [u32],
}

impl Sides<'_> {
    /// The lower and the higher welded vertex.
    #[inline(never)]
    fn ends(&self, side: u32) -> (usize, usize) {
        let (vertices, corner) = (self.corners.vertices_of(side / 3), side as usize % 3);
        let (from, to) = (self.welded[vertices[corner] as usize], self.welded[vertices[(corner + 1) % 3] as usize]);
        (from.min(to) as usize, from.max(to) as usize)
    }
}

/// Turns one list into rings. `latest` holds, for each vertex, the last side seen that has it as its higher end.
#[inline(never)]
fn ring(sides: &Sides, mut side: u32, next: &mut [u32], latest: &mut [u32]) {
    while side != NONE {
        let (following, (low, high)) = (std::mem::replace(&mut next[side as usize], side), sides.ends(side));
        let earlier = std::mem::replace(&mut latest[high], side);
        if earlier != NONE && sides.ends(earlier).0 == low {
            next.swap(side as usize, earlier as usize);
        }
        side = following;
    }
}

/// For each vertex, the first one at its position.
fn weld(vertices: &Vertices) -> Result<Vec<u32>> {
    let (count, mut welded) = (vertices.count(), memory::zeroed(vertices.count())?);
    let mut slots = memory::filled(NONE, count + count / 2 + 1)?;
    for (vertex, first) in (0..).zip(&mut welded) {
        *first = first_at_position(vertices, vertex, &mut slots);
    }
    Ok(welded)
}

/// `slots` is an open-addressed set that stores only vertex numbers: a quarter of the memory of a `HashMap`.
#[inline(never)]
fn first_at_position(vertices: &Vertices, vertex: u32, slots: &mut [u32]) -> u32 {
    let (x, y, z) = position_bits(vertices, vertex);
    let mix = |hash: u64, word: u32| (hash.rotate_left(29) ^ u64::from(word)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    let mut slot = (((mix(mix(mix(0, x), y), z) >> 32) * slots.len() as u64) >> 32) as usize;
    loop {
        match slots[slot] {
            NONE => {
                slots[slot] = vertex;
                return vertex;
            }
            seen if position_bits(vertices, seen) == (x, y, z) => return seen,
            _ => slot = if slot + 1 == slots.len() { 0 } else { slot + 1 },
        }
    }
}

#[inline]
fn position_bits(vertices: &Vertices, vertex: u32) -> (u32, u32, u32) {
    // Adding zero turns -0 into 0.
    let [x, y, z] = vertices.stored(vertex);
    ((x + 0.0).to_bits(), (y + 0.0).to_bits(), (z + 0.0).to_bits())
}
