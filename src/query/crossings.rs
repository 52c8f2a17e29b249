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
    let (corners, sieve) = (placed.shape.mesh().fetcher(), Sieve::new(&ray));
    let mut far = ray.reach_at(span.far);
    let (tree, slabs, near) = (placed.shape.tree(), SlabRay::new(&ray), ray.reach_at(span.near));
    tree.walk_ray(
        &slabs,
        near,
        far,
        #[inline(always)]
        |leaf| {
            let (mut first, last) = (0, leaf.len() - 1);
            while first <= last {
                // A batch that is short of four repeats its last triangle, and those bits are then dropped.
                let mut survivors = sieve.survivors(&[
                    corners.lanes(leaf[first]),
                    corners.lanes(leaf[if first < last { first + 1 } else { last }]),
                    corners.lanes(leaf[if first + 1 < last { first + 2 } else { last }]),
                    corners.lanes(leaf[if first + 2 < last { first + 3 } else { last }]),
                ]);
                survivors &= (2 << (last - first)) - 1;
                while survivors != 0 {
                    confirm(&placed, leaf[first + survivors.trailing_zeros() as usize], &ray, span, side, report);
                    survivors &= survivors - 1;
                    far = ray.reach_at(span.far);
                }
                first += 4;
            }
            far
        },
    );
}

#[inline(never)]
fn confirm<'a>(
    &placed: &Placed<'a>,
    triangle: u32,
    ray: &ShearedRay,
    span: &mut Span,
    side: Side,
    report: Report<'a, '_>,
) {
    if let Some(crossing) = cross_triangle(ray, &placed.shape.mesh().fetcher().doubles(triangle))
        && span.near <= crossing.distance
        && crossing.distance <= span.far
        && side.admits(crossing.front_facing)
    {
        let wanted = report(&Found { placed, triangle, crossing });
        if wanted < span.far {
            span.far = wanted;
        }
    }
}
