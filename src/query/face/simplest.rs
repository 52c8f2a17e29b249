//! Of the surfaces that a triangle may lie on, the simplest that explains the most.

use super::evidence::{self, Evidence};
use super::guesses::{Guess, Guesser};
use super::patch::{Patch, Visits};
use super::surface::{FaceKind, Surface};
use super::tessellation::Tessellation;
use crate::error::Result;

/// A surface must have this many times the triangles of a simpler one to be preferred.
const WORTH_IT: f64 = 1.1;
/// How many guesses are grown for one seed.
const MAX_GROWN: usize = 12;

/// For a seed that is no sliver.
pub fn flat_at(mesh: &Tessellation, visits: &mut Visits, seed: u32) -> Result<Option<Patch>> {
    let facet = mesh.facet(seed);
    Patch::grow(mesh, visits, seed, Surface::plane(facet.centroid(), facet.normal), &mut facet.corners.to_vec())
}

pub fn curved_at(mesh: &Tessellation, visits: &mut Visits, seed: u32) -> Result<Option<(Patch, Evidence)>> {
    let mut guesser = Guesser::new(mesh, seed)?;
    let (mut best, mut grown) = (None::<(Patch, Evidence)>, Vec::<Surface>::new());
    let merit = |count: usize, kind: FaceKind| (0..kind as usize).fold(count as f64, |merit, _| merit / WORTH_IT);
    while grown.len() < MAX_GROWN {
        let merit_of = |index: usize| merit(guesser.guesses[index].points.len(), guesser.guesses[index].surface.kind);
        let Some(next) = (0..guesser.guesses.len()).reduce(|a, b| if merit_of(b) > merit_of(a) { b } else { a }) else {
            break;
        };
        let Guess { surface, mut points } = guesser.guesses.swap_remove(next);
        let repeats = |other: &Surface| {
            other.kind <= surface.kind
                && points.iter().all(|&point| other.foot(point).distance.abs() <= mesh.tolerance(other))
        };
        // Any three rows of vertices would lie on it.
        let way = usize::from(surface.kind == FaceKind::Torus);
        if grown.iter().any(repeats) || evidence::rows(&surface, &points, way, 1e-3).0 < 4 {
            continue;
        }
        let Some(patch) = Patch::grow(mesh, visits, seed, surface, &mut points)? else { continue };
        let (evidence, found) = (evidence::weigh(mesh, &patch)?, patch.fit.surface);
        grown.push(found);
        let rank = |patch: &Patch| merit(patch.triangles.len(), patch.fit.surface.kind);
        if evidence > Evidence::None && best.as_ref().is_none_or(|(best, _)| rank(&patch) > rank(best)) {
            // It may be one band of a torus, whose axis is now known far better.
            if !found.is_doubly_curved() {
                guesser.about_axis(found.centre, found.axis);
            }
            best = Some((patch, evidence));
        }
    }
    Ok(best)
}
