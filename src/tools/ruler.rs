//! The distance tool's points.

use glam::{DAffine3, DVec3};

use crate::query::Hit;
use crate::scene::Scene;

/// One end of a measurement. It lapses when its object moves, is reshaped or goes.
pub struct RulerEnd {
    pub point: DVec3,
    object: u32,
    pose: Option<(DAffine3, u32)>,
}

impl RulerEnd {
    pub fn at(scene: &Scene, hit: &Hit) -> Self {
        let object = hit.snap.map_or(hit.object, |snap| snap.object);
        Self { point: measured_point(hit), object, pose: pose_of(scene, object) }
    }

    pub fn holds_in(&self, scene: &Scene) -> bool {
        pose_of(scene, self.object) == self.pose
    }
}

fn pose_of(scene: &Scene, object: u32) -> Option<(DAffine3, u32)> {
    scene.get(object).ok().map(|(object, shape)| (object.transform, shape.revision()))
}

/// The point that a measurement takes from a hit.
pub fn measured_point(hit: &Hit) -> DVec3 {
    hit.snap.map_or(hit.met().point, |snap| snap.point)
}
