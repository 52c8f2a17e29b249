//! Whether a patch shows its surface, or only happens to lie on it.
//!
//! Much lies on a surface by necessity: any three rulings on a cylinder, two circles about an axis on a sphere and three
//! on a torus, and by symmetry a flat with the first facet of a fillet on each side on a cylinder too.

use glam::DVec3;

use super::facets::{Facets, MOST_CORNERS};
use super::lists::Marks;
use super::patch::{Member, Patch};
use super::surface::{FaceKind, Surface};
use crate::order;

/// The chords of 31 and of 41 degrees.
const COARSEST: (f64, f64) = (0.535, 0.7);
/// Four rows of vertices show a circle only if their steps are even: together at least this many times the widest.
const THREE_STEPS: f64 = 2.7;
/// The odds against the spare vertices' being on the surface by chance.
const LEAST_ODDS: f64 = 1e8;
/// The vertices beside a true face miss its surface by this many times what its own do.
const CONTRAST: f64 = 20.0;
/// And beyond doubt by this many times the noise.
const CLEAR: f64 = 30.0;
/// The share of them that may miss by less: beside a curved face, and beside a plane.
const NEAR_MISSES: (f64, f64) = (0.4, 0.05);
/// The sine of the least slope of a cone. A flat ring is a cone too.
const FLATTEST: f64 = 2e-3;
const SAMPLES: usize = 32;
/// So many rows of vertices are no accident.
const MANY_ROWS: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Evidence {
    None,
    /// A piece of a free form could look the same.
    Doubtful,
    /// A cylinder or cone between two rings of vertices, or a torus between three. So is each step of a turned or swept free form.
    Band,
    /// It is exact, but the vertices beside it are not far off.
    Likely,
    Certain,
}

/// `taken` marks the patch's facets.
pub fn weigh(mesh: &Facets, patch: &Patch, taken: &Marks) -> Evidence {
    let (surface, points, noise) = (&patch.surface, &patch.points, mesh.tolerances.noise);
    let is_enclosed = |member: &&Member| {
        !mesh.facet(member.facet).has_border && mesh.hinges.of(member.facet).iter().all(|hinge| taken.has(hinge.other))
    };
    let enclosed = patch.members.iter().filter(is_enclosed).take(SAMPLES).count();
    let is_band = enclosed == 0;
    if (surface.kind == FaceKind::Cone && surface.profile.x.abs() < FLATTEST) || (is_band && surface.is_doubly_curved())
    {
        return Evidence::None;
    }

    // The profile of a torus, and else the way round.
    let way = usize::from(surface.kind == FaceKind::Torus);
    let spans =
        patch.members.iter().step_by((patch.members.len() / SAMPLES) | 1).map(|member| member.spans[way].into());
    // A mesher may skip a row here and there.
    let widest = || quantile(spans.collect(), 0.84).unwrap_or(0.0);
    let (count, extent) = rows(surface, points, way, patch.usual_spans[way] * 0.2);
    if count < 4 || (count == 4 && extent < THREE_STEPS * widest()) {
        return Evidence::None;
    }
    // Wider steps than meshers take are a prism's sides or chamfers, unless there are enough of them to show more.
    let coarsest = match count {
        _ if surface.kind == FaceKind::Sphere || (count >= MANY_ROWS && !is_band) => f64::INFINITY,
        4 => COARSEST.0,
        _ => COARSEST.1,
    };
    if patch.usual_spans[way] > coarsest && !is_coarse_ring(mesh, patch) {
        return Evidence::None;
    }
    let rings = if way == 1 { rows(surface, points, 0, patch.usual_spans[0] * 0.2).0 } else { MANY_ROWS };

    // A vertex of a rough surface would be off by about a facet's bulge.
    let bulge = surface.radius.abs() * patch.usual_spans[way] * patch.usual_spans[way] / 2.0;
    let odds = bulge / (patch.scatter * 2.0).max(noise / 10.0);
    let (is_exact, is_narrow) =
        (patch.scatter <= mesh.tolerances.scatter, enclosed * 8 < patch.members.len().min(SAMPLES * 8));
    // Only vertices on a face's edge stray.
    let is_shown = is_unlikely(odds, points.len().saturating_sub(surface.freedoms()))
        && (is_exact || (count >= MANY_ROWS && is_narrow));
    let miss =
        if is_shown { usual_miss(mesh, surface, patch.rim.len(), &|at| patch.rim[at], NEAR_MISSES.0) } else { 0.0 };
    if miss < patch.scatter.max(noise / 8.0) * CONTRAST {
        Evidence::Doubtful
    } else if is_band || !is_exact || rings < 4 {
        Evidence::Band
    } else if miss < noise * CLEAR {
        Evidence::Likely
    } else {
        Evidence::Certain
    }
}

/// How many rows of vertices there are across one bearing, up to `MANY_ROWS`, and the angle from the first to the last.
fn rows(surface: &Surface, points: &[DVec3], way: usize, least_step: f64) -> (usize, f64) {
    let (mut rows, mut count, mut extent) = ([DVec3::ZERO; MANY_ROWS], 0, 0.0f64);
    for foot in points.iter().map(|&point| surface.foot(point)) {
        let mut is_new = !surface.is_pole(&foot);
        for chord in rows[..count].iter().map(|row| row.distance(foot.bearings[way])) {
            is_new &= chord > least_step;
            extent = if is_new { extent.max(chord) } else { extent };
        }
        if is_new {
            (rows[count], count) = (foot.bearings[way], count + 1);
        }
        if count == MANY_ROWS {
            break;
        }
    }
    (count, extent + extent * extent * extent / 20.0)
}

/// Whether it is a whole regular polygon, as OpenSCAD makes small holes and pins. An octagon is taken for
/// what it is, unless it is a hole.
fn is_coarse_ring(mesh: &Facets, patch: &Patch) -> bool {
    let sides = patch.members.len();
    let chord = 2.0 * (std::f64::consts::PI / sides as f64).sin();
    let is_regular = patch.members.iter().all(|member| (f64::from(member.spans[0]) / chord - 1.0).abs() < 0.05);
    let first = patch.members[0].facet;
    let outward = patch.surface.foot(mesh.point(mesh.corners.of(first)[0])).bearings[0];
    is_regular && !patch.surface.is_doubly_curved() && (sides != 8 || outward.dot(mesh.facet(first).normal()) < 0.0)
}

/// By how much most of some facets miss a surface. A true face ends at once, and where a surface only approximates a
/// free form, the vertices drift off it. Infinite where there are none.
fn usual_miss(mesh: &Facets, surface: &Surface, count: usize, facet_at: &dyn Fn(usize) -> u32, share: f64) -> f64 {
    let misses = (0..count).step_by((count / SAMPLES) | 1).map(|at| mesh.miss(surface, facet_at(at)));
    // A flat that is cut into a face has its corners on it.
    quantile(misses.filter(|&miss| miss > mesh.tolerances.noise / 4.0).collect(), share).unwrap_or(f64::INFINITY)
}

fn quantile(values: Vec<f64>, share: f64) -> Option<f64> {
    let rank = (values.len() as f64 * share) as usize;
    order::ranked(values.len(), &|at| values[at].to_bits()).ok()?.nth(rank).map(|at| values[at])
}

fn is_unlikely(odds: f64, spare_points: usize) -> bool {
    odds.powi(spare_points.min(64) as i32) >= LEAST_ODDS
}

/// Whether a facet has more corners than lie in a plane by chance or by symmetry, and is no strip of an extrusion.
pub fn is_plane(mesh: &Facets, facet: u32) -> bool {
    let (corners, hinges, normal) = (mesh.corners.of(facet), mesh.hinges.of(facet), mesh.facet(facet).normal());
    if corners.len() <= 4 || normal == DVec3::ZERO {
        return false;
    }
    let is_parallel = |hinge| mesh.run(hinge).normalize().cross(mesh.run(&hinges[0]).normalize()).length() < 1e-2;
    if corners.len() <= MOST_CORNERS && hinges.iter().all(is_parallel) {
        return false;
    }
    let plane = Surface::plane(mesh.point(corners[0]), normal);
    let odds = usual_miss(mesh, &plane, hinges.len(), &|at| hinges[at].other, NEAR_MISSES.1) / mesh.tolerances.noise;
    let is_exact = corners.iter().all(|&corner| plane.holds(&[mesh.point(corner)], mesh.tolerances.scatter * 4.0));
    is_exact && odds > CLEAR && is_unlikely(odds, corners.len() - 3)
}
