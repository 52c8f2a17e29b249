//! How a user moves the camera: about and toward what is under the pointer, within the page's limits.

use std::f64::consts::PI;

use glam::{DVec2, DVec3};

use super::{CameraController, Modifiers, Options, Orbit};
use crate::error::Result;
use crate::geom::area_vector;
use crate::query::{self, Filter, Hit, PickRadii};
use crate::scene::Scene;
use crate::view::{Camera, Interval};

/// What one press of a key does: a drag of this share of the canvas, or a zoom by this factor.
const KEY_DRAG: f64 = 1.0 / 24.0;
const KEY_ZOOM: f64 = 1.2;
/// Scrolling this many pixels doubles the camera's distance.
const WHEEL_DOUBLING: f64 = 500.0;
/// How far a press may miss what it grabs, in CSS pixels. Points and lines are mostly gaps.
const GRAB_RADIUS: f64 = 8.0;
const THIN_GRAB_RADIUS: f64 = 48.0;

/// How far from its target zooming takes the camera, in sizes of the scene.
const ZOOM_RANGE: Interval = Interval { min: 1e-9, max: 1e4 };
/// Zooming leaves the target at most this many times as near or as far as what it goes toward. The near plane follows
/// the target, and so does the pace where nothing is in view.
const TARGET_SLACK: f64 = 4.0;
/// Zooming slows down toward a thing only until it is this near, in sizes of the model, and then goes on through it.
const LEAST_SURFACE_DEPTH: f64 = 0.01;
const LEAST_THIN_DEPTH: f64 = 1e-4;
const LEAST_EMPTY_DEPTH: f64 = 0.5;

/// What lasts from one move to the next.
#[derive(Default)]
pub struct Navigation {
    before_drag: Camera,
    /// What a drag or an arrow key has grabbed.
    pivot: DVec3,
    /// The camera that the last arrow key left. A run of them is one turn about one pivot, whatever comes in front.
    after_arrow: Option<Camera>,
    /// Half the diagonal of the scene's bulk.
    model_size: Option<f64>,
}

impl Navigation {
    pub fn forget_scene(&mut self) {
        (self.after_arrow, self.model_size) = (None, None);
    }
}

/// Positions, drags and radii are in CSS pixels.
pub struct Navigator<'a> {
    pub navigation: &'a mut Navigation,
    pub controller: &'a mut CameraController,
    pub options: &'a Options,
    pub scene: &'a Scene,
    /// Admits what the picture shows.
    pub filter: Filter,
}

impl Navigator<'_> {
    pub fn begin_drag(&mut self) {
        self.navigation.before_drag = *self.controller.camera();
    }

    pub fn undo_drag(&mut self) {
        let (Camera { position, target, up, .. }, now) = (self.navigation.before_drag, *self.controller.camera());
        let up = if self.options.orbit == Orbit::Free { up } else { now.up };
        self.controller.steer(Camera { position, target, up, ..now });
    }

    pub fn grab(&mut self, at: DVec2) -> Result<()> {
        let hit = self.drawn_near(at, if self.scene.has_thin() { THIN_GRAB_RADIUS } else { GRAB_RADIUS })?;
        self.navigation.pivot = hit.map_or_else(|| self.central_pivot(), |hit| Ok(hit.met().point))?;
        Ok(())
    }

    /// The middle of what was last framed, while the view is about that. Otherwise what is nearest to the view's own.
    fn central_pivot(&self) -> Result<DVec3> {
        let (camera, view, given) = (self.controller.camera(), self.controller.view(), self.controller.given_target());
        if given.distance(camera.target) < camera.distance() && view.viewport.contains(view.project(given).truncate()) {
            return Ok(given);
        }
        let nearest = self.drawn_near(self.controller.centre(), f64::INFINITY)?;
        Ok(nearest.map_or(camera.target, |hit| hit.met().point))
    }

    fn drawn_near(&self, at: DVec2, radius: f64) -> Result<Option<Hit>> {
        let radii = PickRadii { radius: radius * self.controller.density(), ..PickRadii::default() };
        query::pick(self.scene, self.controller.view(), self.controller.to_window(at), radii, &self.filter)
    }

    /// The model turns with the pointer: half a turn for the canvas's shorter side.
    pub fn orbit(&mut self, drag: DVec2) {
        let (camera, pivot, polar) = (*self.controller.camera(), self.navigation.pivot, self.options.limits.polar);
        let turn = drag * (-PI / self.controller.size().css.min_element());
        self.controller.steer(match self.options.orbit {
            Orbit::Turntable => camera.orbited(pivot, turn, polar),
            Orbit::Free => camera.tumbled(pivot, turn, self.controller.upright(), polar),
        });
    }

    /// What has been grabbed stays under the pointer.
    pub fn pan(&mut self, drag: DVec2) {
        let (camera, grabbed) = (*self.controller.camera(), self.navigation.pivot);
        // A pinch may have taken the camera past it.
        let depth = Some(camera.depth_of(grabbed)).filter(|&depth| depth > 0.0).unwrap_or(camera.distance());
        self.controller.steer(camera.shifted(camera.across(drag * (-2.0 / self.controller.size().css.y), depth)));
    }

    /// Scales the camera's distance, and that of what is at a position, which keeps its place.
    pub fn zoom(&mut self, at: DVec2, factor: f64) -> Result<()> {
        let (camera, css, limits) = (*self.controller.camera(), self.controller.size().css, self.options.limits);
        let (now, (gap, depth)) = (camera.distance(), self.zoom_depths(at)?);
        // Backing through a wall does not slow it down.
        let depth = if factor > 1.0 && !camera.orthographic { depth.max(now / TARGET_SLACK) } else { depth };
        let near_subject = Interval { min: depth / TARGET_SLACK, max: depth * TARGET_SLACK };
        let from = if camera.orthographic { now } else { limits.distance.step(now, near_subject.clamp(now)) };

        let size = Some(self.controller.scene_bounds().half_size().length()).filter(|size| size.is_normal());
        let size = size.unwrap_or(1.0);
        let least = (size * ZOOM_RANGE.min).max(camera.target.length() * 1e-11);
        let usable = Interval { min: least, max: size * ZOOM_RANGE.max };
        let factor = usable.step(from, limits.distance.step(from, from * factor)) / from;
        // At a limit, rounding is all that is left of it.
        if (factor - 1.0).abs() < 1e-9 {
            return Ok(());
        }
        let zoomed = camera.aimed(from).zoomed((at - css / 2.0) * (2.0 / css.y), depth, factor);
        self.controller.steer(zoomed);
        if !camera.orthographic && depth * (1.0 - factor) >= gap {
            // It has gone through, and the view is now about what lies beyond.
            self.controller.refresh(self.scene);
            let (_, beyond) = self.zoom_depths(at)?;
            self.controller.steer(zoomed.aimed(limits.distance.step(zoomed.distance(), beyond)));
        }
        Ok(())
    }

    /// The depth of what is at or nearest to a position, and the depth that sets the pace of zooming there. In
    /// perspective that one never runs out, so nothing stops the camera.
    fn zoom_depths(&mut self, at: DVec2) -> Result<(f64, f64)> {
        let (camera, whole) = (*self.controller.camera(), *self.controller.scene_bounds());
        let hit = self.drawn_near(at, if camera.orthographic { 0.0 } else { f64::INFINITY })?;
        let depth = hit.map_or(camera.distance(), |hit| camera.depth_of(hit.met().point));
        if camera.orthographic || whole.is_empty() {
            return Ok((depth, depth));
        }
        let bulk = || query::bulk_of(self.scene, whole).unwrap_or(whole).half_size().length();
        let size = *self.navigation.model_size.get_or_insert_with(bulk);
        let least = match hit.and_then(|hit| Some((hit, self.scene.drawn_by_id(hit.object)?))) {
            None => size * LEAST_EMPTY_DEPTH,
            Some((_, placed)) if placed.shape.is_thin() => size * LEAST_THIN_DEPTH,
            Some((hit, _)) if hit.cap.is_some() => size * LEAST_SURFACE_DEPTH,
            // Small triangles are detail, which is worth a nearer look.
            Some((hit, placed)) => {
                let corners = placed.shape.mesh().corners(hit.triangle).map(|at| placed.frame.point_to_world(at));
                (size * LEAST_SURFACE_DEPTH).min(area_vector(&corners).length().sqrt() / 2.0)
            }
        };
        Ok((depth, depth.max(least)))
    }

    pub fn wheel(&mut self, at: DVec2, pixels: f64, keys: Modifiers) -> Result<()> {
        // A pinch on a touchpad comes as small steps of the wheel with Control held.
        let pixels = if keys.command { (pixels * 7.0).clamp(-120.0, 120.0) } else { pixels };
        let step = 1.0 + (pixels.abs() / WHEEL_DOUBLING).min(1.0);
        self.zoom(at, if pixels > 0.0 { step } else { step.recip() })
    }

    pub fn zoom_by_key(&mut self, is_inward: bool) -> Result<()> {
        self.zoom(self.controller.centre(), if is_inward { KEY_ZOOM.recip() } else { KEY_ZOOM })
    }

    pub fn arrow(&mut self, direction: DVec2, keys: Modifiers) -> Result<()> {
        if self.navigation.after_arrow.take() != Some(*self.controller.camera()) || keys.shift {
            self.grab(self.controller.centre())?;
        }
        let drag = -direction * self.controller.size().css.min_element() * KEY_DRAG;
        if keys.shift {
            self.pan(drag / 2.0);
        } else {
            self.orbit(drag);
            self.navigation.after_arrow = Some(*self.controller.camera());
        }
        Ok(())
    }

    /// Frames the scene, upright and within the limits.
    pub fn go_home(&mut self) {
        let limits = self.options.limits;
        self.controller.stand_upright();
        let direction = self.controller.camera().tilted_into(limits.polar).axes().z_axis;
        self.controller.fit(None, Some(direction));
        let (fitted, distance) = (*self.controller.camera(), self.controller.camera().distance());
        if limits.distance.clamp(distance) != distance {
            self.controller.steer(fitted.backed_to(limits.distance.clamp(distance)));
        }
    }

    /// Looks upright from as near to a direction of unit length as the limits allow. From there already, it looks from
    /// the other side.
    pub fn look_from(&mut self, direction: DVec3) -> Result<()> {
        let (camera, pivot) = (*self.controller.camera(), self.central_pivot()?);
        let upright = Camera { up: self.controller.upright(), ..camera };
        let from = |direction| upright.turned_to(direction).tilted_into(self.options.limits.polar);
        let is_there = from(direction).axes().abs_diff_eq(camera.axes(), 1e-6);
        let turned = from(if is_there { -direction } else { direction });
        let offset = pivot - camera.target;
        self.controller.steer(turned.shifted(offset - turned.axes() * (camera.axes().transpose() * offset)));
        Ok(())
    }
}
