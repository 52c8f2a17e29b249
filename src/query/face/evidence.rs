//! Whether a patch shows its surface, or only happens to lie on it.
//!
//! Much lies on a surface by necessity: any three rulings on a cylinder, two circles about an axis on a sphere and three
//! on a torus, and by symmetry a flat with the first facet of a fillet on each side on a cylinder too.

use glam::DVec3;

use super::patch::Patch;
use super::surface::{FaceKind, Surface};
use super::tessellation::{Tessellation, distinct_corners};
use crate::error::Result;

/// The chord of 31 degrees, and of the diagonal of a facet that is as long both ways.
const COARSEST: (f64, f64) = (0.535, 0.76);
/// A face is this many times as wide as its widest facet: where it has only four rows of vertices, and where it has more.
const LEAST_STEPS: (f64, f64) = (2.6, 1.7);
/// The odds against the spare vertices' being on the surface by chance.
const LEAST_ODDS: f64 = 1e8;
/// A neighbour that is within this many times the tolerance has only just missed.
const NEAR_MISS: f64 = 4.0;
/// Vertices that lie this many times closer than the tolerance have not begun to drift.
const EXACT_FIT: f64 = 30.0;
const MAX_NEAR_MISSES: f64 = 0.4;
/// The sine of the least slope of a cone. A flat ring is a cone too.
const FLATTEST: f64 = 2e-3;
const SAMPLES: usize = 40;

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Evidence {
    None,
    /// Four rows of vertices, which symmetry could explain.
    Slight,
    Strong,
}

/// How many rows of vertices there are across one bearing, up to five, and the angle from the first to the last.
pub fn rows(surface: &Surface, points: &[DVec3], way: usize, least_step: f64) -> (usize, f64) {
    let (mut rows, mut extent) = (Vec::<DVec3>::new(), 0.0f64);
    for bearing in points.iter().map(|&point| surface.foot(point).bearings[way]) {
        let chords = rows.iter().map(|row| row.distance(bearing));
        let (least, most) =
            chords.fold((f64::INFINITY, extent), |(least, most), chord| (least.min(chord), most.max(chord)));
        extent = most;
        rows.extend((least > least_step).then_some(bearing));
    }
    (rows.len(), extent + extent * extent * extent / 20.0)
}

/// For a curved patch.
pub fn weigh(mesh: &Tessellation, patch: &Patch) -> Result<Evidence> {
    let surface = &patch.fit.surface;
    let coarsest = if surface.kind == FaceKind::Sphere { COARSEST.1 } else { COARSEST.0 };
    if patch.triangles.len() < 5
        || patch.usual_span[0].max(patch.usual_span[1]) > coarsest
        || !ends_sharply(mesh, patch)
    {
        return Ok(Evidence::None);
    }
    if surface.kind == FaceKind::Cone && surface.profile.x.abs() < FLATTEST {
        return Ok(Evidence::None);
    }
    let sample = patch.triangles.iter().step_by((patch.triangles.len() / SAMPLES) | 1);
    let points = distinct_corners(&mut sample.map(|&triangle| mesh.facet(triangle)), SAMPLES * 2, mesh.precision.noise);
    let mut evidence = Evidence::Strong;
    for way in 0..1 + usize::from(surface.kind == FaceKind::Torus) {
        let (rows, extent) = rows(surface, &points, way, patch.widest_span[way] * 0.15);
        let is_sweep = surface.kind == FaceKind::Torus && way == 0;
        let least = if rows > 4 || is_sweep { LEAST_STEPS.1 } else { LEAST_STEPS.0 };
        if extent < least * patch.widest_span[way] {
            return Ok(Evidence::None);
        } else if rows <= 4 && !is_sweep {
            evidence = Evidence::Slight;
        }
    }
    // A vertex of a rough surface would be off by about a facet's bulge.
    let span = patch.usual_span[usize::from(surface.kind == FaceKind::Torus)];
    let bulge = surface.radius.abs() * span * span / 2.0;
    let odds = bulge / (patch.fit.scatter * 2.0).max(mesh.precision.noise / 10.0);
    let spare = points.len().saturating_sub(surface.freedoms());
    let is_unlikely = (0..spare).fold(1.0, |product, _| product * odds) >= LEAST_ODDS;
    let is_shown = is_unlikely && (surface.kind != FaceKind::Sphere || is_more_than_a_band(mesh, patch)?);
    Ok(if is_shown { evidence } else { Evidence::None })
}

/// A true face ends at once. Where a surface only approximates a free form, the vertices drift off it.
pub fn ends_sharply(mesh: &Tessellation, patch: &Patch) -> bool {
    let (surface, stride) = (&patch.fit.surface, (patch.rim.len() / SAMPLES) | 1);
    let near_misses = patch.rim.iter().step_by(stride).filter(|&&(_, other)| {
        let misses = mesh.facet(other / 3).corners.map(|corner| surface.foot(corner).distance.abs());
        (1.0..NEAR_MISS).contains(&(misses[0].max(misses[1]).max(misses[2]) / mesh.tolerance(surface)))
    });
    let is_exact = surface.kind != FaceKind::Plane && patch.fit.scatter * EXACT_FIT < mesh.tolerance(surface);
    is_exact || near_misses.count() as f64 <= patch.rim.len().div_ceil(stride) as f64 * MAX_NEAR_MISSES
}

/// Whether some facet has the patch on all sides, and none lies amid a flat, such as a disc that closes a band.
fn is_more_than_a_band(mesh: &Tessellation, patch: &Patch) -> Result<bool> {
    let (mut has_inner, mut has_flat) = (false, false);
    for &triangle in patch.triangles.iter().step_by((patch.triangles.len() / SAMPLES) | 1) {
        let (facet, mut neighbours, mut level) = (mesh.facet(triangle), 0, 0);
        mesh.for_each_neighbour(triangle, &mut |side, other| {
            let across = mesh.facet(other / 3);
            let is_level = facet.normal.cross(across.normal).length() < patch.usual_span[0] * 1e-3;
            level += usize::from(is_level && mesh.are_coplanar(&facet, side, &across));
            neighbours += 1;
            Ok(())
        })?;
        has_inner |= neighbours >= 3 && patch.rim.iter().all(|&(side, _)| side / 3 != triangle);
        has_flat |= level >= 2;
    }
    Ok(has_inner && !has_flat)
}
