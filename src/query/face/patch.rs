//! Grows a patch from a seed for as long as the vertices stay on one surface, and fits that surface to the patch.

use glam::DVec3;

use super::fit::Fit;
use super::surface::{FaceKind, Foot, Surface};
use super::tessellation::{Facet, Tessellation};
use crate::error::Result;
use crate::memory::{self, TryGrow};

const MAX_ROUNDS: usize = 8;
/// A fit takes the corners of about this many triangles.
const FITTED_TRIANGLES: usize = 48;
/// The cosine of the angle by which a facet may lean from its surface.
const UPRIGHT: f64 = 0.75;
/// A facet spans at most the chord of 62 degrees, and this many times what is usual in its face. A wider one is a flat
/// that was cut into the face.
const WIDEST: (f64, f64) = (1.03, 2.6);
const MAX_LEVERAGE: f64 = 200.0;
/// While a surface is only a guess, its patch is cut short at this many triangles.
const TRIAL: usize = 2048;

pub struct Patch {
    pub fit: Fit,
    /// The seed comes first.
    pub triangles: Vec<u32>,
    /// Sides of the patch, each with the side across it that is not.
    pub rim: Vec<(u32, u32)>,
    pub area: f64,
    /// For each bearing, the chord that a facet spans: on average by area, and at most.
    pub usual_span: [f64; 2],
    pub widest_span: [f64; 2],
    /// Whether some vertex was let in because the fit is not sure there.
    is_extrapolated: bool,
    allowed_span: [f64; 2],
    /// How many triangles have had their neighbours tried.
    pub reached: usize,
}

/// Tells the triangles that the current flood has met, without being cleared in between.
pub struct Visits {
    stamps: Vec<u32>,
    now: u32,
}

impl Visits {
    pub fn new(count: usize) -> Result<Self> {
        Ok(Self { stamps: memory::zeroed(count)?, now: 0 })
    }

    pub fn begin(&mut self) {
        if self.now > u32::MAX - 4 {
            self.stamps.fill(0);
            self.now = 0;
        }
        self.now += 2;
    }

    /// Whether it was taken, if it has been met.
    pub fn get(&self, triangle: u32) -> Option<bool> {
        self.stamps[triangle as usize].checked_sub(self.now).map(|taken| taken == 1)
    }

    pub fn set(&mut self, triangle: u32, is_taken: bool) {
        self.stamps[triangle as usize] = self.now + u32::from(is_taken);
    }
}

impl Patch {
    /// `points` are the first vertices to fit. None where the seed is not on the surface that they give.
    pub fn grow(
        mesh: &Tessellation,
        visits: &mut Visits,
        seed: u32,
        surface: Surface,
        points: &mut Vec<DVec3>,
    ) -> Result<Option<Self>> {
        let Some(mut fit) = Fit::new(surface, points, mesh.tolerance(&surface)) else { return Ok(None) };
        let (mut widest, mut count) = ([WIDEST.0; 2], 0);
        for round in 0.. {
            let mut patch = Self::flood(mesh, visits, seed, fit, widest, round < MAX_ROUNDS)?;
            let is_done = round >= MAX_ROUNDS || (patch.triangles.len() == count && !patch.is_extrapolated);
            if patch.triangles.len() > 1 && !is_done {
                let has_grown = std::mem::replace(&mut count, patch.triangles.len()) < count;
                widest = patch.usual_span.map(|usual| WIDEST.0.min(usual * WIDEST.1 + 1e-3));
                let refit = patch.refit(mesh, points);
                if !has_grown || refit.is_none() {
                    patch = Self::flood(mesh, visits, seed, refit.unwrap_or(patch.fit), widest, false)?;
                } else {
                    fit = refit.unwrap_or(patch.fit);
                    continue;
                }
            }
            patch.peel(mesh, visits)?;
            return Ok((visits.get(seed) == Some(true)).then_some(patch));
        }
        Ok(None)
    }

    fn refit(&self, mesh: &Tessellation, points: &mut Vec<DVec3>) -> Option<Fit> {
        let (surface, tolerance) = (self.fit.surface, mesh.tolerance(&self.fit.surface));
        points.clear();
        for &triangle in self.triangles.iter().step_by((self.triangles.len() / FITTED_TRIANGLES) | 1) {
            for corner in mesh.facet(triangle).corners {
                let is_new = !points[points.len().saturating_sub(6)..].contains(&corner);
                points.extend(
                    (is_new && self.is_on(mesh, corner, &surface.foot(corner), tolerance, true)).then_some(corner),
                );
            }
        }
        Fit::new(surface, points, tolerance)
    }

    pub fn is_cut_short(&self) -> bool {
        self.reached < self.triangles.len()
    }

    fn flood(
        mesh: &Tessellation,
        visits: &mut Visits,
        seed: u32,
        fit: Fit,
        allowed_span: [f64; 2],
        extrapolates: bool,
    ) -> Result<Self> {
        let (triangles, rim, none) = (Vec::new(), Vec::new(), [0.0; 2]);
        let mut patch = Self {
            fit,
            triangles,
            rim,
            area: 0.0,
            usual_span: none,
            widest_span: none,
            is_extrapolated: false,
            allowed_span,
            reached: 0,
        };
        visits.begin();
        visits.set(seed, patch.take(mesh, seed, extrapolates)?);
        patch.spread(mesh, visits, TRIAL, extrapolates)?;
        patch.usual_span = patch.usual_span.map(|sum| sum / patch.area);
        Ok(patch)
    }

    /// Tries the neighbours of up to `most` more triangles.
    #[inline(never)]
    pub fn spread(&mut self, mesh: &Tessellation, visits: &mut Visits, most: usize, extrapolates: bool) -> Result<()> {
        for _ in 0..most {
            let Some(&triangle) = self.triangles.get(self.reached) else { break };
            mesh.for_each_neighbour(triangle, &mut |side, other| {
                if visits.get(other / 3).is_none() {
                    visits.set(other / 3, self.take(mesh, other / 3, extrapolates)?);
                }
                if visits.get(other / 3) == Some(false) { self.rim.try_push((side, other)) } else { Ok(()) }
            })?;
            self.reached += 1;
        }
        Ok(())
    }

    /// Fits the surface to all that the patch has taken, and tries its rim again. Returns whether it is whole.
    pub fn conclude(&mut self, mesh: &Tessellation, visits: &mut Visits) -> Result<bool> {
        if let Some(fit) = self.refit(mesh, &mut Vec::new()) {
            self.fit = fit;
        }
        for index in 0..self.rim.len() {
            let triangle = self.rim[index].1 / 3;
            if visits.get(triangle) == Some(false) {
                visits.set(triangle, self.take(mesh, triangle, false)?);
            }
        }
        self.rim.retain(|&(_, other)| visits.get(other / 3) == Some(false));
        if !self.is_cut_short() {
            self.peel(mesh, visits)?;
        }
        Ok(!self.is_cut_short())
    }

    /// For a patch whose visits another has overwritten.
    pub fn revisit(&self, visits: &mut Visits) {
        visits.begin();
        self.rim.iter().for_each(|&(_, other)| visits.set(other / 3, false));
        self.triangles.iter().for_each(|&triangle| visits.set(triangle, true));
    }

    /// Returns whether the triangle is a facet of the surface.
    #[inline(never)]
    fn take(&mut self, mesh: &Tessellation, triangle: u32, extrapolates: bool) -> Result<bool> {
        let (surface, facet) = (&self.fit.surface, mesh.facet(triangle));
        let (tolerance, mut is_extrapolated) = (mesh.tolerance(surface), false);
        let mut bearings = [[DVec3::ZERO; 2]; 3];
        for (corner, &point) in facet.corners.iter().enumerate() {
            let foot = surface.foot(point);
            if !self.is_on(mesh, point, &foot, tolerance, false) {
                if extrapolates && self.is_on(mesh, point, &foot, tolerance, true) {
                    is_extrapolated = true;
                } else if !hangs(mesh, surface, triangle, corner as u32, &facet)? {
                    return Ok(false);
                }
            }
            // At a cone's apex every bearing is as good as another.
            let is_apex = surface.kind == FaceKind::Cone && surface.meridian(point).0.x <= 4.0 * tolerance;
            bearings[corner] = if is_apex { surface.foot(facet.centroid()).bearings } else { foot.bearings };
        }
        if !facet.is_sliver() && surface.foot(facet.centroid()).normal.dot(facet.normal).abs() < UPRIGHT {
            return Ok(false);
        }
        if surface.kind != FaceKind::Plane {
            let [a, b, c] = bearings;
            let spans = [0, 1].map(|way| {
                a[way]
                    .distance_squared(b[way])
                    .max(b[way].distance_squared(c[way]))
                    .max(c[way].distance_squared(a[way]))
                    .sqrt()
            });
            if spans[0] > self.allowed_span[0] || spans[1] > self.allowed_span[1] {
                return Ok(false);
            }
            for (way, span) in spans.into_iter().enumerate() {
                self.usual_span[way] += span * facet.area;
                self.widest_span[way] = self.widest_span[way].max(span);
            }
        }
        self.area += facet.area;
        self.is_extrapolated |= is_extrapolated;
        self.triangles.try_push(triangle).map(|()| true)
    }

    fn is_on(&self, mesh: &Tessellation, point: DVec3, foot: &Foot, tolerance: f64, extrapolates: bool) -> bool {
        let (excess, noise) = (foot.distance.abs() - tolerance, mesh.precision.noise);
        excess <= 0.0
            || (extrapolates
                && excess <= noise * MAX_LEVERAGE
                && excess <= noise * self.fit.leverage(point, foot.normal))
    }

    /// Gives back what belongs to a flat beside a curved face: a triangle of it may have all its corners on their edge.
    fn peel(&mut self, mesh: &Tessellation, visits: &mut Visits) -> Result<()> {
        if self.fit.surface.kind == FaceKind::Plane || self.is_cut_short() {
            return Ok(());
        }
        let mut next = 0;
        while let Some(&(side, other)) = self.rim.get(next) {
            if visits.get(side / 3) == Some(true)
                && mesh.are_coplanar(&mesh.facet(side / 3), side, &mesh.facet(other / 3))
            {
                visits.set(side / 3, false);
                mesh.for_each_neighbour(side / 3, &mut |own, other| self.rim.try_push((other, own)))?;
            }
            next += 1;
        }
        self.rim.retain(|&(side, _)| visits.get(side / 3) == Some(true));
        self.triangles.retain(|&triangle| visits.get(triangle) == Some(true));
        self.reached = self.triangles.len();
        Ok(())
    }
}

/// Whether a corner is off the surface only because it lies on a longer side of its facets, as at a T-junction.
fn hangs(mesh: &Tessellation, surface: &Surface, triangle: u32, corner: u32, facet: &Facet) -> Result<bool> {
    let (point, mut hangs) = (facet.corners[corner as usize], false);
    for side in [corner, (corner + 2) % 3].map(|corner| triangle * 3 + corner) {
        if surface.kind != FaceKind::Plane && mesh.is_border(side) {
            mesh.for_each_neighbour_of_side(side, &mut |other| {
                let across = mesh.facet(other / 3);
                let (from, run) = (across.corners[other as usize % 3], across.run(other));
                let is_on = |point| surface.foot(point).distance.abs() <= mesh.tolerance(surface);
                hangs |=
                    is_on(from) && is_on(from + run) && (0.0..=run.length_squared()).contains(&run.dot(point - from));
                Ok(())
            })?;
        }
    }
    Ok(hangs)
}
