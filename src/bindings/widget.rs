//! `Widget`. No call here runs a page's listener: JavaScript takes the events afterwards and sends them itself.

use std::cell::RefCell;
use std::rc::Rc;

use js_sys::{Array, Float64Array, Uint8Array};
use wasm_bindgen::prelude::*;
use web_sys::HtmlCanvasElement;

use super::arguments::triangle_set;
use super::block::{self, Arguments};
use super::results::{hit_numbers, reply_hit, set_arrays};
use super::scene::SceneCore;
use crate::dom::{ContentBox, EVENT_TYPES};
use crate::error::Result;
use crate::memory;
use crate::query::{self, Hit, Reach};
use crate::render::Progress;
use crate::scene::Scene;
use crate::view::{Camera, Device};
use crate::widget::{Event, Widget};

#[wasm_bindgen]
pub fn event_types() -> JsValue {
    EVENT_TYPES.into()
}

#[wasm_bindgen]
pub struct WidgetCore {
    widget: Widget,
    scene: Rc<RefCell<Scene>>,
}

#[wasm_bindgen]
impl WidgetCore {
    #[wasm_bindgen(constructor)]
    pub fn new(canvas: &HtmlCanvasElement, scene: &SceneCore) -> Result<Self> {
        memory::check_headroom()?;
        Ok(Self { widget: Widget::new(canvas, Arguments::default().options())?, scene: scene.share() })
    }

    pub fn release(&mut self, canvas: &HtmlCanvasElement) {
        self.widget.release(canvas);
    }

    pub fn drop_renderer(&mut self) {
        self.widget.drop_renderer();
    }

    pub fn note_rewrite(&mut self, canvas: &HtmlCanvasElement, is_height: bool) {
        self.widget.note_rewrite(canvas, is_height.into());
    }

    /// Must come before each of the calls below. Returns whether it cleared the canvas.
    pub fn refresh(&mut self, canvas: &HtmlCanvasElement) -> bool {
        self.scene.borrow_mut().prepare(1);
        self.widget.refresh(canvas, &self.scene.borrow())
    }

    pub fn handle(&mut self, canvas: &HtmlCanvasElement, event: &web_sys::Event) -> Result<()> {
        self.widget.handle(canvas, &self.scene.borrow(), event)
    }

    pub fn settle(&mut self, canvas: &HtmlCanvasElement) -> Result<()> {
        self.widget.settle(canvas, &self.scene.borrow())
    }

    /// Returns whether another frame is needed.
    pub fn draw(&mut self, canvas: &HtmlCanvasElement) -> Result<bool> {
        Ok(self.widget.draw(canvas, &self.scene.borrow())? == Progress::Uploading)
    }

    /// Three values for each event: its type and two that it carries.
    pub fn take_events(&mut self) -> Array {
        let numbers = |numbers: &[f64]| JsValue::from(Float64Array::from(numbers));
        let hit = |hit: Option<Hit>| hit.map_or(JsValue::NULL, |hit| numbers(&hit_numbers(&hit)));
        let values = Array::new();
        for event in self.widget.state.take_events() {
            let (name, payload, mode) = match event {
                Event::Pick(picked) => ("pick", hit(picked), 0),
                Event::Hover(hovered) => ("hover", hit(hovered), 0),
                Event::Select(gesture, mode) => ("select", set_arrays(&gesture).into(), mode as u32),
                Event::Distance(ends) => ("distance", numbers(bytemuck::cast_slice(&ends)), 0),
                Event::Camera => ("camera", JsValue::NULL, 0),
            };
            for value in [name.into(), payload, mode.into()] {
                values.push(&value);
            }
        }
        values
    }

    pub fn configure(&mut self) -> Result<()> {
        self.widget.state.configure(&self.scene.borrow(), Arguments::default().options())
    }

    pub fn camera(&self) {
        let camera = self.widget.state.rig.camera();
        let rest = glam::DVec3::new(camera.orthographic.into(), camera.fov, 0.0);
        block::reply(bytemuck::cast_slice(&[camera.position + 0.0, camera.target + 0.0, camera.up, rest]));
    }

    pub fn set_camera(&mut self, places: bool) -> Result<()> {
        let mut arguments = Arguments::default();
        let (position, target, up) = (arguments.vector(), arguments.vector(), arguments.vector());
        self.widget.state.rig.set_camera(
            Camera { position, target, up, orthographic: arguments.flag(), fov: arguments.number() },
            places,
        )
    }

    /// Replies with the view matrix, the projection, and the viewport's width and height.
    pub fn view(&self) {
        let view = self.widget.state.rig.view();
        let mut numbers = [0.0; 34];
        numbers[..32].copy_from_slice(bytemuck::cast_slice(&[view.eye_from_world, view.projection]));
        numbers[32..].copy_from_slice(&view.viewport.size().to_array());
        block::reply(&numbers);
    }

    pub fn selection(&self) -> Array {
        set_arrays(self.widget.state.paints.selection())
    }

    pub fn set_selection(&mut self, set: &Uint8Array) -> Result<()> {
        self.widget.state.set_selection(triangle_set(&self.scene.borrow(), set)?);
        Ok(())
    }

    /// `name` is a number that stands for the name.
    pub fn highlight(&mut self, name: u32, set: Option<Uint8Array>) -> Result<()> {
        let set = set.map(|set| triangle_set(&self.scene.borrow(), &set)).transpose()?;
        let mut arguments = Arguments::default();
        self.widget.state.paints.highlight(name, set, arguments.flag().then(|| arguments.color()))
    }

    pub fn fit(&mut self, set: Option<Uint8Array>) -> Result<()> {
        let scene = self.scene.borrow();
        let bounds = set.map(|set| query::bounds_of(&scene, &triangle_set(&scene, &set)?)).transpose()?;
        self.widget.state.rig.fit(bounds);
        Ok(())
    }

    /// A radius or snap distance that is NaN stands for that of a click.
    pub fn pick(&self, canvas: &HtmlCanvasElement, objects: Option<Uint8Array>, is_touch: bool) -> Result<bool> {
        let (state, scene, mut arguments) = (&self.widget.state, self.scene.borrow(), Arguments::default());
        let client = arguments.point();
        let usual = state.reach(if is_touch { Device::Touch } else { Device::Mouse });
        let mut given_or = |usual| Some(arguments.number()).filter(|given| !given.is_nan()).unwrap_or(usual);
        let reach = Reach { radius: given_or(usual.radius), snap: given_or(usual.snap) };
        let filter = arguments.filter(&scene, objects)?;
        let Some(content) = ContentBox::of(canvas) else { return Ok(false) };
        Ok(reply_hit(state.pick(&scene, content.locate(client), reach, filter)?.as_ref()))
    }

    pub fn locate(&self) -> bool {
        let (position, visible) = self.widget.state.locate(&self.scene.borrow(), Arguments::default().vector());
        block::reply(&position.to_array());
        visible
    }
}
