//! The point of any triangle, segment or cloud that is nearest to a point of the world.
//!
//! Distances are the world's, since a transform that stretches or shears changes which point is nearest. The f32
//! stages only bound them from below, in each shape's own coordinates.

use glam::{DAffine3, DMat3, DVec3, Vec4};

use super::crossings::Found;
use super::hit::Hit;
use crate::bvh::{Leaf, PointWalk, Refine, Stack};
use crate::geom::{
    Bounds, Crossing, Overlap, Plane, Polygon, Probe, area_vector, exp2, kept_shares, nearest_on_triangle,
    share_nearest, tie_margin, weights_of,
};
use crate::query::cutouts;
use crate::query::descent::{Kinds, Participants};
use crate::query::filter::Filter;
use crate::scene::{Placed, Scene, Shape};

/// Bounds the f64 rounding of a point taken into a shape's coordinates, as a share of its distance from their origin.
const LOCAL_ERROR: f64 = exp2(-40);
/// Cosines that differ by less are the same.
const SAME_SLOPE: f64 = 1e-9;

/// Triangles without area take no part, as with rays. `far` is inclusive.
pub fn closest(scene: &Scene, point: DVec3, far: f64, filter: &Filter) -> Option<Hit> {
    let (mut search, participants) =
        (Search { point, far, filter, best: None }, Participants { scene, filter, kinds: Kinds::All });
    let (tree, origin) = participants.tree();
    if !tree.nodes().is_empty() {
        let (probe, mut stack) =
            (Probe::new(point - origin, DVec3::ONE, (point - origin).length() * LOCAL_ERROR), Stack::default());
        let mut walk = PointWalk::new(tree, &probe, None, &mut stack);
        scene.index().note_ray();
        while let Some(leaf) = walk.next_leaf(probe.reach(search.far)) {
            participants.among(&tree.order()[leaf.items()]).for_each(|placed| search.in_object(placed));
        }
    }
    participants.unindexed().for_each(|placed| search.in_object(placed));
    search.best.map(|Candidate { found: found @ Found { placed, triangle, crossing }, .. }| {
        let hit = Hit::from(&found);
        let toward = (point - hit.point).normalize_or(DVec3::Z);
        if placed.shape.is_thin() {
            Hit::on_thin(placed, triangle, crossing.weights.y, hit.distance, toward)
        } else {
            hit
        }
    })
}

struct Candidate<'a> {
    found: Found<'a>,
    /// At a vertex, how nearly one of its two sides there heads for the point; and how squarely the triangle faces it.
    slopes: [f64; 2],
}

impl Candidate<'_> {
    /// Of the triangles round an edge or a vertex, some may turn their backs on a point that is outside. The one that
    /// is nearest to it in angle never does, so that one is taken.
    fn comes_before(&self, other: &Self) -> bool {
        let lead = other.found.crossing.distance - self.found.crossing.distance;
        if lead.abs() > tie_margin(other.found.crossing.distance) {
            return lead > 0.0;
        }
        let leads = [self.slopes[0] - other.slopes[0], self.slopes[1] - other.slopes[1]];
        match leads.into_iter().find(|lead| lead.abs() > SAME_SLOPE) {
            Some(lead) if self.found.placed.object.id == other.found.placed.object.id => lead > 0.0,
            _ => self.found.rank() < other.found.rank(),
        }
    }
}

/// One object as the point sees it.
struct Local<'a> {
    placed: Placed<'a>,
    /// A power of two near the object's scale, which keeps squares in range.
    unit: f64,
    /// From stored coordinates to the world's directions, about the point and in that unit.
    to_offset: DAffine3,
    /// As `Mesh::is_clockwise_after`.
    is_clockwise: bool,
    clip: Vec<Plane>,
}

struct Search<'a, 'f> {
    point: DVec3,
    /// Nothing beyond this is wanted any more.
    far: f64,
    filter: &'f Filter,
    best: Option<Candidate<'a>>,
}

impl<'a> Search<'a, '_> {
    fn in_object(&mut self, placed: Placed<'a>) {
        match placed.object.clip() {
            Some(clip) => clip.parts().for_each(|part| self.in_part(placed, part)),
            None => self.in_part(placed, &[]),
        }
    }

    /// In what some of the object's own planes keep.
    #[inline(never)]
    fn in_part(&mut self, placed: Placed<'a>, own: &[Plane]) {
        let (shape, to_world) = (placed.shape, &placed.frame.to_world);
        let DMat3 { x_axis, y_axis, z_axis } = to_world.matrix3;
        let largest = x_axis.abs().max(y_axis.abs()).max(z_axis.abs()).max_element();
        let unit = f64::from_bits(largest.to_bits() >> 52 << 52);
        let to_offset = DAffine3 {
            matrix3: to_world.matrix3 * unit.recip(),
            translation: (to_world.translation - self.point) * unit.recip(),
        };
        let clip = self.filter.clip.iter().map(|plane| plane.to_local(to_world)).chain(own.iter().copied()).collect();
        let is_clockwise = shape.mesh().is_clockwise_after(&to_offset.matrix3);
        let local = Local { placed, unit, to_offset, is_clockwise, clip };

        let (weights, is_sheared) = axis_weights(&to_offset.matrix3);
        let error = to_offset.translation.abs().element_sum() * LOCAL_ERROR;
        let (probe, mut stack) =
            (Probe::new(placed.frame.point_to_local(self.point), weights, error), Stack::default());
        let refine: Refine = &|bounds| {
            let Bounds { min, max } = bounds.transformed(&to_offset);
            let is_kept = local.clip.iter().all(|plane| plane.classify(bounds) != Overlap::Outside);
            is_kept.then(|| min.max(-max).max(DVec3::ZERO).length_squared())
        };
        let refine = (is_sheared || !local.clip.is_empty()).then_some(refine);
        let mut walk = PointWalk::new(shape.tree(), &probe, refine, &mut stack);
        let mut reach = probe.reach(self.far / unit);
        let Some(mut leaf) = walk.next_leaf(reach) else { return };
        if shape.is_thin() {
            let mut next = Some(leaf);
            while let Some(leaf) = next {
                shape.tree().order()[leaf.items()].iter().for_each(|&element| self.confirm_thin(&local, element));
                next = walk.next_leaf(probe.reach(self.far / unit));
            }
            return;
        }
        shape.note_ray();
        loop {
            let (mut bounds, triangles) = ([Vec4::INFINITY; 2], &shape.tree().order()[leaf.items()]);
            let mut left = leaf_candidates(&probe, shape, leaf, reach, &mut bounds);
            let bounds: &[f32; 8] = bytemuck::must_cast_ref(&bounds);
            // The nearest comes first, and as a rule puts the others out of reach.
            while left != 0 {
                let (mut first, mut others) = (left.trailing_zeros() as usize % 8, left & (left - 1));
                while others != 0 {
                    let other = others.trailing_zeros() as usize % 8;
                    (first, others) =
                        (if bounds[other] < bounds[first] { other } else { first }, others & (others - 1));
                }
                if bounds[first] > reach * reach {
                    break;
                }
                self.confirm(&local, triangles[first]);
                (left, reach) = (left & !(1 << first), probe.reach(self.far / unit));
            }
            let Some(next) = walk.next_leaf(reach) else { return };
            leaf = next;
        }
    }

    #[inline(never)]
    fn confirm(&mut self, local: &Local<'a>, triangle: u32) {
        let mesh = local.placed.shape.mesh();
        let stored @ [a, b, c] = mesh.fetcher().doubles(triangle);
        let DAffine3 { matrix3: DMat3 { x_axis, y_axis, z_axis }, translation } = &local.to_offset;
        let turned = [a, b, c].map(|corner| *x_axis * corner.x + *y_axis * corner.y + *z_axis * corner.z);
        let corners = [turned[0] + *translation, turned[1] + *translation, turned[2] + *translation];
        // From before the move, so that a far point's rounding does not touch it.
        let normal = area_vector(&turned);
        let height = if local.is_clockwise { normal.dot(corners[0]) } else { -normal.dot(corners[0]) };
        let front_facing = height >= 0.0;
        if !self.filter.side.admits(front_facing) {
            return;
        }
        let mut nearest = nearest_on_triangle(&corners, normal);
        if !local.clip.is_empty() {
            let Some(kept) = nearest_unclipped(local, &stored, nearest) else { return };
            nearest = kept;
        }
        if self.filter.passes(&local.placed, triangle, nearest.1) {
            let Some(rim) = self.nearest_round_holes(local, triangle) else { return };
            nearest = rim;
        }
        let (offset, weights) = nearest;
        let length = Some(offset.length()).filter(|length| length.is_finite());
        let length = length.unwrap_or_else(|| (offset * exp2(-600)).length() * exp2(600));
        let distance = length * local.unit;
        if distance <= self.far && area_vector(&stored) != DVec3::ZERO && local.placed.takes_part(triangle) {
            let rise = weights.to_array().iter().position(|&weight| weight == 1.0).map_or(0.0, |vertex| {
                let rise = |step: usize| -(corners[(vertex + step) % 3] - offset).normalize().dot(offset) / length;
                rise(1).max(rise(2))
            });
            let crossing = Crossing { distance, weights, front_facing };
            let slopes = [rise, height.abs() / (normal.length() * length)];
            self.offer(Candidate { found: Found { placed: local.placed, triangle, crossing }, slopes });
        }
    }

    #[inline(never)]
    fn confirm_thin(&mut self, local: &Local<'a>, element: u32) {
        let [from, to, _] = local.placed.shape.mesh().corners(element);
        let Some([first, last]) = kept_shares(from, to, &local.clip, [0.0, 1.0]) else { return };
        let (from, to) = (local.to_offset.transform_point3(from), local.to_offset.transform_point3(to));
        let share = share_nearest(from, to, DVec3::ZERO).clamp(first, last);
        let distance = (if share == 1.0 { to } else { from + (to - from) * share }).length() * local.unit;
        if distance <= self.far && local.placed.takes_part(element) {
            let crossing = Crossing { distance, weights: DVec3::new(1.0 - share, share, 0.0), front_facing: true };
            self.offer(Candidate {
                found: Found { placed: local.placed, triangle: element, crossing },
                slopes: [0.0; 2],
            });
        }
    }

    #[inline]
    fn offer(&mut self, candidate: Candidate<'a>) {
        let distance = candidate.found.crossing.distance;
        if self.best.as_ref().is_none_or(|best| candidate.comes_before(best)) {
            (self.best, self.far) = (Some(candidate), self.far.min(distance + tie_margin(distance)));
        }
    }

    /// For a triangle whose nearest point is in a hole. It is quartered wherever a part's nearest point is in one too,
    /// and nearer than the best so far.
    #[cold]
    fn nearest_round_holes(&self, local: &Local, triangle: u32) -> Option<(DVec3, DVec3)> {
        let [a, b, c] = local.placed.shape.mesh().corners(triangle);
        let (to_stored, mut reach, mut best) = (DMat3::from_cols(a, b, c), self.far / local.unit, None);
        // Each part's corners as weights, its distance, and how often it may still be quartered.
        let mut open = vec![(DVec3::AXES, 0.0, cutouts::halvings(&local.placed, triangle))];
        while let Some(([a, b, c], distance, halvings)) = open.pop() {
            if halvings == 0 || distance > reach {
                continue;
            }
            let (ab, bc, ca) = (a.midpoint(b), b.midpoint(c), c.midpoint(a));
            for part @ [a, b, c] in [[a, ab, ca], [ab, b, bc], [ca, bc, c], [bc, ca, ab]] {
                let stored = part.map(|weights| to_stored * weights);
                let corners = stored.map(|corner| local.to_offset.transform_point3(corner));
                let nearest = nearest_on_triangle(&corners, area_vector(&corners));
                let Some((offset, shares)) = nearest_unclipped(local, &stored, nearest) else { continue };
                let (distance, weights) = (offset.length(), DMat3::from_cols(a, b, c) * shares);
                if distance <= reach && self.filter.passes(&local.placed, triangle, weights) {
                    open.push((part, distance, halvings - 1));
                } else if distance <= reach {
                    (reach, best) = (distance, Some((offset, weights)));
                }
            }
        }
        best
    }
}

/// Weights by which no step is longer than the matrix makes it, and whether some steps are then much too short.
/// They are exact where its columns are square to each other; Gershgorin's theorem bounds what shear takes off.
fn axis_weights(&DMat3 { x_axis, y_axis, z_axis }: &DMat3) -> (DVec3, bool) {
    let lengths = DVec3::new(x_axis.length(), y_axis.length(), z_axis.length());
    let products = DVec3::new(y_axis.dot(z_axis), z_axis.dot(x_axis), x_axis.dot(y_axis));
    let least = 1.0 - products.abs().dot(lengths) / lengths.element_product();
    if least > 0.1 { (lengths * least.sqrt(), least < 0.9999) } else { (DVec3::ZERO, true) }
}

/// Given the offset and weights of a triangle's nearest point, those of the nearest that the planes keep.
#[inline(never)]
fn nearest_unclipped(local: &Local, stored: &[DVec3; 3], nearest: (DVec3, DVec3)) -> Option<(DVec3, DVec3)> {
    let point = DMat3::from_cols(stored[0], stored[1], stored[2]) * nearest.1;
    if local.clip.iter().all(|plane| plane.keeps(point) || stored.iter().all(|&corner| plane.keeps(corner))) {
        return Some(nearest);
    }
    // What is kept is convex and lacks the nearest point, so its own is on its outline.
    let mut polygon = Polygon::default();
    polygon.set_triangle(*stored);
    polygon.clip(&local.clip);
    let (mut from, mut best) = (*polygon.corners().last()?, None::<(DVec3, DVec3)>);
    for &to in polygon.corners() {
        let [start, end] = [from, to].map(|corner| local.to_offset.transform_point3(corner));
        let share = share_nearest(start, end, DVec3::ZERO);
        let offset = start + (end - start) * share;
        if best.is_none_or(|(best, _)| offset.length_squared() < best.length_squared()) {
            best = Some((offset, from + (to - from) * share));
        }
        from = to;
    }
    best.map(|(offset, point)| (offset, weights_of(stored, point)))
}

/// One bit for each triangle of a leaf that may be within reach. It writes the least that their squared distances can be.
#[inline(never)]
fn leaf_candidates(probe: &Probe, shape: &Shape, leaf: Leaf, reach: f32, bounds: &mut [Vec4; 2]) -> u32 {
    let (corners, triangles) = (shape.mesh().fetcher(), &shape.tree().order()[leaf.items()]);
    let (packed, last, mut candidates) = (shape.packed().get(leaf.items()), triangles.len() - 1, 0);
    for (first, bounds) in [0, 4].into_iter().zip(&mut bounds[..=last / 4]) {
        // A batch that is short of four repeats its last triangle, and those bits are then dropped.
        let [p, q, r, s] = [first, last.min(first + 1), last.min(first + 2), last.min(first + 3)];
        let found = probe.triangle_bounds(match packed {
            // SAFETY: a shape packs the triangles of its own mesh, whose number of vertices never changes.
            Some(packed) => unsafe {
                [
                    corners.packed_lanes(packed[p]),
                    corners.packed_lanes(packed[q]),
                    corners.packed_lanes(packed[r]),
                    corners.packed_lanes(packed[s]),
                ]
            },
            None => [
                corners.lanes(triangles[p]),
                corners.lanes(triangles[q]),
                corners.lanes(triangles[r]),
                corners.lanes(triangles[s]),
            ],
        });
        *bounds = Vec4::select(found.cmpgt(Vec4::ZERO), found, Vec4::ZERO);
        candidates |= bounds.cmple(Vec4::splat(reach * reach)).bitmask() << first;
    }
    candidates & ((2 << last) - 1)
}
