//! Keeps the canvas's drawing buffer as large as the canvas is on screen, and gives the canvas back as it was.

use glam::DVec2;
use wasm_bindgen::prelude::*;
use web_sys::HtmlCanvasElement;

use super::style::{Style, window_of};
use crate::tools::CanvasSize;

/// The largest canvas that iOS accepts.
const MOST_PIXELS: f64 = 4096.0 * 4096.0;
const STYLES: [&str; 4] = ["contain", "contain-intrinsic-size", "aspect-ratio", "touch-action"];
const ATTRIBUTES: [(&str, &str); 4] = [
    ("tabindex", "0"),
    ("role", "application"),
    ("aria-label", "3D model"),
    ("aria-description", "Arrow keys turn it, plus and minus zoom, and Enter picks at the centre."),
];

#[wasm_bindgen]
extern "C" {
    /// web-sys does not have this property yet.
    type Zoomed;
    #[wasm_bindgen(method, getter, js_name = currentCSSZoom)]
    fn css_zoom(this: &Zoomed) -> Option<f64>;
}

pub struct Surface {
    /// The size that the page's own `width` and `height` attributes ask for.
    natural: [u32; 2],
    size: CanvasSize,
    inline_styles: [String; 4],
    added_attributes: [bool; 4],
    pub touch_action: &'static str,
    /// The most pixels that the GPU takes in each direction.
    pub largest_side: f64,
}

impl Surface {
    pub fn adopt(canvas: &HtmlCanvasElement, largest_side: f64) -> Self {
        let natural = [canvas.width(), canvas.height()];
        let buffer = as_vector(natural);
        Self {
            natural,
            size: CanvasSize { css: buffer.max(DVec2::ONE), buffer, laid_out: false },
            inline_styles: STYLES.map(|property| canvas.style().get_property_value(property).unwrap_or_default()),
            added_attributes: ATTRIBUTES
                .map(|(name, value)| !canvas.has_attribute(name) && canvas.set_attribute(name, value).is_ok()),
            touch_action: "none",
            largest_side,
        }
    }

    pub fn release(&self, canvas: &HtmlCanvasElement) {
        for (property, value) in STYLES.iter().zip(&self.inline_styles) {
            set_style(canvas, property, value);
        }
        for ((name, _), _) in ATTRIBUTES.iter().zip(self.added_attributes).filter(|(_, added)| *added) {
            canvas.remove_attribute(name).ok();
        }
        canvas.set_width(self.natural[0]);
        canvas.set_height(self.natural[1]);
    }

    /// The page has set the canvas's width, which is axis 0, or its height.
    pub fn note_rewrite(&mut self, canvas: &HtmlCanvasElement, axis: usize) {
        self.natural[axis] = [canvas.width(), canvas.height()][axis];
    }

    /// Returns the size, and whether the drawing buffer was made anew.
    pub fn fit(&mut self, canvas: &HtmlCanvasElement) -> (CanvasSize, bool) {
        let found = [canvas.width(), canvas.height()];
        let style = Style::of(canvas);
        self.hold_layout(canvas, style.as_ref());

        let css = style.map_or(DVec2::ZERO, |style| style.content_size());
        self.size.laid_out = css.x > 0.0 && css.y > 0.0 && canvas.client_width() > 0;
        let mut wanted = as_vector(found);
        if self.size.laid_out {
            let zoom = canvas.unchecked_ref::<Zoomed>().css_zoom().unwrap_or(1.0);
            wanted = css * zoom * window_of(canvas).map_or(1.0, |window| window.device_pixel_ratio());
            self.size.css = css;
        }
        let shrink = (self.largest_side / wanted.max_element()).min((MOST_PIXELS / wanted.element_product()).sqrt());
        let buffer = (wanted * shrink.min(1.0) + 0.5).floor().max(DVec2::ONE);
        if buffer != as_vector(found) {
            canvas.set_width(buffer.x as u32);
            canvas.set_height(buffer.y as u32);
        }
        let renewed = std::mem::replace(&mut self.size.buffer, buffer) != buffer || buffer != as_vector(found);
        (self.size, renewed)
    }

    /// A canvas without a CSS size is as large as its buffer, and would grow with each resize. Size containment makes
    /// the layout use the natural size instead, and leaves every rule of the page's own in force.
    fn hold_layout(&self, canvas: &HtmlCanvasElement, style: Option<&Style>) {
        let [width, height] = self.natural;
        set_style(canvas, "contain", "size");
        set_style(canvas, "contain-intrinsic-size", &format!("{width}px {height}px"));
        if style.is_some_and(|style| style.text("aspect-ratio").starts_with("auto")) {
            set_style(canvas, "aspect-ratio", &format!("auto {width} / {height}"));
        }
        set_style(canvas, "touch-action", self.touch_action);
    }
}

fn set_style(canvas: &HtmlCanvasElement, property: &str, value: &str) {
    let style = canvas.style();
    if style.get_property_value(property).is_ok_and(|current| current != value) {
        style.set_property(property, value).ok();
    }
}

fn as_vector([width, height]: [u32; 2]) -> DVec2 {
    DVec2::new(width.into(), height.into())
}
