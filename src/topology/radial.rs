//! Decides which of the triangles on one edge meet, where there are more than two, by their order round it.

use super::{Connectivity, HalfEdge};
use crate::error::Result;
use crate::memory;
use crate::mesh::Mesh;
use crate::order;

/// Each triangle counts as turned this far toward its back, so that of two faces that touch each is nearer its own solid.
const INWARD_TURN: f64 = 1e-3;

/// The half-edges have the same welded ends, and are linked to nothing.
pub(super) fn link_round_edge(mesh: &Mesh, connectivity: &mut Connectivity, members: &[HalfEdge]) -> Result<()> {
    let ([from, to], count) = (members[0].ends(mesh), members.len());
    let axis = if connectivity.ascends(members[0]) { to - from } else { from - to }.normalize();
    let axis = axis * mesh.front_sign();
    let across = axis.any_orthonormal_vector();
    // It rises with the angle about the axis, from 0 to 4. An ascending half-edge's triangle faces that way.
    let turns = memory::collected(members.iter().map(|&member| {
        let out = member.corners(mesh)[2] - from;
        let (x, y) = (across.dot(out), axis.cross(across).dot(out));
        let rise = y / (x.abs() + y.abs());
        let inward = if connectivity.ascends(member) { -INWARD_TURN } else { INWARD_TURN };
        wrapped(if x >= 0.0 { rise } else { 2.0 - rise } + inward)
    }))?;
    let sorted = memory::collected(order::ranked(count, &|at| order::float_key(turns[at]))?)?;
    let member = |at: usize| members[sorted[at % count]];

    // Round solids that only touch, fronts and backs take turns.
    let are_solids = (0..count).all(|at| connectivity.ascends(member(at)) != connectivity.ascends(member(at + 1)));
    for at in 0..count {
        let (own, next) = (member(at), member(at + 1));
        if !are_solids {
            let opposite = wrapped(turns[sorted[at]] + 2.0);
            let after = sorted.partition_point(|&other| turns[other] < opposite);
            for other in [next, member(after), member(after + count - 1)] {
                connectivity.stitch(own, other, connectivity.ascends(own) != connectivity.ascends(other))?;
            }
        } else if connectivity.ascends(next) {
            connectivity.link(own, next.0);
            connectivity.link(next, own.0);
        }
    }
    Ok(())
}

fn wrapped(turn: f64) -> f64 {
    turn - 4.0 * (turn / 4.0).floor()
}
