//! The sides that lie beside a side, for passes over a whole mesh.

use glam::DVec3;

use super::seams::for_each_side_along;
use crate::error::Result;
use crate::mesh::{Adjacency, Mesh};
use crate::scene::Shape;

/// Searches and finds together. Past this many a mesh is loose triangles, and only shared vertices join them.
const MOST_STEPS: usize = 1 << 18;
/// A search that finds nothing counts as this many.
const VAIN_STEPS: usize = 8;
/// Without a search, no more of an edge's sides are looked at.
const MOST_ON_AN_EDGE: usize = 16;

pub struct Neighbours<'a> {
    pub shape: &'a Shape,
    pub adjacency: &'a Adjacency,
    steps: usize,
}

impl<'a> Neighbours<'a> {
    pub fn of(shape: &'a Shape) -> Result<Self> {
        Ok(Self { shape, adjacency: shape.adjacency()?, steps: 0 })
    }

    /// As `for_each_side_along`.
    pub fn search(&mut self, side: u32, visit: &mut dyn FnMut(u32, [f64; 2]) -> Result<()>) -> Result<()> {
        if self.steps >= MOST_STEPS {
            return self.adjacency.across(side).take(MOST_ON_AN_EDGE).try_for_each(|other| visit(other, [0.0, 1.0]));
        }
        let mut found = 0;
        for_each_side_along(self.shape, side, &mut |other, shares| {
            found += 1;
            visit(other, shares)
        })?;
        self.steps += if found == 0 { VAIN_STEPS } else { 1 + found };
        Ok(())
    }
}

/// The corner at which a side ends. It starts at the corner with its own number.
pub fn end_of(side: u32) -> u32 {
    if side % 3 == 2 { side - 2 } else { side + 1 }
}

/// From a side's start to its end.
pub fn run_of(mesh: &Mesh, side: u32) -> DVec3 {
    let corners = mesh.corners(side / 3);
    corners[end_of(side) as usize % 3] - corners[side as usize % 3]
}
