//! The picked point, kept on its triangle so that it moves with the object.

use glam::DVec3;

use crate::scene::Scene;

#[derive(Clone, Copy)]
pub struct Marker {
    pub object: u32,
    pub triangle: u32,
    pub weights: DVec3,
}

impl Marker {
    pub fn point(&self, scene: &Scene) -> Option<DVec3> {
        let placed = scene.drawn_by_id(self.object)?;
        let [a, b, c] = placed.shape.mesh().corners(self.triangle);
        Some(placed.frame.point_to_world(a * self.weights.x + b * self.weights.y + c * self.weights.z))
    }
}
