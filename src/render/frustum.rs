//! Which objects may be in view.

use glam::{DAffine3, DVec3};

use crate::geom::{Bounds, Overlap, Plane};
use crate::picture::Picture;

/// In pixels. It covers the width of an edge, and all rounding.
const MARGIN: f64 = 2.0;
/// In camera distances. It covers what the shader keeps beyond a clip plane.
const CLIP_MARGIN: f64 = 1e-4;

/// The view's sides and the clip planes. Near and far are left out: they hold all that is between the sides anyway, and
/// they change whenever an object moves.
pub struct Frustum {
    eye: DVec3,
    /// About the eye, which keeps them precise far from the origin.
    planes: Vec<Plane>,
}

impl Frustum {
    pub fn of(picture: &Picture) -> Self {
        let (eye, rect) = (picture.camera.position, picture.view.viewport.grown(MARGIN));
        let mut planes = Plane::sides(&picture.view.window_from(&DAffine3::from_translation(eye)), rect).to_vec();
        for plane in picture.clip {
            let margin = plane.normal.length() * picture.camera.distance() * CLIP_MARGIN + plane.rounding(eye);
            planes.push(Plane { normal: plane.normal, offset: plane.height(eye) + margin });
        }
        Self { eye, planes }
    }

    #[inline(never)]
    pub fn meets(&self, bounds: &Bounds) -> bool {
        let bounds = Bounds { min: bounds.min - self.eye, max: bounds.max - self.eye };
        self.planes.iter().all(|plane| plane.classify(&bounds) != Overlap::Outside)
    }
}
