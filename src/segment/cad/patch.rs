//! Grows a patch from a seed for as long as the facets stay on one surface, and fits that surface to the patch.

use glam::DVec3;

use super::facets::{Facets, MOST_CORNERS};
use super::fit::Fit;
use super::lists::Marks;
use super::surface::{FaceKind, Foot, Surface};
use super::tolerances::Tolerances;
use crate::error::Result;
use crate::geom::area_vector;
use crate::memory::TryGrow;
use crate::task::Pace;

/// How often a patch that is stuck is fitted again.
const MOST_ROUNDS: usize = 12;
/// A fit takes the corners of about this many facets.
const FITTED_FACETS: usize = 24;
/// The cosine of the angle by which a facet may lean from its surface.
const UPRIGHT: f64 = 0.75;
/// A facet spans at most the chord of 62 degrees, and this many times what is usual in its face. A wider one is a flat
/// that was cut into the face.
const WIDEST: (f64, f64) = (1.03, 2.6);
/// Facets of two faces can lie in one plane, as they do at an inflection. Such a facet has at most so many triangles.
const MOST_MERGED: usize = 6;
/// A surface takes it with this share of its area, or with this share in one triangle.
const LEAST_SHARE: (f64, f64) = (0.45, 0.9);
const COST_OF_A_FACET: usize = 24;
const COST_OF_A_FIT: usize = 2000;

/// A facet on a surface.
#[derive(Clone, Copy)]
pub struct Member {
    pub facet: u32,
    /// The chord that it spans round the axis and along the profile, on a circle of radius 1.
    pub spans: [f32; 2],
    /// Whether some of its triangles are not on the surface.
    pub is_partial: bool,
}

impl Member {
    /// A flat that is cut into a round face has its corners on it too.
    fn is_flat(&self, mesh: &Facets, usual_spans: [f64; 2]) -> bool {
        let is_wide = (0..2).any(|way| f64::from(self.spans[way]) > usual_spans[way] * WIDEST.1 + 1e-2);
        is_wide && mesh.corners.of(self.facet).len() > 3
    }
}

pub struct Patch {
    pub surface: Surface,
    pub guess: Surface,
    /// A sample of its vertices.
    pub points: Vec<DVec3>,
    /// The root mean square of its vertices' distances.
    pub scatter: f64,
    /// Whether it showed its surface with no allowance for strays.
    pub is_exact: bool,
    pub members: Vec<Member>,
    /// The facets beside it that are not on the surface.
    pub rim: Vec<u32>,
    pub usual_spans: [f64; 2],
}

/// None unless it lies on the surface. A mesh boolean cuts facets, so where one has more than four corners, the others
/// may lie inside a cylinder or cone.
#[inline(never)]
pub fn member(mesh: &Facets, surface: &Surface, tolerance: f64, facet: u32) -> Option<Member> {
    let (corners, triangles) = (mesh.corners.of(facet), mesh.triangles.members.of(facet));
    let may_be_cut = corners.len() > 4 && !surface.is_doubly_curved();
    let (mut spans, mut depth) = (Spans::default(), 0.0f64);
    for &corner in corners {
        let foot = surface.foot(mesh.point(corner));
        if foot.distance.abs() <= tolerance {
            spans.include(surface, &foot);
        } else {
            // As a share of the radius. No facet sags by 1.
            depth = depth.max(if may_be_cut && foot.distance < 0.0 { -foot.distance / foot.from_axis } else { 1.0 });
            if depth >= 1.0 {
                break;
            }
        }
    }
    let is_partial = depth > spans.squares[0] / 6.0 || spans.count < corners.len().min(4);
    if is_partial {
        if !(2..=MOST_MERGED).contains(&triangles.len()) {
            return None;
        }
        let (mut count, mut area) = (0, 0.0);
        spans = Spans::default();
        for corners in triangles.iter().map(|&triangle| mesh.region.positions(triangle)) {
            if surface.holds(&corners, tolerance) {
                (count, area) = (count + 1, area + area_vector(&corners).length() / 2.0);
                corners.into_iter().for_each(|corner| spans.include(surface, &surface.foot(corner)));
            }
        }
        if area < mesh.facet(facet).area * if count > 1 { LEAST_SHARE.0 } else { LEAST_SHARE.1 } {
            return None;
        }
    }
    let (own, widest) = (mesh.facet(facet).normal(), spans.squares[0].max(spans.squares[1]));
    let is_upright = own == DVec3::ZERO || own.dot(spans.normal).abs() >= UPRIGHT * spans.normal.length();
    let spans = [spans.squares[0].sqrt() as f32, spans.squares[1].sqrt() as f32];
    (is_upright && widest <= WIDEST.0 * WIDEST.0).then_some(Member { facet, spans, is_partial })
}

/// Of some points on a surface: for each bearing the two that are farthest apart, and the square of that chord.
#[derive(Default)]
struct Spans {
    count: usize,
    normal: DVec3,
    ends: [[DVec3; 2]; 2],
    squares: [f64; 2],
}

impl Spans {
    fn include(&mut self, surface: &Surface, foot: &Foot) {
        self.count += 1;
        if surface.is_pole(foot) {
            return;
        }
        if self.normal == DVec3::ZERO {
            self.ends = [[foot.bearings[0]; 2], [foot.bearings[1]; 2]];
        }
        self.normal += foot.normal;
        for way in 0..1 + usize::from(surface.kind == FaceKind::Torus) {
            let (bearing, ends) = (foot.bearings[way], &mut self.ends[way]);
            let reach = [bearing.distance_squared(ends[0]), bearing.distance_squared(ends[1])];
            let kept = usize::from(reach[1] > reach[0]);
            if reach[kept] > self.squares[way] {
                (ends[1 - kept], self.squares[way]) = (bearing, reach[kept]);
            }
        }
    }
}

pub struct Grower<'a> {
    mesh: &'a Facets,
    met: Marks,
    /// The members of the last patch.
    pub taken: Marks,
    vertices: Marks,
}

impl<'a> Grower<'a> {
    pub fn new(mesh: &'a Facets) -> Result<Self> {
        let (met, taken) = (Marks::new(mesh.count())?, Marks::new(mesh.count())?);
        Ok(Self { mesh, met, taken, vertices: Marks::new(mesh.region.points.len())? })
    }

    /// None where the seed is not on the surface that `points` give.
    pub async fn grow(
        &mut self,
        seed: u32,
        (guess, mut points): (Surface, Vec<DVec3>),
        tolerances: &Tolerances,
        may_enter: &dyn Fn(u32) -> bool,
        pace: &Pace,
    ) -> Result<Option<Patch>> {
        let Some(Fit { surface, scatter, .. }) = Fit::new(guess, &mut points, tolerances) else { return Ok(None) };
        let (members, rim) = (Vec::new(), vec![seed]);
        let mut patch = Patch { surface, guess, points, scatter, is_exact: false, members, rim, usual_spans: [0.0; 2] };
        self.met.clear();
        self.met.insert(seed);
        for _ in 0..MOST_ROUNDS {
            let (before, tolerance) = (patch.members.len(), tolerances.of(&patch.surface));
            self.spread(&mut patch, tolerance, &|member| may_enter(member.facet), pace).await?;
            if patch.members.len() < 3 {
                return Ok(None);
            }
            if patch.members.len() == before {
                break;
            }
            pace.spend(COST_OF_A_FIT);
            self.refit(&mut patch, tolerances);
        }
        self.drop_flats(&mut patch)?;
        pace.spend(patch.members.len());
        Ok(self.taken.has(seed).then_some(patch))
    }

    /// Goes on with the last patch, an exact one, over the facets whose corners stray.
    pub async fn take_strays(&mut self, patch: &mut Patch, may_enter: &dyn Fn(u32) -> bool, pace: &Pace) -> Result<()> {
        let (mesh, surface, usual_spans) = (self.mesh, patch.surface, patch.usual_spans);
        // Only vertices on a face's edge stray.
        let is_exact = |&corner: &u32| surface.holds(&[mesh.point(corner)], mesh.tolerances.noise);
        // What lies beyond the ends of a cylinder or cone is the start of a blend.
        let heights = patch.points.iter().map(|&point| surface.axis.dot(point));
        let (low, high) = heights.fold((f64::MAX, f64::MIN), |(low, high), height| (low.min(height), high.max(height)));
        let is_wanted = |member: &Member| {
            let corners = mesh.corners.of(member.facet);
            let height =
                corners.iter().map(|&corner| surface.axis.dot(mesh.point(corner))).sum::<f64>() / corners.len() as f64;
            let is_level = surface.is_doubly_curved() || (low..high).contains(&height);
            is_level && may_enter(member.facet) && !member.is_flat(mesh, usual_spans) && corners.iter().any(is_exact)
        };
        let before = patch.members.len();
        let tolerance = mesh.tolerances.of(&surface) * if surface.is_doubly_curved() { 0.25 } else { 1.0 };
        self.spread(patch, tolerance, &is_wanted, pace).await?;
        // A few facets of a cylinder may have lain on a cone by chance.
        if patch.members.len() > before && surface.kind == FaceKind::Cone {
            self.refit(patch, &mesh.tolerances);
        }
        Ok(())
    }

    /// Floods from the rim.
    async fn spread(
        &mut self,
        patch: &mut Patch,
        tolerance: f64,
        is_wanted: &dyn Fn(&Member) -> bool,
        pace: &Pace,
    ) -> Result<()> {
        let mut waiting = std::mem::take(&mut patch.rim);
        pace.repeat(&mut |next| {
            let Some(&facet) = waiting.get(next) else { return Ok(None) };
            if let Some(member) = member(self.mesh, &patch.surface, tolerance, facet).filter(is_wanted) {
                patch.members.try_push(member)?;
                for hinge in self.mesh.hinges.of(facet) {
                    if self.met.insert(hinge.other) {
                        waiting.try_push(hinge.other)?;
                    }
                }
            } else {
                patch.rim.try_push(facet)?;
            }
            Ok(Some(COST_OF_A_FACET))
        })
        .await
    }

    /// Corners of the rim that have only just missed take part: the fit may have been unsure there.
    fn refit(&mut self, patch: &mut Patch, tolerances: &Tolerances) {
        let (mesh, reach) = (self.mesh, tolerances.of(&patch.surface) * 3.0);
        patch.points.clear();
        self.vertices.clear();
        let members = patch.members.iter().rev().step_by((patch.members.len() / FITTED_FACETS) | 1);
        let rim =
            &patch.rim[..if patch.members.len() < FITTED_FACETS { patch.rim.len().min(FITTED_FACETS) } else { 0 }];
        for facet in members.map(|member| member.facet).chain(rim.iter().copied()) {
            let corners = mesh.corners.of(facet);
            for &corner in &corners[..if corners.len() > MOST_CORNERS { 0 } else { corners.len() }] {
                if self.vertices.insert(corner) && patch.surface.distance(mesh.point(corner)).abs() <= reach {
                    patch.points.push(mesh.point(corner));
                }
            }
        }
        if let Some(fit) = Fit::new(patch.surface, &mut patch.points, tolerances) {
            let fit = fit.simplified(&patch.points, tolerances);
            (patch.surface, patch.scatter) = (fit.surface, fit.scatter);
        }
    }

    fn drop_flats(&mut self, patch: &mut Patch) -> Result<()> {
        for (way, usual) in patch.usual_spans.iter_mut().enumerate() {
            // Each facet counts by its length, so that neither a wide one nor many small ones sway the mean.
            let (mut area, mut length) = (0.0, f64::MIN_POSITIVE);
            for member in patch.members.iter().filter(|member| member.spans[way] > 1e-3) {
                let own = self.mesh.facet(member.facet).area;
                (area, length) = (area + own, length + own / f64::from(member.spans[way]));
            }
            *usual = area / length;
        }
        self.taken.clear();
        patch.rim.make_room(patch.members.len())?;
        patch.members.retain(|member| {
            let is_flat = member.is_flat(self.mesh, patch.usual_spans);
            if is_flat {
                patch.rim.push(member.facet)
            } else {
                _ = self.taken.insert(member.facet)
            }
            !is_flat
        });
        Ok(())
    }
}
