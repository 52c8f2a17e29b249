//! Decides which face a triangle is in. Where its own surroundings leave that in doubt, its neighbours are asked.

use super::evidence::{self, Evidence};
use super::known::{KnownFaces, Search};
use super::patch::Patch;
use super::simplest::{curved_at, flat_at};
use super::surface::FaceKind;
use super::tessellation::{Facet, Precision, Tessellation};
use crate::error::Result;

/// How many neighbours are asked.
const ASKED: usize = 24;
/// A flat of more triangles than this is no mere facet.
const FACET_TRIANGLES: usize = 4;
/// This many like flats or bands, each running smoothly into the next, are a free form.
const MANY: usize = 4;
/// Facets are alike where one is no more than this many times as wide as the other.
const ALIKE: f64 = 3.0;

/// The sine of a taper so slight that it may be a cylinder with stray vertices.
const LEAST_TAPER: f64 = 5e-3;

pub struct Recovery<'a> {
    pub mesh: &'a Tessellation<'a>,
    pub known: &'a mut KnownFaces,
    /// Whether far stray vertices are allowed for, which doubles the cost of a triangle that has no surface.
    pub tries_loosely: bool,
}

impl Recovery<'_> {
    /// Afterwards the seed's face is known, if it has a surface.
    pub fn recover(&mut self, seed: u32) -> Result<()> {
        if self.known.searches[seed as usize] < Search::Over && self.mesh.shape.mesh().is_finite(seed) {
            self.classify(seed)?;
            if self.known.face_of(seed).triangles.is_empty() && !self.mesh.precision.is_scan {
                self.ask_neighbours(seed)?;
            }
            self.known.advance(&[seed], Search::Over);
        }
        Ok(())
    }

    /// Records the triangle's face if it has a surface.
    pub fn classify(&mut self, seed: u32) -> Result<()> {
        if self.known.searches[seed as usize] >= Search::FreeForm {
            return Ok(());
        }
        let Some(mut patch) = self.attempt(seed)? else { return Ok(()) };
        if self.is_one_of_many(&patch)? {
            self.known.advance(&patch.triangles, Search::FreeForm);
            return Ok(());
        }
        self.ask_neighbours(seed)?;
        if patch.fit.surface.kind != FaceKind::Plane && patch.triangles.iter().any(|&own| self.known.has_surface(own)) {
            let Some(flat) = flat_at(self.mesh, &mut self.known.visits, seed)? else { return Ok(()) };
            patch = flat;
        }
        if self.known.has_surface(seed) { Ok(()) } else { self.known.record_patch(patch, self.mesh.precision) }
    }

    /// Records a face that is beyond doubt, or else returns the patch that explains the triangle best.
    fn attempt(&mut self, seed: u32) -> Result<Option<Patch>> {
        if self.known.has_surface(seed) || self.mesh.facet(seed).is_sliver() {
            return Ok(None);
        }
        self.known.advance(&[seed], Search::Tried);
        let Some((patch, evidence, precision)) = self.best_patch(seed)? else { return Ok(None) };
        let (surface, is_small) =
            (patch.fit.surface, !patch.is_cut_short() && self.mesh.could_be_chance(patch.triangles.len()));
        if precision.is_scan && (is_small || evidence < Evidence::Strong) {
            return Ok(None);
        }
        let is_sure = evidence == Evidence::Strong
            && match surface.kind {
                FaceKind::Plane => !is_small || self.like_neighbours(&patch).0 < 0.5,
                FaceKind::Sphere => true,
                // It may be a short piece of a swept tube, or one band of a surface of revolution.
                FaceKind::Torus => precision.is_scan || self.like_neighbours(&patch).0 < 0.9,
                _ => self.like_neighbours(&patch).0 <= 0.25,
            };
        if is_sure { self.known.record_patch(patch, precision).map(|()| None) } else { Ok(Some(patch)) }
    }

    /// With the precision that found it.
    fn best_patch(&mut self, seed: u32) -> Result<Option<(Patch, Evidence, Precision)>> {
        let (mesh, visits) = (self.mesh, &mut self.known.visits);
        let mut best = curved_at(mesh, visits, seed)?;
        if best.is_none() {
            best = flat_at(mesh, visits, seed)?.map(|flat| {
                let is_face = flat.triangles.len() > FACET_TRIANGLES && evidence::ends_sharply(mesh, &flat);
                (flat, if is_face { Evidence::Strong } else { Evidence::None })
            });
        }
        let Some((patch, evidence)) = best else { return Ok(None) };
        let surface = patch.fit.surface;
        let is_barely_a_cone = surface.kind == FaceKind::Cone && surface.profile.y.abs() < LEAST_TAPER;
        if self.tries_loosely && !mesh.precision.is_scan && (evidence == Evidence::None || is_barely_a_cone) {
            let loose = mesh.loosened();
            if let Some((patch, evidence)) = curved_at(&loose, visits, seed)? {
                return Ok(Some((patch, evidence, loose.precision)));
            }
        }
        Ok(Some((patch, evidence, mesh.precision)))
    }

    fn ask_neighbours(&mut self, seed: u32) -> Result<()> {
        let is_sliver = self.mesh.facet(seed).is_sliver();
        for (triangle, _) in self.mesh.surroundings(seed, ASKED)? {
            if self.known.has_surface(seed) {
                break;
            } else if is_sliver {
                self.classify(triangle)?;
            } else if self.known.searches[triangle as usize] == Search::NotBegun {
                self.attempt(triangle)?;
            }
        }
        Ok(())
    }

    /// The triangles without a surface that a patch runs into and that are like its own, with their share of its rim.
    fn like_neighbours(&self, patch: &Patch) -> (f64, Vec<u32>) {
        let (mut alike, mut whole, mut found) = (0.0, f64::MIN_POSITIVE, Vec::new());
        for &(side, other) in patch.rim.iter().step_by((patch.rim.len() / ASKED) | 1) {
            let (own, across) = (self.mesh.facet(side / 3), self.mesh.facet(other / 3));
            whole += own.run(side).length();
            if own.runs_into(side, &across, other) && are_alike(&own, &across) && !self.known.has_surface(other / 3) {
                alike += own.run(side).length();
                found.push(other / 3);
            }
        }
        (alike / whole, found)
    }

    /// Every facet is a plane, every band of a surface of revolution a cone, and every short piece of a tube a torus.
    fn is_one_of_many(&mut self, patch: &Patch) -> Result<bool> {
        let (own, count) = (patch.fit.surface, patch.triangles.len());
        if own.kind == FaceKind::Plane && count > FACET_TRIANGLES && !evidence::ends_sharply(self.mesh, patch) {
            return Ok(true);
        }
        let (share, mut waiting) = self.like_neighbours(patch);
        let mut group = vec![patch.triangles.clone()];
        while let Some(triangle) = waiting.pop().filter(|_| group.len() < MANY) {
            if group.iter().any(|members| members.contains(&triangle)) {
                continue;
            }
            let Some(next) = self.attempt(triangle)? else { continue };
            let other = next.fit.surface;
            let is_kin = match own.kind {
                FaceKind::Plane => other.kind == own.kind && (count == 1 || share > 0.6 || next.triangles.len() > 1),
                FaceKind::Torus => other.kind == own.kind && (other.radius / own.radius - 1.0).abs() < 0.02,
                _ => other.kind != FaceKind::Plane && own.meridian(other.centre).0.x < own.radius.abs() * 0.01,
            };
            if is_kin {
                waiting.append(&mut self.like_neighbours(&next).1);
                group.push(next.triangles);
            }
        }
        Ok(group.len() == MANY)
    }
}

pub fn are_alike(facet: &Facet, other: &Facet) -> bool {
    facet.area.max(other.area) <= facet.area.min(other.area) * ALIKE
}
