//! Finds which shells of a mesh are closed. A shell is the triangles that are joined by edges, T-junctions or hairline
//! cracks, and it is closed where an even number of sides lie along every stretch of every edge.

use super::neighbours::{Neighbours, run_of};
use crate::error::Result;
use crate::memory::{self, TryGrow};
use crate::mesh::Solid;
use crate::scene::Shape;

/// The share of a side that may go unmatched: the search along a seam passes over its shortest overlaps.
const SEAM_SLACK: f64 = 0.1;
/// A side below this share of its triangle's perimeter is a rounding error, as at the pole of a sphere.
const NO_LENGTH: f64 = 1e-6;
/// V8 switches to optimised code only between calls, so a large flood takes many.
const TRIANGLES_PER_CALL: usize = 1024;

/// Of a triangle. The three bits below are for its sides, once their edges have been counted.
const REACHED: u8 = 8;
const OPEN: u8 = 16;

/// None for a mesh without a closed shell.
pub fn solid_of(shape: &Shape) -> Result<Option<&Solid>> {
    if let Some(solid) = shape.solid.get() {
        return Ok(solid.as_ref());
    }
    let solid = find(shape)?;
    Ok(shape.solid.get_or_init(|| solid).as_ref())
}

fn find(shape: &Shape) -> Result<Option<Solid>> {
    let (mesh, neighbours) = (shape.mesh(), Neighbours::of(shape)?);
    let flags = memory::zeroed(mesh.triangle_count())?;
    let mut flood = Flood { neighbours, flags, shell: Vec::new(), is_open: false, is_wound_alike: true };
    let (mut has_closed, mut has_open, mut is_even_odd) = (false, false, false);
    for seed in 0..mesh.triangle_count() as u32 {
        if flood.flags[seed as usize] & REACHED != 0 || !mesh.is_finite(seed) {
            continue;
        }
        flood.fill(seed)?;
        if flood.is_open {
            flood.shell.iter().for_each(|&triangle| flood.flags[triangle as usize] |= OPEN);
            has_open = true;
        } else {
            (has_closed, is_even_odd) = (true, is_even_odd || !flood.is_wound_alike);
        }
    }
    let listed = if has_open && has_closed { &flood.flags[..] } else { &[] };
    let members = memory::collected(listed.iter().map(|flags| flags & OPEN == 0))?;
    Ok(has_closed.then_some(Solid { members, is_even_odd }))
}

struct Flood<'a> {
    neighbours: Neighbours<'a>,
    flags: Vec<u8>,
    /// Its triangles so far.
    shell: Vec<u32>,
    is_open: bool,
    is_wound_alike: bool,
}

impl Flood<'_> {
    fn fill(&mut self, seed: u32) -> Result<()> {
        self.shell.clear();
        (self.is_open, self.is_wound_alike) = (false, true);
        self.reach(seed)?;
        let mut done = 0;
        while done < self.shell.len() {
            done = self.spread(done)?;
        }
        Ok(())
    }

    #[inline(never)]
    fn spread(&mut self, first: usize) -> Result<usize> {
        for at in first..first + TRIANGLES_PER_CALL {
            let Some(&triangle) = self.shell.get(at) else { return Ok(at) };
            for side in triangle * 3..triangle * 3 + 3 {
                if self.flags[triangle as usize] & 1 << (side % 3) == 0 {
                    self.cross_edge(side)?;
                }
            }
        }
        Ok(first + TRIANGLES_PER_CALL)
    }

    #[inline]
    fn reach(&mut self, triangle: u32) -> Result<()> {
        let flags = &mut self.flags[triangle as usize];
        self.is_open |= *flags & OPEN != 0;
        if std::mem::replace(flags, *flags | REACHED) & REACHED == 0 { self.shell.try_push(triangle) } else { Ok(()) }
    }

    #[inline]
    fn cross_edge(&mut self, side: u32) -> Result<()> {
        let (adjacency, mut balance) = (self.neighbours.adjacency, 1);
        for other in adjacency.across(side) {
            self.flags[other as usize / 3] |= 1 << (other % 3);
            balance += if adjacency.are_opposed(side, other) { -1 } else { 1 };
            self.reach(other / 3)?;
        }
        if balance % 2 == 0 {
            self.is_wound_alike &= balance == 0;
        } else if !self.is_open {
            self.cross_seam(side)?;
        }
        Ok(())
    }

    #[inline(never)]
    fn cross_seam(&mut self, side: u32) -> Result<()> {
        let mesh = self.neighbours.shape.mesh();
        let ([a, b, c], run) = (mesh.corners(side / 3), run_of(mesh, side));
        if run.length() <= (a.distance(b) + b.distance(c) + c.distance(a)) * NO_LENGTH {
            return Ok(());
        }
        let (mut count, mut balance, mut beside) = (1.0f64, 1.0f64, Vec::new());
        self.neighbours.search(side, &mut |other, [start, end]| {
            count += end - start;
            balance += (end - start).copysign(run_of(mesh, other).dot(run));
            beside.try_push(other / 3)
        })?;
        self.is_open |= (count - 2.0 * (count / 2.0 + 0.5).floor()).abs() > SEAM_SLACK;
        self.is_wound_alike &= balance.abs() < 1.0;
        beside.into_iter().try_for_each(|triangle| self.reach(triangle))
    }
}
