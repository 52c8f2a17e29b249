//! `Widget`. No call here runs a page's listener: JavaScript takes the events afterwards and sends them itself.

use std::cell::RefCell;
use std::rc::Rc;

use glam::{DMat3, DVec2, DVec3};
use js_sys::Float64Array;
use wasm_bindgen::prelude::*;
use web_sys::HtmlCanvasElement;

use super::block::{self, HitNumbers, reply_hit};
use super::jobs::PathRecord;
use super::options::{CameraRecord, DirectionRecord, Mode, OptionsRecord};
use super::records::{FilterRecord, SetRecord, color};
use super::scene::SceneCore;
use super::typed::{Numbers, record};
use crate::dom::{ContentBox, EVENT_TYPES};
use crate::error::Result;
use crate::memory;
use crate::query::{self, Hit, PickRadii, SnapTo};
use crate::render::FrameStatus;
use crate::scene::{Scene, has_scan_module};
use crate::tools::{Event, Options, ShownDimension};
use crate::view::Device;
use crate::widget::Widget;

record! {
    /// One field is there, and names the event.
    EventRecord "EventRecord" from EventFields {
        /// A hit's numbers, or none for a miss.
        pick: Option<Float64Array>,
        /// The time of the input that a pick answers.
        time: f64,
        hover: Option<Float64Array>,
        select: Option<GestureRecord>,
        /// Both ends.
        distance: Option<Numbers>,
        /// It comes with a distance over the surface.
        path: Option<PathRecord>,
        labels: bool,
        camera: Option<CameraRecord>,
    }
}

record! {
    GestureRecord "GestureRecord" from GestureFields {
        selection: SetRecord,
        gesture: SetRecord,
        mode: Mode,
    }
}

record! {
    /// What is undefined is as for a click.
    RadiiRecord "RadiiRecord" {
        radius: Option<f64>,
        snap: Option<f64>,
        to_features: Option<bool>,
    }
}

record! {
    /// As `ShownDimension`.
    DimensionRecord "DimensionRecord" from DimensionFields {
        name: Option<f64>,
        length: f64,
        is_noise: bool,
        ends: Numbers,
    }
}

record! {
    LocationRecord "LocationRecord" from LocationFields {
        x: f64,
        y: f64,
        visible: bool,
    }
}

record! {
    /// The press that is being followed.
    PressRecord "PressRecord" from PressFields {
        /// The id of its pointer, where that is a tool's alone.
        claimed: Option<f64>,
        is_drag: bool,
    }
}

#[wasm_bindgen]
pub fn event_types() -> JsValue {
    EVENT_TYPES.into()
}

#[wasm_bindgen]
pub struct WidgetCore {
    widget: Widget,
    scene: Rc<RefCell<Scene>>,
    /// Of the last `pick_all`.
    hits: Vec<Hit>,
}

#[wasm_bindgen]
impl WidgetCore {
    #[wasm_bindgen(constructor)]
    pub fn new(
        canvas: &HtmlCanvasElement,
        scene: &SceneCore,
        options: &OptionsRecord,
        had_widget: bool,
    ) -> Result<Self> {
        memory::check_headroom()?;
        Ok(Self {
            widget: Widget::new(canvas, options.applied_to(&Options::default()), had_widget)?,
            scene: Rc::clone(&scene.scene),
            hits: Vec::new(),
        })
    }

    pub fn release(&mut self, canvas: &HtmlCanvasElement) {
        self.widget.release(canvas);
    }

    pub fn drop_renderer(&mut self) {
        self.widget.drop_renderer();
    }

    pub fn drop_layers(&mut self) {
        self.widget.drop_layers();
    }

    pub fn has_failed(&self) -> bool {
        self.widget.has_failed()
    }

    pub fn note_rewrite(&mut self, canvas: &HtmlCanvasElement, is_height: bool) {
        self.widget.note_rewrite(canvas, is_height.into());
    }

    /// Must come before each of the calls below. `measures` says that the canvas's size may have changed. Returns
    /// whether it cleared the canvas.
    pub fn refresh(&mut self, canvas: &HtmlCanvasElement, measures: bool) -> bool {
        self.scene.borrow_mut().prepare(1);
        let scene = &self.scene.borrow();
        if measures { self.widget.refresh(canvas, scene) } else { self.widget.refresh_lightly(canvas, scene) }
    }

    /// Takes the view from the block. The size is that of the drawing buffer in which its viewport counts.
    pub fn follow_host(&mut self, host: &HtmlCanvasElement, width: f64, height: f64) {
        self.widget.follow_host(host, &block::view(), DVec2::new(width, height));
    }

    /// Whether a gesture waits for the module that has `segment` and `path`.
    pub fn awaits_scans(&self) -> bool {
        self.widget.state.needs_scans() && !has_scan_module()
    }

    /// Whether a gesture has yet to be answered.
    pub fn is_busy(&self) -> bool {
        self.widget.state.is_busy()
    }

    pub fn owes_pick(&self) -> bool {
        self.widget.state.owes_pick()
    }

    /// Whether `work` has anything to do now. What is not urgent waits while a pointer is down.
    pub fn wants_time(&self) -> bool {
        let state = &self.widget.state;
        state.wants_time(&self.scene.borrow())
            && !self.awaits_scans()
            && (state.is_busy() || !state.gestures.is_pressed())
    }

    /// See `State::work`.
    pub fn work(&mut self) -> Result<bool> {
        self.widget.state.work(&mut self.scene.borrow_mut())
    }

    pub fn cancel_search(&mut self) {
        self.widget.state.cancel_search();
    }

    pub fn has_drag_tool(&self) -> bool {
        self.widget.state.options().rules().strokes
    }

    pub fn press(&self) -> Option<PressRecord> {
        let gestures = &self.widget.state.gestures;
        gestures
            .is_pressed()
            .then(|| PressFields { claimed: gestures.claimed().map(f64::from), is_drag: gestures.is_dragging() }.into())
    }

    pub fn handle(&mut self, canvas: &HtmlCanvasElement, event: &web_sys::Event) -> Result<()> {
        self.widget.handle(canvas, &self.scene.borrow(), event)
    }

    pub fn settle(&mut self, canvas: &HtmlCanvasElement) -> Result<()> {
        self.widget.settle(canvas, &self.scene.borrow())
    }

    /// Returns whether another frame is needed.
    pub fn draw(&mut self, canvas: &HtmlCanvasElement) -> Result<bool> {
        let status = self.widget.draw(canvas, &self.scene.borrow())?;
        Ok(status == FrameStatus::Uploading || self.widget.state.has_work())
    }

    pub fn take_events(&mut self) -> Result<Vec<EventRecord>> {
        let state = &mut self.widget.state;
        state.assign_labels(&mut self.scene.borrow_mut())?;
        let numbers = |hit: Option<Hit>| {
            Some(bytemuck::cast_slice::<_, f64>(hit.as_ref().map(HitNumbers::from).as_slice()).into())
        };
        let events = state.take_events().into_iter().map(|event| {
            let mut fields = EventFields {
                pick: None,
                time: 0.0,
                hover: None,
                select: None,
                distance: None,
                path: None,
                labels: false,
                camera: None,
            };
            match event {
                Event::Pick(hit, time) => (fields.pick, fields.time) = (numbers(hit), time),
                Event::Hover(hit) => fields.hover = numbers(hit),
                Event::Select(gesture, mode) => {
                    let (selection, gesture) = (state.paints.selection().into(), (&gesture).into());
                    fields.select = Some(GestureFields { selection, gesture, mode: mode.into() }.into());
                }
                Event::Distance(ends, path) => {
                    (fields.distance, fields.path) =
                        (Some(bytemuck::cast_slice(&ends).to_vec()), path.as_deref().map(Into::into));
                }
                Event::Labels => fields.labels = true,
                Event::Camera => fields.camera = Some(state.controller.camera().into()),
            }
            fields.into()
        });
        Ok(events.collect())
    }

    pub fn configure(&mut self, change: &OptionsRecord) -> Result<()> {
        let options = change.applied_to(self.widget.state.options());
        self.widget.state.configure(&self.scene.borrow(), options)
    }

    pub fn camera(&self) -> CameraRecord {
        self.widget.state.controller.camera().into()
    }

    pub fn set_camera(&mut self, camera: &CameraRecord, is_positioned: bool) -> Result<()> {
        self.widget.state.controller.set_camera(camera.read(), is_positioned)
    }

    /// The world's x, y and z, each as its steps to the right, up and toward the viewer.
    pub fn axes(&self) -> Vec<f64> {
        DMat3::from_mat4(self.widget.state.controller.drawn_view().0.eye_from_world).to_cols_array().into()
    }

    pub fn has_controls(&self) -> bool {
        self.widget.state.options().controls.move_camera()
    }

    /// See `Navigator::look_from`.
    pub fn look_from(&mut self, direction: &DirectionRecord) -> Result<()> {
        self.widget.state.navigator(&self.scene.borrow()).look_from(direction.read())
    }

    /// Replies in the block.
    pub fn view(&self) {
        block::reply_view(self.widget.state.controller.view());
    }

    pub fn selection(&self) -> SetRecord {
        self.widget.state.paints.selection().into()
    }

    pub fn set_selection(&mut self, set: &SetRecord) -> Result<()> {
        self.widget.state.set_selection(set.read(&self.scene.borrow())?);
        Ok(())
    }

    /// `name` is a number that stands for the name.
    pub fn highlight(
        &mut self,
        name: u32,
        set: Option<SetRecord>,
        #[wasm_bindgen(unchecked_param_type = "ArrayLike<number> | undefined")] rgba: Option<Vec<f64>>,
    ) -> Result<()> {
        let set = set.map(|set| set.read(&self.scene.borrow())).transpose()?;
        self.widget.state.paints.highlight(name, set, rgba.map(|rgba| color(&rgba)))
    }

    /// See `CameraController::fix_up`.
    pub fn fix_up(&mut self, is_fixed: bool) {
        self.widget.state.controller.fix_up(is_fixed);
    }

    /// See `CameraController::present`.
    pub fn present(&mut self, direction: Option<DirectionRecord>) {
        self.widget.state.controller.present(direction.map(|direction| direction.read()));
    }

    pub fn fit(&mut self, set: Option<SetRecord>, direction: Option<DirectionRecord>) -> Result<()> {
        let scene = self.scene.borrow();
        let bounds = set.map(|set| query::bounds_of(&scene, &set.read(&scene)?)).transpose()?;
        self.widget.state.controller.fit(bounds, direction.map(|direction| direction.read()));
        Ok(())
    }

    /// The hit goes back in the block.
    pub fn pick(
        &self,
        canvas: &HtmlCanvasElement,
        #[wasm_bindgen(unchecked_param_type = "readonly number[]")] client: &[f64],
        is_touch: bool,
        given: &RadiiRecord,
        filter: &FilterRecord,
    ) -> Result<bool> {
        let (state, scene) = (&self.widget.state, self.scene.borrow());
        let usual = state.radii(if is_touch { Device::Touch } else { Device::Mouse });
        let snap_to = match (given.to_features(), given.snap()) {
            (None, None) => usual.snap_to,
            (Some(true), _) => SnapTo::Features,
            _ => SnapTo::Vertices,
        };
        let (radius, snap) = (given.radius().unwrap_or(usual.radius), given.snap().unwrap_or(usual.snap));
        let radii = PickRadii { radius, snap, snap_to };
        let filter = filter.read(&scene)?;
        let Some(content) = ContentBox::of(canvas) else { return Ok(false) };
        Ok(reply_hit(state.pick(&scene, content.locate(DVec2::from_slice(client)), radii, filter)?.as_ref()))
    }

    /// Returns how many hits there are. The first of them are in the block.
    pub fn pick_all(
        &mut self,
        canvas: &HtmlCanvasElement,
        #[wasm_bindgen(unchecked_param_type = "readonly number[]")] client: &[f64],
        filter: &FilterRecord,
    ) -> Result<usize> {
        let scene = self.scene.borrow();
        let filter = filter.read(&scene)?;
        let Some(content) = ContentBox::of(canvas) else { return Ok(0) };
        self.hits = self.widget.state.pick_all(&scene, content.locate(DVec2::from_slice(client)), filter)?;
        block::reply_hits(&self.hits);
        Ok(self.hits.len())
    }

    /// Puts those from an index on into the block.
    pub fn hits_from(&self, index: usize) {
        block::reply_hits(&self.hits[index..]);
    }

    /// `name` is a number that stands for the name. It takes both ends, or no numbers to remove it.
    pub fn set_dimension(
        &mut self,
        name: u32,
        #[wasm_bindgen(unchecked_param_type = "readonly number[]")] ends: &[f64],
    ) -> Result<()> {
        let ends = (!ends.is_empty()).then(|| [DVec3::from_slice(ends), DVec3::from_slice(&ends[3..])]);
        self.widget.state.set_dimension(name, ends)
    }

    pub fn dimensions(&self) -> Result<Vec<DimensionRecord>> {
        let record = |ShownDimension { name, length, is_noise, ends }| {
            let (name, ends) = (name.map(f64::from), bytemuck::cast_slice(&ends).to_vec());
            DimensionFields { name, length, is_noise, ends }.into()
        };
        memory::collected(self.widget.state.dimensions_on_screen(&self.scene.borrow())?.into_iter().map(record))
    }

    pub fn locate(&self, #[wasm_bindgen(unchecked_param_type = "readonly number[]")] point: &[f64]) -> LocationRecord {
        let (DVec2 { x, y }, visible) = self.widget.state.locate(&self.scene.borrow(), DVec3::from_slice(point));
        LocationFields { x, y, visible }.into()
    }
}
