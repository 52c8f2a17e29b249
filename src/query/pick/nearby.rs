//! The visible triangle, cap, point or line nearest on screen to a point that hits nothing.

use glam::{DAffine3, DVec2, DVec3};

use super::by_distance::Neighbourhood;
use crate::error::Result;
use crate::geom::{Plane, Polygon, Rect, Segment};
use crate::query::ray::hit::Hit;
use crate::query::screen::projected::{Extent, OutlineScratch};
use crate::query::thin::front::{INSET, nearest_covered};
use crate::query::visibility::sight::hit_under;

/// The most rays from the centre to the edge of the disc.
const RIM_STEPS: i32 = 16;

/// Nothing can cover the nearest point of all without being nearer still, so a ray just inside it finds what is seen there.
pub fn nearest_on_screen(disc: &Neighbourhood) -> Result<Option<Hit>> {
    let (point, mut scratch, mut has_holes) = (disc.centre, OutlineScratch::default(), false);
    let triangle = disc.first_accepted(
        &disc.occluders(),
        &mut |object, triangle, offer| {
            let mut offered = Ok(());
            object.any_outline(triangle, Extent::InViewport, &mut scratch, &mut |outline| {
                has_holes |= disc.filter.may_pass(&object.placed, triangle);
                let (pixels, inside) = just_inside(outline, point);
                // Its ray would miss it, after passing all the others that are edge-on there.
                offered = if is_edge_on(outline) { Ok(()) } else { offer(pixels, inside) };
                offered.is_err()
            });
            offered
        },
        // Where the ray misses a sliver, the next triangle is tried.
        &mut |inside, _| Ok(hit_under(disc.scene, disc.view, inside, disc.filter)),
    )?;
    let triangle = if has_holes { nearer_rim(disc, triangle) } else { triangle };
    let surface = if disc.filter.cap { nearer_cap(disc, triangle) } else { triangle };
    if disc.scene.has_thin() { nearer_thin(disc, surface) } else { Ok(surface) }
}

fn nearer_thin(disc: &Neighbourhood, surface: Option<Hit>) -> Result<Option<Hit>> {
    let &Neighbourhood { scene, view, filter, centre, radius, .. } = disc;
    let least = surface.map_or(radius, |hit| view.project(hit.met().point).truncate().distance(centre).min(radius));
    let inside = nearest_covered(scene, view, centre, least, filter)?;
    Ok(inside.and_then(|inside| hit_under(scene, view, inside, filter)).or(surface))
}

fn is_edge_on(outline: &[DVec2]) -> bool {
    let (mut area, mut size) = (0.0, 0.0);
    for Segment { from, to } in Segment::around(outline) {
        area += (from - outline[0]).perp_dot(to - outline[0]);
        size += from.distance_squared(to);
    }
    area.abs() <= size * 1e-12
}

/// The rim of a hole is no triangle's side, so rays look for it, in widening squares.
fn nearer_rim(disc: &Neighbourhood, mut nearest: Option<Hit>) -> Option<Hit> {
    let &Neighbourhood { scene, view, filter, centre, radius, .. } = disc;
    let mut least = nearest.map_or(radius, |hit| view.project(hit.met().point).truncate().distance(centre));
    let step = least / (least * 2.0).ceil().min(RIM_STEPS.into());
    for ring in 1..=RIM_STEPS {
        for along in -ring..ring {
            let mut offset = DVec2::new(ring.into(), along.into()) * step;
            for _ in 0..4 {
                if offset.length() <= least
                    && view.viewport.contains(centre + offset)
                    && let hit @ Some(_) = hit_under(scene, view, centre + offset, filter)
                {
                    (least, nearest) = (offset.length(), hit);
                }
                offset = offset.perp();
            }
        }
    }
    nearest
}

/// How far a convex outline is from a point, and a point of it that is hardly farther.
fn just_inside(outline: &[DVec2], point: DVec2) -> (f64, DVec2) {
    let closest = Segment::around(outline)
        .map(|edge| edge.at(edge.fraction_nearest(point)))
        .min_by(|a, b| a.distance_squared(point).total_cmp(&b.distance_squared(point)))
        .unwrap_or(DVec2::INFINITY);
    let inward = outline.iter().sum::<DVec2>() / outline.len() as f64 - closest;
    (closest.distance(point), closest + inward * (INSET / inward.length()).min(0.5))
}

/// Where another plane cuts a cap off, it ends without a triangle.
fn nearer_cap(disc: &Neighbourhood, mut nearest: Option<Hit>) -> Option<Hit> {
    let &Neighbourhood { scene, view, filter, centre, radius, .. } = disc;
    let mut least = nearest.map_or(radius, |hit| view.project(hit.met().point).truncate().distance(centre));
    // About a point in view, which keeps far-off planes precise.
    let shift = DAffine3::from_translation(view.unproject(centre.extend(0.0)));
    let to_window = view.window_from(&shift).inverse().transpose();
    let mut planes = vec![Plane { normal: DVec3::Z, offset: 0.0 }, Plane { normal: DVec3::NEG_Z, offset: 1.0 }];
    for Plane { normal, offset } in filter.clip.iter().map(|plane| plane.to_local(&shift)) {
        planes.push((to_window * normal.extend(offset)).into());
    }
    let square = Rect::spanning(centre, centre).grown(radius + 1.0).intersection(view.viewport);
    for index in (2..planes.len()).filter(|&index| planes[index].normal.z > 0.0) {
        let (own, mut face) = (planes[index], Polygon::default());
        face.set_corners(&square.corners().map(|corner| corner.extend(-own.height(corner.extend(0.0)) / own.normal.z)));
        if face.clip(&planes[..index]) && face.clip(&planes[index + 1..]) {
            let outline: Vec<DVec2> = face.corners().iter().map(|corner| corner.truncate()).collect();
            let (pixels, inside) = just_inside(&outline, centre);
            if let Some(hit) = hit_under(scene, view, inside, filter).filter(|hit| pixels <= least && hit.cap.is_some())
            {
                (least, nearest) = (pixels, Some(hit));
            }
        }
    }
    nearest
}
