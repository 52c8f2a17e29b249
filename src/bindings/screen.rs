//! `toViewport`, `unproject` and `project`.

use glam::{DVec2, DVec3};
use wasm_bindgen::prelude::*;
use web_sys::HtmlCanvasElement;

use super::block;
use super::records::vector;
use crate::dom::ContentBox;
use crate::error::{Error, Result};

#[wasm_bindgen]
pub fn to_viewport(canvas: &HtmlCanvasElement, client_x: f64, client_y: f64) -> Result<Vec<f64>> {
    let window =
        ContentBox::of(canvas).map_or(DVec2::NAN, |content| content.to_window(canvas, DVec2::new(client_x, client_y)));
    finite(window.extend(0.0), "the canvas has no area on screen: it is hidden, detached or of no size")
}

#[wasm_bindgen]
pub fn unproject(#[wasm_bindgen(unchecked_param_type = "readonly number[]")] window: &[f64]) -> Result<Vec<f64>> {
    finite(
        block::view().unproject(DVec3::from_slice(window)),
        "the window point lies at infinity, as on an infinite far plane",
    )
}

#[wasm_bindgen]
pub fn project(#[wasm_bindgen(unchecked_param_type = "readonly number[]")] world: &[f64]) -> Result<Vec<f64>> {
    finite(
        block::view().project(DVec3::from_slice(world)),
        "the point lies in the plane of the eye and has no place on screen",
    )
}

fn finite(point: DVec3, otherwise: &str) -> Result<Vec<f64>> {
    point.is_finite().then(|| vector(point)).ok_or_else(|| Error::invalid(otherwise))
}
