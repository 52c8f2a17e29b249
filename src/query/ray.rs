//! The nearest crossing of a ray, and all of them.

use glam::DVec3;

use super::crossings::{self, Found};
use super::{Filter, Hit};
use crate::error::Result;
use crate::geom::{Ray, Span, half_to_the, tie_margin};
use crate::memory::{self, TryGrow};
use crate::order;
use crate::scene::Scene;

impl Found<'_> {
    /// What decides between equally near crossings: the lowest object, then the lowest triangle.
    #[inline(always)]
    fn rank(&self) -> (u32, u32) {
        (self.placed.object.id, self.triangle)
    }

    #[inline(always)]
    fn comes_before(&self, other: &Self) -> bool {
        let lead = other.crossing.distance - self.crossing.distance;
        if lead.abs() <= tie_margin(other.crossing.distance) { self.rank() < other.rank() } else { lead > 0.0 }
    }

    /// The ends of the edge, or the vertex, that the ray went through. Nothing for the triangle's interior.
    fn border(&self) -> impl Iterator<Item = DVec3> {
        let weights = self.crossing.weights;
        let corners = self.placed.shape.mesh().corners(self.triangle);
        (0..3)
            .filter(move |&corner| weights.min_element() == 0.0 && weights[corner] != 0.0)
            .map(move |corner| corners[corner])
    }
}

#[inline(always)]
fn nearest_found<'a>(scene: &'a Scene, ray: &Ray, span: Span, filter: &Filter) -> Option<Found<'a>> {
    let mut best: Option<Found> = None;
    crossings::for_each(scene, ray, span, filter, &mut |found| {
        if best.as_ref().is_none_or(|best| found.comes_before(best)) {
            best = Some(*found);
        }
        found.crossing.distance + tie_margin(found.crossing.distance)
    });
    best
}

/// The object, triangle and distance of `raycast`, without the cost of the rest.
pub fn nearest(scene: &Scene, ray: &Ray, span: Span, filter: &Filter) -> Option<(u32, u32, f64)> {
    let found = nearest_found(scene, ray, span, filter)?;
    Some((found.placed.object.id, found.triangle, found.crossing.distance + 0.0))
}

pub fn raycast(scene: &Scene, ray: &Ray, span: Span, filter: &Filter) -> Option<Hit> {
    nearest_found(scene, ray, span, filter).as_ref().map(Hit::from)
}

/// Every crossing, nearest first. One through a shared edge or vertex is reported once, as the lowest triangle.
pub fn raycast_all(scene: &Scene, ray: &Ray, span: Span, filter: &Filter) -> Result<Vec<Hit>> {
    let (mut all, mut room) = (Vec::new(), Ok(()));
    crossings::for_each(scene, ray, span, filter, &mut |found| {
        room = std::mem::replace(&mut room, Ok(())).and_then(|()| all.try_push(*found));
        f64::INFINITY
    });
    room?;

    let mut sorted: Vec<&Found> = memory::with_capacity(all.len())?;
    sorted.extend(order::ranked(all.len(), &|place| all[place].crossing.distance)?.map(|place| &all[place]));
    // Crossings of two edges that meet can be one and the same, and are then this close in distance.
    let magnitude = ray.origin.abs().max_element();
    let together = |a: &&Found, b: &&Found| {
        b.crossing.distance - a.crossing.distance <= (b.crossing.distance.abs() + magnitude) * half_to_the(44)
    };
    let mut hits = memory::with_capacity(all.len())?;
    for group in sorted.chunk_by(together) {
        report_once(group, &mut hits)?;
    }
    Ok(hits)
}

/// Reports equally near crossings in rank order, leaving out those on a border that has been reported.
fn report_once(group: &[&Found], hits: &mut Vec<Hit>) -> Result<()> {
    let mut by_triangle: Vec<&Found> = memory::with_capacity(group.len())?;
    by_triangle
        .extend(order::ranked(group.len(), &|place| f64::from(group[place].triangle))?.map(|place| group[place]));
    let mut seen: Vec<DVec3> = Vec::new();
    let mut object = None;
    for place in order::ranked(group.len(), &|place| f64::from(by_triangle[place].rank().0))? {
        let found = by_triangle[place];
        if object.replace(found.rank().0) != object {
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
