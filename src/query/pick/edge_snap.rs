//! The visible edge between faces that is nearest to a point on screen.

use glam::DVec3;

use super::by_distance::Neighbourhood;
use super::edge_lookup::EdgeLookup;
use super::snap::{EDGE_STEPS, Snapper};
use crate::error::Result;
use crate::query::ray::hit::{Hit, Snap, SnapKind};
use crate::scene::Placed;
use crate::topology::HalfEdge;

pub fn snap(disc: &Neighbourhood, hit: &Hit, edges: &mut EdgeLookup) -> Result<Option<Snap>> {
    let snapper = Snapper::new(disc, Some(hit));
    disc.first_accepted(
        &snapper.occluders,
        &mut |object, triangle, offer| {
            let Some(corners) = object.corners(triangle) else { return Ok(()) };
            let Some(brep) = edges.all(object.placed.object.id)? else { return Ok(()) };
            for side in HalfEdge::of(triangle) {
                let Some(edge) = brep.edge_at(side) else { continue };
                let line = (corners[side.corner()], corners[side.next().corner()]);
                snapper.along(object, line, -EDGE_STEPS..=EDGE_STEPS, &mut |pixels, at, _| {
                    offer(pixels, (object.placed, side, edge.id, at))
                })?;
            }
            Ok(())
        },
        &mut |(placed, side, id, at): (Placed, HalfEdge, u32, DVec3), _| {
            let point = placed.frame.point_to_world(at) + 0.0;
            let [from, to] = [side, side.next()].map(|corner| corner.vertex(placed.shape.mesh()));
            let (object, vertex, edge_end) = (placed.object.id, Some(from.min(to)), Some(from.max(to)));
            let snap = Snap { kind: SnapKind::Edge, object, point, vertex, edge_end, edge: Some(id) };
            Ok(snapper.sees(placed, point).then_some(snap))
        },
    )
}
