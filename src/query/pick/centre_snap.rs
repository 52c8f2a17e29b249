//! The centre of a visible circle or arc that is nearest to a point on screen. Its rim may be far from that point.

use glam::DVec3;

use super::by_distance::Neighbourhood;
use super::edge_lookup::EdgeLookup;
use super::snap::Snapper;
use crate::bvh::Flow;
use crate::error::Result;
use crate::geom::{Bounds, Crossing, Frame, Overlap, Region};
use crate::memory::TryGrow;
use crate::order;
use crate::query::brep;
use crate::query::descent::Participants;
use crate::query::ray::crossings::Found;
use crate::query::ray::hit::{Hit, Snap, SnapKind};
use crate::query::screen::projected::ProjectedObject;
use crate::query::screen::view_volume::ViewVolume;
use crate::scene::Placed;
use crate::segment::{Curve, MeshEdge};
use crate::topology::HalfEdge;

/// How many points of a rim are tried for one that is seen.
const RIM_SAMPLES: usize = 24;
/// One centre is in front of another if the way to it is within 45 degrees of the way to the eye.
const IN_FRONT: f64 = std::f64::consts::FRAC_1_SQRT_2;

#[derive(Clone, Copy)]
pub struct Centre {
    pub snap: Snap,
    pub pixels: f64,
    /// A point of its circle that is seen.
    pub rim: Hit,
    axis: DVec3,
}

/// `under` is what the point's own ray hits. Objects that lie wholly behind that take no part.
pub fn nearest(disc: &Neighbourhood, under: Option<&Hit>, edges: &mut EdgeLookup) -> Result<Option<Centre>> {
    let Neighbourhood { scene, view, filter, centre, radius } = *disc;
    let Some((ray, _)) = view.ray_at(centre) else { return Ok(None) };
    let (snapper, region, mut seen) = (Snapper::new(disc, under), Region::rectangle(disc.square()), Vec::new());
    let mut search = |placed: Placed| -> Result<()> {
        let (id, bounds) = (placed.object.id, &placed.object.bounds);
        let is_behind = |hit: &Hit| {
            let lead = (bounds.centre() - hit.met().point).dot(ray.direction);
            hit.object != id && lead > bounds.half_size().dot(ray.direction.abs())
        };
        let volume = &ViewVolume::new(view, filter, &region, placed.frame);
        if under.is_some_and(is_behind) || volume.classify(&placed.shape.tree().bounds().widen()) == Overlap::Outside {
            return Ok(());
        }
        let Some(brep) = edges.for_snaps(id)? else { return Ok(()) };
        let world = brep::placed::Placed::new(scene, id)?;
        for edge in &brep.edges {
            let Curve::Circle(circle) = edge.curve else { continue };
            let point = world.point(circle.centre) + 0.0;
            let pixels = view.project(point).truncate().distance(centre);
            if pixels <= radius
                && view.homogeneous_window(point).w > 0.0
                && let Some(rim) = seen_point(&snapper, &ProjectedObject { placed, volume, side: filter.side }, edge)?
            {
                let (kind, edge) = (SnapKind::Centre, Some(edge.id));
                let snap = Snap { kind, object: id, point, vertex: None, edge_end: None, edge };
                seen.try_push(Centre { snap, pixels, rim, axis: world.axis(circle.axis) })?;
            }
        }
        Ok(())
    };
    let participants = Participants { scene, filter };
    let (tree, origin) = participants.tree();
    let top = ViewVolume::new(view, filter, &region, &Frame::moved_to(origin));
    _ = tree.walk(&mut |bounds: &Bounds| top.classify(bounds), &mut |slots, _| {
        participants.among(slots).try_for_each(&mut search).map(Flow::Continue)
    })?;
    participants.unindexed().try_for_each(search)?;

    // Looking down a bore, both of its ends are in reach, and the near one is meant.
    let mut best: Option<Centre> = None;
    let seen = order::sorted(&seen, &|own| u64::from(own.snap.object) << 32 | u64::from(own.snap.edge.unwrap_or(0)))?;
    for own in order::ranked(seen.len(), &|at| order::float_key(seen[at].pixels))?.map(|at| seen[at]) {
        let covers = |best: Centre| {
            let way = (best.snap.point - own.snap.point).normalize();
            way.dot(ray.direction) > IN_FRONT && way.dot(best.axis).abs() > 0.9999
        };
        if best.is_none_or(covers) {
            best = Some(Centre { pixels: best.map_or(own.pixels, |best| best.pixels), ..own });
        }
    }
    Ok(best)
}

fn seen_point(snapper: &Snapper, object: &ProjectedObject, edge: &MeshEdge) -> Result<Option<Hit>> {
    let (placed, view) = (object.placed, snapper.disc.view);
    let connectivity = placed.shape.connectivity()?;
    for &own in edge.sides.iter().step_by(edge.sides.len().div_ceil(RIM_SAMPLES)) {
        let is_shown = |side: &HalfEdge| object.corners(side.triangle()).is_some();
        let Some(side) = Some(own).filter(is_shown).or_else(|| connectivity.surface_across(own).find(is_shown)) else {
            continue;
        };
        let weights = (DVec3::AXES[side.corner()] + DVec3::AXES[side.next().corner()]) / 2.0;
        let crossing = Crossing { distance: 0.0, weights, front_facing: false };
        let hit = Hit::from(&Found { placed, triangle: side.triangle(), crossing });
        if snapper.sees(placed, hit.point)
            && let Some((ray, _)) = view.ray_at(view.project(hit.point).truncate())
        {
            let (distance, front_facing) = (hit.point.distance(ray.origin), hit.normal.dot(ray.direction) < 0.0);
            return Ok(Some(Hit { distance, front_facing, ..hit }));
        }
    }
    Ok(None)
}
