//! Drops the triangles that one other hides throughout a rectangle, before any is rasterised (after Warnock 1969).

use crate::geom::Rect;
use crate::query::screen::screen_triangle::{Coverage, ScreenTriangle};

/// Below this many pixels, a triangle is as quick to rasterise as to test.
pub const LARGE_AREA: f64 = 32.0;

/// What is left in a rectangle.
pub struct Pruned {
    /// Whether that is one triangle, which covers all of it.
    pub is_settled: bool,
    /// About how many pixels of it the large triangles cover, added up.
    pub overdraw: f64,
}

/// Keeps, of the listed pieces, those that may be seen in the rectangle or hide something there.
pub fn prune(pieces: &[ScreenTriangle], listed: &mut Vec<u32>, rect: Rect) -> Pruned {
    let (cover, corners, mut overdraw) = (nearest_cover(pieces, listed, rect), rect.corners(), 0.0);
    listed.retain(|&index| {
        let piece = &pieces[index as usize];
        let bounds = piece.bounds();
        if !bounds.meets(rect) {
            return false;
        }
        let own = (bounds.size().element_product() >= LARGE_AREA).then(|| Coverage::new(piece));
        if own.as_ref().is_some_and(|own| own.misses(rect)) {
            return false;
        }
        if let Some((cover, surface)) = cover.as_ref().filter(|(cover, _)| *cover != index) {
            let is_behind = |depth: f64, point| depth > surface.depth_at(point) + 2.0 * surface.depth_error;
            if piece.corners.iter().all(|corner| is_behind(corner.z, corner.truncate()))
                || own.is_some_and(|own| {
                    corners.iter().all(|&corner| is_behind(own.depth_at(corner) - own.depth_error, corner))
                })
                || (pieces[*cover as usize].rank() <= piece.rank() && surface.is_coplanar_with(piece))
            {
                return false;
            }
        }
        if piece.area() >= LARGE_AREA {
            overdraw += piece.area().min(bounds.intersection(rect).size().element_product());
        }
        true
    });
    Pruned { is_settled: cover.is_some() && listed.len() == 1, overdraw }
}

/// Of those that certainly cover the rectangle, the nearest at its centre.
fn nearest_cover(pieces: &[ScreenTriangle], listed: &[u32], rect: Rect) -> Option<(u32, Coverage)> {
    let mut nearest: Option<(u32, Coverage)> = None;
    for &index in listed {
        let piece = &pieces[index as usize];
        if !(piece.bounds().contains(rect.min) && piece.bounds().contains(rect.max)) {
            continue;
        }
        let own = Coverage::new(piece);
        let is_nearer = |(other, surface): &(u32, Coverage)| match surface.is_coplanar_with(piece) {
            true => piece.rank() < pieces[*other as usize].rank(),
            false => own.depth_at(rect.centre()) < surface.depth_at(rect.centre()),
        };
        if rect.corners().iter().all(|&corner| own.covers(own.edges_at(corner)))
            && nearest.as_ref().is_none_or(is_nearer)
        {
            nearest = Some((index, own));
        }
    }
    nearest
}
