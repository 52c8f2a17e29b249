//! The nearest crossings of many rays, which go through a mesh's tree together.

use bytemuck::Zeroable;
use glam::{DVec3, Vec4};

use super::crossings::{Goal, Nearest, RaySearch, leaf_candidates};
use crate::bvh::{Lanes, RAY_LANES, RayWalks};
use crate::geom::{Prefilter, Ray, ShearedRay, Span};
use crate::query::descent::{Kinds, Participants};
use crate::query::filter::Filter;
use crate::scene::{Placed, Scene};

/// Takes the index of a ray, and an object, triangle and distance. A later call for the same ray replaces an earlier one.
type Report<'r> = &'r mut dyn FnMut(usize, (u32, u32, f64));

/// A ray in its lane.
#[derive(Clone, Copy)]
struct Cast<'a> {
    index: usize,
    ray: ShearedRay,
    span: Span,
    best: Nearest<'a>,
    has_met_leaf: bool,
    /// As `leaf_candidates` gave them for its leaf, and that leaf's first item.
    candidates: (u32, usize),
}

pub struct ManyRays<'a, 'f> {
    participants: Participants<'a, 'f>,
    /// The object that the rays go through together. Each takes the others by itself.
    shared: Placed<'a>,
    has_others: bool,
}

impl<'a, 'f> ManyRays<'a, 'f> {
    /// They share the largest of the objects that no tree over objects knows, as in a scene of one or two. None without any, or with caps.
    pub fn new(scene: &'a Scene, filter: &'f Filter) -> Option<Self> {
        let participants = Participants { scene, filter, kinds: Kinds::Surfaces };
        let (mut shared, mut count) = (None::<Placed>, participants.tree().0.nodes().len());
        for placed in participants.unindexed() {
            count += 1;
            if placed.shape.tree().nodes().len() > shared.map_or(0, |shared| shared.shape.tree().nodes().len()) {
                shared = Some(placed);
            }
        }
        Some(Self { participants, shared: shared.filter(|_| !filter.cap)?, has_others: count > 1 })
    }

    /// What `nearest` gives for each origin and direction. Nothing is reported of a miss.
    pub fn cast(&self, rays: &[[DVec3; 2]], span: Span, walks: &mut RayWalks, report: Report) {
        let ray = ShearedRay::new(DVec3::ZERO, DVec3::Z);
        let mut casts =
            [Cast { index: 0, ray, span, best: Nearest::default(), has_met_leaf: false, candidates: (0, 0) };
                RAY_LANES];
        let [mut free, mut at_leaves, mut crossing] = <[Lanes; 3]>::zeroed();
        (0..RAY_LANES).for_each(|lane| free.push_if(lane, true));
        let mut next = 0;
        loop {
            next = self.start(rays, next, span, &mut free, &mut casts, walks, report);
            if walks.is_idle() {
                return;
            }
            walks.advance(self.shared.shape.tree(), &mut at_leaves, &mut free);
            self.fetch(&at_leaves, walks);
            self.sift(&mut at_leaves, &mut crossing, &mut casts, walks);
            self.confirm(&mut crossing, &mut casts, walks, report);
        }
    }

    /// Puts the rays from `next` on into the free lanes. Returns the first that is left.
    #[allow(clippy::too_many_arguments, reason = "each is borrowed by itself")]
    #[inline(never)]
    fn start(
        &self,
        rays: &[[DVec3; 2]],
        mut next: usize,
        span: Span,
        free: &mut Lanes,
        casts: &mut [Cast<'a>; RAY_LANES],
        walks: &mut RayWalks,
        report: Report,
    ) -> usize {
        let filter = self.participants.filter;
        for lane in free.drain() {
            let cast = &mut casts[lane];
            while let Some(&[origin, direction]) = rays.get(next) {
                next += 1;
                let Some(ray) = Ray::new(origin, direction) else { continue };
                let Some(span) = span.clipped(&ray, &filter.clip) else { continue };
                (cast.index, cast.span, cast.best.found, cast.has_met_leaf) = (next - 1, span, None, false);
                if self.has_others {
                    self.among_others(ray, cast, report);
                }
                let (origin, direction) = self.shared.frame.ray_to_local(&ray);
                let ray = ShearedRay::new(origin, direction);
                walks.start(lane, &ray, ray.parameter_at(cast.span.near), ray.parameter_at(cast.span.far));
                cast.ray = ray;
                break;
            }
        }
        next
    }

    #[inline(never)]
    fn among_others(&self, ray: Ray, cast: &mut Cast<'a>, report: Report) {
        let mut search = RaySearch::new(cast.span, self.participants.filter, Goal::Nearest(&mut cast.best));
        search.among(&ray, self.participants, Some(self.shared.object.id));
        cast.span = search.span;
        cast.best.found.iter().for_each(|found| report(cast.index, found.summary()));
    }

    /// Reads a little of each leaf. WebAssembly has no prefetch, but in so short a loop many reads are under way at once.
    #[inline(never)]
    fn fetch(&self, at_leaves: &Lanes, walks: &RayWalks) {
        let (shape, corners, mut sum) = (self.shared.shape, self.shared.shape.mesh().fetcher(), Vec4::ZERO);
        let (order, mut numbers) = (shape.tree().order(), 0);
        for lane in at_leaves.iter() {
            let Some(leaf) = walks.leaf(lane) else { continue };
            let items = leaf.items();
            numbers ^= order[items.start];
            if let (Some(&first), Some(&last)) = (shape.packed().get(items.start), shape.packed().get(items.end - 1)) {
                // SAFETY: a shape packs the triangles of its own mesh, whose number of vertices never changes.
                let ([a, _, b], [c, d, _]) = unsafe { (corners.packed_lanes(first), corners.packed_lanes(last)) };
                sum += a + b + (c + d);
            }
        }
        std::hint::black_box((sum, numbers));
    }

    /// Lists the lanes whose rays may cross a triangle of their leaf.
    #[inline(never)]
    fn sift(&self, at_leaves: &mut Lanes, crossing: &mut Lanes, casts: &mut [Cast; RAY_LANES], walks: &RayWalks) {
        let (shape, corners) = (self.shared.shape, self.shared.shape.mesh().fetcher());
        let mut first_leaves = 0;
        for lane in at_leaves.drain() {
            let (cast, Some(leaf)) = (&mut casts[lane], walks.leaf(lane)) else { continue };
            let candidates = leaf_candidates(&Prefilter::new(&cast.ray), &corners, shape, leaf);
            cast.candidates = (candidates, leaf.items().start);
            crossing.push_if(lane, candidates != 0);
            first_leaves += u32::from(!std::mem::replace(&mut cast.has_met_leaf, true));
        }
        (0..first_leaves).for_each(|_| shape.note_ray());
    }

    #[inline(never)]
    fn confirm(&self, crossing: &mut Lanes, casts: &mut [Cast<'a>; RAY_LANES], walks: &mut RayWalks, report: Report) {
        let corners = self.shared.shape.mesh().fetcher();
        for lane in crossing.drain() {
            let cast = &mut casts[lane];
            let mut search = RaySearch::new(cast.span, self.participants.filter, Goal::Nearest(&mut cast.best));
            let (mut candidates, first) = cast.candidates;
            while candidates != 0 {
                search.confirm(&self.shared, &corners, first + candidates.trailing_zeros() as usize, &cast.ray);
                candidates &= candidates - 1;
            }
            cast.span = search.span;
            if let Some(found) = &cast.best.found {
                report(cast.index, found.summary());
                walks.shorten(lane, cast.ray.parameter_at(cast.span.far));
            }
        }
    }
}
