//! Where a ray meets the solid cut through a closed object.
//!
//! The clip planes keep a convex space, which a ray enters once. It meets a cap if that point is inside a solid, and so
//! before anything else.

use glam::DVec3;

use super::crossings::{Found, search_object};
use super::hit::{Hit, SurfacePoint};
use crate::bvh::Flow;
use crate::error::Result;
use crate::geom::{Bounds, Overlap, Plane, Ray, Span, exp2};
use crate::memory::TryGrow;
use crate::mesh::Solid;
use crate::order;
use crate::query::descent::Participants;
use crate::query::filter::Filter;
use crate::query::shells::solid_of;
use crate::scene::{Placed, Scene};

/// Crossings of edges and vertices cannot be counted, so such a ray steps aside, by these shares of its coordinates.
const SIDESTEPS: [DVec3; 3] = [
    DVec3::new(3.1 * exp2(-44), 1.7 * exp2(-44), -2.3 * exp2(-44)),
    DVec3::new(-1.3 * exp2(-38), 2.9 * exp2(-38), 1.9 * exp2(-38)),
    DVec3::new(1.1 * exp2(-32), -1.5 * exp2(-32), 3.7 * exp2(-32)),
];

/// The index of the plane by which a ray enters what the planes keep, and the distance. None if it starts in there.
pub fn entry(ray: &Ray, span: Span, filter: &Filter) -> Option<(usize, f64)> {
    // A cap shows its front.
    span.clipped(ray, &filter.clip).filter(|_| filter.side.admits(true))?;
    let mut last: Option<(usize, f64)> = None;
    for (index, plane) in filter.clip.iter().enumerate() {
        let slope = plane.normal.dot(ray.direction);
        let distance = -plane.height(ray.origin) / slope;
        if slope > 0.0 && distance >= span.near && last.is_none_or(|(_, last)| distance > last) {
            last = Some((index, distance));
        }
    }
    last
}

/// An object that only touches the plane has no cap.
pub fn reaches_across(plane: &Plane, bounds: &Bounds) -> bool {
    let centre = bounds.centre();
    plane.height(centre).abs() + 4.0 * plane.rounding(centre) < plane.normal.abs().dot(bounds.half_size())
}

/// The cap of the lowest object from an id up. Without the memory to tell, an object is hollow.
#[cold]
#[inline(never)]
pub fn next_met(scene: &Scene, ray: &Ray, span: Span, filter: &Filter, first_id: u32) -> Option<Hit> {
    let (plane, distance) = entry(ray, span, filter).map(|(index, distance)| (&filter.clip[index], distance))?;
    let (point, participants, mut best) = (ray.at(distance), Participants { scene, filter }, None::<Found>);
    let slack = (ray.origin.abs().max_element() + distance) * exp2(-48);
    let holds = |bounds: &Bounds, point: DVec3| (bounds.min - point).max(point - bounds.max).max_element() <= slack;
    let (tree, origin) = participants.tree();
    let mut try_object = |placed| {
        let Placed { object, .. } = placed;
        if (first_id..best.as_ref().map_or(u32::MAX, |best| best.placed.object.id)).contains(&object.id)
            && holds(&object.bounds, point)
            && reaches_across(plane, &object.bounds)
            && let Ok(exit @ Some(_)) = exit_from(placed, ray, plane)
        {
            best = exit;
        }
    };
    let classify =
        &mut |bounds: &Bounds| if holds(bounds, point - origin) { Overlap::Partial } else { Overlap::Outside };
    _ = tree.walk(classify, &mut |slots, _| {
        participants.among(slots).for_each(&mut try_object);
        Ok(Flow::Continue(()))
    });
    participants.unindexed().for_each(try_object);

    let normal = (plane.normal / -plane.normal.abs().max_element()).normalize();
    // Put on the plane, so that a cut along an axis gives its coordinate exactly.
    let point = point.reject_from_normalized(normal) - normal * (plane.offset / plane.normal.dot(normal));
    Some(Hit { cap: Some(SurfacePoint { point: point + 0.0, normal: normal + 0.0 }), ..Hit::from(best.as_ref()?) })
}

/// The crossing by which the ray leaves the object, if it is inside as it comes to the plane.
fn exit_from<'a>(placed: Placed<'a>, ray: &Ray, plane: &Plane) -> Result<Option<Found<'a>>> {
    let Some(solid) = solid_of(placed.shape)? else { return Ok(None) };
    let own = crossings_beyond(placed, solid, ray, plane)?;
    let is_countable = |all: &[Found]| all.iter().all(|found| found.crossing.weights.min_element() > 0.0);
    if is_countable(&own) {
        return last_inside(solid, &own);
    }
    let size = ray.origin.abs().max(placed.object.bounds.min.abs()).max(placed.object.bounds.max.abs()).max_element();
    for step in SIDESTEPS {
        let beside = crossings_beyond(placed, solid, &Ray { origin: ray.origin + step * size, ..*ray }, plane)?;
        if is_countable(&beside) {
            let Some(exit) = last_inside(solid, &beside)? else { break };
            let key = |found: &&Found| {
                (order::float_key((found.crossing.distance - exit.crossing.distance).abs()), found.triangle)
            };
            return Ok(own.iter().min_by_key(key).copied());
        }
    }
    Ok(None)
}

/// A face that lies in the plane is among them.
fn crossings_beyond<'a>(placed: Placed<'a>, solid: &Solid, ray: &Ray, plane: &Plane) -> Result<Vec<Found<'a>>> {
    let (mut all, mut room) = (Vec::new(), Ok(()));
    if let Some(span) = (Span { near: f64::MIN, far: f64::INFINITY }).clipped(ray, &[*plane]) {
        search_object(&placed, ray, span, &mut |found| {
            if room.is_ok() && solid.has(found.triangle) {
                room = all.try_push(found);
            }
        });
    }
    room.map(|()| all)
}

/// The first crossing after which a ray that starts inside is outside.
fn last_inside<'a>(solid: &Solid, all: &[Found<'a>]) -> Result<Option<Found<'a>>> {
    let turn = |found: &Found| if found.crossing.front_facing { -1 } else { 1 };
    let mut winding: i32 = all.iter().map(turn).sum();
    if !solid.is_inside(winding) {
        return Ok(None);
    }
    let mut in_order = order::ranked(all.len(), &|at| order::float_key(all[at].crossing.distance))?.map(|at| all[at]);
    Ok(in_order.find(|found| {
        winding -= turn(found);
        !solid.is_inside(winding)
    }))
}
