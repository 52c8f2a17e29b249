//! Keeps the canvas's drawing buffer as large as the canvas is on screen, and gives the canvas back as it was.

use glam::DVec2;
use wasm_bindgen::prelude::*;
use web_sys::HtmlCanvasElement;

use super::style::{Style, window_of};
use crate::tools::CanvasSize;

/// The largest canvas that iOS accepts.
const MOST_PIXELS: f64 = 4096.0 * 4096.0;
/// Without these, iOS answers a long press with its copy menu and a tap with a grey flash.
const TOUCH_STYLES: [(&str, &str); 4] = [
    ("-webkit-touch-callout", "none"),
    ("-webkit-tap-highlight-color", "transparent"),
    ("-webkit-user-select", "none"),
    ("user-select", "none"),
];
const LAYOUT_STYLES: [&str; 4] = ["contain", "contain-intrinsic-size", "aspect-ratio", "touch-action"];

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
    /// The page's own values of the properties that are set here.
    inline_styles: Vec<(&'static str, String)>,
    /// The page's own width, while `fit` has set another.
    unpinned_width: Option<String>,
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
            inline_styles: (LAYOUT_STYLES.into_iter().chain(TOUCH_STYLES.map(|(property, _)| property)))
                .map(|property| (property, inline_style(canvas, property)))
                .collect(),
            unpinned_width: None,
            touch_action: "none",
            largest_side,
        }
    }

    pub fn release(&mut self, canvas: &HtmlCanvasElement) {
        self.unpin(canvas);
        for (property, value) in &self.inline_styles {
            set_style(canvas, property, value);
        }
        canvas.set_width(self.natural[0]);
        canvas.set_height(self.natural[1]);
    }

    /// The page has set the canvas's width, which is axis 0, or its height.
    pub fn note_rewrite(&mut self, canvas: &HtmlCanvasElement, axis: usize) {
        self.natural[axis] = [canvas.width(), canvas.height()][axis];
        self.unpin(canvas);
    }

    fn unpin(&mut self, canvas: &HtmlCanvasElement) {
        if let Some(width) = self.unpinned_width.take() {
            set_style(canvas, "width", &width);
        }
    }

    /// Returns the size, and whether the drawing buffer was made anew.
    pub fn fit(&mut self, canvas: &HtmlCanvasElement) -> (CanvasSize, bool) {
        let found = [canvas.width(), canvas.height()];
        let style = Style::of(canvas);
        let is_contained = self.hold_layout(canvas, style.as_ref());

        let css = style.as_ref().map_or(DVec2::ZERO, Style::content_size);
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
            let uncontained =
                style.filter(|_| !is_contained && self.size.laid_out).map(|style| (style.text("width"), style));
            canvas.set_width(buffer.x as u32);
            canvas.set_height(buffer.y as u32);
            // The computed style is live, so it shows whether the layout has followed the buffer.
            if let Some((width, style)) = uncontained
                && (style.content_size().x - css.x).abs() > 1.0
            {
                self.unpinned_width.get_or_insert_with(|| inline_style(canvas, "width"));
                set_style(canvas, "width", &width);
            }
        }
        let renewed = std::mem::replace(&mut self.size.buffer, buffer) != buffer || buffer != as_vector(found);
        (self.size, renewed)
    }

    /// A canvas without a CSS size is as large as its buffer, and would grow with each resize. Size containment makes
    /// the layout use the natural size instead, and leaves every rule of the page's own in force. Returns whether the
    /// browser can do that: Safari 16 has the containment, but not the size to go with it.
    fn hold_layout(&self, canvas: &HtmlCanvasElement, style: Option<&Style>) -> bool {
        let [width, height] = self.natural;
        set_style(canvas, "contain-intrinsic-size", &format!("{width}px {height}px"));
        let is_contained = !inline_style(canvas, "contain-intrinsic-size").is_empty();
        if is_contained {
            set_style(canvas, "contain", "size");
        }
        if style.is_some_and(|style| style.text("aspect-ratio").starts_with("auto")) {
            set_style(canvas, "aspect-ratio", &format!("auto {width} / {height}"));
        }
        set_style(canvas, "touch-action", self.touch_action);
        TOUCH_STYLES.iter().for_each(|(property, value)| set_style(canvas, property, value));
        is_contained
    }
}

fn inline_style(canvas: &HtmlCanvasElement, property: &str) -> String {
    canvas.style().get_property_value(property).unwrap_or_default()
}

fn set_style(canvas: &HtmlCanvasElement, property: &str, value: &str) {
    if inline_style(canvas, property) != value {
        canvas.style().set_property(property, value).ok();
    }
}

fn as_vector([width, height]: [u32; 2]) -> DVec2 {
    DVec2::new(width.into(), height.into())
}
