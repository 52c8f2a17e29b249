//! Throws out, four at a time and in f32, the triangles that a ray certainly misses. The f64 test decides the rest.

use glam::{Mat4, Vec4};

use super::sheared::larger_size;
use super::{Axis, ShearedRay, exp2};

/// Four f32 roundings. A sheared coordinate is off by at most one rounding of the anchor, three of the main
/// coordinate and two of itself; the remainder pays for the products.
const ROUNDINGS: f32 = exp2(-22) as f32;

pub struct Prefilter {
    axes: [Axis; 3],
    shear: [Vec4; 2],
    anchor: [Vec4; 2],
    ray_error: Vec4,
}

impl Prefilter {
    #[inline]
    pub fn new(ray: &ShearedRay) -> Self {
        let splat = |value: f64| Vec4::splat(value as f32);
        Self {
            axes: ray.axes,
            shear: [splat(ray.shear.x), splat(ray.shear.y)],
            anchor: [splat(ray.anchor.x), splat(ray.anchor.y)],
            ray_error: splat(larger_size(ray.anchor.x, ray.anchor.y) * f64::from(ROUNDINGS) + ray.slack()),
        }
    }

    /// One bit for each triangle that the ray may cross. Overflow, underflow and NaN all let a triangle through.
    #[inline]
    pub fn candidates(&self, [p, q, r, s]: &[[Vec4; 3]; 4]) -> u32 {
        let [ax, ay, az] = self.shear_four(p[0], q[0], r[0], s[0]);
        let [bx, by, bz] = self.shear_four(p[1], q[1], r[1], s[1]);
        let [cx, cy, cz] = self.shear_four(p[2], q[2], r[2], s[2]);
        let (u, v, w) = (cx * by - cy * bx, ax * cy - ay * cx, bx * ay - by * ax);

        let spread =
            ax.max(bx).max(cx.max(ay)).max(by.max(cy)).max(Vec4::ZERO - ax.min(bx).min(cx.min(ay)).min(by.min(cy)));
        let error = (az.max(bz).max(cz).max(Vec4::ZERO - az.min(bz).min(cz)) + spread) * ROUNDINGS + self.ray_error;
        let error_bound = error * (spread + error) * 4.0 + Vec4::splat(f32::MIN_POSITIVE);
        let signs_differ = u.min(v).min(w).cmplt(-error_bound) & u.max(v).max(w).cmpgt(error_bound);
        !signs_differ.bitmask() & 0b1111
    }

    #[inline]
    fn shear_four(&self, p: Vec4, q: Vec4, r: Vec4, s: Vec4) -> [Vec4; 3] {
        let lanes = Mat4::from_cols(p, q, r, s).transpose();
        let by_axis = [lanes.x_axis, lanes.y_axis, lanes.z_axis];
        let main = by_axis[self.axes[2] as usize];
        [
            by_axis[self.axes[0] as usize] - self.anchor[0] - self.shear[0] * main,
            by_axis[self.axes[1] as usize] - self.anchor[1] - self.shear[1] * main,
            main,
        ]
    }
}
