//! Bounds on where a user can take the camera.

use std::f64::consts::PI;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    pub min: f64,
    pub max: f64,
}

impl Interval {
    pub fn clamp(self, value: f64) -> f64 {
        value.max(self.min).min(self.max)
    }

    /// As near to `to` as a step gets. One from outside neither jumps in nor goes further out.
    pub fn step(self, from: f64, to: f64) -> f64 {
        Self { min: self.min.min(from), max: self.max.max(from) }.clamp(to)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limits {
    /// From the target.
    pub distance: Interval,
    /// Between the upright and the direction to the camera, in radians.
    pub polar: Interval,
}

impl Limits {
    pub const NONE: Self =
        Self { distance: Interval { min: 0.0, max: f64::INFINITY }, polar: Interval { min: 0.0, max: PI } };
}
