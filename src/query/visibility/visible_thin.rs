//! The points and segments in a region that the picture shows: those that are in front at some pixel's centre.

use glam::DVec2;

use super::sight::surface_under;
use crate::error::Result;
use crate::geom::{Overlap, Rect};
use crate::query::screen::region_query::RegionQuery;
use crate::query::thin::capsule::for_each_reaching;
use crate::query::thin::depth_tile::{DepthTile, Drawn};
use crate::query::thin::front::is_hidden_by;
use crate::scene::SetBuilder;
use crate::work::Budget;

const TILE_PIXELS: f64 = 64.0;
/// What a capsule that is drawn, and a pixel, take of a budget.
const PRICES: (usize, usize) = (40, 2);

/// A point's centre must be in the region, and any of its disc may be what shows. A segment must show within the region.
/// Elements that are equally deep are all taken.
pub struct ThinProgress {
    /// The largest radius of any of them.
    reach: f64,
    /// Its corners are whole numbers.
    pixels: Rect,
    /// The corner of the next tile.
    next: DVec2,
}

impl ThinProgress {
    pub fn new(query: RegionQuery) -> Result<Self> {
        let RegionQuery { scene, view, region, filter } = query;
        let mut reach = 0.0f64;
        if scene.has_thin() {
            for_each_reaching(scene, view, filter, region.bounds(), &mut |object| {
                reach = reach.max(object.radius);
                Ok(())
            })?;
        }
        let area = region.bounds().grown(reach).intersection(view.viewport);
        let pixels = Rect { min: area.min.floor(), max: area.max.floor() + 1.0 };
        Ok(Self { reach, pixels, next: if reach > 0.0 { pixels.min } else { pixels.max } })
    }

    /// Returns whether it is done.
    pub fn step(&mut self, query: RegionQuery, chosen: &mut SetBuilder, budget: &mut Budget) -> Result<bool> {
        let RegionQuery { scene, view, region, filter } = query;
        let (mut tile, all) = (DepthTile::default(), self.pixels);
        while self.next.y < all.max.y && !budget.is_spent() {
            let pixels = Rect { min: self.next, max: all.max.min(self.next + TILE_PIXELS) };
            self.next =
                if pixels.max.x < all.max.x { self.next.with_x(pixels.max.x) } else { all.min.with_y(pixels.max.y) };
            let overlap = region.classify(pixels.grown(self.reach));
            if overlap == Overlap::Outside {
                continue;
            }
            tile.draw(scene, view, filter, pixels)?;
            budget.take(tile.drawn.len() * PRICES.0 + pixels.size().element_product() as usize * PRICES.1);
            for Drawn { object, capsule, radius } in &tile.drawn {
                let ends = capsule.ends.map(|end| end.truncate());
                let (is_point, is_all_in) = (ends[0] == ends[1], overlap == Overlap::Inside);
                let shows = tile.any_front_pixel(capsule, *radius, |pixel, window| {
                    let centre = window.truncate();
                    if !view.viewport.contains(centre) || !(is_point || is_all_in || region.contains(centre)) {
                        return false;
                    }
                    let surface = if scene.has_surfaces() { surface_under(scene, view, centre, filter) } else { None };
                    let is_hidden = surface.is_some_and(|surface| is_hidden_by(&surface, view, window));
                    if is_hidden {
                        pixel.set(f64::NEG_INFINITY);
                    }
                    !is_hidden
                });
                if shows && (is_all_in || region.overlaps(&ends[..2 - usize::from(is_point)])) {
                    chosen.push(*object, capsule.element)?;
                }
            }
        }
        Ok(self.next.y >= all.max.y)
    }
}
