//! Finds the triangles that a ray crosses: through the object tree, into each object's own space, through its tree.

use super::Filter;
use crate::bvh::{Stack, Walk};
use crate::geom::{Crossing, Ray, ShearedRay, Sieve, Span, cross_triangle, tie_margin};
use crate::mesh::Corners;
use crate::scene::{Placed, Scene};

#[derive(Clone, Copy)]
pub struct Found<'a> {
    pub placed: Placed<'a>,
    pub triangle: u32,
    pub crossing: Crossing,
}

impl Found<'_> {
    /// What decides between equally near crossings: the lowest object, then the lowest triangle.
    #[inline(always)]
    pub fn rank(&self) -> (u32, u32) {
        (self.placed.object.id, self.triangle)
    }

    #[inline(always)]
    fn comes_before(&self, other: &Self) -> bool {
        let lead = other.crossing.distance - self.crossing.distance;
        if lead.abs() <= tie_margin(other.crossing.distance) { self.rank() < other.rank() } else { lead > 0.0 }
    }
}

/// What a search is for. The nearest is written in place, since V8 makes a call of each copy of this size.
pub enum Goal<'a, 'b> {
    Nearest(&'b mut Option<Found<'a>>),
    All(&'b mut dyn FnMut(Found<'a>)),
}

pub fn search<'a>(scene: &'a Scene, ray: &Ray, span: Span, filter: &Filter, goal: Goal<'a, '_>) {
    let Some(span) = span.clipped(ray, filter.clip.as_slice()) else { return };
    let mut search = Search { ray, span, filter, goal };
    if !scene.index().tree.nodes().is_empty() {
        search.among_indexed(scene);
    }
    for &place in scene.index().loose.as_slice() {
        search.enter(scene.drawn_at(place));
    }
}

struct Search<'a, 'b, 'c> {
    ray: &'b Ray,
    span: Span,
    filter: &'b Filter,
    goal: Goal<'a, 'c>,
}

impl<'a> Search<'a, '_, '_> {
    #[inline(never)]
    fn among_indexed(&mut self, scene: &'a Scene) {
        let (index, mut stack) = (scene.index(), Stack::default());
        let ray = ShearedRay::new(self.ray.origin - index.origin, self.ray.direction);
        let mut walk = Walk::new(&index.tree, &ray, ray.reach_at(self.span.near), &mut stack);
        while let places @ [_, ..] = walk.next_leaf(ray.reach_at(self.span.far)) {
            for &place in places {
                self.enter(scene.indexed_at(place));
            }
        }
    }

    #[inline(always)]
    fn enter(&mut self, placed: Option<Placed<'a>>) {
        if let Some(placed) = &placed
            && self.filter.admits(placed.object)
        {
            self.in_object(placed);
        }
    }

    #[inline(never)]
    fn in_object(&mut self, placed: &Placed<'a>) {
        let (origin, direction) = placed.frame.ray_to_local(self.ray);
        let (ray, mut stack) = (ShearedRay::new(origin, direction), Stack::default());
        let mut walk = Walk::new(placed.shape.tree(), &ray, ray.reach_at(self.span.near), &mut stack);
        let mut far = ray.reach_at(self.span.far);
        let mut leaf = walk.next_leaf(far);
        if leaf.is_empty() {
            return;
        }
        let (corners, sieve) = (placed.shape.mesh().fetcher(), Sieve::new(&ray));
        while !leaf.is_empty() {
            let mut survivors = sift(&sieve, &corners, leaf);
            while survivors != 0 {
                self.confirm(placed, &corners, leaf[survivors.trailing_zeros() as usize], &ray);
                survivors &= survivors - 1;
                far = ray.reach_at(self.span.far);
            }
            leaf = walk.next_leaf(far);
        }
    }

    #[inline(never)]
    fn confirm(&mut self, &placed: &Placed<'a>, corners: &Corners, triangle: u32, ray: &ShearedRay) {
        if let Some(crossing) = cross_triangle(ray, &corners.doubles(triangle))
            && self.span.near <= crossing.distance
            && crossing.distance <= self.span.far
            && self.filter.side.admits(crossing.front_facing)
        {
            match &mut self.goal {
                Goal::Nearest(Some(best)) if !(Found { placed, triangle, crossing }).comes_before(best) => {}
                Goal::Nearest(best) => {
                    **best = Some(Found { placed, triangle, crossing });
                    let wanted = crossing.distance + tie_margin(crossing.distance);
                    self.span.far = if wanted < self.span.far { wanted } else { self.span.far };
                }
                Goal::All(report) => report(Found { placed, triangle, crossing }),
            }
        }
    }
}

/// One bit for each triangle of a leaf that the ray may cross.
#[inline(never)]
fn sift(sieve: &Sieve, corners: &Corners, leaf: &[u32]) -> u32 {
    let Some(last) = leaf.len().checked_sub(1) else { return 0 };
    let (mut first, mut survivors) = (0, 0);
    while first <= last {
        // A batch that is short of four repeats its last triangle, and those bits are then dropped.
        let batch = [
            corners.lanes(leaf[first]),
            corners.lanes(leaf[if first + 1 < last { first + 1 } else { last }]),
            corners.lanes(leaf[if first + 2 < last { first + 2 } else { last }]),
            corners.lanes(leaf[if first + 3 < last { first + 3 } else { last }]),
        ];
        survivors |= sieve.survivors(&batch) << first;
        first += 4;
    }
    survivors & ((2 << last) - 1)
}
