//! The true surface of a face whose edges were computed loosely. Least squares would put the radius of a short arc far off.

use glam::DVec3;

use super::facets::Facets;
use super::fit::Fit;
use super::patch::Patch;
use super::surface::{FaceKind, Surface};

/// The patch's surface, where its vertices do not stray or nothing better is known.
pub fn true_surface(mesh: &Facets, patch: &Patch, is_plane: &dyn Fn(u32) -> bool) -> Surface {
    let tolerances = &mesh.tolerances;
    if patch.scatter <= tolerances.scatter {
        return patch.surface;
    }
    let fits = |surface: &Surface| {
        surface.kind == patch.surface.kind && surface.holds(&patch.points, tolerances.of(surface) * 2.0)
    };
    let refit = |surface, scale| through_exact_points(surface, scale, &patch.points, tolerances.noise).filter(fits);
    // A guess from a circle of exact vertices is nearer to the truth than the least squares are.
    (fillet(mesh, patch, is_plane).filter(fits))
        .or_else(|| refit(patch.guess, tolerances.noise * 2.0))
        .or_else(|| refit(patch.surface, patch.scatter))
        .unwrap_or(patch.surface)
}

/// The cylinder that touches a plane on each side of the patch, where they meet it.
fn fillet(mesh: &Facets, patch: &Patch, is_plane: &dyn Fn(u32) -> bool) -> Option<Surface> {
    let hinges = patch.members.iter().flat_map(|member| mesh.hinges.of(member.facet));
    let mut touches = hinges.filter(|hinge| is_plane(hinge.other)).filter_map(|hinge| {
        let (point, normal) = (mesh.point(hinge.ends[0]), mesh.facet(hinge.other).normal());
        let outward = patch.surface.foot(point).normal;
        (normal.cross(outward).length() < patch.usual_spans[0] / 4.0)
            .then(|| (point, normal * normal.dot(outward).signum()))
    });
    let (first, first_normal) = touches.next()?;
    let (second, second_normal) = touches.find(|touch| touch.1.cross(first_normal).length() > patch.usual_spans[0])?;
    let (axis, turn) = (first_normal.cross(second_normal).normalize(), second_normal - first_normal);
    let radius = (second - first).dot(turn) / turn.length_squared();
    let cylinder = Surface::cylinder(first - first_normal * radius, axis, radius);
    (patch.surface.kind == FaceKind::Cylinder && cylinder.holds(&[second], mesh.tolerances.noise * 4.0))
        .then_some(cylinder)
}

/// Gives less and less weight to the points that are farther off. None unless a good many end up on the surface.
fn through_exact_points(mut surface: Surface, mut scale: f64, points: &[DVec3], noise: f64) -> Option<Surface> {
    while scale > noise / 4.0 {
        surface = surface.stepped(&Fit::linearised(surface, points, 1.0 / scale).0);
        scale *= 0.75;
    }
    let exact = points.iter().filter(|&&point| surface.holds(&[point], noise / 2.0)).count();
    (exact > surface.freedoms() && exact * 3 > points.len()).then_some(surface)
}
