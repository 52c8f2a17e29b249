//! Bounds from below, four at a time and in f32, how far boxes and triangles are from a point.

use glam::{DVec3, Mat4, Vec4};

use super::exp2;

/// Sixteen f32 roundings: more than a weighted offset (3), a dot product of two (5) and a quotient can gather.
const ROUNDINGS: f64 = exp2(-20);

/// A point, and for each axis how much a step along it counts toward a distance.
pub struct Probe {
    at: [Vec4; 3],
    weights: [Vec4; 3],
    /// How far `at` may be from the true point.
    slack: f64,
}

impl Probe {
    /// `error` is how far the point may be off already.
    pub fn new(point: DVec3, weights: DVec3, error: f64) -> Self {
        // That only brings it nearer to whatever is stored.
        let point = point.clamp(DVec3::splat(f32::MIN.into()), DVec3::splat(f32::MAX.into()));
        let (at, narrow) = (point.as_vec3(), weights.as_vec3());
        Self {
            at: [Vec4::splat(at.x), Vec4::splat(at.y), Vec4::splat(at.z)],
            weights: [Vec4::splat(narrow.x), Vec4::splat(narrow.y), Vec4::splat(narrow.z)],
            slack: (point - at.as_dvec3()).abs().dot(weights) + error,
        }
    }

    /// What the f32 tests may make of a distance, at most. Its square does not underflow.
    #[inline]
    pub fn reach(&self, distance: f64) -> f32 {
        ((distance + self.slack) * (1.0 + ROUNDINGS) + exp2(-62)) as f32
    }

    /// To four boxes, given as min x, y, z and max x, y, z.
    #[inline(always)]
    pub fn squared_distances(&self, planes: &[Vec4; 6]) -> Vec4 {
        let x = (planes[0] - self.at[0]).max(self.at[0] - planes[3]).max(Vec4::ZERO) * self.weights[0];
        let y = (planes[1] - self.at[1]).max(self.at[1] - planes[4]).max(Vec4::ZERO) * self.weights[1];
        let z = (planes[2] - self.at[2]).max(self.at[2] - planes[5]).max(Vec4::ZERO) * self.weights[2];
        x * x + y * y + z * z
    }

    /// No more than the squared distance to each triangle, but for what `reach` allows. Overflow gives zero or NaN.
    ///
    /// Along any direction, a triangle is no nearer than its nearest corner. So the direction need not be exact, and
    /// no sliver can upset the test: it leads to a point between the nearest points of the three sides.
    #[inline(always)]
    pub fn triangle_bounds(&self, [p, q, r, s]: [[Vec4; 3]; 4]) -> Vec4 {
        let a = self.offsets(p[0], q[0], r[0], s[0]);
        let b = self.offsets(p[1], q[1], r[1], s[1]);
        let c = self.offsets(p[2], q[2], r[2], s[2]);
        let toward = nearest_between(nearest_between(a, b), nearest_between(a, c));
        let toward = nearest_between(toward, nearest_between(b, c));
        let least = dot(toward, a).min(dot(toward, b)).min(dot(toward, c));
        let error = size(a).max(size(b)).max(size(c)) * size(toward) * ROUNDINGS as f32;
        let least = (least - error).max(Vec4::ZERO);
        least / (dot(toward, toward) + Vec4::splat(f32::MIN_POSITIVE)) * least
    }

    #[inline(always)]
    fn offsets(&self, p: Vec4, q: Vec4, r: Vec4, s: Vec4) -> Points {
        let lanes = Mat4::from_cols(p, q, r, s).transpose();
        [
            (lanes.x_axis - self.at[0]) * self.weights[0],
            (lanes.y_axis - self.at[1]) * self.weights[1],
            (lanes.z_axis - self.at[2]) * self.weights[2],
        ]
    }
}

/// Four, axis by axis.
type Points = [Vec4; 3];

#[inline(always)]
fn dot(a: Points, b: Points) -> Vec4 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

#[inline(always)]
fn size([x, y, z]: Points) -> Vec4 {
    x.abs() + y.abs() + z.abs()
}

/// To the origin.
#[inline(always)]
fn nearest_between(from: Points, to: Points) -> Points {
    let run = [to[0] - from[0], to[1] - from[1], to[2] - from[2]];
    let back = (dot(from, run) / (dot(run, run) + Vec4::splat(f32::MIN_POSITIVE))).min(Vec4::ZERO).max(Vec4::NEG_ONE);
    [from[0] - run[0] * back, from[1] - run[1] * back, from[2] - run[2] * back]
}
