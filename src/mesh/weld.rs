//! Which vertices are one: those at the same position, and those on borders that differ only by rounding.

use glam::DVec3;

use super::Vertices;
use super::vertices::BLOCK;
use crate::error::Result;
use crate::geom::{Bounds, exp2};
use crate::memory::{self, TryGrow};
use crate::order;

const NONE: u32 = u32::MAX;
/// No row of a regular mesh is square to this, and its parts add up to 1.
const SWEEP: DVec3 = DVec3::new(0.231_406_926, 0.327_182_818, 0.441_410_256);
/// How many earlier vertices of the sweep one is compared with, at most.
const MAX_COMPARED: usize = 64;

/// A cell is this many of the largest tolerance wide, so that few vertices are near the side of theirs.
const CELL_WIDTH: f64 = 64.0;
const SLOTS_PER_VERTEX: usize = 8;

/// How far apart rounding may have put two copies of a vertex.
#[derive(Clone, Copy)]
pub struct WeldTolerance {
    /// What the origin adds to the size of a coordinate.
    shift: f64,
}

impl WeldTolerance {
    /// A mesh that is given in doubles and lies many times its size away was not rounded to f32 there.
    pub fn new(vertices: &Vertices, bounds: &Bounds) -> Self {
        Self { shift: vertices.origin.abs().max_element().min(bounds.half_size().max_element() * 8.0) }
    }

    /// On each axis, for the ends of a side: a few f32 steps of its largest coordinate, since a coordinate near zero
    /// has the error of the others. It stays far below the side's length.
    pub fn beside(self, from: DVec3, to: DVec3) -> f64 {
        let magnitude = from.abs().max(to.abs()).max_element() + self.shift;
        let (rounding, most) = (magnitude * exp2(-21), (to - from).abs().max_element() * exp2(-6));
        // `f64::min` is a call in wasm.
        if rounding < most { rounding } else { most }
    }
}

/// Joins the welded vertices that are within each other's tolerance, of those that have one. Returns whether any were.
pub(super) fn weld_near(vertices: &Vertices, tolerances: &[f32], welded: &mut [u32]) -> Result<bool> {
    let loose = in_company(vertices, tolerances)?;
    let ranked = order::ranked(loose.len(), &|at| order::float_key(vertices.offset(loose[at]).dot(SWEEP)))?;
    let (mut recent, mut any) = ([(f64::NEG_INFINITY, 0); MAX_COMPARED], false);
    for (step, vertex) in ranked.map(|at| loose[at]).enumerate() {
        let (point, tolerance) = (vertices.offset(vertex), tolerances[vertex as usize]);
        let along = point.dot(SWEEP);
        for back in 1..=MAX_COMPARED {
            let (earlier, other) = recent[step.wrapping_sub(back) % MAX_COMPARED];
            if along - earlier > tolerance.into() {
                break;
            }
            let apart = (point - vertices.offset(other)).abs();
            if apart.cmple(DVec3::splat(tolerance.into())).all()
                && apart.max_element() <= tolerances[other as usize].into()
            {
                let (a, b) = (first_joined(welded, vertex), first_joined(welded, other));
                (welded[a.max(b) as usize], any) = (a.min(b), true);
            }
        }
        recent[step % MAX_COMPARED] = (along, vertex);
    }
    if any {
        // Each link leads to a lower vertex, whose own is already final.
        (0..welded.len()).for_each(|vertex| welded[vertex] = welded[welded[vertex] as usize]);
    }
    Ok(any)
}

/// Those with a tolerance whose cell of a hashed grid another one reaches. It spares loose triangles the sort.
fn in_company(vertices: &Vertices, tolerances: &[f32]) -> Result<Vec<u32>> {
    let (mut loose, mut widest) = (Vec::new(), 0.0);
    for (vertex, &tolerance) in (0..).zip(tolerances).filter(|(_, tolerance)| **tolerance > 0.0) {
        widest = if tolerance > widest { tolerance } else { widest };
        loose.try_push(vertex)?;
    }
    let mut grid = Grid {
        counts: memory::zeroed(loose.len().saturating_mul(SLOTS_PER_VERTEX))?,
        cells_per_unit: (f64::from(widest) * CELL_WIDTH).recip(),
    };
    loose.iter().for_each(|&vertex| grid.count(vertices.offset(vertex), tolerances[vertex as usize].into()));
    loose.retain(|&vertex| grid.counts[grid.slot(grid.cell(vertices.offset(vertex)))] > 1);
    Ok(loose)
}

struct Grid {
    counts: Vec<u8>,
    cells_per_unit: f64,
}

impl Grid {
    /// Zero is in the middle of one, since so many coordinates are zero.
    #[inline]
    fn cell(&self, point: DVec3) -> [i32; 3] {
        let DVec3 { x, y, z } = (point * self.cells_per_unit + 0.5).floor();
        [x as i32, y as i32, z as i32]
    }

    #[inline]
    fn slot(&self, [x, y, z]: [i32; 3]) -> usize {
        slot_of((x as u32, y as u32, z as u32), self.counts.len())
    }

    #[inline(never)]
    fn count(&mut self, point: DVec3, reach: f64) {
        let (low, high) = (self.cell(point - reach), self.cell(point + reach));
        for x in low[0]..=high[0] {
            for y in low[1]..=high[1] {
                for z in low[2]..=high[2] {
                    let slot = self.slot([x, y, z]);
                    self.counts[slot] = self.counts[slot].saturating_add(1);
                }
            }
        }
    }
}

#[inline(always)]
fn slot_of((x, y, z): (u32, u32, u32), slots: usize) -> usize {
    let mix = |hash: u64, word: u32| (hash.rotate_left(29) ^ u64::from(word)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    (((mix(mix(mix(0, x), y), z) >> 32) * slots as u64) >> 32) as usize
}

fn first_joined(welded: &mut [u32], mut vertex: u32) -> u32 {
    while welded[vertex as usize] != vertex {
        welded[vertex as usize] = welded[welded[vertex as usize] as usize];
        vertex = welded[vertex as usize];
    }
    vertex
}

#[derive(Default)]
pub(super) struct Weld {
    /// For each vertex so far, the first one at its position.
    pub firsts: Vec<u32>,
    slots: Vec<u32>,
}

impl Weld {
    pub fn add_block(&mut self, vertices: &Vertices) -> Result<()> {
        let (start, count) = (self.firsts.len(), vertices.count());
        if start == 0 {
            (self.firsts, self.slots) = (memory::with_capacity(count)?, memory::filled(NONE, count + count / 2 + 1)?);
        }
        self.firsts.resize(count.min(start + BLOCK), NONE);
        weld_block(vertices, start as u32, &mut self.firsts[start..], &mut self.slots);
        if self.firsts.len() == count {
            self.slots = Vec::new();
        }
        Ok(())
    }
}

#[inline(never)]
fn weld_block(vertices: &Vertices, start: u32, welded: &mut [u32], slots: &mut [u32]) {
    for (vertex, first) in (start..).zip(welded) {
        *first = first_at_position(vertices, vertex, slots);
    }
}

/// `slots` is an open-addressed set that stores only vertex numbers: a quarter of the memory of a `HashMap`.
#[inline]
fn first_at_position(vertices: &Vertices, vertex: u32, slots: &mut [u32]) -> u32 {
    let (x, y, z) = position_bits(vertices, vertex);
    let mut slot = slot_of((x, y, z), slots.len());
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
