//! Drops the triangles that one other hides throughout a rectangle, before any is rasterised (after Warnock 1969).

use glam::Vec4;

use super::pieces::Pieces;
use crate::geom::Rect;
use crate::query::screen::screen_triangle::{Coverage, ScreenTriangle};

/// Below this many pixels, a triangle is as quick to rasterise as to test.
pub const LARGE_AREA: f64 = 128.0;

/// What is left in a rectangle.
pub struct Pruned {
    /// Whether that is one triangle, which covers all of it.
    pub is_settled: bool,
    /// About how many pixels of it the large triangles cover, added up.
    pub overdraw: f64,
}

/// Keeps, of the listed pieces, those that may be seen in the rectangle or hide something there.
pub fn prune(pieces: &Pieces, listed: &mut Vec<u32>, rect: Rect) -> Pruned {
    let (cover, corners, mut overdraw) = (nearest_cover(pieces, listed, rect), rect.corners(), 0.0);
    let (min, max) = (pieces.narrowed(rect.min.extend(0.0)), pieces.narrowed(rect.max.extend(0.0)));
    listed.retain(|&index| {
        let Some(piece) = pieces.stored(index) else {
            let bounds = pieces.all[index as usize].bounds(pieces.slack);
            return (bounds.min - max).max(min - bounds.max).cmpgt(Vec4::ZERO).bitmask() & 3 == 0;
        };
        let bounds = piece.bounds();
        if !bounds.meets(rect) {
            return false;
        }
        let own = (bounds.size().element_product() >= LARGE_AREA).then(|| Coverage::new(piece));
        if own.as_ref().is_some_and(|own| own.misses(rect)) {
            return false;
        }
        if let Some((cover, surface)) = cover.as_ref().filter(|(cover, _)| !std::ptr::eq(*cover, piece)) {
            let is_behind = |depth: f64, point| depth > surface.depth_at(point) + 2.0 * surface.depth_error;
            if piece.corners.iter().all(|corner| is_behind(corner.z, corner.truncate()))
                || own.is_some_and(|own| {
                    corners.iter().all(|&corner| is_behind(own.depth_at(corner) - own.depth_error, corner))
                })
                || (cover.rank() <= piece.rank() && surface.is_coplanar_with(piece))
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
fn nearest_cover<'a>(pieces: &'a Pieces, listed: &[u32], rect: Rect) -> Option<(&'a ScreenTriangle, Coverage)> {
    let mut nearest: Option<(&ScreenTriangle, Coverage)> = None;
    for piece in listed.iter().filter_map(|&index| pieces.stored(index)) {
        if !(piece.bounds().contains(rect.min) && piece.bounds().contains(rect.max)) {
            continue;
        }
        let own = Coverage::new(piece);
        let is_nearer = |(other, surface): &(&ScreenTriangle, Coverage)| match surface.is_coplanar_with(piece) {
            true => piece.rank() < other.rank(),
            false => own.depth_at(rect.centre()) < surface.depth_at(rect.centre()),
        };
        if rect.corners().iter().all(|&corner| own.covers(own.edges_at(corner)))
            && nearest.as_ref().is_none_or(is_nearer)
        {
            nearest = Some((piece, own));
        }
    }
    nearest
}
