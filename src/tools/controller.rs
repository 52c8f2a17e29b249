//! The camera on a canvas of some size, with near and far planes that follow the scene.

use std::cell::Cell;
use std::f64::consts::PI;

use glam::{DVec2, DVec3};

use super::CanvasSize;
use crate::error::Result;
use crate::geom::Bounds;
use crate::query;
use crate::scene::Scene;
use crate::view::{Camera, View};

/// A scene this many camera distances deep is worth a closer look at what is really in view.
const DEEP: f64 = 256.0;
/// How far zooming can go, in sizes of the scene.
const ZOOM_RANGE: [f64; 2] = [1e-9, 1e4];

pub struct CameraController {
    camera: Camera,
    size: CanvasSize,
    view: View,
    /// The least and greatest depth that `view` holds.
    depths: [f64; 2],
    scene_bounds: Bounds,
    /// Whether the page or the user has said where the camera is.
    is_positioned: bool,
    /// What is to be framed as soon as there is geometry and the canvas has a shape: a box, or else the scene.
    to_frame: Option<Option<Bounds>>,
    stale: bool,
}

impl CameraController {
    pub fn new(size: CanvasSize) -> Result<Self> {
        let camera = Camera::default();
        let depths = [camera.distance(); 2];
        let view = camera.view(size.buffer, depths)?;
        Ok(Self {
            camera,
            size,
            view,
            depths,
            scene_bounds: Bounds::EMPTY,
            is_positioned: false,
            to_frame: Some(None),
            stale: true,
        })
    }

    pub fn camera(&self) -> &Camera {
        &self.camera
    }

    /// As of the last `refresh`.
    pub fn view(&self) -> &View {
        &self.view
    }

    /// The view with near and far planes that also hold a point, which may float clear of the scene.
    pub fn view_holding(&self, point: DVec3) -> Result<View> {
        let ([near, far], [depth, _]) = (self.depths, self.camera.depth_range(&Bounds { min: point, max: point }));
        self.camera.view(self.size.buffer, [near.min(depth), far.max(depth)])
    }

    pub fn size(&self) -> CanvasSize {
        self.size
    }

    pub fn resize(&mut self, size: CanvasSize) {
        self.stale |= std::mem::replace(&mut self.size, size) != size;
    }

    pub fn follow_scene(&mut self, scene: &Scene) {
        (self.scene_bounds, self.stale) = (scene.bounds(), true);
    }

    /// `is_positioned` says that the position or target was given, which keeps the first geometry from being framed.
    pub fn set_camera(&mut self, mut camera: Camera, is_positioned: bool) -> Result<()> {
        camera = camera.validated()?;
        // A page that only says which way is up wants to see its model from the front, not from above.
        let turns = !is_positioned && !self.is_positioned && camera.up != self.camera.up && camera.looks_along_up();
        if turns {
            camera.position = camera.target - camera.axes().y_axis * camera.distance();
        }
        camera.view(self.size.buffer, [camera.distance(); 2])?;
        (self.camera, self.is_positioned, self.stale) = (camera, self.is_positioned || is_positioned, true);
        if is_positioned || turns {
            self.to_frame = turns.then_some(None);
        }
        Ok(())
    }

    /// A move that would end in an unusable camera is not made.
    pub fn steer(&mut self, camera: Camera) {
        self.set_camera(camera, self.is_positioned || !self.scene_bounds.is_empty()).ok();
    }

    /// Whether the next `refresh` may frame something, for which the canvas's shape must be known.
    pub fn is_about_to_frame(&self) -> bool {
        self.to_frame.is_some()
    }

    /// Frames a box, or else the scene.
    pub fn fit(&mut self, wanted: Option<Bounds>) {
        let bounds = wanted.unwrap_or(self.scene_bounds);
        if !bounds.is_empty() {
            self.set_camera(self.camera.fitted(&bounds, self.size.buffer.x / self.size.buffer.y), false).ok();
            self.to_frame = (!self.size.laid_out).then_some(wanted);
        }
    }

    /// The model turns with the pointer: half a turn for the canvas's shorter side.
    pub fn orbit(&mut self, drag: DVec2) {
        self.steer(self.camera.orbited(drag * (-PI / self.size.css.min_element())));
    }

    pub fn pan(&mut self, drag: DVec2) {
        self.steer(self.camera.panned(drag * (-2.0 / self.size.css.y)));
    }

    /// Zooms toward the surface under a position, or else toward that position in the plane of the target.
    pub fn zoom(&mut self, at: DVec2, surface: Option<DVec3>, factor: f64) {
        let offset = (at - self.size.css / 2.0) * (2.0 / self.size.css.y);
        let zoomed = self.camera.zoomed(surface.unwrap_or_else(|| self.camera.panned(offset).target), factor);
        let extent = if self.scene_bounds.is_empty() { 1.0 } else { self.scene_bounds.half_size().length() };
        let least = (extent * ZOOM_RANGE[0]).max(zoomed.target.length() * 1e-11);
        if if factor < 1.0 { zoomed.distance() > least } else { zoomed.distance() < extent * ZOOM_RANGE[1] } {
            self.steer(zoomed);
        }
    }

    pub fn refresh(&mut self, scene: &Scene) {
        if !self.stale {
            return;
        }
        if let Some(wanted) = self.to_frame {
            self.fit(wanted);
        }
        self.stale = false;
        let (camera, distance) = (self.camera, self.camera.distance());
        let depths = if self.scene_bounds.is_empty() { [distance; 2] } else { camera.depth_range(&self.scene_bounds) };
        self.set_depths(depths);
        if depths[1] - depths[0] > distance * DEEP {
            let in_view = Cell::new([distance; 2]);
            query::boxes_in_view(scene, &self.view, distance * DEEP / 8.0, &|bounds| {
                let ([near, far], [least, most]) = (in_view.get(), camera.depth_range(bounds));
                in_view.set([near.min(least), far.max(most)]);
            });
            self.set_depths(in_view.get());
        }
    }

    fn set_depths(&mut self, depths: [f64; 2]) {
        // A scene too deep for f64 is shown around the target.
        for depths in [depths, [self.camera.distance(); 2]] {
            if let Ok(view) = self.camera.view(self.size.buffer, depths) {
                (self.view, self.depths) = (view, depths);
                return;
            }
        }
    }

    /// Drawing-buffer pixels per CSS pixel.
    pub fn density(&self) -> f64 {
        self.size.buffer.y / self.size.css.y
    }

    pub fn to_window(&self, css: DVec2) -> DVec2 {
        css * self.size.buffer / self.size.css
    }
}
