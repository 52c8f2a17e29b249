//! Which vertices are one: those at the same position, and those on borders that differ only by rounding.

use std::ops::Range;

use glam::DVec3;

use super::connectivity::NONE;
use super::{HalfEdge, UnionFind};
use crate::error::Result;
use crate::geom::{Bounds, SKEW, exp2};
use crate::memory::{self, TryGrow};
use crate::mesh::{Mesh, Vertices};
use crate::order;

/// How many earlier vertices of the sweep one is compared with, at most.
const MAX_COMPARED: usize = 64;

/// For each welded vertex on a border, how far rounding may have put a copy of it on each axis: a few f32 steps of the
/// border's largest coordinate, since a coordinate near zero has the error of the others. It stays far below its length.
fn tolerances_of(mesh: &Mesh, bounds: &Bounds, borders: &[HalfEdge], welded: &[u32]) -> Result<Vec<f32>> {
    // A mesh that is given in doubles and lies many times its size away was not rounded to f32 there.
    let shift = mesh.vertices().origin.abs().max_element().min(bounds.half_size().max_element() * 8.0);
    let mut tolerances = memory::zeroed::<f32>(if borders.is_empty() { 0 } else { welded.len() })?;
    for border in borders {
        let [from, to] = border.ends(mesh);
        let magnitude = from.abs().max(to.abs()).max_element() + shift;
        let tolerance = (magnitude * exp2(-21)).min((to - from).abs().max_element() * exp2(-6)) as f32;
        for end in [*border, border.next()] {
            let widest = &mut tolerances[welded[end.vertex(mesh) as usize] as usize];
            *widest = widest.max(tolerance);
        }
    }
    Ok(tolerances)
}

/// Joins the welded vertices on borders that differ only by rounding. Returns whether any were.
pub(super) fn weld_near(mesh: &Mesh, bounds: &Bounds, borders: &[HalfEdge], welded: &mut Vec<u32>) -> Result<bool> {
    let (vertices, tolerances) = (mesh.vertices(), &tolerances_of(mesh, bounds, borders, welded)?);
    let mut sets = UnionFind(std::mem::take(welded));
    let mut loose = Vec::new();
    (0..)
        .zip(tolerances)
        .filter(|(_, tolerance)| **tolerance > 0.0)
        .try_for_each(|(vertex, _)| loose.try_push(vertex))?;
    let ranked = order::ranked(loose.len(), &|at| order::float_key(vertices.offset(loose[at]).dot(SKEW)))?;
    let (mut recent, mut any) = ([(f64::NEG_INFINITY, 0); MAX_COMPARED], false);
    for (step, vertex) in ranked.map(|at| loose[at]).enumerate() {
        let (point, tolerance) = (vertices.offset(vertex), tolerances[vertex as usize]);
        let along = point.dot(SKEW);
        for back in 1..=MAX_COMPARED {
            let (earlier, other) = recent[step.wrapping_sub(back) % MAX_COMPARED];
            if along - earlier > tolerance.into() {
                break;
            }
            let apart = (point - vertices.offset(other)).abs();
            if apart.cmple(DVec3::splat(tolerance.into())).all()
                && apart.max_element() <= tolerances[other as usize].into()
            {
                any |= sets.join(vertex, other);
            }
        }
        recent[step % MAX_COMPARED] = (along, vertex);
    }
    if any {
        sets.flatten();
    }
    *welded = sets.0;
    Ok(any)
}

#[inline(always)]
fn slot_of((x, y, z): (u32, u32, u32), slots: usize) -> usize {
    let mix = |hash: u64, word: u32| (hash.rotate_left(29) ^ u64::from(word)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    (((mix(mix(mix(0, x), y), z) >> 32) * slots as u64) >> 32) as usize
}

/// Sets each vertex of a batch to the first one at its position.
#[inline(never)]
pub(super) fn weld_exact(vertices: &Vertices, batch: Range<usize>, welded: &mut [u32], slots: &mut [u32]) {
    for (vertex, first) in (batch.start as u32..).zip(&mut welded[batch]) {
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
