//! Tells a slight crease from the edge between two facets of a coarsely meshed curve, such as a small fillet.

use glam::DVec3;

use super::neighbours::{Neighbours, end_of, run_of};
use crate::geom::area_vector;

/// The length of the difference of two unit normals that are 40 degrees apart. An octagon's bends are sharper.
const SHARPEST: f64 = 0.684;
/// Where a fillet meets a plane, it bends half as much as between its own facets.
const LEAST_SHARE: f64 = 0.3;
/// Facets of one curve are no more than this many times as wide as each other.
const WIDTH_RATIO: f64 = 3.0;
/// How many flat edges are crossed to find a facet's far side.
const MOST_STEPS: u32 = 2;

/// Whether the surface bends slightly at a side, and goes on bending in the same way on both sides of it.
pub fn is_between_facets(neighbours: &mut Neighbours, side: u32) -> bool {
    let Some((other, turn)) = cross(neighbours, side) else { return false };
    let mesh = neighbours.shape.mesh();
    let ratio = area_vector(&mesh.corners(side / 3)).length() / area_vector(&mesh.corners(other / 3)).length();
    ratio.max(ratio.recip()) <= WIDTH_RATIO
        && bends_on(neighbours, other, turn, MOST_STEPS)
        && bends_on(neighbours, side, -turn, MOST_STEPS)
}

/// The side across from a side, and how the normal changes there. None at a sharp bend, and unless two triangles that
/// are wound alike meet there.
fn cross(neighbours: &mut Neighbours, side: u32) -> Option<(u32, DVec3)> {
    let (mesh, mut other) = (neighbours.shape.mesh(), neighbours.adjacency.next(side));
    if other == side {
        let mut take_whole = |beside, [start, end]: [f64; 2]| {
            other = if end - start > 0.9 { beside } else { other };
            Ok(())
        };
        neighbours.search(side, &mut take_whole).ok()?;
    } else if neighbours.adjacency.next(other) != side {
        return None;
    }
    let normal = |side: u32| area_vector(&mesh.corners(side / 3)).try_normalize();
    let turn = normal(other)? - normal(side)?;
    (turn.length() <= SHARPEST && run_of(mesh, side).dot(run_of(mesh, other)) < 0.0).then_some((other, turn))
}

/// Whether the facet that is entered by a side can be left with a turn like the one that led into it.
fn bends_on(neighbours: &mut Neighbours, entry: u32, turn: DVec3, steps: u32) -> bool {
    [end_of(entry), end_of(end_of(entry))].into_iter().any(|side| {
        let Some((other, next)) = cross(neighbours, side) else { return false };
        let share = next.dot(turn) / turn.length_squared();
        share >= LEAST_SHARE || (steps > 0 && share > -LEAST_SHARE && bends_on(neighbours, other, turn, steps - 1))
    })
}
