//! Finds the triangles that a ray crosses: through the object tree, into each object's own space, through its tree.

use super::{Filter, Side};
use crate::bvh::SlabRay;
use crate::geom::{Crossing, Ray, ShearedRay, Sieve, Span, cross_triangle};
use crate::scene::{Placed, Scene};

#[derive(Clone, Copy)]
pub struct Found<'a> {
    pub placed: Placed<'a>,
    pub triangle: u32,
    pub crossing: Crossing,
}

/// Takes a crossing, and returns the distance beyond which it wants no more.
type Report<'a, 'b> = &'b mut dyn FnMut(&Found<'a>) -> f64;

/// Reports crossings roughly from near to far.
pub fn for_each<'a>(scene: &'a Scene, ray: &Ray, span: Span, filter: &Filter, report: Report<'a, '_>) {
    let Some(mut span) = span.clipped(ray, &filter.clip) else { return };
    let index = scene.index();
    let mut enter = |placed: Option<Placed<'a>>, span: &mut Span| {
        if let Some(placed) = placed.filter(|placed| filter.admits(placed.object)) {
            in_object(placed, ray, span, filter.side, report);
        }
    };
    if !index.tree.nodes().is_empty() {
        let sheared = ShearedRay::new(ray.origin - index.origin, ray.direction);
        let (near, far) = (sheared.reach_at(span.near), sheared.reach_at(span.far));
        index.tree.walk_ray(&SlabRay::new(&sheared), near, far, |places| {
            for &place in places {
                enter(scene.indexed_at(place), &mut span);
            }
            sheared.reach_at(span.far)
        });
    }
    for &place in &index.loose {
        enter(scene.drawn_at(place), &mut span);
    }
}

#[inline(never)]
fn in_object<'a>(placed: Placed<'a>, ray: &Ray, span: &mut Span, side: Side, report: Report<'a, '_>) {
    // The direction is not made unit again, so distances stay in world units.
    let ray = ShearedRay::new(placed.frame.point_to_local(ray.origin), placed.frame.vector_to_local(ray.direction));
    let (mesh, sieve) = (placed.shape.mesh(), Sieve::new(&ray));
    let mut far = ray.reach_at(span.far);
    placed.shape.tree().walk_ray(&SlabRay::new(&ray), ray.reach_at(span.near), far, |mut leaf| {
        while !leaf.is_empty() {
            let (batch, rest) = leaf.split_at(leaf.len().min(4));
            leaf = rest;
            let corners = |lane: usize| mesh.corner_lanes(batch[lane.min(batch.len() - 1)]);
            let mut survivors = sieve.survivors(&[corners(0), corners(1), corners(2), corners(3)]);
            survivors &= (1 << batch.len()) - 1;
            while survivors != 0 {
                let triangle = batch[survivors.trailing_zeros() as usize];
                survivors &= survivors - 1;
                confirm(placed, triangle, &ray, span, side, report);
                far = ray.reach_at(span.far);
            }
        }
        far
    });
}

#[inline(never)]
fn confirm<'a>(
    placed: Placed<'a>,
    triangle: u32,
    ray: &ShearedRay,
    span: &mut Span,
    side: Side,
    report: Report<'a, '_>,
) {
    if let Some(crossing) = cross_triangle(ray, &placed.shape.mesh().corners(triangle))
        && (span.near..=span.far).contains(&crossing.distance)
        && side.admits(crossing.front_facing)
    {
        let wanted = report(&Found { placed, triangle, crossing });
        if wanted < span.far {
            span.far = wanted;
        }
    }
}
