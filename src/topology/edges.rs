//! Which edges are features: borders and creases. Drawing and snapping both ask here, so what is drawn is what snaps.
//!
//! Instances share the answer, so angles are those of the mesh before any transform.

use glam::DVec3;

use super::{Connectivity, HalfEdge};
use crate::error::Result;
use crate::geom::area_vector;
use crate::memory::TryGrow;
use crate::mesh::Mesh;
use crate::order;

/// The cosine of the most that a smooth surface bends at an edge: 20 degrees, with room for rounding.
pub const SMOOTH_COSINE: f64 = 0.939_692_620_785;
/// A triangle that is folded back further than this is a copy, or the back of a two-sided mesh, and says nothing.
const FOLDED_COSINE: f64 = -0.9999;
/// How many triangles that are thinner than a crack are looked across.
const MOST_THIN: usize = 4;

/// A bend is measured as the distance between two unit normals. This is 40 degrees; an octagon's bends are sharper.
pub const SHARPEST_FACET: f64 = 0.684;
/// Where a fillet meets a plane, it bends half as much as between its own facets.
const LEAST_FACET_SHARE: f64 = 0.3;
/// Facets of one curve are no more than this many times as wide as each other.
const FACET_RATIO: f64 = 3.0;
/// How many flat edges are crossed to find a facet's far side.
const FACET_STEPS: u32 = 2;

/// Noise bends by no more than 80 degrees, at edges of no more than this share of the mesh's size.
const NOISE_LIMITS: (f64, f64) = (1.286, 1.0 / 30.0);
/// An edge is level beside a bend that is this many times its own.
const LEVEL_RATIO: f64 = 30.0;
/// Four strips of this many edges are looked at for noise.
const STRIP_EDGES: usize = 6;
/// A needle is this many times as long as it is wide, and counts as so many level edges.
const NEEDLE: (f64, usize) = (8.0, 3);

/// A place along a half-edge: its share of the way, and a half-edge that starts there.
pub type Stop = (f64, HalfEdge);

#[derive(Clone, Copy)]
pub struct EdgeClassifier<'a> {
    pub mesh: &'a Mesh,
    pub connectivity: &'a Connectivity,
}

impl EdgeClassifier<'_> {
    /// The cosine of the bend, where an edge is plainly no feature. That settles nearly all.
    pub fn smooth_cosine(self, own: HalfEdge) -> Option<f64> {
        if self.connectivity.is_degenerate(own.triangle()) {
            return Some(1.0);
        }
        Some(self.cosine(own, self.connectivity.twin(own)?)).filter(|&cosine| cosine >= SMOOTH_COSINE)
    }

    /// Visits the stretches of a half-edge where a neighbour bends away, and where it has none.
    pub fn for_each_feature(self, own: HalfEdge, visit: &mut dyn FnMut([Stop; 2]) -> Result<()>) -> Result<()> {
        if self.smooth_cosine(own).is_some() || self.is_thin(own) {
            return Ok(());
        }
        let ([from, to], first, last) = (own.ends(self.mesh), (0.0, own), (1.0, own.next()));
        // The search for seams passes over overlaps of a few hairlines.
        let least = 4.0 * self.connectivity.hairline().beside(from.distance(to)) / from.distance(to);
        let stop =
            |corner: HalfEdge| match (corner.ends(self.mesh)[0] - from).dot(to - from) / from.distance_squared(to) {
                share if share <= least / 4.0 => first,
                share if share >= 1.0 - least / 4.0 => last,
                share => (share, corner),
            };
        let (mut covered, mut visited) = (Vec::new(), None);
        for other in self.connectivity.surface_across(own) {
            let Some(beyond) = self.past_thin(other) else { continue };
            let (cosine, [start, end]) =
                (self.half_plane(own).dot(-self.half_plane(beyond)), [other, other.next()].map(stop));
            let stretch = if start.0 < end.0 { [start, end] } else { [end, start] };
            if cosine > FOLDED_COSINE {
                covered.try_push(stretch)?;
                if cosine < SMOOTH_COSINE && self.is_crease(own, other) && visited.replace(stretch) != Some(stretch) {
                    visit(stretch)?;
                }
            }
        }
        covered.try_push([last; 2])?;
        let mut reached = first;
        for [start, end] in
            order::ranked(covered.len(), &|at| order::float_key(covered[at][0].0))?.map(|at| covered[at])
        {
            if start.0 - reached.0 > least {
                visit([reached, start])?;
            }
            reached = if end.0 > reached.0 { end } else { reached };
        }
        Ok(())
    }

    /// Whether its triangle reaches no further from it than a crack may be wide, so that its normal may be noise.
    pub fn is_thin(self, own: HalfEdge) -> bool {
        let corners = own.corners(self.mesh);
        let length = corners[0].distance(corners[1]);
        area_vector(&corners).length() <= length * self.connectivity.hairline().beside(length)
    }

    /// Whether a bend is no more than the roughness of the surface round an edge, as on a scan. A made surface
    /// shows itself by level edges, if only the diagonals of its quads, and by needles.
    pub fn is_noise(self, own: HalfEdge, bend: f64) -> bool {
        let ([from, to], Some(twin)) = (own.ends(self.mesh), self.connectivity.twin(own)) else { return false };
        if bend > NOISE_LIMITS.0 || from.distance(to) > self.connectivity.size() * NOISE_LIMITS.1 {
            return false;
        }
        let (level_cosine, mut seen, mut level) = (1.0 - (bend / LEVEL_RATIO) * (bend / LEVEL_RATIO) / 2.0, 0, 0);
        for strip in 0..4 {
            let mut entry = if strip < 2 { own } else { twin };
            for step in strip..strip + STRIP_EDGES {
                let exit = if step % 2 == 0 { entry.next() } else { entry.previous() };
                let Some(next) = self.connectivity.twin(exit) else { break };
                let corners @ [a, b, c] = exit.corners(self.mesh);
                let longest = a.distance_squared(b).max(b.distance_squared(c)).max(c.distance_squared(a));
                level += usize::from(longest > area_vector(&corners).length() * NEEDLE.0) * NEEDLE.1;
                level += usize::from(self.cosine(exit, next) >= level_cosine);
                (entry, seen) = (next, seen + 1);
                if level >= 2 * STRIP_EDGES {
                    return false;
                }
            }
        }
        seen >= STRIP_EDGES && level * 2 < seen
    }

    /// Of an edge that bends more than a smooth surface does.
    fn is_crease(self, own: HalfEdge, other: HalfEdge) -> bool {
        !self.is_between_facets(own) && !self.is_noise(own, (2.0 - 2.0 * self.cosine(own, other)).sqrt())
    }

    /// Whether the surface goes on bending in the same way on both sides of a slight bend, as on a coarse fillet.
    fn is_between_facets(self, own: HalfEdge) -> bool {
        let Some((other, turn)) = self.slight_turn(own) else { return false };
        let ratio = self.area(own).length() / self.area(other).length();
        ratio.max(ratio.recip()) <= FACET_RATIO
            && self.bends_on(other, turn, FACET_STEPS)
            && self.bends_on(own, -turn, FACET_STEPS)
    }

    /// The only half-edge across, and how the normal changes there. None at a sharp bend, or where the winding changes.
    fn slight_turn(self, own: HalfEdge) -> Option<(HalfEdge, DVec3)> {
        let mut across = self.connectivity.surface_across(own);
        let other =
            across.next().filter(|&other| self.connectivity.are_opposed(own, other) && across.next().is_none())?;
        let turn = self.area(other).normalize() - self.area(own).normalize();
        (turn.length() <= SHARPEST_FACET).then_some((other, turn))
    }

    /// Whether the facet that is entered by a half-edge can be left with a turn like the one that led into it.
    fn bends_on(self, entry: HalfEdge, turn: DVec3, steps: u32) -> bool {
        [entry.next(), entry.previous()].into_iter().any(|exit| {
            let Some((other, next)) = self.slight_turn(exit) else { return false };
            let share = next.dot(turn) / turn.length_squared();
            share >= LEAST_FACET_SHARE
                || (steps > 0 && share > -LEAST_FACET_SHARE && self.bends_on(other, turn, steps - 1))
        })
    }

    /// What lies beyond thin triangles is compared across them, as across a crack. None where nothing does.
    fn past_thin(self, mut entry: HalfEdge) -> Option<HalfEdge> {
        for _ in 0..MOST_THIN {
            if self.is_thin(entry) {
                let [from, to, apex] = entry.corners(self.mesh);
                let exit = if to.distance(apex) > from.distance(apex) { entry.next() } else { entry.previous() };
                entry = self.connectivity.surface_across(exit).next()?;
            }
        }
        Some(entry)
    }

    /// The direction in which a triangle leaves an edge. Winding cannot affect it.
    #[inline(never)]
    fn half_plane(self, own: HalfEdge) -> DVec3 {
        let [from, to, apex] = own.corners(self.mesh);
        (apex - from).reject_from(to - from).normalize()
    }

    /// Of the bend between two half-edges that meet.
    #[inline(never)]
    fn cosine(self, own: HalfEdge, other: HalfEdge) -> f64 {
        let (first, second) = (self.area(own), self.area(other));
        let cosine = first.dot(second) / (first.length_squared() * second.length_squared()).sqrt();
        if self.connectivity.are_opposed(own, other) { cosine } else { -cosine }
    }

    #[inline(never)]
    fn area(self, own: HalfEdge) -> DVec3 {
        area_vector(&self.mesh.fetcher().doubles(own.triangle()))
    }
}
