//! Matrices and a viewport: `project` and `unproject` as GLU defines them, and the ray under a pixel.

use glam::{DAffine3, DMat4, DVec2, DVec3, DVec4};

use crate::error::{Error, Result};
use crate::geom::{Ray, Rect, Span, exp2};

/// The view matrix stays apart from the projection: their product would round far-off coordinates away.
#[derive(Clone, Debug, PartialEq)]
pub struct View {
    pub eye_from_world: DMat4,
    pub projection: DMat4,
    pub viewport: Rect,
    world_from_eye: DMat4,
    /// Gives homogeneous window coordinates with w above zero in view, and depth 0 near and 1 far.
    window_from_eye: DMat4,
    eye_from_window: DMat4,
}

impl View {
    pub const GL_DEPTH: [f64; 2] = [-1.0, 1.0];

    /// `viewport` is x, y, width, height; `depth` is the NDC depth of the near and far planes.
    pub fn new(view: DMat4, projection: DMat4, viewport: [f64; 4], [near, far]: [f64; 2]) -> Result<Self> {
        let [x, y, width, height] = viewport;
        if !(DVec4::from(viewport).is_finite() && width > 0.0 && height > 0.0) {
            return Err(Error::invalid("the viewport must be finite, with a width and a height above zero"));
        }
        if !(far - near).is_normal() {
            return Err(Error::invalid("the view's depth must be two different finite numbers"));
        }
        let (world_from_eye, eye_from_clip) = (invert(&view, "view")?, invert(&projection, "projection")?);

        let ndc_scale = DVec3::new(2.0 / width, 2.0 / height, far - near);
        let ndc_shift = DVec3::new(-1.0 - x * ndc_scale.x, -1.0 - y * ndc_scale.y, near);
        let mut eye_from_window = eye_from_clip * scale_then_shift(ndc_scale, ndc_shift);
        let mut window_from_eye = scale_then_shift(ndc_scale.recip(), -ndc_shift / ndc_scale) * projection;

        let viewport = Rect { min: DVec2::new(x, y), max: DVec2::new(x + width, y + height) };
        // A projection times -1 is the same projection.
        if (world_from_eye * (eye_from_window * viewport.centre().extend(0.0).extend(1.0))).w < 0.0 {
            (eye_from_window, window_from_eye) = (-eye_from_window, -window_from_eye);
        }
        Ok(Self { eye_from_world: view, projection, viewport, world_from_eye, window_from_eye, eye_from_window })
    }

    /// The same picture, in another part of a window.
    pub fn with_viewport(&self, viewport: Rect) -> Self {
        let mapping = |from: Rect, to: Rect| {
            let scale = to.size() / from.size();
            scale_then_shift(scale.extend(1.0), (to.min - from.min * scale).extend(0.0))
        };
        Self {
            viewport,
            window_from_eye: mapping(self.viewport, viewport) * self.window_from_eye,
            eye_from_window: self.eye_from_window * mapping(viewport, self.viewport),
            ..*self
        }
    }

    /// Not finite where the point is at infinity, as on an infinite far plane.
    pub fn unproject(&self, window: DVec3) -> DVec3 {
        let world = self.homogeneous_world(window.extend(1.0));
        world.truncate() / world.w
    }

    /// Not finite for a point in the plane of the eye.
    pub fn project(&self, world: DVec3) -> DVec3 {
        let window = self.homogeneous_window(world);
        window.truncate() / window.w
    }

    /// Where a point appears, if it is inside the view volume.
    pub fn sees(&self, world: DVec3) -> Option<DVec3> {
        let window = self.homogeneous_window(world);
        let point = window.truncate() / window.w;
        (window.w > 0.0 && (0.0..=1.0).contains(&point.z) && self.viewport.contains(point.truncate())).then_some(point)
    }

    /// The ray from the near plane to the far plane. None outside the viewport.
    pub fn ray_at(&self, point: DVec2) -> Option<(Ray, Span)> {
        if !self.viewport.contains(point) {
            return None;
        }
        let near = self.eye_from_window * point.extend(0.0).extend(1.0);
        let far = near + self.eye_from_window.z_axis;
        let near = near / near.w;
        // Homogeneous, so that a far plane at infinity (w = 0) needs no special case.
        let run = self.world_from_eye * (far - near * far.w);
        let start = self.world_from_eye * near;
        let origin = start.truncate() / start.w;
        let direction = (run.truncate() - origin * run.w) * start.w.signum();
        let far_w = (run.w + start.w * far.w) * start.w.signum();
        let length = if far_w > 0.0 { direction.length() / far_w } else { f64::INFINITY };
        Some((Ray::new(origin, direction)?, Span { near: 0.0, far: length }))
    }

    /// From the coordinates that `to_world` starts from to homogeneous window coordinates.
    pub fn window_from(&self, to_world: &DAffine3) -> DMat4 {
        self.window_from_eye * (self.eye_from_world * DMat4::from(*to_world))
    }

    /// The homogeneous point that all pick rays come from; for a parallel projection, the direction toward the viewer.
    pub fn eye(&self) -> DVec4 {
        self.homogeneous_world(DVec4::NEG_Z)
    }

    /// The world length of one pixel at a window point.
    pub fn pixel_size_at(&self, window: DVec3) -> f64 {
        self.unproject(window).distance(self.unproject(window + DVec3::Y))
    }

    pub fn homogeneous_window(&self, world: DVec3) -> DVec4 {
        self.window_from_eye * (self.eye_from_world * world.extend(1.0))
    }

    fn homogeneous_world(&self, window: DVec4) -> DVec4 {
        self.world_from_eye * (self.eye_from_window * window)
    }
}

pub(super) fn scale_then_shift(scale: DVec3, shift: DVec3) -> DMat4 {
    DMat4 { w_axis: shift.extend(1.0), ..DMat4::from_diagonal(scale.extend(1.0)) }
}

fn invert(matrix: &DMat4, name: &str) -> Result<DMat4> {
    if !matrix.is_finite() {
        return Err(Error::invalid(format!("the {name} matrix holds a NaN or an infinity")));
    }
    let inverse = matrix.inverse();
    // The diagonal of |inverse| |matrix| grows with the cancellation in the determinant, whatever the scale of each row.
    let cancellation: f64 = (0..4).map(|i| inverse.row(i).abs().dot(matrix.col(i).abs())).sum();
    if cancellation * exp2(-50) < 1.0 {
        Ok(inverse)
    } else {
        Err(Error::invalid(format!("the {name} matrix is singular")))
    }
}
