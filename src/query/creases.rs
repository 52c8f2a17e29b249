//! All the borders and creases of a mesh, as lines to draw.

use std::ops::Range;

use glam::{DMat3, DVec3};

use super::dihedral::{CREASE_DEGREES, HalfPlane, is_sliver, least_cosine};
use super::facets::is_between_facets;
use super::neighbours::{Neighbours, end_of, run_of};
use super::seams::hairline;
use crate::error::Result;
use crate::geom::area_vector;
use crate::memory::{self, TryGrow};
use crate::order;
use crate::scene::Shape;

/// V8 switches to optimised code only between calls, so a large mesh takes many.
const TRIANGLES_PER_CALL: usize = 1024;

/// Each line joins two corners; corner `3 * t + k` is corner `k` of triangle `t`. Instances share them, so angles are
/// those of the mesh before any transform.
pub fn creases_of(shape: &Shape) -> Result<&[[u32; 2]]> {
    if let Some(lines) = shape.creases.get() {
        return Ok(lines);
    }
    let (count, bounds) = (shape.mesh().triangle_count(), shape.tree().bounds().widen());
    let mut finder = Finder {
        neighbours: Neighbours::of(shape)?,
        flat: least_cosine(CREASE_DEGREES),
        widest_hairline: hairline(shape, bounds.min, bounds.max),
        is_thin: memory::with_capacity(count)?,
        lines: Vec::new(),
    };
    for pass in [Finder::find_thin, Finder::find_lines] {
        for first in (0..count).step_by(TRIANGLES_PER_CALL) {
            pass(&mut finder, first as u32..count.min(first + TRIANGLES_PER_CALL) as u32)?;
        }
    }
    Ok(shape.creases.get_or_init(|| finder.lines))
}

/// A place along a side: its share of the way, and a corner that lies there.
type Stop = (f64, u32);

struct Finder<'a> {
    neighbours: Neighbours<'a>,
    flat: f64,
    widest_hairline: f64,
    /// A triangle no wider than a crack is one: its normal is noise, and its neighbours meet across it.
    is_thin: Vec<bool>,
    lines: Vec<[u32; 2]>,
}

impl Finder<'_> {
    fn find_thin(&mut self, triangles: Range<u32>) -> Result<()> {
        let shape = self.neighbours.shape;
        for triangle in triangles {
            let corners @ [a, b, c] = shape.mesh().corners(triangle);
            let area = area_vector(&corners).length();
            let is_within_crack = |from: DVec3, to: DVec3| {
                let length = from.distance(to);
                area <= length * self.widest_hairline && area <= length * hairline(shape, from, to)
            };
            let is_thin = is_within_crack(a, b) || is_within_crack(b, c) || is_within_crack(c, a);
            self.is_thin.push(is_thin || !area.is_finite() || is_sliver(&corners));
        }
        Ok(())
    }

    fn find_lines(&mut self, triangles: Range<u32>) -> Result<()> {
        let (mesh, adjacency) = (self.neighbours.shape.mesh(), self.neighbours.adjacency);
        for triangle in triangles {
            if self.is_thin[triangle as usize] {
                continue;
            }
            let own = area_vector(&mesh.corners(triangle));
            for side in triangle * 3..triangle * 3 + 3 {
                let other = adjacency.next(side);
                if other == side || adjacency.next(other) != side || self.is_thin[other as usize / 3] {
                    self.follow(side)?;
                } else if side < other {
                    // Nearly every edge has two ordinary triangles, whose normals tell the bend.
                    let next = area_vector(&mesh.corners(other / 3));
                    let product = if adjacency.are_opposed(side, other) { own.dot(next) } else { -own.dot(next) };
                    if product < self.flat * (own.length_squared() * next.length_squared()).sqrt()
                        && !is_between_facets(&mut self.neighbours, side)
                    {
                        self.lines.try_push([side, end_of(side)])?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Any side. It gets lines where a neighbour bends away, and where it has none.
    #[inline(never)]
    fn follow(&mut self, side: u32) -> Result<()> {
        let Self { neighbours, flat, is_thin, lines, .. } = self;
        let (shape, mesh) = (neighbours.shape, neighbours.shape.mesh());
        let half_plane = |side: u32| HalfPlane::new(&mesh.corners(side / 3), side as usize % 3, &DMat3::IDENTITY);
        let Some(own) = half_plane(side) else { return Ok(()) };
        let first_line = lines.len();
        let (run, mut covered) = (run_of(mesh, side), Vec::<[Stop; 2]>::new());
        neighbours.search(side, &mut |other, [start, end]| {
            let cosine = half_plane(other).filter(|_| !is_thin[other as usize / 3]).map(|next| own.bend_cosine(next));
            // A copy of this triangle, its back in a two-sided mesh and a collapsed one say nothing about the edge.
            let [a, b, c] = mesh.corners(other / 3);
            if cosine.is_some_and(|cosine| cosine < -1.0 + 1e-9) || a == b || b == c || c == a {
                return Ok(());
            }
            let [first, last] =
                if run_of(mesh, other).dot(run) > 0.0 { [other, end_of(other)] } else { [end_of(other), other] };
            let ends = [if start > 0.0 { first } else { side }, if end < 1.0 { last } else { end_of(side) }];
            if cosine.is_some_and(|cosine| cosine < *flat) && lines[first_line..].last() != Some(&ends) {
                lines.try_push(ends)?;
            }
            covered.try_push([(start, ends[0]), (end, ends[1])])
        })?;

        if lines.len() > first_line && is_between_facets(neighbours, side) {
            lines.truncate(first_line);
        }

        let from = mesh.corners(side / 3)[side as usize % 3];
        // The search passes over overlaps of up to two hairlines.
        let least_gap = 4.0 * hairline(shape, from, from + run) / run.length();
        let mut reached: Stop = (0.0, side);
        covered.try_push([(1.0, end_of(side)); 2])?;
        for at in order::ranked(covered.len(), &|at| order::float_key(covered[at][0].0))? {
            let [start, end] = covered[at];
            if start.0 - reached.0 > least_gap {
                lines.try_push([reached.1, start.1])?;
            }
            reached = if end.0 > reached.0 { end } else { reached };
        }
        Ok(())
    }
}
