//! The camera on a canvas of some size, with near and far planes that follow the scene.

use std::cell::Cell;

use glam::{DVec2, DVec3};

use super::CanvasSize;
use crate::error::Result;
use crate::geom::{Bounds, Plane, Rect};
use crate::query;
use crate::scene::Scene;
use crate::view::{Camera, ProxyCamera, View};

/// A scene this many camera distances deep is worth a closer look at what is really in view.
const DEEP: f64 = 256.0;
/// Where the far plane is this many times as far as the near one, the depth buffer is worth a nearer look too.
const COARSE_DEPTH: f64 = 64.0;

#[derive(Clone, Copy)]
enum Subject {
    /// The bulk of the scene.
    FirstView,
    Scene,
    Box(Bounds),
}

/// A first view that chooses its direction, and stays framed until the page or the user moves the camera.
#[derive(Clone, Copy)]
struct Presentation {
    /// None leaves it to the model's shape.
    direction: Option<DVec3>,
    framed: Option<Bounds>,
}

/// Where the view comes from.
#[expect(clippy::large_enum_variant, reason = "a widget has one")]
enum ViewSource {
    /// The widget's own camera. It holds what `take_camera_change` saw last, with the canvas's CSS size.
    Camera { announced: (Camera, View, DVec2) },
    /// Another renderer. The camera is then a proxy for the shaders.
    Host {
        view: View,
        /// Where its viewport is, in shares of the canvas.
        place: Rect,
        /// The same picture, as the shaders take it.
        drawn: View,
    },
}

pub struct CameraController {
    camera: Camera,
    size: CanvasSize,
    view: View,
    /// The least and greatest depth that `view` holds.
    depths: [f64; 2],
    scene_bounds: Bounds,
    capped_planes: Vec<Plane>,
    /// Whether the page or the user has said where the camera is.
    is_positioned: bool,
    /// Whether the page has said which way is up. Otherwise that is `scene_up`, which the first object's file gives.
    is_up_fixed: bool,
    scene_up: DVec3,
    /// The camera's `up` as the page or the scene gave it, before a user tumbled it.
    upright: DVec3,
    /// The camera's target as the page or a framing gave it, before a user moved it.
    given_target: DVec3,
    /// What is to be framed as soon as there is geometry and the canvas has a shape.
    to_frame: Option<Subject>,
    presentation: Option<Presentation>,
    source: ViewSource,
    stale: bool,
}

impl CameraController {
    pub fn new(size: CanvasSize) -> Result<Self> {
        let camera = Camera::default();
        let depths = [camera.distance(); 2];
        let view = camera.view(size.buffer, depths)?;
        Ok(Self {
            source: ViewSource::Camera { announced: (camera, view.clone(), size.css) },
            camera,
            size,
            view,
            depths,
            scene_bounds: Bounds::EMPTY,
            capped_planes: Vec::new(),
            is_positioned: false,
            is_up_fixed: false,
            scene_up: camera.up,
            upright: camera.up,
            given_target: camera.target,
            to_frame: Some(Subject::FirstView),
            presentation: None,
            stale: true,
        })
    }

    pub fn camera(&self) -> &Camera {
        &self.camera
    }

    pub fn upright(&self) -> DVec3 {
        self.upright
    }

    pub fn given_target(&self) -> DVec3 {
        self.given_target
    }

    pub fn scene_bounds(&self) -> &Bounds {
        &self.scene_bounds
    }

    /// As of the last `refresh`.
    pub fn view(&self) -> &View {
        &self.view
    }

    /// The view that goes with `camera`, over the whole canvas, and the part of that in which a host shows the model.
    pub fn drawn_view(&self) -> (&View, Option<Rect>) {
        match &self.source {
            ViewSource::Camera { .. } => (&self.view, None),
            ViewSource::Host { drawn, .. } => (drawn, Some(self.view.viewport)),
        }
    }

    /// From now on, another renderer says what is seen. `place` is where its viewport is, in shares of the canvas.
    pub fn follow_host(&mut self, view: &View, place: Rect) {
        if !matches!(&self.source, ViewSource::Host { view: old, place: at, .. } if old == view && *at == place) {
            self.source = ViewSource::Host { view: view.clone(), place, drawn: self.drawn_view().0.clone() };
            (self.to_frame, self.stale) = (None, true);
        }
    }

    /// Whether the widget's own camera shows something else than at the last call.
    pub fn take_camera_change(&mut self) -> bool {
        let ViewSource::Camera { announced } = &mut self.source else { return false };
        std::mem::replace(announced, (self.camera, self.view.clone(), self.size.css)) != *announced
    }

    /// The view with near and far planes that also hold a point, which may float clear of the scene. A host's stay.
    pub fn view_holding(&self, point: DVec3) -> Result<View> {
        let ([near, far], [depth, _]) = (self.depths, self.camera.depth_range(&Bounds { min: point, max: point }));
        match self.source {
            ViewSource::Camera { .. } => self.camera.view(self.size.buffer, [near.min(depth), far.max(depth)]),
            ViewSource::Host { .. } => Ok(self.view.clone()),
        }
    }

    pub fn size(&self) -> CanvasSize {
        self.size
    }

    pub fn resize(&mut self, size: CanvasSize) {
        if std::mem::replace(&mut self.size, size) != size {
            self.stale = true;
            if let Some(bounds) = self.presentation.and_then(|presentation| presentation.framed) {
                self.to_frame.get_or_insert(Subject::Box(bounds));
            }
        }
    }

    /// Makes the first view a `Presentation`, or changes its direction. Once the camera has been moved, it does nothing.
    pub fn present(&mut self, direction: Option<DVec3>) {
        if !self.is_positioned {
            (self.presentation, self.to_frame) =
                (Some(Presentation { direction, framed: None }), Some(Subject::FirstView));
            self.stale = true;
        }
    }

    /// A cap may be nearer than any triangle in view, and the near plane must not pass it.
    pub fn keep_in_view(&mut self, capped_planes: &[Plane]) {
        self.stale |= self.capped_planes != capped_planes;
        self.capped_planes = capped_planes.to_vec();
    }

    pub fn follow_scene(&mut self, scene: &Scene) {
        (self.scene_bounds, self.stale) = (scene.bounds(), true);
        if let Some((first, _)) = scene.objects().next() {
            let up = if scene.parts().is_z_up(first.id) { DVec3::Z } else { DVec3::Y };
            if std::mem::replace(&mut self.scene_up, up) != up {
                self.fix_up(self.is_up_fixed);
            }
        }
    }

    /// Keeps the camera's present `up`, or else leaves it to the scene.
    pub fn fix_up(&mut self, is_fixed: bool) {
        self.is_up_fixed = is_fixed;
        if is_fixed || self.upright == self.scene_up || matches!(self.source, ViewSource::Host { .. }) {
            return;
        }
        // A view that nobody has chosen stays one from the front.
        let turns = !self.is_positioned && self.camera.axes().z_axis.dot(self.camera.front()) > 1.0 - 1e-9;
        (self.camera.up, self.upright, self.stale) = (self.scene_up, self.scene_up, true);
        if turns {
            self.camera = self.camera.turned_to(self.camera.front());
        }
        if turns || self.presentation.is_some() {
            self.to_frame = Some(Subject::FirstView);
        }
    }

    /// `is_positioned` says that the position or target was given, which keeps the first geometry from being framed.
    pub fn set_camera(&mut self, mut camera: Camera, is_positioned: bool) -> Result<()> {
        camera = camera.validated()?;
        // A page that only says which way is up wants to see its model from the front, not from above.
        let turns = !is_positioned && !self.is_positioned && camera.up != self.camera.up && camera.looks_along_up();
        if turns {
            camera = camera.turned_to(if camera.up == DVec3::Y { camera.front() } else { -camera.axes().y_axis });
        }
        camera.view(self.size.buffer, [camera.distance(); 2])?;
        let presents_anew = self.presentation.is_some() && camera.up != self.camera.up;
        // A page that hands back what it has read has chosen nothing new.
        if camera.up != self.camera.up {
            self.upright = camera.up;
        }
        if camera.target != self.camera.target {
            self.given_target = camera.target;
        }
        (self.camera, self.is_positioned, self.stale) = (camera, self.is_positioned || is_positioned, true);
        if is_positioned {
            (self.to_frame, self.presentation) = (None, None);
        } else if turns || presents_anew {
            self.to_frame = Some(Subject::FirstView);
        }
        Ok(())
    }

    /// A user's move. One that would end in an unusable camera is not made.
    pub fn steer(&mut self, camera: Camera) {
        let given = (self.upright, self.given_target);
        self.set_camera(camera, self.is_positioned || !self.scene_bounds.is_empty()).ok();
        (self.upright, self.given_target) = given;
    }

    /// Takes away the roll that tumbling has left.
    pub fn stand_upright(&mut self) {
        self.stale |= std::mem::replace(&mut self.camera.up, self.upright) != self.upright;
    }

    /// Whether the next `refresh` may frame something, for which the canvas's shape must be known.
    pub fn is_about_to_frame(&self) -> bool {
        self.to_frame.is_some()
    }

    /// Frames a box, or else the scene, upright from a direction of unit length, or else from where it is.
    pub fn fit(&mut self, wanted: Option<Bounds>, direction: Option<DVec3>) {
        if let Some(direction) = direction {
            self.stand_upright();
            self.set_camera(self.camera.turned_to(direction), false).ok();
        }
        let bounds = wanted.unwrap_or(self.scene_bounds);
        if !bounds.is_empty() {
            self.presentation = None;
            self.frame(&bounds, wanted.map_or(Subject::Scene, Subject::Box));
        } else if let Some(presentation) = &mut self.presentation {
            presentation.direction = direction.or(presentation.direction);
        }
    }

    fn frame(&mut self, bounds: &Bounds, subject: Subject) {
        self.set_camera(self.camera.fitted(bounds, self.size.buffer.x / self.size.buffer.y), false).ok();
        self.to_frame = (!self.size.laid_out).then_some(subject);
    }

    fn frame_first_view(&mut self, scene: &Scene) {
        let bounds = query::bulk_of(scene, self.scene_bounds).unwrap_or(self.scene_bounds);
        if let Some(Presentation { direction, framed }) = &mut self.presentation {
            let oblique = self.camera.three_quarter_direction();
            let face_on = || query::flat_side(scene, &bounds).map(|normal| normal * normal.dot(oblique).signum());
            self.camera = self.camera.turned_to(direction.or_else(face_on).unwrap_or(oblique));
            *framed = Some(bounds);
        } else if !self.is_up_fixed
            && self.scene_up == DVec3::Z
            && query::flat_side(scene, &bounds)
                .is_some_and(|normal| normal.dot(self.camera.axes().z_axis).abs() < 0.1 && normal.z.abs() > 0.9)
        {
            // What lies flat on the bed would be seen edge on.
            self.camera = self.camera.turned_to(DVec3::Z);
        } else if self.scene_up == DVec3::Z
            && self.camera.up == DVec3::Z
            && self.camera.axes().z_axis.z.abs() < 0.1
            && !scene.has_surfaces()
        {
            // So would a survey's ground.
            self.camera = self.camera.turned_to((self.camera.axes().z_axis + DVec3::Z).normalize());
        }
        self.frame(&bounds, Subject::FirstView);
    }

    pub fn refresh(&mut self, scene: &Scene) {
        match &self.source {
            _ if !self.stale => {}
            ViewSource::Camera { .. } => self.refresh_own_view(scene),
            ViewSource::Host { view, place, .. } => {
                let buffer = self.size.buffer;
                self.view = view.with_viewport(Rect { min: place.min * buffer, max: place.max * buffer });
                if let (Some(proxy), ViewSource::Host { drawn, .. }) = (self.proxy_for_view(scene), &mut self.source) {
                    (self.camera, *drawn) = proxy;
                }
            }
        }
        self.stale = false;
    }

    fn refresh_own_view(&mut self, scene: &Scene) {
        match self.to_frame {
            Some(subject @ Subject::Box(bounds)) => self.frame(&bounds, subject),
            _ if self.scene_bounds.is_empty() => {}
            Some(Subject::Scene) => self.fit(None, None),
            Some(Subject::FirstView) => self.frame_first_view(scene),
            None => {}
        }
        let (camera, distance) = (self.camera, self.camera.distance());
        let depths = if self.scene_bounds.is_empty() { [distance; 2] } else { camera.depth_range(&self.scene_bounds) };
        self.set_depths(depths);
        let cap_depth = self.least_cap_depth(&camera).max(depths[0]);
        if depths[1] - depths[0] > distance * DEEP {
            let in_view = Cell::new([distance.min(cap_depth), distance]);
            query::boxes_in_view(scene, &self.view, distance * DEEP / 8.0, &|bounds| {
                let ([near, far], [least, most]) = (in_view.get(), camera.depth_range(bounds));
                in_view.set([near.min(least), far.max(most)]);
            });
            self.set_depths(in_view.get());
        }
        // Inside a scene's box the near plane is at the eye, which leaves far surfaces too few depths to tell them apart.
        let [near, far] = self.depths;
        if !camera.orthographic
            && near * COARSE_DEPTH < far
            && let Ok(nearest) = query::nearest_in_view(scene, &self.view).map(|depth| depth.min(cap_depth))
            && (near..=far).contains(&nearest)
        {
            self.set_depths([nearest, far]);
        }
    }

    /// None where a host's view cannot be drawn, and the last picture stays.
    fn proxy_for_view(&self, scene: &Scene) -> Option<(Camera, View)> {
        let proxy = ProxyCamera::new(&self.view, &self.scene_bounds)?;
        let [mut near, far] = proxy.camera.depth_range(&self.scene_bounds);
        // A host with a logarithmic depth buffer has its near plane almost at the eye.
        if !proxy.camera.orthographic && near * COARSE_DEPTH < far {
            let nearest = query::nearest_in_view(scene, &self.view).map_or(near, |w| w / proxy.unit_w);
            near = near.max(nearest.min(self.least_cap_depth(&proxy.camera)).min(far));
        }
        Some((proxy.camera, proxy.view(self.size.buffer, [near, far]).ok()?))
    }

    /// A plane is nearest at a corner of the view.
    fn least_cap_depth(&self, camera: &Camera) -> f64 {
        let (mut least, ahead) = (f64::INFINITY, -camera.axes().z_axis);
        for plane in &self.capped_planes {
            let (mut depth, mut is_ahead) = (f64::INFINITY, false);
            for (ray, _) in self.view.viewport.corners().iter().filter_map(|&corner| self.view.ray_at(corner)) {
                let (height, slope) = (plane.height(ray.origin), plane.normal.dot(ray.direction));
                is_ahead |= height < 0.0;
                if slope > 0.0 {
                    depth = depth.min(ahead.dot(ray.at((-height / slope).max(0.0)) - camera.position));
                }
            }
            least = if is_ahead { least.min(depth) } else { least };
        }
        least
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

    /// The middle of the viewport, in CSS pixels.
    pub fn centre(&self) -> DVec2 {
        self.view.viewport.centre() / self.size.buffer * self.size.css
    }

    pub fn to_window(&self, css: DVec2) -> DVec2 {
        css * self.size.buffer / self.size.css
    }
}
