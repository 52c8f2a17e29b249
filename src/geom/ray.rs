//! A ray, and the stretch of it that a query looks at.

use glam::DVec3;

use super::{Plane, exp2};

/// The direction has unit length, so the ray's parameter is a distance.
#[derive(Clone, Copy, Debug)]
pub struct Ray {
    pub origin: DVec3,
    pub direction: DVec3,
}

impl Ray {
    #[inline]
    pub fn new(origin: DVec3, direction: DVec3) -> Option<Self> {
        let mut direction = direction;
        let mut squared = direction.length_squared();
        if squared <= 1e-200 || squared > 1e200 {
            // The square of a very long or very short direction does not fit an f64.
            direction /= direction.abs().max_element();
            squared = direction.length_squared();
        }
        // Zero times a number is zero only if that is finite.
        if (origin * 0.0).element_sum() + squared * 0.0 != 0.0 {
            return None;
        }
        Some(Self { origin, direction: direction / squared.sqrt() })
    }

    pub fn at(&self, distance: f64) -> DVec3 {
        self.origin + self.direction * distance
    }
}

/// Distances closer together than this count as equal: it covers the roundings between a vertex and its distance.
pub fn tie_margin(distance: f64) -> f64 {
    distance.abs() * exp2(-46)
}

/// Inclusive distances along a ray.
#[derive(Clone, Copy, Debug)]
pub struct Span {
    pub near: f64,
    pub far: f64,
}

impl Span {
    pub const AHEAD: Self = Self { near: 0.0, far: f64::INFINITY };

    /// The part that the planes keep, with room for ties at both ends. None if that is nothing.
    #[inline]
    pub fn clipped(mut self, ray: &Ray, planes: &[Plane]) -> Option<Self> {
        for plane in planes {
            let (height, slope) =
                (plane.height(ray.origin) + plane.rounding(ray.origin), plane.normal.dot(ray.direction));
            if slope > 0.0 {
                self.near = self.near.max(-height / slope);
            } else if slope < 0.0 {
                self.far = self.far.min(-height / slope);
            } else if height < 0.0 {
                return None;
            }
        }
        let span = Self { near: self.near - tie_margin(self.near), far: self.far + tie_margin(self.far) };
        (span.near <= span.far).then_some(span)
    }
}
