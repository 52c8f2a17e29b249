//! The widget's camera, and the ways in which it moves.

use std::f64::consts::PI;

use glam::{DMat3, DMat4, DVec2, DVec3, DVec4};

use super::{Interval, View};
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

    /// How far a point is in front of the camera.
    #[inline(never)]
    pub fn depth_of(&self, point: DVec3) -> f64 {
        self.axes().z_axis.dot(self.position - point)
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

    /// The angle between an axis and the direction to the camera, in radians.
    #[inline(never)]
    pub fn polar(&self, axis: DVec3) -> f64 {
        let back = self.axes().z_axis;
        axis.cross(back).length().atan2(axis.dot(back))
    }

    /// Turns the camera to the right about `up`, and upward as far as `polar` and the poles allow, by angles in radians.
    /// The pivot keeps its place on screen.
    pub fn orbited(self, pivot: DVec3, turn: DVec2, polar: Interval) -> Self {
        let now = self.polar(self.up);
        let tilt = polar.step(now, now - turn.y).clamp(POLE_GAP, PI - POLE_GAP) - now;
        Self { up: self.up, ..self.rotated(pivot, self.axes().x_axis, tilt).rotated(pivot, self.up, turn.x) }
    }

    /// As `orbited`, but about the screen's own axes, so that `up` turns too. `polar` counts from `upright`.
    pub fn tumbled(self, pivot: DVec3, turn: DVec2, upright: DVec3, polar: Interval) -> Self {
        let turned = self.rotated(pivot, self.axes() * turn.perp().extend(0.0), turn.length());
        let reached = turned.polar(upright);
        let level = Self { up: upright, ..turned }.axes().x_axis;
        turned.rotated(pivot, level, polar.step(self.polar(upright), reached) - reached)
    }

    /// Moves the camera and its `up` as one rigid body, about a line through the pivot.
    #[inline(never)]
    pub fn rotated(self, pivot: DVec3, axis: DVec3, angle: f64) -> Self {
        let turn = DMat3::from_axis_angle(axis.normalize_or(DVec3::X), angle);
        let [position, target] = [self.position, self.target].map(|point| pivot + turn * (point - pivot));
        Self { position, target, up: turn * self.axes().y_axis, ..self }
    }

    /// Tilts the camera about its target into `polar`, if it is outside.
    pub fn tilted_into(self, polar: Interval) -> Self {
        let now = self.polar(self.up);
        let tilt = polar.clamp(now) - now;
        if tilt == 0.0 { self } else { Self { up: self.up, ..self.rotated(self.target, self.axes().x_axis, tilt) } }
    }

    /// The step to a place on screen from its middle, at a depth. The place is in half-heights of the view.
    #[inline(never)]
    pub fn across(&self, place: DVec2, depth: f64) -> DVec3 {
        let half_height = if self.orthographic { self.distance() } else { depth } * self.slope();
        self.axes() * (place * half_height).extend(0.0)
    }

    #[inline(never)]
    pub fn shifted(self, step: DVec3) -> Self {
        Self { position: self.position + step, target: self.target + step, ..self }
    }

    /// Moves the camera along the line of sight of a place, until what is at a depth there is `factor` times as deep.
    /// In a parallel view, that looks `factor` times as small.
    pub fn zoomed(self, place: DVec2, depth: f64, factor: f64) -> Self {
        let toward = self.across(place, depth) - self.axes().z_axis * depth;
        self.shifted(toward * (1.0 - factor)).aimed(self.distance() * factor)
    }

    /// Moves only the target, to a distance straight ahead.
    #[inline(never)]
    pub fn aimed(self, distance: f64) -> Self {
        Self { target: self.position - self.axes().z_axis * distance, ..self }
    }

    /// Moves only the camera, to a distance from the target.
    pub fn backed_to(self, distance: f64) -> Self {
        Self { position: self.target + self.axes().z_axis * distance, ..self }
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
