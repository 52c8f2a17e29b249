//! The triangles that can be seen in a region: at a pixel centre, or at their own centroid.
//!
//! A ray for each sample would define the answer but is slow. So each tile of the screen is rasterised in f64, and only
//! the samples that this leaves in doubt, being next to an edge or in a depth tie, get a ray.

use glam::{DVec2, DVec3};

use super::facet::Facet;
use super::lens::{self, Extent, Lens};
use super::pick::{ROUNDING_MARGIN, hit_under};
use super::tile::{Sight, Tile};
use super::{Filter, is_in_sight};
use crate::error::{Code, Error, Result};
use crate::geom::{Overlap, Polygon, Rect, Region, area_vector};
use crate::memory::{self, TryGrow};
use crate::scene::{Scene, SetBuilder, TriangleSet};
use crate::view::View;

const TILE_PIXELS: f64 = 96.0;
/// A tile with more triangles than this is split, which bounds memory and keeps the centroid grid sparse.
const CROWDED_TILE: usize = 40_000;
/// Four times an 8K screen in each direction.
const MAX_PIXELS: f64 = (1u32 << 30) as f64;

pub fn visible_in(scene: &Scene, view: &View, region: &Region, filter: &Filter) -> Result<TriangleSet> {
    let reach = region.bounds().intersection(view.viewport);
    let pixels = Rect { min: reach.min.floor(), max: reach.max.floor() + 1.0 };
    if pixels.size().element_product() > MAX_PIXELS || pixels.min.abs().max_element() > MAX_PIXELS {
        return Err(Error::new(Code::TooLarge, "the region covers over 2^30 pixels; use a smaller viewport"));
    }
    let mut search = Search { scene, view, region, filter, tile: Tile::default(), chosen: SetBuilder::default() };
    search.cover(pixels)?;
    search.chosen.finish()
}

struct Search<'a> {
    scene: &'a Scene,
    view: &'a View,
    region: &'a Region,
    filter: &'a Filter,
    tile: Tile,
    chosen: SetBuilder,
}

impl Search<'_> {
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
        let (mut polygon, mut is_crowded) = (Polygon::default(), false);
        let outcome = lens::survey(scene, view, filter, &Region::rectangle(pixels), &mut |lens, triangles, inside| {
            if tile.facets.len() + triangles.len() > limit {
                is_crowded = true;
                // Only to end the walk.
                return Err(memory::out_of_memory());
            }
            for &triangle in triangles {
                let Some(corners) = lens.corners(triangle) else { continue };
                let first = tile.facets.len();
                let [a, b, c] = corners;
                let projected = lens.project_whole(&corners, inside);
                let whole = projected.is_some();
                let object = lens.placed.object.id;
                if let Some(corners) = projected {
                    tile.facets.try_push(Facet { corners, object, triangle, chosen: false })?;
                } else if lens.clip(corners, Extent::InViewport, &mut polygon) {
                    push_fan(lens, triangle, &mut polygon, tile)?;
                }
                let centroid = (a + b + c) * (1.0 / 3.0);
                if tile.facets.len() > first && (whole || lens.keeps(centroid)) {
                    let point = lens.project(centroid);
                    let in_tile = pixels.contains(point.truncate());
                    // An edge-on triangle is not seen, but one without area is part of the surface that it lies in.
                    let shows =
                        !tile.facets.as_slice()[first].is_edge_on() || shows_edge_on(&tile.facets[first..], &corners);
                    if in_tile && shows && (all_in_region || region.contains(point.truncate())) {
                        tile.add_centroid(first, point)?;
                    }
                }
            }
            Ok(())
        });
        if is_crowded { Ok(false) } else { outcome.map(|()| true) }
    }

    fn resolve(&mut self, all_in_region: bool) -> Result<()> {
        let Self { scene, view, region, filter, tile, chosen } = self;
        if tile.facets.is_empty() {
            return Ok(());
        }
        let in_region = |centre| view.viewport.contains(centre) && (all_in_region || region.contains(centre));
        tile.choose_at_pixels(&in_region, &mut |centre| match hit_under(scene, view, centre, filter) {
            Some(hit) => chosen.push(hit.object, hit.triangle),
            None => Ok(()),
        })?;

        // Copies of one triangle come together, and need only one ray.
        let mut last = (DVec3::NAN, false);
        tile.choose_at_centroids(&mut |facet| {
            let Some(placed) = scene.drawn_by_id(facet.object) else { return Sight::Hidden };
            let [a, b, c] = placed.shape.mesh().corners(facet.triangle);
            let centroid = placed.frame.point_to_world((a + b + c) / 3.0);
            if centroid != last.0 {
                last = (centroid, is_in_sight(scene, view, centroid, ROUNDING_MARGIN, filter));
            }
            if last.1 { Sight::Clear } else { Sight::Hidden }
        })?;
        tile.facets.iter().filter(|facet| facet.chosen).try_for_each(|facet| chosen.push(facet.object, facet.triangle))
    }
}

#[cold]
fn shows_edge_on(facets: &[Facet], corners: &[DVec3; 3]) -> bool {
    !facets.iter().all(Facet::is_edge_on) || area_vector(corners) == DVec3::ZERO
}

#[inline(never)]
fn push_fan(lens: &Lens, triangle: u32, polygon: &mut Polygon, tile: &mut Tile) -> Result<()> {
    polygon.corners_mut().iter_mut().for_each(|corner| *corner = lens.project(*corner));
    let (corners, object) = (polygon.corners(), lens.placed.object.id);
    for pair in corners[1..].windows(2) {
        tile.facets.try_push(Facet { corners: [corners[0], pair[0], pair[1]], object, triangle, chosen: false })?;
    }
    Ok(())
}
