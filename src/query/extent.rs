//! Where the things in view are, for fitting the near and far planes.

use super::Filter;
use super::view_volume::ViewVolume;
use crate::bvh::{Flow, union_of_items};
use crate::geom::{Bounds, Overlap, Region};
use crate::scene::Scene;
use crate::view::View;

/// Bounds the work on a scene that really is that large.
const MAX_OPENED: usize = 4096;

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
