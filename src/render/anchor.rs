//! The eye space in which the objects' records are written. It is that of a recent camera, and seldom changes.
//!
//! Each record is combined with it in f64, so only the step from there to the present camera is made in f32. That adds
//! to a point an error of a few 2^-24 of how far the step moves it, which `serves` keeps from being seen.

use glam::{DAffine3, DMat3, DVec3};

use crate::picture::Picture;

/// How far the step may move what is in view, in pixels. The error is then a few 512ths of a pixel.
const MOST_PIXELS: f64 = 32_768.0;
/// The same in camera distances, or in depths where those are greater. An orbit stays within it, and the error within
/// the slack of the clip planes.
const MOST_DISTANCES: f64 = 4.0;

#[derive(Clone, Copy)]
pub struct Anchor {
    pub eye: DVec3,
    rotation: DMat3,
    /// Eye space counts in camera distances, so that f32 serves a model of any size.
    unit: f64,
}

impl Anchor {
    #[inline(never)]
    pub fn at(picture: &Picture) -> Self {
        let rotation = DMat3::from_mat4(picture.view.eye_from_world);
        Self { eye: picture.camera.position, rotation, unit: picture.camera.distance() }
    }

    /// Takes a vector of the world into this space.
    #[inline(never)]
    pub fn linear(&self) -> DMat3 {
        self.rotation / self.unit
    }

    /// The step from this space to the picture's own.
    pub fn to_eye(self, picture: &Picture) -> DAffine3 {
        let now = Self::at(picture);
        let matrix3 = now.linear() * (self.rotation.transpose() * self.unit);
        DAffine3 { matrix3, translation: now.linear() * (self.eye - now.eye) }
    }

    /// Whether records in this space are precise enough for the picture, at its near plane and at its far one.
    pub fn serves(&self, picture: &Picture) -> bool {
        let (now, view) = (Self::at(picture), picture.view);
        let is_precise_at = |depth: f64| {
            let window = view.viewport.centre().extend(depth);
            let point = view.unproject(window);
            let [was, is] = [self, &now].map(|anchor| anchor.rotation * (point - anchor.eye));
            was.distance(is)
                <= (view.pixel_size_at(window) * MOST_PIXELS).min(is.length().max(now.unit) * MOST_DISTANCES)
        };
        (1e-3..1e3).contains(&(now.unit / self.unit)) && is_precise_at(0.0) && is_precise_at(1.0)
    }
}
