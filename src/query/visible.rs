//! The triangles that can be seen in a region: at a pixel centre, or at their own centroid.
//!
//! A ray for each sample would define the answer but is slow. So each tile of the screen is rasterised in f64, and only
//! the samples that this leaves in doubt, being next to an edge or in a depth tie, get a ray.

use glam::{DVec2, DVec3};

use super::projected::{self, Extent, ProjectedObject};
use super::screen_triangle::ScreenTriangle;
use super::sight::{ROUNDING_MARGIN, hit_under};
use super::tile::{Sight, Tile};
use super::{Filter, is_in_sight};
use crate::bvh::Flow;
use crate::error::{Code, Error, Result};
use crate::geom::{Overlap, Polygon, Rect, Region, area_vector};
use crate::memory::TryGrow;
use crate::scene::{Scene, SetBuilder, TriangleSet};
use crate::view::View;

const TILE_PIXELS: f64 = 96.0;
/// A tile with more triangles than this is split, which bounds memory and keeps the centroid grid sparse.
const CROWDED_TILE: usize = 40_000;
/// Four times an 8K screen in each direction.
const MAX_PIXELS: f64 = (1u32 << 30) as f64;

pub fn visible_in(scene: &Scene, view: &View, region: &Region, filter: &Filter) -> Result<TriangleSet> {
    let on_screen = region.bounds().intersection(view.viewport);
    let pixels = Rect { min: on_screen.min.floor(), max: on_screen.max.floor() + 1.0 };
    if pixels.size().element_product() > MAX_PIXELS || pixels.min.abs().max_element() > MAX_PIXELS {
        return Err(Error::new(Code::TooLarge, "the region covers over 2^30 pixels; use a smaller viewport"));
    }
    let mut search =
        VisibleSearch { scene, view, region, filter, tile: Tile::default(), chosen: SetBuilder::default() };
    search.cover(pixels)?;
    search.chosen.finish()
}

struct VisibleSearch<'a> {
    scene: &'a Scene,
    view: &'a View,
    region: &'a Region,
    filter: &'a Filter,
    tile: Tile,
    chosen: SetBuilder,
}

impl VisibleSearch<'_> {
    /// `pixels` has whole-numbered corners.
    fn cover(&mut self, pixels: Rect) -> Result<()> {
        let overlap = self.region.classify(pixels);
        if overlap == Overlap::Outside {
            return Ok(());
        }
        let size = pixels.size();
        if size.max_element() <= TILE_PIXELS && self.gather(pixels, overlap == Overlap::Inside)? {
            return self.resolve(overlap == Overlap::Inside);
        }
        let half = if size.x >= size.y { DVec2::new(size.x / 2.0, 0.0) } else { DVec2::new(0.0, size.y / 2.0) }.floor();
        self.cover(Rect { min: pixels.min, max: pixels.max - half })?;
        self.cover(Rect {
            min: pixels.min + DVec2::select(half.cmpgt(DVec2::ZERO), size - half, half),
            max: pixels.max,
        })
    }

    /// Puts the triangles that may touch the pixels into the tile. Returns false where they are too many.
    fn gather(&mut self, pixels: Rect, all_in_region: bool) -> Result<bool> {
        let Self { scene, view, region, filter, tile, .. } = self;
        tile.reset(pixels);
        let limit = if pixels.size().max_element() > 1.0 { CROWDED_TILE } else { usize::MAX };
        let mut polygon = Polygon::default();
        let flow = projected::for_each_in_region(
            scene,
            view,
            filter,
            &Region::rectangle(pixels),
            &mut |object_view, triangles, inside| {
                if tile.pieces.len() + triangles.len() > limit {
                    return Ok(Flow::Break(()));
                }
                for &triangle in triangles {
                    let Some(corners) = object_view.corners(triangle) else { continue };
                    let first = tile.pieces.len();
                    let [a, b, c] = corners;
                    let projected = object_view.project_whole(&corners, inside);
                    let whole = projected.is_some();
                    let object = object_view.placed.object.id;
                    if let Some(corners) = projected {
                        tile.pieces.try_push(ScreenTriangle { corners, object, triangle, chosen: false })?;
                    } else if object_view.clip(corners, Extent::InViewport, &mut polygon) {
                        push_fan(object_view, triangle, &mut polygon, tile)?;
                    }
                    let centroid = (a + b + c) * (1.0 / 3.0);
                    if tile.pieces.len() > first && (whole || object_view.keeps(centroid)) {
                        let point = object_view.project(centroid);
                        let in_tile = pixels.contains(point.truncate());
                        // An edge-on triangle is not seen, but one without area is part of the surface that it lies in.
                        let shows = !tile.pieces[first].is_edge_on() || shows_edge_on(&tile.pieces[first..], &corners);
                        if in_tile && shows && (all_in_region || region.contains(point.truncate())) {
                            tile.add_centroid(first, point)?;
                        }
                    }
                }
                Ok(Flow::Continue(()))
            },
        )?;
        Ok(flow.is_continue())
    }

    fn resolve(&mut self, all_in_region: bool) -> Result<()> {
        let Self { scene, view, region, filter, tile, chosen } = self;
        if tile.pieces.is_empty() {
            return Ok(());
        }
        let in_region = |centre| view.viewport.contains(centre) && (all_in_region || region.contains(centre));
        tile.choose_at_pixels(&in_region, &mut |centre| match hit_under(scene, view, centre, filter) {
            Some(hit) => chosen.push(hit.object, hit.triangle),
            None => Ok(()),
        })?;

        // Copies of one triangle come together, and need only one ray.
        let mut last = (DVec3::NAN, false);
        tile.choose_at_centroids(&mut |piece| {
            let Some(placed) = scene.drawn_by_id(piece.object) else { return Sight::Hidden };
            let [a, b, c] = placed.shape.mesh().corners(piece.triangle);
            let centroid = placed.frame.point_to_world((a + b + c) / 3.0);
            if centroid != last.0 {
                last = (centroid, is_in_sight(scene, view, centroid, ROUNDING_MARGIN, filter));
            }
            if last.1 { Sight::Clear } else { Sight::Hidden }
        })?;
        tile.pieces.iter().filter(|piece| piece.chosen).try_for_each(|piece| chosen.push(piece.object, piece.triangle))
    }
}

#[cold]
fn shows_edge_on(pieces: &[ScreenTriangle], corners: &[DVec3; 3]) -> bool {
    !pieces.iter().all(ScreenTriangle::is_edge_on) || area_vector(corners) == DVec3::ZERO
}

#[inline(never)]
fn push_fan(object_view: &ProjectedObject, triangle: u32, polygon: &mut Polygon, tile: &mut Tile) -> Result<()> {
    polygon.corners_mut().iter_mut().for_each(|corner| *corner = object_view.project(*corner));
    let (corners, object) = (polygon.corners(), object_view.placed.object.id);
    for pair in corners[1..].windows(2) {
        tile.pieces.try_push(ScreenTriangle {
            corners: [corners[0], pair[0], pair[1]],
            object,
            triangle,
            chosen: false,
        })?;
    }
    Ok(())
}
