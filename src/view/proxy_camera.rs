//! A camera that shows what another renderer's matrices show.
//!
//! Those may be one product, off centre, mirrored, of any depth convention, and for a part of the canvas. The shaders
//! want an eye, a rigid view matrix, and GL's depth over the whole canvas.

use glam::{DAffine3, DMat3, DMat4, DVec2, DVec3};

use super::projection::scale_then_shift;
use super::{Camera, View};
use crate::error::Result;
use crate::geom::Bounds;

/// A projection whose w changes by less than this share across the scene counts as parallel.
const PARALLEL: f64 = 1e-9;
/// In camera distances. A thinner range of depths would be lost in the shaders' f32.
const DEPTH_MARGIN: f64 = 0.05;

pub struct ProxyCamera<'a> {
    /// Its `fov` means nothing.
    pub camera: Camera,
    host: &'a View,
    /// To the right, up and toward the viewer. They are left-handed where the host's picture is mirrored.
    axes: DMat3,
    /// The host's homogeneous w at a depth of 1.
    pub unit_w: f64,
}

impl<'a> ProxyCamera<'a> {
    pub fn new(host: &'a View, scene: &Bounds) -> Option<Self> {
        let (ray, _) = host.ray_at(host.viewport.centre())?;
        let size = Some(scene.half_size().length()).filter(|size| size.is_normal());
        let (centre, size) = size.map_or((ray.at(1.0), 1.0), |size| (scene.centre(), size));
        let to_window = host.window_from(&DAffine3::IDENTITY);
        let (slope, centre_w) = (to_window.row(3).truncate(), host.homogeneous_window(centre).w.abs());
        let orthographic = slope.length() * size < centre_w * PARALLEL;

        // Rounding keeps the camera as it is while objects move, so that the renderer need not place them all anew.
        let (position, ahead, distance, unit_w) = if orthographic {
            let step = power_of_two_below(size);
            let travel = ((centre - ray.origin).dot(ray.direction) / step).floor() - 1.0;
            (ray.at(travel * step), ray.direction, step, centre_w)
        } else {
            let eye = host.eye().truncate() / host.eye().w;
            (eye, slope.normalize(), power_of_two_below(eye.distance(centre).max(size)), slope.length())
        };
        let up = to_window.row(1).truncate().reject_from_normalized(ahead).normalize();
        let right = ahead.cross(up);
        let axes = DMat3::from_cols(right * right.dot(to_window.row(0).truncate()).signum(), up, -ahead);
        let camera = Camera { position, target: position + ahead * distance, up, orthographic, ..Camera::default() };
        Some(Self { camera, host, axes, unit_w })
    }

    /// For a whole canvas of this size. Its depths are the host's, less what lies well outside the given ones.
    pub fn view(&self, size: DVec2, [nearest, farthest]: [f64; 2]) -> Result<View> {
        let margin = self.camera.distance() * DEPTH_MARGIN;
        let nearest = if self.camera.orthographic { nearest - margin } else { (nearest - margin).max(nearest * 0.5) };
        let (near, far) = (self.window_depths(nearest)[0], self.window_depths(farthest + margin)[1]);
        let (near, far) = if near < far { (near, far) } else { (0.0, 1.0) };
        let scale = 2.0 / size.extend(far - near);
        let clip_from_window = scale_then_shift(scale, DVec3::new(-1.0, -1.0, -1.0 - near * scale.z));
        let to_world = DAffine3::from_mat3_translation(self.axes, self.camera.position);
        let projection = clip_from_window * self.host.window_from(&to_world) * self.unit_w.recip();
        let turn = self.axes.transpose();
        let view = DMat4::from_mat3_translation(turn, -(turn * self.camera.position));
        View::new(view, projection, [0.0, 0.0, size.x, size.y], View::GL_DEPTH)
    }

    /// The least and greatest of the host's depths at a distance ahead. They differ where its near plane is oblique.
    fn window_depths(&self, distance: f64) -> [f64; 2] {
        let (ahead, mut range) = (-self.axes.z_axis, [1.0f64, 0.0]);
        for (ray, _) in self.host.viewport.corners().iter().filter_map(|&corner| self.host.ray_at(corner)) {
            let travel = (distance - ahead.dot(ray.origin - self.camera.position)) / ahead.dot(ray.direction);
            let depth = if travel > 0.0 { self.host.project(ray.at(travel)).z.min(1.0) } else { 0.0 };
            range = [range[0].min(depth), range[1].max(depth)];
        }
        range
    }
}

fn power_of_two_below(length: f64) -> f64 {
    f64::from_bits(length.to_bits() & f64::INFINITY.to_bits())
}
