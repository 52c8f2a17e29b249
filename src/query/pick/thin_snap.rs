//! Snaps to points, and to the ends, the midpoints and the length of segments.

use glam::DVec3;

use super::by_distance::Neighbourhood;
use super::snap::{EDGE_STEPS, Snapper};
use crate::error::Result;
use crate::mesh::Primitive;
use crate::query::descent::Kinds;
use crate::query::ray::hit::{Hit, Snap, SnapKind};
use crate::scene::Placed;

/// The better of a snap on a surface and those on points and lines: by kind, and then by distance on screen.
/// A point that was hit is its own snap, even where another's centre is nearer.
pub fn better_than(
    surface: Option<Snap>,
    disc: &Neighbourhood,
    hit: &Hit,
    has_midpoints: bool,
) -> Result<Option<Snap>> {
    if disc.scene.get(hit.object)?.1.mesh().primitive() == Primitive::Points {
        return Ok(Some(snap_of(SnapKind::Vertex, hit.object, hit.point, [hit.triangle; 2])));
    }
    for kind in [SnapKind::Vertex, SnapKind::Midpoint, SnapKind::Edge] {
        let rival = surface.filter(|snap| snap.kind == kind || snap.kind == SnapKind::Centre);
        let radius = rival.map_or(disc.radius, |snap| disc.view.project(snap.point).truncate().distance(disc.centre));
        let is_wanted = has_midpoints || kind != SnapKind::Midpoint;
        let own =
            if is_wanted { nearest(&Neighbourhood { kinds: Kinds::Thin, radius, ..*disc }, hit, kind)? } else { None };
        if let found @ Some(_) = own.or(rival) {
            return Ok(found);
        }
    }
    Ok(None)
}

fn nearest(disc: &Neighbourhood, hit: &Hit, kind: SnapKind) -> Result<Option<Snap>> {
    let snapper = Snapper::new(disc, Some(hit));
    disc.first_accepted(
        &snapper.occluders,
        &mut |object, element, offer| {
            let (placed, mesh) = (object.placed, object.placed.shape.mesh());
            let (Some([from, to, _]), [first, last, _]) = (object.corners(element), mesh.vertices_of(element)) else {
                return Ok(());
            };
            let mut offer_at = |at: DVec3, vertices| match object.keeps(at) {
                true => offer(object.project(at).truncate().distance(disc.centre), (placed, at, vertices)),
                false => Ok(()),
            };
            match kind {
                SnapKind::Vertex if first == last => offer_at(from, [first; 2]),
                SnapKind::Vertex => offer_at(from, [first; 2]).and_then(|()| offer_at(to, [last; 2])),
                _ if from == to => Ok(()),
                SnapKind::Midpoint => offer_at(from.midpoint(to), [first, last]),
                _ => snapper
                    .along(object, (from, to), -EDGE_STEPS..=EDGE_STEPS, &mut |_, at, _| offer_at(at, [first, last])),
            }
        },
        &mut |(placed, at, vertices): (Placed, DVec3, [u32; 2]), _| {
            let point = placed.frame.point_to_world(at);
            Ok(snapper.sees(placed, point).then(|| snap_of(kind, placed.object.id, point, vertices)))
        },
    )
}

fn snap_of(kind: SnapKind, object: u32, point: DVec3, [first, last]: [u32; 2]) -> Snap {
    let (vertex, edge_end) = (Some(first.min(last)), (kind != SnapKind::Vertex).then_some(first.max(last)));
    Snap { kind, object, point: point + 0.0, vertex, edge_end, edge: None }
}
