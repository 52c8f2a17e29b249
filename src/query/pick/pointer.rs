//! What is under, or near, a point on screen.

use glam::DVec2;

use super::by_distance::Neighbourhood;
use super::edge_lookup::EdgeLookup;
use super::{centre_snap, edge_snap, feature_snap, nearby, snap, thin_snap};
use crate::error::Result;
use crate::query::descent::Kinds;
use crate::query::filter::Filter;
use crate::query::ray::hit::Hit;
use crate::query::visibility::sight::hit_under;
use crate::scene::Scene;
use crate::view::View;
use crate::work::{Budget, finished};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SnapTo {
    #[default]
    Vertices,
    Features,
    /// Those between faces, tangent ones too.
    Edges,
}

/// How far from the point a pick may look, in pixels, and for what.
#[derive(Clone, Copy, Debug, Default)]
pub struct PickRadii {
    pub radius: f64,
    pub snap: f64,
    pub snap_to: SnapTo,
}

pub fn pick(scene: &Scene, view: &View, point: DVec2, radii: PickRadii, filter: &Filter) -> Result<Option<Hit>> {
    finished(step_toward_pick(scene, view, point, radii, filter, &mut Budget::unlimited()))
}

/// None while the edges that its snap needs are being worked out.
pub fn step_toward_pick(
    scene: &Scene,
    view: &View,
    point: DVec2,
    radii: PickRadii,
    filter: &Filter,
    budget: &mut Budget,
) -> Result<Option<Option<Hit>>> {
    if !view.viewport.contains(point) {
        return Ok(Some(None));
    }
    // Nothing is farther away on screen than the viewport is across.
    let within = |radius: f64| Neighbourhood {
        scene,
        view,
        filter,
        kinds: Kinds::Surfaces,
        centre: point,
        radius: radius.min(view.viewport.size().length()),
    };
    let (radius, under) = (radii.radius.max(radii.snap), hit_under(scene, view, point, filter));
    let mut hit = if under.is_none() && radius > 0.0 { nearby::nearest_on_screen(&within(radius))? } else { under };
    if radii.snap <= 0.0 {
        return Ok(Some(hit));
    }
    if let Some(hit) = hit.filter(|_| radii.snap_to != SnapTo::Vertices)
        && let shape = scene.get(hit.object)?.1
        && !shape.is_thin()
        && shape.step_toward_connectivity(budget)?.is_none()
    {
        return Ok(None);
    }
    let (disc, edges) = (&within(radii.snap), &mut EdgeLookup::new(scene, budget));
    let centre = match radii.snap_to {
        SnapTo::Features => centre_snap::nearest(disc, under.as_ref(), edges)?,
        _ => None,
    };
    hit = hit.or(centre.map(|centre| centre.rim));
    if let Some(hit) = hit.as_mut().filter(|_| !edges.is_incomplete) {
        let snap = match radii.snap_to {
            SnapTo::Vertices => snap::snap(disc, hit)?,
            SnapTo::Features => feature_snap::snap(disc, hit, centre.as_ref(), edges)?,
            SnapTo::Edges => edge_snap::snap(disc, hit, edges)?,
        };
        let snap = match radii.snap_to {
            SnapTo::Vertices | SnapTo::Features if scene.has_thin() => {
                thin_snap::better_than(snap, disc, hit, radii.snap_to == SnapTo::Features)?
            }
            _ => snap,
        };
        let rim = centre.filter(|centre| under.is_none() && snap == Some(centre.snap)).map(|centre| centre.rim);
        *hit = Hit { snap, ..rim.unwrap_or(*hit) };
    }
    Ok((!edges.is_incomplete).then_some(hit))
}
