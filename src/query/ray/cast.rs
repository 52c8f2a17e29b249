//! The nearest crossing of a ray, and all of them.

use glam::DVec3;

use super::cap;
use super::crossings::{self, Found, Goal, Nearest};
use super::hit::Hit;
use crate::error::Result;
use crate::geom::{Ray, Span, exp2};
use crate::memory::TryGrow;
use crate::query::filter::Filter;

use crate::order;
use crate::scene::Scene;

/// Up to this many crossings are sorted by insertion.
const FEW: usize = 16;

impl Found<'_> {
    /// The ends of the edge, or the vertex, that the ray went through. Nothing for the triangle's interior.
    fn border(&self) -> impl Iterator<Item = DVec3> {
        let weights = self.crossing.weights;
        let corners = self.placed.shape.mesh().corners(self.triangle);
        (0..3)
            .filter(move |&corner| weights.min_element() == 0.0 && weights[corner] != 0.0)
            .map(move |corner| corners[corner])
    }
}

/// The object, triangle and distance of `raycast`, without the cost of the rest.
pub fn nearest(scene: &Scene, ray: &Ray, span: Span, filter: &Filter) -> Option<(u32, u32, f64)> {
    if filter.cap {
        return raycast(scene, ray, span, filter).map(|hit| (hit.object, hit.triangle, hit.distance));
    }
    let mut best = Nearest::default();
    crossings::search(scene, ray, span, filter, Goal::Nearest(&mut best));
    best.found.as_ref().map(Found::summary)
}

pub fn raycast(scene: &Scene, ray: &Ray, span: Span, filter: &Filter) -> Option<Hit> {
    if filter.cap
        && let hit @ Some(_) = cap::next_met(scene, ray, span, filter, 0)
    {
        return hit;
    }
    let mut best = Nearest::default();
    crossings::search(scene, ray, span, filter, Goal::Nearest(&mut best));
    // SAFETY: the search keeps the vertices of what it has found.
    best.found.as_ref().map(|found| unsafe { Hit::with_vertices(found, &best.vertices) })
}

/// Every crossing, nearest first. One through a shared edge or vertex is reported once, as the lowest triangle.
/// They are added to a list whose room can be used again.
pub fn raycast_all_into(scene: &Scene, ray: &Ray, span: Span, filter: &Filter, hits: &mut Vec<Hit>) -> Result<()> {
    let (mut all, mut room) = (Vec::<Found>::new(), Ok(()));
    let mut keep = |found| {
        if room.is_ok() {
            room = all.make_room(if all.is_empty() { FEW } else { 1 }).map(|()| all.push(found));
        }
    };
    crossings::search(scene, ray, span, filter, Goal::All(&mut keep));
    room?;
    if filter.cap {
        report_caps(scene, ray, span, filter, &mut all, hits)?;
    }
    hits.make_room(all.len())?;
    if all.len() <= FEW {
        // The walk finds them nearly in order.
        for next in 1..all.len() {
            for at in (0..next).rev() {
                if all[at].crossing.distance <= all[at + 1].crossing.distance {
                    break;
                }
                all.swap(at, at + 1);
            }
        }
    } else {
        all = order::sorted(&all, &|found| order::float_key(found.crossing.distance))?;
    }
    // Crossings of two edges that meet can be one and the same, and are then this close in distance.
    let magnitude = ray.origin.abs().max_element();
    let together = |a: &Found, b: &Found| {
        b.crossing.distance - a.crossing.distance <= (b.crossing.distance.abs() + magnitude) * exp2(-44)
    };
    for group in all.chunk_by(together) {
        match group {
            [alone] => hits.push(alone.into()),
            _ => report_once(group, hits)?,
        }
    }
    Ok(())
}

/// Caps come before all crossings. Each stands for the one by which the ray leaves its object.
#[cold]
fn report_caps(
    scene: &Scene,
    ray: &Ray,
    span: Span,
    filter: &Filter,
    crossings: &mut Vec<Found>,
    hits: &mut Vec<Hit>,
) -> Result<()> {
    let mut first_id = 0;
    while let Some(hit) = cap::next_met(scene, ray, span, filter, first_id) {
        crossings.retain(|found| {
            let is_on_border = found.crossing.weights.min_element() == 0.0;
            let is_exit = found.triangle == hit.triangle || (is_on_border && found.crossing.distance == hit.distance);
            found.placed.object.id != hit.object || !is_exit
        });
        first_id = hit.object + 1;
        hits.try_push(hit)?;
    }
    Ok(())
}

/// Reports equally near crossings in rank order, leaving out those on a border that has been reported.
fn report_once(group: &[Found], hits: &mut Vec<Hit>) -> Result<()> {
    let mut seen: Vec<DVec3> = Vec::new();
    let mut object = None;
    for found in order::ranked(group.len(), &|at| group[at].rank())?.map(|at| &group[at]) {
        if object.replace(found.placed.object.id) != object {
            seen.clear();
        }
        if !found.border().any(|end| seen.contains(&end)) {
            hits.push(Hit::from(found));
        }
        for end in found.border() {
            if !seen.contains(&end) {
                seen.try_push(end)?;
            }
        }
    }
    Ok(())
}
