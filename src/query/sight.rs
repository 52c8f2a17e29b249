//! What is seen at one point of the screen, and whether a point of the world is.

use glam::{DVec2, DVec3};

use super::{Filter, Hit, raycast};
use crate::scene::Scene;
use crate::view::View;

/// A grazing surface may be this many times `margin` nearer than a point and still be the point's own.
const GRAZING_FACTOR: f64 = 64.0;

pub(super) fn hit_under(scene: &Scene, view: &View, point: DVec2, filter: &Filter) -> Option<Hit> {
    let (ray, span) = view.ray_at(point)?;
    raycast(scene, &ray, span, filter)
}

/// Whether a point is in view, unclipped and behind nothing. A surface that passes within `margin` pixels of it, in
/// depth, is taken for its own.
pub fn is_in_sight(scene: &Scene, view: &View, point: DVec3, margin: f64, filter: &Filter) -> bool {
    let Some(window) = view.sees(point).filter(|_| filter.clip.iter().all(|plane| plane.keeps(point))) else {
        return false;
    };
    let Some((ray, _)) = view.ray_at(window.truncate()) else { return false };
    hit_under(scene, view, window.truncate(), filter).is_none_or(|hit| {
        let (gap, margin) = (point - hit.point, margin * view.pixel_size_at(window));
        let lead = gap.dot(ray.direction);
        lead <= margin || (gap.dot(hit.normal).abs() <= margin && lead <= margin * GRAZING_FACTOR)
    })
}

/// The `margin` for a point that was computed from a triangle, and so is on it but for rounding.
pub(super) const ROUNDING_MARGIN: f64 = 1e-4;
