//! `toViewport`, `unproject` and `project`.

use glam::{DVec2, DVec3};
use wasm_bindgen::prelude::*;
use web_sys::HtmlCanvasElement;

use super::block::{self, Arguments};
use crate::dom::ContentBox;
use crate::error::{Error, Result};

#[wasm_bindgen]
pub fn to_viewport(canvas: &HtmlCanvasElement, client_x: f64, client_y: f64) -> Result<()> {
    let window =
        ContentBox::of(canvas).map_or(DVec2::NAN, |content| content.to_window(canvas, DVec2::new(client_x, client_y)));
    reply_finite(window.extend(0.0), "the canvas has no area on screen: it is hidden, detached or of no size")
}

#[wasm_bindgen]
pub fn unproject() -> Result<()> {
    let mut arguments = Arguments::default();
    let window = arguments.vector();
    reply_finite(arguments.view()?.unproject(window), "the window point lies at infinity, as on an infinite far plane")
}

#[wasm_bindgen]
pub fn project() -> Result<()> {
    let mut arguments = Arguments::default();
    let world = arguments.vector();
    reply_finite(arguments.view()?.project(world), "the point lies in the plane of the eye and has no place on screen")
}

fn reply_finite(point: DVec3, otherwise: &str) -> Result<()> {
    point.is_finite().then(|| block::reply(&(point + 0.0).to_array())).ok_or_else(|| Error::invalid(otherwise))
}
