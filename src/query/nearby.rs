//! The visible triangle nearest on screen to a point that hits nothing.

use glam::DVec2;

use super::lens::{self, Extent, Outline};
use super::pick::hit_under;
use super::{Filter, Hit};
use crate::error::Result;
use crate::geom::{Rect, Region, Segment};
use crate::memory::TryGrow;
use crate::order;
use crate::scene::Scene;
use crate::view::View;

/// How far inside its triangle, in pixels, the nearest point is tried.
const INSET: f64 = 1.0 / 256.0;

/// Nothing can cover the nearest point of all without being nearer still, so a ray just inside it finds what is seen there.
pub fn nearest_on_screen(
    scene: &Scene,
    view: &View,
    point: DVec2,
    radius: f64,
    filter: &Filter,
) -> Result<Option<Hit>> {
    let square = Region::rectangle(Rect::spanning(point, point).grown(radius));
    let mut scratch = Outline::default();
    let mut candidates: Vec<(f64, DVec2)> = Vec::new();
    lens::survey(scene, view, filter, &square, &mut |lens, triangles, _| {
        for &triangle in triangles {
            let Some(outline) = lens.outline(triangle, Extent::InViewport, &mut scratch) else { continue };
            let closest = Segment::around(outline).map(|edge| edge.at(edge.fraction_nearest(point))).fold(
                DVec2::INFINITY,
                |best, next| {
                    if next.distance_squared(point) < best.distance_squared(point) { next } else { best }
                },
            );
            if closest.distance(point) <= radius {
                let inward = outline.iter().sum::<DVec2>() / outline.len() as f64 - closest;
                let inside = closest + inward * (INSET / inward.length()).min(0.5);
                candidates.try_push((closest.distance(point), inside))?;
            }
        }
        Ok(())
    })?;
    // An edge-on or zero-area triangle has an outline but no ray hits it, so the next one is tried.
    let mut nearest_first = order::ranked(candidates.len(), &|place| candidates[place].0)?;
    Ok(nearest_first.find_map(|place| hit_under(scene, view, candidates[place].1, filter)))
}
