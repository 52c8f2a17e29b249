//! The centre of a visible circle or arc that is nearest to a point on screen. Its rim may be far from that point.

use glam::DVec3;

use super::by_distance::Neighbourhood;
use super::edge_lookup::EdgeLookup;
use super::snap::Snapper;
use crate::error::Result;
use crate::geom::{Crossing, Frame, Overlap, Region};
use crate::memory::TryGrow;
use crate::order;
use crate::query::brep;
use crate::query::descent::{Kinds, Participants};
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
}

/// A circle whose centre is within reach.
#[derive(Clone, Copy)]
struct Candidate<'a> {
    placed: Placed<'a>,
    edge: u32,
    point: DVec3,
    axis: DVec3,
    pixels: f64,
}

/// `under` is what the point's own ray hits. Objects that lie wholly behind that take no part.
pub fn nearest(disc: &Neighbourhood, under: Option<&Hit>, edges: &mut EdgeLookup) -> Result<Option<Centre>> {
    let Some((ray, _)) = disc.view.ray_at(disc.centre) else { return Ok(None) };
    let (snapper, all) = (Snapper::new(disc, under), candidates(disc, under, ray.direction, edges)?);
    let all = order::sorted(&all, &|own| u64::from(own.placed.object.id) << 32 | u64::from(own.edge))?;
    let mut best: Option<(Candidate, Centre)> = None;
    for own in order::ranked(all.len(), &|at| order::float_key(all[at].pixels))?.map(|at| all[at]) {
        // Looking down a bore, both of its ends are in reach, and the near one is meant.
        let covers = |(best, _): &(Candidate, Centre)| {
            let way = (best.point - own.point).normalize();
            way.dot(ray.direction) > IN_FRONT && way.dot(best.axis).abs() > 0.9999
        };
        let object = own.placed.object.id;
        if best.as_ref().is_none_or(covers)
            && let Some(brep) = edges.all(object)?
            && let Some(edge) = brep.edge_at(HalfEdge(own.edge))
            && let Some(rim) = seen_point(&snapper, own.placed, edge)?
        {
            let (kind, edge) = (SnapKind::Centre, Some(edge.id));
            let snap = Snap { kind, object, point: own.point, vertex: None, edge_end: None, edge };
            best = Some((own, Centre { snap, pixels: best.map_or(own.pixels, |best| best.1.pixels), rim }));
        }
    }
    Ok(best.map(|best| best.1))
}

/// `ahead` is the direction of the ray.
fn candidates<'a>(
    disc: &Neighbourhood<'a>,
    under: Option<&Hit>,
    ahead: DVec3,
    edges: &mut EdgeLookup,
) -> Result<Vec<Candidate<'a>>> {
    let Neighbourhood { scene, view, filter, centre, radius, .. } = *disc;
    let (region, mut all) = (Region::rectangle(disc.square()), Vec::new());
    let mut search = |placed: Placed<'a>| -> Result<()> {
        let (id, bounds) = (placed.object.id, &placed.object.bounds);
        let is_behind = |hit: &Hit| {
            hit.object != id && (bounds.centre() - hit.met().point).dot(ahead) > bounds.half_size().dot(ahead.abs())
        };
        let volume = ViewVolume::new(view, filter, &region, placed.frame);
        if under.is_some_and(is_behind) || volume.classify(&placed.shape.tree().bounds().widen()) == Overlap::Outside {
            return Ok(());
        }
        let Some(brep) = edges.for_snaps(id)? else { return Ok(()) };
        let world = brep::placed::Placed::new(scene, id)?;
        for edge in &brep.edges {
            let Curve::Circle(circle) = edge.curve else { continue };
            let point = world.point(circle.centre) + 0.0;
            let pixels = view.project(point).truncate().distance(centre);
            if pixels <= radius && view.homogeneous_window(point).w > 0.0 {
                all.try_push(Candidate { placed, edge: edge.id, point, axis: world.axis(circle.axis), pixels })?;
            }
        }
        Ok(())
    };
    let participants = Participants { scene, filter, kinds: Kinds::Surfaces };
    let top = ViewVolume::new(view, filter, &region, &Frame::moved_to(participants.tree().1));
    participants.for_each(&mut |bounds| top.classify(bounds), &mut search)?;
    Ok(all)
}

fn seen_point(snapper: &Snapper, placed: Placed, edge: &MeshEdge) -> Result<Option<Hit>> {
    let Neighbourhood { view, filter, .. } = *snapper.disc;
    let region = Region::rectangle(view.viewport);
    let volume = &ViewVolume::new(view, filter, &region, placed.frame);
    let object = ProjectedObject { placed, volume, side: filter.side };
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
