//! Where the things in view are, for fitting the near and far planes.

use super::view_volume::ViewVolume;
use crate::bvh::{Flow, union_of_items};
use crate::error::Result;
use crate::geom::{Bounds, Frame, Overlap, Plane, Polygon, Region};
use crate::query::descent::{BestFirst, Kinds, Leaf, Participants};
use crate::query::filter::Filter;
use crate::scene::Scene;
use crate::view::View;

/// Bounds the work on a scene that really is that large.
const MAX_OPENED: usize = 4096;
const MAX_LEAVES: usize = 256;

/// Calls `visit` with world boxes that together hold all that is drawn in view. Boxes are opened until they are no
/// larger than `coarsest`, which leaves out a stray triangle that is off screen.
pub fn boxes_in_view(scene: &Scene, view: &View, coarsest: f64, visit: &dyn Fn(&Bounds)) {
    let region = Region::rectangle(view.viewport);
    let mut opened = 0;
    for placed in scene.drawn() {
        let to_world = &placed.frame.to_world;
        let volume = ViewVolume::new(view, Filter::NONE, &region, placed.frame);
        let mut open_or_visit = |bounds: &Bounds| {
            if volume.classify(bounds) != Overlap::Outside {
                let world = bounds.transformed(to_world);
                if opened < MAX_OPENED && world.half_size().max_element() > coarsest {
                    opened += 1;
                    return Overlap::Partial;
                }
                visit(&world);
            }
            Overlap::Outside
        };
        let mut visit_leaf = |triangles: &[u32], _| {
            visit(&union_of_items(placed.shape.mesh(), triangles).widen().transformed(to_world));
            Ok(Flow::Continue(()))
        };
        placed.shape.tree().walk(&mut open_or_visit, &mut visit_leaf).ok();
    }
}

/// For a perspective view: a depth before which nothing is drawn, and as a rule over half that of the nearest thing.
/// Infinite where nothing is in view.
pub fn nearest_in_view(scene: &Scene, view: &View) -> Result<f64> {
    let (region, filter) = (&Region::rectangle(view.viewport), &Filter { all_drawn: true, ..Filter::default() });
    let localize = |frame: &Frame| ViewVolume::new(view, Filter::NONE, region, frame);
    let least_depth = |volume: &ViewVolume, bounds: &Bounds| {
        let depth = depth_in(volume);
        let least = depth.height(bounds.centre()) - depth.normal.abs().dot(bounds.half_size());
        (volume.classify(bounds) != Overlap::Outside).then_some(least)
    };
    let mut leaves = BestFirst::new(Participants { scene, filter, kinds: Kinds::All }, &localize, &least_depth)?;
    let (mut nearest, mut polygon) = (f64::INFINITY, Polygon::default());
    for _ in 0..MAX_LEAVES {
        let Some(Leaf { placed, local, triangles }) = leaves.next_within(nearest / 2.0)? else { break };
        let (mesh, depth) = (placed.shape.mesh(), depth_in(local));
        // A floor's box reaches behind the camera, and only clipping tells where the floor comes into view.
        for &triangle in triangles.iter().filter(|&&triangle| placed.takes_part(triangle)) {
            polygon.set_triangle(mesh.corners(triangle));
            polygon.clip(local.planes());
            nearest = polygon.corners().iter().fold(nearest, |nearest, &corner| nearest.min(depth.height(corner)));
        }
    }
    Ok(nearest.min(leaves.least_cost()))
}

/// In perspective, a point's homogeneous w is its depth.
fn depth_in(volume: &ViewVolume) -> Plane {
    volume.to_window.row(3).into()
}
