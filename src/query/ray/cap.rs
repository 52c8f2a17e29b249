//! Where a ray meets the solid cut through an object.
//!
//! The clip planes keep a convex space, which a ray enters once. It meets a cap if that point is inside a solid, and so
//! before anything else.

use super::body::{Body, Cut};
use super::closest::closest;
use super::crossings::{Found, search_object};
use super::hit::{Hit, SurfacePoint};
use crate::bvh::Flow;
use crate::error::Result;
use crate::geom::{Bounds, Overlap, Plane, Ray, Span, exp2};
use crate::memory::TryGrow;
use crate::order;
use crate::query::descent::{Kinds, Participants};
use crate::query::filter::Filter;
use crate::scene::{Placed, Scene};
use crate::topology::HalfLine;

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

/// The cap of the lowest object from an id up. Without the memory to tell, an object is hollow.
#[cold]
#[inline(never)]
pub fn next_met(scene: &Scene, ray: &Ray, span: Span, filter: &Filter, first_id: u32) -> Option<Hit> {
    let (plane, distance) = entry(ray, span, filter).map(|(index, distance)| (&filter.clip[index], distance))?;
    let (point, mut best, mut tried) = (ray.at(distance), None::<(Body, Cut, usize)>, 0..0);
    let slack = (ray.origin.abs().max_element() + distance) * exp2(-48);
    let mut try_body = |placed| {
        let Placed { object, .. } = placed;
        if tried.contains(&object.id) {
            return Ok(());
        }
        let body = Body::of(scene, placed)?;
        tried = body.ids.clone();
        if (body.bounds.min - point).max(point - body.bounds.max).max_element() <= slack
            && let Some(cut) = body.cut_by(plane)?
        {
            let wanted = first_id..best.as_ref().map_or(u32::MAX, |(body, _, owner)| body.objects[*owner].object.id);
            let is_wanted = |it: Placed| wanted.contains(&it.object.id) && filter.admits(it.object) && it.keeps(point);
            let owners = cut.section().owners_at(body.objects[0].frame.point_to_local(point))?;
            if let Some(owner) = owners.into_iter().find(|&owner| is_wanted(body.objects[owner])) {
                best = Some((body, cut, owner));
            }
        }
        Result::Ok(())
    };
    // A point within a body need be in no object's box, but any line through it meets one.
    let all = Participants { scene, filter: &Filter { all_drawn: true, ..Filter::default() }, kinds: Kinds::Surfaces };
    let ((tree, origin), line) = (all.tree(), HalfLine::new(plane, point).beside);
    let classify = &mut |bounds: &Bounds| {
        let bounds = Bounds { min: bounds.min + origin - slack, max: bounds.max + origin + slack };
        let is_met = plane.classify(&bounds) == Overlap::Partial && line.classify(&bounds) == Overlap::Partial;
        if is_met { Overlap::Partial } else { Overlap::Outside }
    };
    _ = tree.walk(classify, &mut |slots, _| all.among(slots).try_for_each(&mut try_body).map(Flow::Continue));
    _ = all.unindexed().try_for_each(try_body);

    let (body, cut, owner) = best?;
    let hit = exit_from(&body, &cut, owner, ray, plane).ok()?.or_else(|| {
        let own = Filter { objects: Some(vec![body.objects[owner].object.id]), all_drawn: true, ..Filter::default() };
        Some(Hit { distance, ..closest(scene, point, f64::INFINITY, &own)? })
    })?;
    let normal = -plane.unit_normal();
    // Put on the plane, so that a cut along an axis gives its coordinate exactly.
    let point = point.reject_from_normalized(normal) - normal * (plane.offset / plane.normal.dot(normal));
    Some(Hit { cap: Some(SurfacePoint { point: point + 0.0, normal: normal + 0.0 }), ..hit })
}

/// The first crossing after which a ray that starts at a cap is outside. None if it leaves through a hole, or through
/// another of the body's objects.
fn exit_from(body: &Body, cut: &Cut, owner: usize, ray: &Ray, plane: &Plane) -> Result<Option<Hit>> {
    let Some(span) = (Span { near: f64::MIN, far: f64::INFINITY }).clipped(ray, &[*plane]) else { return Ok(None) };
    let (mut all, mut room) = (Vec::new(), Ok(()));
    for (member, placed) in body.objects.iter().enumerate() {
        search_object(placed, ray, span, &mut |found| {
            if room.is_ok() && cut.solid.owner_of(&cut.members, member, found.triangle) == Some(owner) {
                room = all.try_push(found);
            }
        });
    }
    let sorted = room.and_then(|()| order::sorted(&all, &|found| order::float_key(found.crossing.distance)))?;
    // The triangles round an edge or a vertex are crossed at once.
    let is_on_border = |found: &Found| found.crossing.weights.min_element() == 0.0;
    let together =
        |a: &Found, b: &Found| a.crossing.distance == b.crossing.distance && is_on_border(a) && is_on_border(b);
    let turn = |group: &[Found]| {
        let has = |front: bool| i32::from(group.iter().any(|found| found.crossing.front_facing == front));
        has(false) - has(true)
    };
    let mut winding: i32 = sorted.chunk_by(together).map(turn).sum();
    let exit = sorted.chunk_by(together).find(|group| {
        winding -= turn(group);
        !cut.solid.is_inside(winding)
    });
    let exit = exit.and_then(|group| group.iter().min_by_key(|found| found.rank()));
    Ok(exit.filter(|found| found.placed.object.id == body.objects[owner].object.id).map(Hit::from))
}
