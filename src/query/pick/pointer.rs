//! What is under, or near, a point on screen.

use glam::DVec2;

use super::by_distance::Neighbourhood;
use super::{feature_snap, nearby, snap};
use crate::error::Result;
use crate::query::filter::Filter;
use crate::query::ray::hit::Hit;
use crate::query::visibility::sight::hit_under;
use crate::scene::Scene;
use crate::view::View;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SnapTo {
    #[default]
    Vertices,
    Features,
}

/// How far from the point a pick may look, in pixels, and for what.
#[derive(Clone, Copy, Debug, Default)]
pub struct PickRadii {
    pub radius: f64,
    pub snap: f64,
    pub snap_to: SnapTo,
}

pub fn pick(scene: &Scene, view: &View, point: DVec2, radii: PickRadii, filter: &Filter) -> Result<Option<Hit>> {
    if !view.viewport.contains(point) {
        return Ok(None);
    }
    // Nothing is farther away on screen than the viewport is across.
    let within = |radius: f64| Neighbourhood {
        scene,
        view,
        filter,
        centre: point,
        radius: radius.min(view.viewport.size().length()),
    };
    let radius = radii.radius.max(radii.snap);
    let mut hit = hit_under(scene, view, point, filter);
    if hit.is_none() && radius > 0.0 {
        hit = nearby::nearest_on_screen(&within(radius))?;
    }
    if let Some(hit) = hit.as_mut().filter(|_| radii.snap > 0.0) {
        hit.snap = match radii.snap_to {
            SnapTo::Vertices => snap::snap(&within(radii.snap), hit)?,
            SnapTo::Features => feature_snap::snap(&within(radii.snap), hit)?,
        };
    }
    Ok(hit)
}
