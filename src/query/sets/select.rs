//! The triangles in a box, lasso or brush stroke.

use super::whole::{Whole, wholes};
use crate::bvh::Flow;
use crate::error::Result;
use crate::geom::Region;
use crate::mesh::Primitive;
use crate::query::descent::{Kinds, Participants};
use crate::query::filter::{Filter, Side};
use crate::query::screen::projected::{self, Extent, OutlineScratch, ProjectedObject};
use crate::query::screen::view_volume::ViewVolume;
use crate::query::visibility::visible;
use crate::scene::{Scene, SetBuilder, TriangleSet};
use crate::view::View;

#[derive(Clone, Copy, Debug, Default)]
pub struct SelectOptions {
    /// Also take triangles that others hide.
    pub through: bool,
    /// Take only triangles whose unclipped part lies wholly in the region.
    pub contained: bool,
    /// Take each of these that the region touches, or with `contained` that lies wholly in it.
    pub whole: Option<Whole>,
}

pub fn select(scene: &Scene, view: &View, region: &Region, how: SelectOptions, filter: &Filter) -> Result<TriangleSet> {
    let triangles = |how| triangles_in(scene, view, region, how, filter);
    let Some(whole) = how.whole else { return triangles(how) };
    let touched = wholes(scene, &triangles(SelectOptions { contained: false, ..how })?, whole)?;
    if !how.contained {
        return Ok(touched);
    }
    // What is hidden or faces away must be within the region too.
    let (mut outside, mut scratch) = (SetBuilder::default(), OutlineScratch::default());
    for entry in touched.entries() {
        let Some(placed) = scene.drawn_by_id(entry.object) else { continue };
        let volume = &ViewVolume::new(view, filter, region, placed.frame);
        let object_view = ProjectedObject { placed, volume, side: Side::Both };
        for &triangle in &entry.triangles {
            if object_view.any_outline(triangle, Extent::Unbounded, &mut scratch, &mut |it| !region.encloses(it)) {
                outside.push(entry.object, triangle)?;
            }
        }
    }
    touched.difference(&wholes(scene, &outside.finish()?, whole)?)
}

fn triangles_in(
    scene: &Scene,
    view: &View,
    region: &Region,
    how: SelectOptions,
    filter: &Filter,
) -> Result<TriangleSet> {
    if region.bounds().intersection(view.viewport).is_empty() {
        return Ok(TriangleSet::default());
    }
    let mut chosen = SetBuilder::default();
    let mut scratch = OutlineScratch::default();
    if how.through {
        let all = Participants { scene, filter, kinds: Kinds::All };
        _ = projected::for_each_in_region(all, view, region, &mut |object_view, triangles, inside| {
            let object = object_view.placed.object.id;
            if inside && object_view.admits_all() {
                return chosen.extend(object, triangles).map(Flow::Continue);
            }
            if object_view.placed.shape.mesh().primitive() == Primitive::Points {
                return add_points(object_view, triangles, region, &mut chosen).map(Flow::Continue);
            }
            for &triangle in triangles {
                let overlaps =
                    object_view.any_outline(triangle, Extent::InViewport, &mut scratch, &mut |it| region.overlaps(it));
                if overlaps && (!how.contained || is_enclosed(object_view, triangle, region, &mut scratch)) {
                    chosen.push(object, triangle)?;
                }
            }
            Ok(Flow::Continue(()))
        })?;
        return chosen.finish();
    }

    let seen = visible::visible_in(scene, view, region, filter)?;
    if !how.contained {
        return Ok(seen);
    }
    for entry in seen.entries() {
        let Some(placed) = scene.drawn_by_id(entry.object) else { continue };
        let volume = &ViewVolume::new(view, filter, region, placed.frame);
        let object_view = ProjectedObject { placed, volume, side: filter.side };
        for &triangle in
            entry.triangles.iter().filter(|&&triangle| is_enclosed(&object_view, triangle, region, &mut scratch))
        {
            chosen.push(entry.object, triangle)?;
        }
    }
    chosen.finish()
}

/// A point is in a region if its centre is.
#[inline(never)]
fn add_points(cloud: &ProjectedObject, points: &[u32], region: &Region, chosen: &mut SetBuilder) -> Result<()> {
    let is_all_there = cloud.placed.is_all_there();
    for &point in points {
        if cloud.point_in_view(point, is_all_there).is_some_and(|window| region.contains(window.truncate())) {
            chosen.push(cloud.placed.object.id, point)?;
        }
    }
    Ok(())
}

fn is_enclosed(object_view: &ProjectedObject, triangle: u32, region: &Region, scratch: &mut OutlineScratch) -> bool {
    let mut is_left = false;
    let reaches_out = object_view.any_outline(triangle, Extent::Unbounded, scratch, &mut |outline| {
        is_left = true;
        !region.encloses(outline)
    });
    is_left && !reaches_out
}
