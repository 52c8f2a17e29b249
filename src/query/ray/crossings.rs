//! Finds the triangles that a ray crosses: through the object tree, into each object's own space, through its tree.

use glam::{DMat3, DVec3, Vec4};

use crate::bvh::{Leaf, RayWalk, Stack};
use crate::geom::{Crossing, Prefilter, Ray, ShearedRay, Span, cross_triangle, tie_margin};
use crate::mesh::Corners;
use crate::query::cutouts::side_of;
use crate::query::descent::{Kinds, Participants};
use crate::query::filter::Filter;
use crate::scene::{Placed, Scene, Shape};

#[derive(Clone, Copy)]
pub struct Found<'a> {
    pub placed: Placed<'a>,
    pub triangle: u32,
    pub crossing: Crossing,
}

impl Found<'_> {
    pub fn rank(&self) -> u64 {
        self.placed.rank_of(self.triangle)
    }

    /// Its object, triangle and distance.
    #[inline]
    pub fn summary(&self) -> (u32, u32, f64) {
        (self.placed.object.id, self.triangle, self.crossing.distance + 0.0)
    }

    #[inline(always)]
    fn yields_to(&self, distance: f64, object: u32, triangle: u32) -> bool {
        let lead = self.crossing.distance - distance;
        let is_tie = lead.abs() <= tie_margin(self.crossing.distance);
        if is_tie { (object, triangle) < (self.placed.object.id, self.triangle) } else { lead > 0.0 }
    }
}

/// The nearest crossing so far.
#[derive(Clone, Copy, Default)]
pub struct Nearest<'a> {
    pub found: Option<Found<'a>>,
    /// Of its triangle. To look them up again would be a wait for memory.
    pub vertices: [u32; 3],
}

/// What a search is for. The nearest is written in place, since V8 makes a call of each copy of this size.
pub enum Goal<'a, 'b> {
    Nearest(&'b mut Nearest<'a>),
    All(&'b mut dyn FnMut(Found<'a>)),
}

pub fn search<'a>(scene: &'a Scene, ray: &Ray, span: Span, filter: &Filter, goal: Goal<'a, '_>) {
    let Some(span) = span.clipped(ray, filter.clip.as_slice()) else { return };
    RaySearch::new(span, filter, goal).among(ray, Participants { scene, filter, kinds: Kinds::Surfaces }, None);
}

/// Every crossing of one object, whatever its state.
pub fn search_object<'a>(placed: &Placed<'a>, ray: &Ray, span: Span, report: &mut dyn FnMut(Found<'a>)) {
    RaySearch { span, filter: Filter::NONE, goal: Goal::All(report), ignores_state: true }.in_object(ray, placed);
}

pub(super) struct RaySearch<'a, 'b, 'c> {
    /// It shrinks as nearer crossings are found.
    pub span: Span,
    filter: &'b Filter,
    goal: Goal<'a, 'c>,
    /// The side that the object shows, and its own planes.
    ignores_state: bool,
}

impl<'a, 'b, 'c> RaySearch<'a, 'b, 'c> {
    #[inline(always)]
    pub fn new(span: Span, filter: &'b Filter, goal: Goal<'a, 'c>) -> Self {
        Self { span, filter, goal, ignores_state: false }
    }

    /// `except` is the id of an object that the tree over objects does not know.
    #[inline(always)]
    pub fn among(&mut self, ray: &Ray, participants: Participants<'a, '_>, except: Option<u32>) {
        if !participants.tree().0.nodes().is_empty() {
            self.among_indexed(ray, participants);
        }
        participants.unindexed().for_each(|placed| {
            if Some(placed.object.id) != except {
                self.in_object(ray, &placed);
            }
        });
    }

    #[inline(never)]
    fn among_indexed(&mut self, world_ray: &Ray, participants: Participants<'a, '_>) {
        let ((tree, origin), mut stack) = (participants.tree(), Stack::default());
        let ray = ShearedRay::new(world_ray.origin - origin, world_ray.direction);
        let mut walk = RayWalk::new(tree, &ray, ray.parameter_at(self.span.near), &mut stack);
        participants.scene.index().note_ray();
        while let Some(leaf) = walk.next_leaf(ray.parameter_at(self.span.far)) {
            participants.among(&tree.order()[leaf.items()]).for_each(|placed| self.in_object(world_ray, &placed));
        }
    }

    #[inline(never)]
    fn in_object(&mut self, ray: &Ray, placed: &Placed<'a>) {
        let (origin, direction) = placed.frame.ray_to_local(ray);
        let (ray, mut stack) = (ShearedRay::new(origin, direction), Stack::default());
        let mut walk = RayWalk::new(placed.shape.tree(), &ray, ray.parameter_at(self.span.near), &mut stack);
        let mut far = ray.parameter_at(self.span.far);
        let Some(mut leaf) = walk.next_leaf(far) else { return };
        let shape = placed.shape;
        shape.note_ray();
        let (corners, prefilter) = (shape.mesh().fetcher(), Prefilter::new(&ray));
        loop {
            let mut candidates = leaf_candidates(&prefilter, &corners, shape, leaf);
            while candidates != 0 {
                self.confirm(placed, &corners, leaf.items().start + candidates.trailing_zeros() as usize, &ray);
                candidates &= candidates - 1;
                far = ray.parameter_at(self.span.far);
            }
            let Some(next) = walk.next_leaf(far) else { return };
            leaf = next;
        }
    }

    /// `item` is an index into the tree's order.
    #[inline(never)]
    pub fn confirm(&mut self, placed: &Placed<'a>, corners: &Corners, item: usize, ray: &ShearedRay) {
        let triangle = placed.shape.tree().order()[item];
        // The packed triangle is in the cache, and the mesh's indices are not.
        let vertices = match placed.shape.packed().get(item) {
            Some(packed) => packed.vertices(),
            None => corners.vertices_of(triangle),
        };
        // SAFETY: a shape packs the triangles of its own mesh, whose number of vertices never changes.
        let corners = unsafe { corners.doubles_at(vertices) };
        // Taken apart, since V8 makes a call of each copy of a whole `Crossing`.
        if let Some(Crossing { distance, weights, front_facing }) = cross_triangle(ray, &corners)
            && let front_facing = (front_facing != placed.shape.mesh().is_clockwise)
            && self.span.near <= distance
            && distance <= self.span.far
            && self.filter.side.admits(front_facing)
            && (side_of(placed, triangle).admits(front_facing) || self.ignores_state)
            && (placed.is_all_there() || self.is_there(placed, triangle, weights))
            && !self.filter.passes(placed, triangle, weights)
        {
            let found = || Found { placed: *placed, triangle, crossing: Crossing { distance, weights, front_facing } };
            match &mut self.goal {
                Goal::Nearest(Nearest { found: Some(best), .. })
                    if !best.yields_to(distance, placed.object.id, triangle) => {}
                Goal::Nearest(best) => {
                    (best.found, best.vertices) = (Some(found()), vertices);
                    let wanted = distance + tie_margin(distance);
                    self.span.far = if wanted < self.span.far { wanted } else { self.span.far };
                }
                Goal::All(report) => report(found()),
            }
        }
    }

    /// Whether a triangle takes part, and its object's own planes keep the crossing.
    #[cold]
    #[inline(never)]
    fn is_there(&self, placed: &Placed, triangle: u32, weights: DVec3) -> bool {
        let [a, b, c] = placed.shape.mesh().corners(triangle);
        let clip = placed.object.clip().filter(|_| !self.ignores_state);
        placed.takes_part(triangle) && clip.is_none_or(|clip| clip.keeps(&[DMat3::from_cols(a, b, c) * weights]))
    }
}

/// One bit for each triangle of a leaf that the ray may cross.
#[inline(never)]
pub(super) fn leaf_candidates(prefilter: &Prefilter, corners: &Corners, shape: &Shape, leaf: Leaf) -> u32 {
    match shape.packed().get(leaf.items()) {
        // SAFETY: a shape packs the triangles of its own mesh, whose number of vertices never changes.
        Some(packed) => in_batches(prefilter, packed, |triangle| unsafe { corners.packed_lanes(triangle) }),
        None => in_batches(prefilter, &shape.tree().order()[leaf.items()], |triangle| corners.lanes(triangle)),
    }
}

#[inline]
fn in_batches<T: Copy>(prefilter: &Prefilter, triangles: &[T], lanes: impl Fn(T) -> [Vec4; 3]) -> u32 {
    let Some(last) = triangles.len().checked_sub(1) else { return 0 };
    let (mut first, mut candidates) = (0, 0);
    while first <= last {
        // A batch that is short of four repeats its last triangle, and those bits are then dropped.
        let batch = [
            lanes(triangles[first]),
            lanes(triangles[last.min(first + 1)]),
            lanes(triangles[last.min(first + 2)]),
            lanes(triangles[last.min(first + 3)]),
        ];
        candidates |= prefilter.candidates(&batch) << first;
        first += 4;
    }
    candidates & ((2 << last) - 1)
}
