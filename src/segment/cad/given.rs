//! The surface of a face whose triangles the caller has named.

use glam::DVec3;

use super::evidence::Evidence;
use super::facets::Facets;
use super::search::Found;
use super::strays::true_surface;
use super::surface::Surface;

/// A surface must hold this share of a face's corners. Those of its edges may stray.
const LEAST_SHARE: f64 = 0.9;

/// None for a free form.
pub fn surface_of(mesh: &Facets, found: &[Found]) -> Option<Surface> {
    let widest = (0..mesh.count() as u32).max_by_key(|&facet| mesh.facet(facet).area.to_bits())?;
    let (point, normal) = (mesh.point(mesh.corners.of(widest)[0]), mesh.facet(widest).normal());
    let plane = (normal != DVec3::ZERO).then(|| Surface::plane(point, normal));
    let holds = |surface: &Surface, share: f64| {
        let tolerance = mesh.tolerances.of(surface) * 2.0;
        let on = mesh.corners.items.iter().filter(|&&corner| surface.holds(&[mesh.point(corner)], tolerance));
        on.count() as f64 >= mesh.corners.items.len() as f64 * share
    };
    let largest = found.iter().max_by_key(|found| (found.evidence >= Evidence::Band, found.patch.members.len()));
    let curved = || largest.map(|found| true_surface(mesh, &found.patch, &|_| false));
    plane.filter(|plane| holds(plane, 1.0)).or_else(|| curved().filter(|surface| holds(surface, LEAST_SHARE)))
}
