//! An axis-aligned box in f64.

use glam::{DAffine3, DVec3};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub min: DVec3,
    pub max: DVec3,
}

impl Bounds {
    pub const EMPTY: Self = Self { min: DVec3::INFINITY, max: DVec3::NEG_INFINITY };

    pub fn is_empty(&self) -> bool {
        self.min.x > self.max.x
    }

    pub fn include(&mut self, point: DVec3) {
        self.merge(&Self { min: point, max: point });
    }

    pub fn merge(&mut self, other: &Self) {
        *self = Self { min: self.min.min(other.min), max: self.max.max(other.max) };
    }

    pub fn centre(&self) -> DVec3 {
        self.min * 0.5 + self.max * 0.5
    }

    pub fn half_size(&self) -> DVec3 {
        self.max * 0.5 - self.min * 0.5
    }

    pub fn corners(&self) -> impl Iterator<Item = DVec3> {
        let Self { min, max } = *self;
        (0..8).map(move |corner| {
            DVec3::select(glam::BVec3::new(corner & 1 != 0, corner & 2 != 0, corner & 4 != 0), max, min)
        })
    }

    /// The box around this one's image (Arvo 1990).
    pub fn transformed(&self, transform: &DAffine3) -> Self {
        if self.is_empty() {
            return Self::EMPTY;
        }
        let mut image = Self { min: transform.translation, max: transform.translation };
        for axis in 0..3 {
            let column = transform.matrix3.col(axis);
            let (low, high) = (column * self.min[axis], column * self.max[axis]);
            image.min += low.min(high);
            image.max += low.max(high);
        }
        image
    }
}
