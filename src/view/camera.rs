//! The widget's camera: a turntable about a target.

use glam::{DMat3, DMat4, DVec2, DVec3, DVec4};

use super::View;
use crate::error::{Error, Result};
use crate::geom::Bounds;

/// How close to straight up or down an orbit may look, in radians.
const POLE_GAP: f64 = 1e-3;
/// The share of the view's half-size that a fitted box fills.
const FIT_SHARE: f64 = 0.88;
/// The near plane's least distance, as a share of the target's. Nearer costs depth precision.
const NEAREST_PLANE: f64 = 1.0 / 512.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    pub position: DVec3,
    pub target: DVec3,
    pub up: DVec3,
    pub orthographic: bool,
    /// Vertical, in degrees.
    pub fov: f64,
}

impl Default for Camera {
    fn default() -> Self {
        Self { position: DVec3::new(0.0, 0.0, 5.0), target: DVec3::ZERO, up: DVec3::Y, orthographic: false, fov: 45.0 }
    }
}

impl Camera {
    pub fn validated(self) -> Result<Self> {
        let usable = |length: f64| (1e-100..1e100).contains(&length);
        let fault = if !usable(self.distance()) {
            "the camera's position and target must be two different finite points"
        } else if !usable(self.up.length()) {
            "the camera's up must be finite and not zero"
        } else if !(self.fov >= 1e-6 && self.fov < 180.0) {
            "the camera's fov must be between 0 and 180 degrees"
        } else {
            return Ok(self);
        };
        Err(Error::invalid(fault))
    }

    #[inline(never)]
    pub fn distance(&self) -> f64 {
        self.position.distance(self.target)
    }

    /// Half the height of the view at the target.
    pub fn half_height(&self) -> f64 {
        self.distance() * self.slope()
    }

    /// The directions to the right, up and toward the viewer.
    pub fn axes(&self) -> DMat3 {
        let back = (self.position - self.target).normalize();
        let mut right = self.up.normalize().cross(back);
        if right.length() < 1e-9 {
            // Looking along the orbit axis: any right will do, and x is the one that people expect.
            right = if back.x.abs() < 0.9 { DVec3::X } else { DVec3::Y }.reject_from_normalized(back);
        }
        let right = right.normalize();
        DMat3::from_cols(right, back.cross(right), back)
    }

    pub fn looks_along_up(&self) -> bool {
        self.axes().z_axis.dot(self.up.normalize()).abs() > 1.0 - POLE_GAP
    }

    /// Turns the camera to the right and upward about the target, by angles in radians.
    pub fn orbited(self, turn: DVec2) -> Self {
        let (up, axes) = (self.up.normalize(), self.axes());
        let level = axes.x_axis.cross(up);
        let (sin, cos) = turn.y.clamp(-1.5, 1.5).sin_cos();
        let raised = axes.z_axis * cos + axes.y_axis * sin;
        let height = raised.dot(up);
        let outward = raised.dot(level).max(POLE_GAP);
        let (sin, cos) = turn.x.sin_cos();
        let back = ((level * cos + axes.x_axis * sin) * outward + up * height).normalize();
        Self { position: self.target + back * self.distance(), ..self }
    }

    /// Slides the camera to the right and upward, in half-heights of the view.
    pub fn panned(self, shift: DVec2) -> Self {
        let step = self.axes() * (shift * self.half_height()).extend(0.0);
        Self { position: self.position + step, target: self.target + step, ..self }
    }

    /// Scales the camera's distance about a point, which so keeps its place on screen.
    pub fn zoomed(self, about: DVec3, factor: f64) -> Self {
        Self {
            position: about + (self.position - about) * factor,
            target: about + (self.target - about) * factor,
            ..self
        }
    }

    /// Looks at the same target from a direction of unit length.
    pub fn turned_to(self, direction: DVec3) -> Self {
        Self { position: self.target + direction * self.distance(), ..self }
    }

    /// The direction from a model to who stands before it.
    pub fn front(&self) -> DVec3 {
        let up = self.up.normalize();
        if up.z.abs() < 0.9 { DVec3::Z } else { DVec3::Y * -up.z }.reject_from_normalized(up).normalize()
    }

    /// From the front, the right and above, so that three sides of a box show.
    pub fn three_quarter_direction(&self) -> DVec3 {
        let (up, front) = (self.up.normalize(), self.front());
        (front * 0.72 + up.cross(front) * 0.52 + up * 0.46).normalize()
    }

    /// Looks at a box from the same direction, from as near as shows all of it.
    pub fn fitted(self, bounds: &Bounds, aspect: f64) -> Self {
        let (axes, target) = (self.axes(), bounds.centre());
        let slope = DVec2::new(aspect, 1.0) * self.slope() * FIT_SHARE;
        let mut distance = bounds.half_size().length() * 1.05;
        for corner in bounds.corners() {
            let offset = axes.transpose() * (corner - target);
            let nearer = if self.orthographic { 0.0 } else { offset.z };
            distance = distance.max((offset.truncate().abs() / slope).max_element() + nearer);
        }
        let distance = if distance > 0.0 { distance } else { self.distance() };
        Self { position: target + axes.z_axis * distance, target, ..self }
    }

    /// The least and greatest distance of a box in front of the camera.
    pub fn depth_range(&self, bounds: &Bounds) -> [f64; 2] {
        let back = (self.position - self.target).normalize();
        let (depth, extent) = (back.dot(self.position - bounds.centre()), back.abs().dot(bounds.half_size()));
        [depth - extent, depth + extent]
    }

    /// The view whose near and far planes hold the given depths. A parallel view also shows what is behind the camera.
    pub fn view(&self, size: DVec2, [nearest, farthest]: [f64; 2]) -> Result<View> {
        let distance = self.distance();
        let margin = ((farthest - nearest) * 0.01).max(distance * 0.05);
        let (near, far) = (nearest - margin, farthest + margin);
        let zoom = DVec2::new(size.y / size.x, 1.0) / self.slope();
        let projection = if self.orthographic {
            let scale = (zoom / distance).extend(-2.0 / (far - near));
            DMat4 {
                w_axis: DVec4::new(0.0, 0.0, (near + far) / (near - far), 1.0),
                ..DMat4::from_diagonal(scale.extend(1.0))
            }
        } else {
            let near = near.max(nearest * 0.5).max(distance * NEAREST_PLANE);
            let far = far.max(near * 2.0);
            DMat4 {
                z_axis: DVec4::new(0.0, 0.0, (near + far) / (near - far), -1.0),
                w_axis: DVec4::new(0.0, 0.0, 2.0 * near * far / (near - far), 0.0),
                ..DMat4::from_diagonal(zoom.extend(0.0).extend(0.0))
            }
        };
        let turn = self.axes().transpose();
        let view = DMat4::from_mat3_translation(turn, -(turn * self.position));
        View::new(view, projection, [0.0, 0.0, size.x, size.y], View::GL_DEPTH)
    }

    fn slope(&self) -> f64 {
        let (sin, cos) = (self.fov.to_radians() / 2.0).sin_cos();
        sin / cos
    }
}
