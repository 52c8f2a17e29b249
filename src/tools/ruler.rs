//! The distance tool's points, and the way between them.

use std::rc::Rc;

use glam::{DAffine3, DVec3};

use super::Along;
use crate::query::{self, Anchor, Filter, Hit, Path, PathSearch};
use crate::scene::Scene;

/// One end of a measurement. It lapses when its object moves, is reshaped or goes.
pub struct RulerEnd {
    pub point: DVec3,
    /// Its triangle counts only for a measurement over the surface.
    pub anchor: Anchor,
    pose: Option<(DAffine3, u32)>,
    /// From the first end to this one, over the surface.
    pub search: Option<PathSearch>,
    pub path: Option<Rc<Path>>,
}

impl RulerEnd {
    pub fn at(scene: &Scene, hit: &Hit, along: Along) -> Self {
        let (object, point) = (hit.snap.map_or(hit.object, |snap| snap.object), measured_point(hit));
        // A centre, or a point of a cap, is not on the surface.
        let filter = Filter { objects: Some(vec![object]), ..Filter::default() };
        let nearest = (along == Along::Surface && point != hit.point)
            .then(|| query::closest(scene, point, f64::INFINITY, &filter));
        let (point, anchor) = match nearest.flatten() {
            Some(nearest) => (nearest.point, Anchor::from(&nearest)),
            None => (point, Anchor { object, ..hit.into() }),
        };
        Self { point, anchor, pose: pose_of(scene, object), search: None, path: None }
    }

    pub fn holds_in(&self, scene: &Scene) -> bool {
        pose_of(scene, self.anchor.object) == self.pose
    }
}

fn pose_of(scene: &Scene, object: u32) -> Option<(DAffine3, u32)> {
    scene.get(object).ok().map(|(object, shape)| (object.transform, shape.revision()))
}

/// The point that a measurement takes from a hit.
pub fn measured_point(hit: &Hit) -> DVec3 {
    hit.snap.map_or(hit.met().point, |snap| snap.point)
}
