//! What the material of another renderer cuts away, where a `Material` cannot say it.

use glam::DVec3;

use super::{Side, Texture};
use crate::geom::Plane;

/// Only queries follow these.
#[derive(Clone, Debug, PartialEq)]
pub struct HostRules {
    /// For an object that shows both.
    pub side: Side,
    /// Its alpha is a further factor.
    pub second_alpha: Option<Texture>,
    pub has_vertex_alpha: bool,
    /// In the world. Each cuts away what it does not keep.
    pub clip: Vec<Plane>,
    /// These cut away what none of them keeps.
    pub clip_intersection: Vec<Plane>,
}

impl HostRules {
    pub fn has_planes(&self) -> bool {
        !(self.clip.is_empty() && self.clip_intersection.is_empty())
    }

    pub fn keeps(&self, point: DVec3) -> bool {
        self.clip.iter().all(|plane| plane.keeps(point))
            && (self.clip_intersection.is_empty() || self.clip_intersection.iter().any(|plane| plane.keeps(point)))
    }
}
