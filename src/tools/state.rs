//! All that a widget remembers, and how it answers input.

use glam::{DVec2, DVec3};

use super::controller::CameraController;
use super::dimensions::{Dimensions, RULER};
use super::navigation::{Navigation, Navigator};
use super::paints::Paints;
use super::part::Part;
use super::pending::{Pending, Search};
use super::preparing::Preparer;
use super::ruler::RulerEnd;
use super::scheduler::Scheduler;
use super::stroke::Stroke;
use super::tint::{Tint, edge_of};
use super::{CanvasSize, Event, Key, Modifiers, Options, Orbit, Tool};
use crate::error::Result;
use crate::query::{self, Anchor, Filter, Hit, PickRadii, SnapTo};
use crate::scene::{Revisions, Scene, TriangleSet};
use crate::view::{Action, Controls, Device, Gestures};
use crate::work::{Budget, Clock, finished};

/// How near the edge tool snaps, in CSS pixels.
const SNAP_RADIUS: f64 = 10.0;
/// A point that a page gives is on a surface if it is within this many pixels of it.
const OWN_SURFACE: f64 = 0.5;

pub struct State {
    pub(super) options: Options,
    pub controller: CameraController,
    pub paints: Paints,
    pub gestures: Gestures,
    pub(super) stroke: Option<Stroke>,
    /// From the oldest on.
    pub(super) pending: Vec<Pending>,
    /// For how many frames a gesture has been waiting.
    pub(super) busy_frames: u32,
    /// Whether `work` has gone on with one since the last frame.
    has_worked: bool,
    preparer: Preparer,
    pub(super) marker: Option<Anchor>,
    pub(super) part: Option<Part>,
    /// What gestures have labelled, until the scene can be changed, and whether each is the part.
    pub(super) assignments: Vec<(TriangleSet, u16, bool)>,
    /// The ends of a measurement that have been placed.
    pub(super) ruler: Vec<RulerEnd>,
    pub(super) dimensions: Dimensions,
    /// When the input that is being handled happened, in milliseconds.
    pub input_time: f64,
    /// Until it is given one, its time stands still.
    pub clock: Clock,
    /// The object, the edge and the time of a click that a second may make a double one.
    pub(super) edge_click: Option<((u32, u32), f64)>,
    /// Where a mouse or pen is over the canvas.
    pub cursor: Option<DVec2>,
    pub(super) hover: Option<Hit>,
    /// The hover has no snap yet, for want of its mesh's edges.
    is_snap_due: bool,
    pub tint: Tint,
    pub(super) scheduler: Scheduler,
    pub crosshair: bool,
    pub(super) events: Vec<Event>,
    navigation: Navigation,
    followed: Option<Revisions>,
}

impl State {
    pub fn new(options: Options, size: CanvasSize) -> Result<Self> {
        let mut controller = CameraController::new(size)?;
        controller.keep_in_view(options.capped_planes());
        Ok(Self {
            options,
            paints: Paints::default(),
            gestures: Gestures::default(),
            stroke: None,
            pending: Vec::new(),
            busy_frames: 0,
            has_worked: false,
            preparer: Preparer::default(),
            marker: None,
            part: None,
            assignments: Vec::new(),
            ruler: Vec::new(),
            dimensions: Dimensions::default(),
            input_time: 0.0,
            clock: || 0.0,
            edge_click: None,
            cursor: None,
            hover: None,
            is_snap_due: false,
            tint: Tint::default(),
            scheduler: Scheduler::default(),
            crosshair: false,
            events: Vec::new(),
            navigation: Navigation::default(),
            followed: None,
            controller,
        })
    }

    pub fn options(&self) -> &Options {
        &self.options
    }

    pub fn take_events(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.events)
    }

    /// Catches up with whatever has happened to the scene and the camera.
    pub fn refresh(&mut self, scene: &Scene) {
        let now = Revisions { looks: 0, attributes: 0, labels: 0, ..scene.revisions() };
        let before = self.followed.replace(now);
        if before.is_none_or(|before| before.structure != now.structure) {
            self.paints.drop_removed(scene);
            if let Some(stroke) = &mut self.stroke {
                stroke.painted.retain_objects(&|object| scene.contains(object));
            }
        }
        self.follow_part(scene);
        if before != Some(now) {
            self.controller.follow_scene(scene);
            self.navigation.forget_scene();
            if self.ruler.iter_mut().any(|end| end.follow(scene).is_none()) {
                self.ruler.clear();
            }
        }
        self.controller.refresh(scene);
    }

    pub fn configure(&mut self, scene: &Scene, options: Options) -> Result<()> {
        if options.tool != self.options.tool {
            self.gestures.abort();
            self.act(scene, Modifiers::default())?;
            self.ruler.clear();
            (self.marker, self.part) = (None, None);
            // Other gestures keep their meaning.
            self.pending.retain(|gesture| !matches!(gesture.options.tool, Tool::Segment | Tool::Distance));
        }
        if options.along != self.options.along {
            self.ruler.clear();
        }
        if options.orbit == Orbit::Turntable {
            self.controller.stand_upright();
        }
        if options.selection_color != self.options.selection_color {
            self.paints.touch();
        }
        self.controller.keep_in_view(options.capped_planes());
        self.options = options;
        Ok(())
    }

    pub fn set_selection(&mut self, selection: TriangleSet) {
        // A listener that stores the selection and sets it again does not take the dot away.
        if *self.paints.selection() != selection {
            self.marker = None;
            self.part.take_if(|part| part.label.is_none());
            self.paints.select(selection);
        }
    }

    pub fn set_dimension(&mut self, name: u32, ends: Option<[DVec3; 2]>) -> Result<()> {
        match ends {
            Some(ends) => self.dimensions.set(name, ends)?,
            None => self.dimensions.remove(name),
        }
        if name == RULER {
            self.ruler.clear();
        }
        Ok(())
    }

    /// `filter` cut by the widget's own planes as well, and by the holes that it draws.
    pub(super) fn filter(&self, mut filter: Filter) -> Filter {
        filter.clip.extend_from_slice(&self.options.clip);
        filter.cap |= self.options.cap;
        (filter.cutouts, filter.density) = (true, self.controller.density());
        filter
    }

    /// As `filter`, for what must not wait: it has no caps for as long as the picture has none.
    fn shown_filter(&self, filter: Filter) -> Filter {
        Filter { cap: self.options.cap && !self.scheduler.is_waiting(), ..self.filter(filter) }
    }

    /// How far a click with this device looks, in CSS pixels.
    pub fn radii(&self, device: Device) -> PickRadii {
        let radius = if device == Device::Touch { self.options.touch_radius } else { 0.0 };
        match self.options.tool {
            Tool::Distance if self.options.snap > 0.0 => {
                PickRadii { radius, snap: self.options.snap.max(radius), snap_to: SnapTo::Features }
            }
            Tool::Edge => PickRadii { radius, snap: SNAP_RADIUS.max(radius), snap_to: SnapTo::Edges },
            _ => PickRadii { radius, ..PickRadii::default() },
        }
    }

    /// The position and the radii are in CSS pixels.
    pub fn pick(&self, scene: &Scene, at: DVec2, radii: PickRadii, filter: Filter) -> Result<Option<Hit>> {
        finished(self.step_toward_pick(scene, at, radii, &self.filter(filter), &mut Budget::unlimited()))
    }

    fn pick_shown(&self, scene: &Scene, at: DVec2, radius: f64, filter: Filter) -> Result<Option<Hit>> {
        let radii = PickRadii { radius, ..PickRadii::default() };
        finished(self.step_toward_pick(scene, at, radii, &self.shown_filter(filter), &mut Budget::unlimited()))
    }

    fn step_toward_pick(
        &self,
        scene: &Scene,
        at: DVec2,
        radii: PickRadii,
        filter: &Filter,
        budget: &mut Budget,
    ) -> Result<Option<Option<Hit>>> {
        let (view, at) = (self.controller.view(), self.controller.to_window(at));
        query::step_toward_pick(scene, view, at, self.in_window_pixels(radii), filter, budget)
    }

    pub(super) fn in_window_pixels(&self, radii: PickRadii) -> PickRadii {
        let density = self.controller.density();
        PickRadii { radius: radii.radius * density, snap: radii.snap * density, ..radii }
    }

    /// Every crossing under a position in CSS pixels, nearest first.
    pub fn pick_all(&self, scene: &Scene, at: DVec2, filter: Filter) -> Result<Vec<Hit>> {
        let (mut hits, at) = (Vec::new(), self.controller.to_window(at));
        query::hits_under(scene, self.controller.view(), at, &self.filter(filter), &mut hits).map(|()| hits)
    }

    /// CSS pixels from the top left of the content box, and whether the point can be seen there.
    pub fn locate(&self, scene: &Scene, point: DVec3) -> (DVec2, bool) {
        let (view, size) = (self.controller.view(), self.controller.size());
        let css = view.project(point).truncate() * size.css / size.buffer;
        let filter = self.shown_filter(Filter { all_drawn: true, sees_through: true, ..Filter::default() });
        let in_sight = |view| query::is_in_sight(scene, &view, point, OWN_SURFACE, &filter);
        (DVec2::new(css.x, size.css.y - css.y), self.controller.view_holding(point).is_ok_and(in_sight))
    }

    /// Carries out what the gestures have come to.
    pub fn act(&mut self, scene: &Scene, keys: Modifiers) -> Result<()> {
        for action in self.gestures.take_actions() {
            match action {
                Action::Click(device, at) => self.click(scene, device, at, keys)?,
                Action::BeginStroke(at) => self.begin_stroke(at, keys),
                Action::ExtendStroke(at) => self.extend_stroke(at)?,
                Action::EndStroke(click) => self.end_stroke(scene, click, keys)?,
                Action::DropStroke => self.drop_stroke(),
                Action::BeginNavigation => self.navigator(scene).begin_drag(),
                Action::UndoNavigation => self.navigator(scene).undo_drag(),
                Action::Grab(at) => self.navigator(scene).grab(at)?,
                Action::Orbit(drag) => self.navigator(scene).orbit(drag),
                Action::Pan(drag) => self.navigator(scene).pan(drag),
                Action::Zoom(at, factor) => self.navigator(scene).zoom(at, factor)?,
            }
            self.controller.refresh(scene);
        }
        Ok(())
    }

    #[inline(never)]
    pub fn navigator<'a>(&'a mut self, scene: &'a Scene) -> Navigator<'a> {
        let filter = self.shown_filter(Filter { all_drawn: true, ..Filter::default() });
        let Self { navigation, controller, options, .. } = self;
        Navigator { navigation, controller, options, scene, filter }
    }

    /// Returns whether the wheel was the widget's and not the page's.
    pub fn wheel(&mut self, scene: &Scene, at: DVec2, pixels: f64, keys: Modifiers) -> Result<bool> {
        let zooms =
            self.options.controls == Controls::On || (self.options.controls == Controls::Cooperative && keys.command);
        if zooms && pixels != 0.0 && self.stroke.is_none() {
            self.navigator(scene).wheel(at, pixels, keys)?;
        }
        Ok(zooms)
    }

    /// Returns whether the key was used.
    pub fn key(&mut self, scene: &Scene, key: Key, keys: Modifiers) -> Result<bool> {
        match key {
            Key::Escape => {
                let was_measuring = self.cancel_search() || (self.ruler.len() == 1 && self.ruler.pop().is_some());
                let undoes =
                    was_measuring || self.part.take().is_some() || self.gestures.is_dragging() || self.stroke.is_some();
                self.gestures.abort();
                return self.act(scene, keys).map(|()| undoes);
            }
            Key::Enter => self.click(scene, Device::Mouse, self.controller.centre(), keys)?,
            _ if !self.options.controls.move_camera() => return Ok(false),
            Key::Arrow(direction) => self.navigator(scene).arrow(direction, keys)?,
            Key::ZoomIn | Key::ZoomOut => self.navigator(scene).zoom_by_key(key == Key::ZoomIn)?,
            Key::Home => self.navigator(scene).go_home(),
        }
        self.crosshair = true;
        Ok(true)
    }

    /// What is done once a frame, however much input there was.
    pub fn settle(&mut self, scene: &Scene) -> Result<()> {
        if self.controller.take_camera_change() {
            self.events.push(Event::Camera);
        }
        let budget = &mut Budget::frame(self.clock);
        // The last step of a large answer is long, and so is the frame that paints it. They are better apart.
        if !std::mem::take(&mut self.has_worked) {
            self.step_searches(scene, budget)?;
        }
        self.paint_stroke(scene, budget)?;
        self.busy_frames = if self.is_busy() { self.busy_frames.wrapping_add(1) } else { 0 };
        self.scheduler.step(scene, &self.options, budget)?;
        let hover = self.pick_hover(scene, budget)?;
        let edge = |hit: &Hit| edge_of(Some(hit)).filter(|_| self.options.tool == Tool::Edge);
        let identity = |hit: Option<Hit>| hit.map(|hit| (hit.object, hit.triangle, hit.cap.is_some(), edge(&hit)));
        if identity(std::mem::replace(&mut self.hover, hover)) != identity(hover) {
            self.events.push(Event::Hover(hover));
        }
        // A gesture that waits is about to paint what a tint would.
        let tinted = hover.as_ref().filter(|_| self.pending.is_empty());
        self.tint.follow(scene, &self.options, tinted, budget)
    }

    /// Whether `work` has anything to do.
    pub fn wants_time(&self, scene: &Scene) -> bool {
        self.is_busy() || self.preparer.has_work(scene, &self.options)
    }

    /// A step between frames: of the gestures that are waiting, or else of what later ones will need. Returns whether
    /// the next is to wait for the scene to rest.
    pub fn work(&mut self, scene: &mut Scene) -> Result<bool> {
        let budget = &mut Budget::step(self.clock);
        if !self.is_busy() {
            return Ok(self.preparer.step(scene, &self.options, budget));
        }
        self.has_worked = true;
        self.step_searches(scene, budget)?;
        self.paint_stroke(scene, budget).map(|()| false)
    }

    fn step_searches(&mut self, scene: &Scene, budget: &mut Budget) -> Result<()> {
        self.step_gestures(scene, budget)?;
        self.step_part(scene, budget)?;
        self.step_ruler(scene, budget)
    }

    /// Whether `settle` has left work for another frame.
    pub fn has_work(&self) -> bool {
        self.scheduler.is_waiting() || self.is_snap_due || self.tint.is_unfinished() || self.is_busy()
    }

    /// Whether a gesture has yet to be answered.
    pub fn is_busy(&self) -> bool {
        !self.pending.is_empty()
            || self.stroke.as_ref().is_some_and(|stroke| stroke.search.is_some())
            || self.needs_scans()
    }

    /// Whether a click has yet to fire its `pick`.
    pub fn owes_pick(&self) -> bool {
        self.pending.iter().any(|gesture| matches!(gesture.search, Search::Click(_)))
    }

    /// Whether a part or a path has.
    pub fn needs_scans(&self) -> bool {
        self.part.as_ref().is_some_and(|part| part.search.is_some())
            || self.ruler.iter().any(|end| end.search.is_some())
    }

    /// Drops the gestures that have yet to be answered, and returns whether there were any.
    pub fn cancel_search(&mut self) -> bool {
        if !self.pending.is_empty() && self.stroke.is_none() {
            self.paints.end_preview();
        }
        !std::mem::take(&mut self.pending).is_empty()
            | self.part.take_if(|part| part.search.is_some()).is_some()
            | self.ruler.pop_if(|end| end.search.is_some()).is_some()
    }

    /// Unlike a click, it waits for nothing.
    fn pick_hover(&mut self, scene: &Scene, budget: &mut Budget) -> Result<Option<Hit>> {
        self.is_snap_due = false;
        let Some(at) = self.cursor.filter(|_| !self.gestures.is_dragging()) else { return Ok(None) };
        let radii = self.radii(Device::Mouse);
        if let Some(hit) = self.step_toward_pick(scene, at, radii, &self.shown_filter(Filter::default()), budget)? {
            return Ok(hit);
        }
        self.is_snap_due = true;
        self.pick_shown(scene, at, radii.snap, Filter::default())
    }
}
