//! The visible triangle nearest on screen to a point that hits nothing.

use glam::DVec2;

use super::Hit;
use super::by_distance::Neighbourhood;
use super::projected::{Extent, OutlineScratch};
use super::sight::hit_under;
use crate::error::Result;
use crate::geom::Segment;

/// How far inside its triangle, in pixels, the nearest point is tried.
const INSET: f64 = 1.0 / 256.0;

/// Nothing can cover the nearest point of all without being nearer still, so a ray just inside it finds what is seen there.
pub fn nearest_on_screen(disc: &Neighbourhood) -> Result<Option<Hit>> {
    let (point, mut scratch) = (disc.centre, OutlineScratch::default());
    disc.first_accepted(
        &disc.occluders(),
        &mut |object, triangle, offer| {
            let Some(outline) = object.outline(triangle, Extent::InViewport, &mut scratch) else { return Ok(()) };
            let closest = Segment::around(outline)
                .map(|edge| edge.at(edge.fraction_nearest(point)))
                .min_by(|a, b| a.distance_squared(point).total_cmp(&b.distance_squared(point)))
                .unwrap_or(DVec2::INFINITY);
            let inward = outline.iter().sum::<DVec2>() / outline.len() as f64 - closest;
            offer(closest.distance(point), closest + inward * (INSET / inward.length()).min(0.5))
        },
        // An edge-on or zero-area triangle has an outline but no ray hits it, so the next one is tried.
        &mut |inside, _| Ok(hit_under(disc.scene, disc.view, inside, disc.filter)),
    )
}
