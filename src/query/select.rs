//! The triangles in a box, lasso or brush stroke.

use super::lens::{self, Extent, Lens, Outline};
use super::{Filter, visible};
use crate::error::Result;
use crate::geom::Region;
use crate::scene::{Scene, SetBuilder, TriangleSet};
use crate::view::View;

#[derive(Clone, Copy, Debug, Default)]
pub struct Selecting {
    /// Also take hidden triangles.
    pub through: bool,
    /// Take only triangles whose unclipped part lies wholly in the region.
    pub contained: bool,
}

pub fn select(scene: &Scene, view: &View, region: &Region, how: Selecting, filter: &Filter) -> Result<TriangleSet> {
    if region.bounds().intersection(view.viewport).is_empty() {
        return Ok(TriangleSet::default());
    }
    let mut chosen = SetBuilder::default();
    let mut scratch = Outline::default();
    if how.through {
        lens::survey(scene, view, filter, region, &mut |lens, triangles, inside| {
            let object = lens.placed.object.id;
            if inside && lens.admits_all() {
                return chosen.extend(object, triangles);
            }
            for &triangle in triangles {
                let overlaps =
                    lens.outline(triangle, Extent::InViewport, &mut scratch).is_some_and(|it| region.overlaps(it));
                if overlaps && (!how.contained || is_enclosed(lens, triangle, region, &mut scratch)) {
                    chosen.push(object, triangle)?;
                }
            }
            Ok(())
        })?;
        return chosen.finish();
    }

    let seen = visible::visible_in(scene, view, region, filter)?;
    if !how.contained {
        return Ok(seen);
    }
    for entry in seen.entries() {
        let Some(placed) = scene.drawn_by_id(entry.object) else { continue };
        let lens = Lens::new(placed, view, filter, region);
        for &triangle in entry.triangles.iter().filter(|&&triangle| is_enclosed(&lens, triangle, region, &mut scratch))
        {
            chosen.push(entry.object, triangle)?;
        }
    }
    chosen.finish()
}

fn is_enclosed(lens: &Lens, triangle: u32, region: &Region, scratch: &mut Outline) -> bool {
    lens.outline(triangle, Extent::Unbounded, scratch).is_some_and(|outline| region.encloses(outline))
}
