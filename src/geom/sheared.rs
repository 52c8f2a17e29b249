//! A ray prepared for one tree: the shear that makes it an axis (Woop, Benthin and Wald 2013).
//!
//! The f32 stages do not start from the ray's origin but from its anchor, the point where it crosses the coordinate
//! plane of its main axis. The anchor is at most twice as far from zero as any other point of the ray, so narrowing
//! it costs a few f32 steps of the hit's own coordinates, however far away the ray began and whatever else the tree
//! holds. Their parameter is the coordinate along the main axis, signed to grow along the ray.

use glam::{DVec2, DVec3};

use super::exp2;

/// An index into three coordinates that needs no bounds check.
#[derive(Clone, Copy, Debug)]
pub enum Axis {
    X,
    Y,
    Z,
}

#[derive(Clone, Copy, Debug)]
pub struct ShearedRay {
    /// The two minor axes, then the main one, in an order that keeps handedness.
    pub axes: [Axis; 3],
    /// The origin along `axes`.
    pub origin: DVec3,
    /// The direction along `axes`. One unit of it is one unit of world distance.
    pub direction: DVec3,
    /// How far the minor coordinates move per unit of the main one: at most 1.
    pub shear: DVec2,
    /// The minor coordinates of the anchor.
    pub anchor: DVec2,
    /// The largest coordinate of the origin, which scales every f64 rounding.
    pub magnitude: f64,
}

/// By whether z is the longest, and whether y is longer than x.
const AXES: &[[[Axis; 3]; 2]; 2] = {
    use Axis::{X, Y, Z};
    &[[[Y, Z, X], [Z, X, Y]], [[X, Y, Z], [X, Y, Z]]]
};

impl ShearedRay {
    #[inline(always)]
    pub fn new(origin: DVec3, direction: DVec3) -> Self {
        let size = direction.abs();
        // Arithmetic, because a branch here is a coin toss for the processor.
        let y_wins = usize::from(size.y > size.x);
        let z_wins = usize::from(size.z > size.x) & usize::from(size.z > size.y);
        let axes = AXES[z_wins][y_wins];
        let magnitude = larger_size(larger_size(origin.x, origin.y), origin.z);
        let (origin, direction) = (permute(origin, axes), permute(direction, axes));
        let shear = direction.truncate() / direction.z;
        Self { axes, origin, direction, shear, anchor: origin.truncate() - shear * origin.z, magnitude }
    }

    /// A point's offset from the ray in x and y, and its main coordinate from the origin in z.
    #[inline]
    pub fn shear_point(&self, point: DVec3) -> DVec3 {
        let offset = permute(point, self.axes) - self.origin;
        (offset.truncate() - self.shear * offset.z).extend(offset.z)
    }

    #[inline]
    pub fn parameter_at(&self, distance: f64) -> f32 {
        ((self.origin.z + self.direction.z * distance) * 1.0f64.copysign(self.direction.z)) as f32
    }

    pub fn along_axes(&self, vector: DVec3) -> DVec3 {
        permute(vector, self.axes)
    }

    /// How far the f64 test may stray from the anchored ray because of where the ray began.
    pub fn slack(&self) -> f64 {
        self.magnitude * exp2(-45)
    }
}

/// The larger absolute value. By their bits, since V8 makes a jump of a choice between two floats.
#[inline(always)]
pub(super) fn larger_size(a: f64, b: f64) -> f64 {
    f64::from_bits((a.to_bits() << 1).max(b.to_bits() << 1) >> 1)
}

#[inline]
fn permute(vector: DVec3, axes: [Axis; 3]) -> DVec3 {
    let values = [vector.x, vector.y, vector.z];
    DVec3::new(values[axes[0] as usize], values[axes[1] as usize], values[axes[2] as usize])
}
