//! The points and segments in a region that the picture shows: those that are in front at some pixel's centre.

use glam::DVec2;

use super::sight::surface_under;
use crate::error::Result;
use crate::geom::{Overlap, Rect, Region};
use crate::query::filter::Filter;
use crate::query::thin::capsule::for_each_reaching;
use crate::query::thin::depth_tile::{DepthTile, Drawn};
use crate::query::thin::front::is_hidden_by;
use crate::scene::{Scene, SetBuilder};
use crate::view::View;

const TILE_PIXELS: usize = 64;

/// A point's centre must be in the region, and any of its disc may be what shows. A segment must show within the region.
/// Elements that are equally deep are all taken.
pub fn add_visible(
    scene: &Scene,
    view: &View,
    region: &Region,
    filter: &Filter,
    chosen: &mut SetBuilder,
) -> Result<()> {
    let (mut reach, mut tile) = (0.0f64, DepthTile::default());
    for_each_reaching(scene, view, filter, region.bounds(), &mut |object| {
        reach = reach.max(object.radius);
        Ok(())
    })?;
    let area = region.bounds().grown(reach).intersection(view.viewport);
    let (first, end) = (area.min.floor(), area.max.floor() + 1.0);
    let steps = |length: f64| (0..length as usize).step_by(TILE_PIXELS).map(|step| step as f64);
    for y in steps(end.y - first.y).take_while(|_| reach > 0.0) {
        for x in steps(end.x - first.x) {
            let min = first + DVec2::new(x, y);
            let pixels = Rect { min, max: end.min(min + TILE_PIXELS as f64) };
            let overlap = region.classify(pixels.grown(reach));
            if overlap == Overlap::Outside {
                continue;
            }
            tile.draw(scene, view, filter, pixels)?;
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
    }
    Ok(())
}
