//! What is under, or near, a point on screen.

use glam::{DVec2, DVec3};

use super::{Filter, Hit, nearby, raycast, snap};
use crate::error::Result;
use crate::scene::Scene;
use crate::view::View;

/// A grazing surface may be this many times `margin` nearer than a point and still be the point's own.
const GRAZING_FACTOR: f64 = 64.0;

/// How far from the point a pick may look, in pixels.
#[derive(Clone, Copy, Debug, Default)]
pub struct Reach {
    pub radius: f64,
    pub snap: f64,
}

pub fn pick(scene: &Scene, view: &View, point: DVec2, reach: Reach, filter: &Filter) -> Result<Option<Hit>> {
    if !view.viewport.contains(point) {
        return Ok(None);
    }
    // Nothing is farther away on screen than the viewport is across.
    let widest = view.viewport.size().length();
    let radius = reach.radius.max(reach.snap).min(widest);
    let mut hit = hit_under(scene, view, point, filter);
    if hit.is_none() && radius > 0.0 {
        hit = nearby::nearest_on_screen(scene, view, point, radius, filter)?;
    }
    if let Some(hit) = hit.as_mut().filter(|_| reach.snap > 0.0) {
        hit.snap = snap::snap(scene, view, point, reach.snap.min(widest), filter, hit)?;
    }
    Ok(hit)
}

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
