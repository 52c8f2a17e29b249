//! What is seen at one point of the screen, and whether a point of the world is.

use glam::{DVec2, DVec3};

use crate::query::filter::Filter;
use crate::query::ray::cast::raycast;
use crate::query::ray::hit::Hit;
use crate::scene::Scene;
use crate::view::View;

/// A grazing surface may be this many times `margin` nearer than a point and still be the point's own.
const GRAZING_FACTOR: f64 = 64.0;

pub fn hit_under(scene: &Scene, view: &View, point: DVec2, filter: &Filter) -> Option<Hit> {
    let (ray, span) = view.ray_at(point)?;
    raycast(scene, &ray, span, filter)
}

/// Whether a point is in view, unclipped and behind nothing. A surface that passes within `margin` pixels of it, in
/// depth, is taken for its own.
pub fn is_in_sight(scene: &Scene, view: &View, point: DVec3, margin: f64, filter: &Filter) -> bool {
    matches!(sight_of(scene, view, point, margin, filter), Sight::Clear)
}

#[allow(clippy::large_enum_variant, reason = "it is only returned, and a box would cost each ray an allocation")]
pub enum Sight {
    Clear,
    OutOfView,
    Behind(Hit),
}

/// As `is_in_sight`, with the reason.
pub fn sight_of(scene: &Scene, view: &View, point: DVec3, margin: f64, filter: &Filter) -> Sight {
    let window = view.sees(point).filter(|_| filter.clip.iter().all(|plane| plane.keeps(point)));
    let Some((window, (ray, span))) = window.and_then(|window| Some((window, view.ray_at(window.truncate())?))) else {
        return Sight::OutOfView;
    };
    let hides = |hit: &Hit| {
        let surface = hit.met();
        let (gap, margin) = (point - surface.point, margin * view.pixel_size_at(window));
        let lead = gap.dot(ray.direction);
        !(lead <= margin || (gap.dot(surface.normal).abs() <= margin && lead <= margin * GRAZING_FACTOR))
    };
    raycast(scene, &ray, span, filter).filter(hides).map_or(Sight::Clear, Sight::Behind)
}

/// The `margin` for a point that was computed from a triangle, and so is on it but for rounding.
pub const ROUNDING_MARGIN: f64 = 1e-4;
