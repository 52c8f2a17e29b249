//! The points and lines that lie within a distance of a ray. Each is met at the ray's point that is nearest to it.

use glam::{DAffine3, DVec3};

use super::cast::raycast;
use super::hit::Hit;
use crate::bvh::{RayWalk, Stack, Tree};
use crate::error::Result;
use crate::geom::{Frame, Plane, Ray, ShearedRay, Span, exp2, share_nearest, tie_margin};
use crate::memory::TryGrow;
use crate::mesh::Primitive;
use crate::order;
use crate::query::descent::{Kinds, Participants};
use crate::query::filter::Filter;
use crate::scene::{Placed, Scene};

/// Covers the rounding to f32 of a box that is widened.
const MARGIN_ERROR: f64 = 1.0 + exp2(-18);

#[derive(Clone, Copy)]
struct Passing<'a> {
    placed: Placed<'a>,
    element: u32,
    share: f64,
    distance: f64,
}

impl Passing<'_> {
    fn rank(&self) -> u64 {
        self.placed.rank_of(self.element)
    }

    fn hit(&self, ray: &Ray) -> Hit {
        Hit::on_thin(self.placed, self.element, self.share, self.distance, -ray.direction)
    }
}

/// The nearest hit of any kind.
pub fn raycast_within(scene: &Scene, ray: &Ray, span: Span, threshold: f64, filter: &Filter) -> Option<Hit> {
    let surface = if scene.has_surfaces() { raycast(scene, ray, span, filter) } else { None };
    let far = surface.map_or(span.far, |hit| hit.cap.map_or(hit.distance, |cap| cap.point.distance(ray.origin)));
    let mut best = None::<Passing>;
    search(scene, ray, Span { far: span.far.min(far + tie_margin(far)), ..span }, threshold, filter, &mut |own| {
        let leads = |best: &Passing| (own.distance, own.rank()) < (best.distance, best.rank());
        if best.as_ref().is_none_or(leads) {
            best = Some(own);
        }
        own.distance
    });
    let loses = |own: &Passing| {
        surface.is_some_and(|hit| hit.object < own.placed.object.id && own.distance >= far - tie_margin(far))
    };
    best.filter(|own| !loses(own)).map(|own| own.hit(ray)).or(surface)
}

/// Sorts all of them in among the crossings of surfaces.
pub fn add_thin_hits(
    scene: &Scene,
    ray: &Ray,
    span: Span,
    threshold: f64,
    filter: &Filter,
    hits: &mut Vec<Hit>,
) -> Result<()> {
    let (mut all, mut room) = (Vec::new(), Ok(()));
    search(scene, ray, span, threshold, filter, &mut |own| {
        room = std::mem::replace(&mut room, Ok(())).and_then(|()| all.try_push(own));
        span.far
    });
    room?;
    hits.make_room(all.len())?;
    hits.extend(order::ranked(all.len(), &|at| all[at].rank())?.map(|at| all[at].hit(ray)));
    *hits = order::sorted(hits, &Hit::distance_key)?;
    Ok(())
}

/// Takes what the ray passes, and returns the distance beyond which nothing more is wanted.
type Report<'a, 'r> = &'r mut dyn FnMut(Passing<'a>) -> f64;

fn search<'a>(scene: &'a Scene, ray: &Ray, span: Span, threshold: f64, filter: &Filter, report: Report<'a, '_>) {
    let participants = Participants { scene, filter, kinds: Kinds::Thin };
    let ((tree, origin), mut search) = (participants.tree(), Search { ray, span, threshold, filter, report });
    if !tree.nodes().is_empty() {
        search.walk(tree, &Frame::moved_to(origin), &mut |search, slots| {
            participants.among(slots).for_each(|placed| search.in_object(placed));
        });
    }
    participants.unindexed().for_each(|placed| search.in_object(placed));
}

struct Search<'a, 'r> {
    ray: &'r Ray,
    span: Span,
    threshold: f64,
    filter: &'r Filter,
    report: Report<'a, 'r>,
}

impl<'a> Search<'a, '_> {
    #[inline(never)]
    fn walk(&mut self, tree: &Tree, frame: &Frame, visit: &mut dyn FnMut(&mut Self, &[u32])) {
        let (origin, direction) = frame.ray_to_local(self.ray);
        let (ray, mut stack) = (ShearedRay::new(origin, direction), Stack::default());
        // Beyond this, a margin would make infinities of f32's differences.
        let margin = (frame.local_reach() * (self.threshold * MARGIN_ERROR)).min(DVec3::splat(1e30));
        let mut walk =
            RayWalk::widened(tree, &ray, ray.along_axes(margin), ray.parameter_at(self.span.near), &mut stack);
        while let Some(leaf) = walk.next_leaf(ray.parameter_at(self.span.far)) {
            visit(self, &tree.order()[leaf.items()]);
        }
    }

    fn in_object(&mut self, placed: Placed<'a>) {
        let to_world = &placed.frame.to_world;
        let to_offset = DAffine3 { translation: to_world.translation - self.ray.origin, ..*to_world };
        let clip: Vec<Plane> = self.filter.clip.iter().map(|plane| plane.to_local(to_world)).collect();
        self.walk(placed.shape.tree(), placed.frame, &mut |search, elements| {
            let mut near = search.candidates(&placed, &to_offset, elements);
            while near != 0 {
                search.confirm(placed, &to_offset, &clip, elements[near.trailing_zeros() as usize]);
                near &= near - 1;
            }
        });
    }

    /// One bit for each element of a leaf that comes within the threshold of the ray's line, whatever is cut away.
    #[inline(never)]
    fn candidates(&self, placed: &Placed, to_offset: &DAffine3, elements: &[u32]) -> u32 {
        let (mesh, direction, limit) = (placed.shape.mesh(), self.ray.direction, self.threshold * self.threshold);
        let (corners, is_cloud, mut near) = (mesh.fetcher(), mesh.primitive() == Primitive::Points, 0);
        let across = |stored: DVec3| {
            let offset = to_offset.transform_point3(stored);
            offset - direction * offset.dot(direction)
        };
        for (slot, &element) in elements.iter().enumerate() {
            let [from, to, _] = corners.doubles(element);
            let mut gap = across(from);
            if !is_cloud {
                let to = across(to);
                gap += (to - gap) * share_nearest(gap, to, DVec3::ZERO);
            }
            near |= u32::from(gap.length_squared() <= limit * MARGIN_ERROR) << slot;
        }
        near
    }

    #[inline(never)]
    fn confirm(&mut self, placed: Placed<'a>, to_offset: &DAffine3, clip: &[Plane], element: u32) {
        let [from, to, _] = placed.shape.mesh().corners(element);
        let (from, to) = (to_offset.transform_point3(from), to_offset.transform_point3(to));
        let (direction, mut best) = (self.ray.direction, (f64::INFINITY, 0.0, 0.0));
        placed.for_each_stretch(element, clip, &mut |stretch| {
            let share = share_nearest_ray(from, to, direction, stretch);
            let point = from + (to - from) * share;
            let distance = point.dot(direction).max(0.0);
            let gap = point.distance_squared(direction * distance);
            if gap < best.0 {
                best = (gap, share, distance);
            }
        });
        let (gap, share, distance) = best;
        if gap <= self.threshold * self.threshold && self.span.near <= distance && distance <= self.span.far {
            self.span.far = self.span.far.min((self.report)(Passing { placed, element, share, distance }));
        }
    }
}

/// Where a stretch of a segment is nearest to a ray from the origin. Of one that runs along the ray, that is its first point.
fn share_nearest_ray(from: DVec3, to: DVec3, direction: DVec3, [first, last]: [f64; 2]) -> f64 {
    let (run, across) = (to - from, |vector: DVec3| vector - direction * vector.dot(direction));
    if run == DVec3::ZERO {
        return first;
    }
    let (start, step) = (across(from), across(run));
    let to_origin = (-from.dot(run) / run.length_squared()).clamp(first, last);
    if step.length_squared() <= run.length_squared() * exp2(-80) {
        return to_origin;
    }
    let to_line = (-start.dot(step) / step.length_squared()).clamp(first, last);
    if (from + run * to_line).dot(direction) >= 0.0 { to_line } else { to_origin }
}
