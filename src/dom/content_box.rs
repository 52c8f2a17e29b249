//! Takes a client position to the canvas's content box, through borders, padding, transforms and zoom.
//!
//! Transforms are affine, so the middle of the bounding rectangle is the middle of the canvas wherever scrolling and
//! translation have put it. That leaves only the linear part to be read from the styles.

use glam::{DMat2, DVec2};
use wasm_bindgen::JsCast;
use web_sys::{DomMatrixReadOnly, Element, HtmlCanvasElement, ShadowRoot};

use super::style::Style;
use crate::geom::Rect;

/// Computed lengths have six digits, and layout works in steps of 1/64 pixel.
const LAYOUT_STEP: f64 = 0.02;

pub struct ContentBox {
    /// In the canvas's own CSS pixels.
    pub size: DVec2,
    client_centre: DVec2,
    local_from_client: DMat2,
    /// The border box's middle, from the top left of the content box.
    centre: DVec2,
    style: Style,
}

impl ContentBox {
    /// None where the canvas is not laid out or has no area on screen.
    pub fn of(canvas: &Element) -> Option<Self> {
        let style = Style::of(canvas)?;
        let (size, [before, after]) = (style.content_size(), style.insets());
        let border_size = before + size + after;
        let rect = canvas.get_bounding_client_rect();
        let (mut corner, mut extent) = (DVec2::new(rect.x(), rect.y()), DVec2::new(rect.width(), rect.height()));

        let (linear, css_zoom) = transform_and_zoom(canvas);
        let expected = linear.x_axis.abs() * border_size.x + linear.y_axis.abs() * border_size.y;
        // WebKit leaves CSS zoom out of a rectangle, but not out of a pointer's position.
        if extent.distance(expected) < extent.distance(expected * css_zoom) {
            (corner, extent) = (corner * css_zoom, extent * css_zoom);
        }
        // What the transforms do not explain is a scale: CSS zoom, or an SVG viewBox.
        let zoom = if extent.abs_diff_eq(expected, LAYOUT_STEP) { DVec2::ONE } else { extent / expected };
        let linear = DMat2::from_diagonal(zoom) * linear;
        (size.min_element() > 0.0 && linear.determinant().is_normal()).then(|| Self {
            size,
            client_centre: corner + extent / 2.0,
            local_from_client: linear.inverse(),
            centre: border_size / 2.0 - before,
            style,
        })
    }

    /// CSS pixels from the bottom left of the content box.
    pub fn locate(&self, client: DVec2) -> DVec2 {
        let local = self.centre + self.local_from_client * (client - self.client_centre);
        DVec2::new(local.x, self.size.y - local.y)
    }

    /// Window coordinates in a drawing buffer that may be fitted into the box by `object-fit`.
    pub fn to_window(&self, canvas: &HtmlCanvasElement, client: DVec2) -> DVec2 {
        let buffer = DVec2::new(canvas.width().into(), canvas.height().into());
        let shown = picture_rect(&self.style, buffer);
        (self.locate(client) - shown.min) * buffer / shown.size()
    }
}

/// Where a viewport of a drawing buffer is shown, in shares of the content box. None where that has no area.
pub fn place_of(canvas: &Element, viewport: Rect, buffer: DVec2) -> Option<Rect> {
    let style = Style::of(canvas)?;
    let (shown, size) = (picture_rect(&style, buffer), style.content_size());
    let [min, max] = [viewport.min, viewport.max].map(|corner| (shown.min + corner / buffer * shown.size()) / size);
    ((max - min).is_finite() && max.cmpgt(min).all()).then_some(Rect { min, max })
}

/// Where `object-fit` puts a drawing buffer, in CSS pixels from the bottom left of the content box.
fn picture_rect(style: &Style, buffer: DVec2) -> Rect {
    let size = style.content_size();
    let stretch = size / buffer;
    let shown = match style.text("object-fit").as_str() {
        "contain" => buffer * stretch.min_element(),
        "cover" => buffer * stretch.max_element(),
        "none" => buffer,
        "scale-down" => buffer * stretch.min_element().min(1.0),
        _ => return Rect { min: DVec2::ZERO, max: size },
    };
    let (room, position) = (size - shown, style.text("object-position"));
    let offset = |offset: &str, room: f64| {
        let number = js_sys::parse_float(offset);
        if offset.ends_with("px") { number } else { room * if number.is_nan() { 0.5 } else { number / 100.0 } }
    };
    let (left, top) = split_last_word(&position);
    let min = DVec2::new(offset(left, room.x), room.y - offset(top, room.y));
    Rect { min, max: min + shown }
}

fn transform_and_zoom(canvas: &Element) -> (DMat2, f64) {
    let (mut linear, mut zoom, mut in_top_layer) = (DMat2::IDENTITY, 1.0, false);
    let mut next = Some(canvas.clone());
    while let Some(element) = next {
        if let Some(style) = Style::of(&element) {
            zoom *= Some(js_sys::parse_float(&style.text("zoom"))).filter(|&own| own > 0.0).unwrap_or(1.0);
            if !in_top_layer && let Some(own) = own_transform(&style, element == *canvas) {
                linear = own * linear;
            }
        }
        // The top layer escapes its ancestors' transforms.
        in_top_layer |= element.matches(":is(:modal,:popover-open,:fullscreen)").unwrap_or(false);
        next = rendered_parent(&element);
    }
    (linear, zoom)
}

fn own_transform(style: &Style, is_replaced: bool) -> Option<DMat2> {
    let value = |property| Some(style.text(property)).filter(|text| !text.is_empty() && text != "none");
    let mut list = String::new();
    if let Some(rotate) = value("rotate") {
        list = match split_last_word(&rotate) {
            (axis, angle) if axis.len() <= 1 => format!("rotate{axis}({angle})"),
            _ => format!("rotate3d({})", commas(&rotate)),
        };
    }
    if let Some(scale) = value("scale") {
        let is_3d = !split_last_word(split_last_word(&scale).0).0.is_empty();
        list += &format!("scale{}({})", if is_3d { "3d" } else { "" }, commas(&scale));
    }
    list += &value("transform").unwrap_or_default();
    // A transform on an element without a box of its own has no effect.
    if list.is_empty() || (!is_replaced && matches!(style.text("display").as_str(), "inline" | "contents")) {
        return None;
    }
    let matrix = DomMatrixReadOnly::new_with_str(&list).ok()?;
    Some(DMat2::from_cols_array(&[matrix.a(), matrix.b(), matrix.c(), matrix.d()]))
}

fn commas(list: &str) -> String {
    list.replace(' ', ",")
}

/// What comes before the last word, and that word.
fn split_last_word(text: &str) -> (&str, &str) {
    text.rsplit_once(' ').unwrap_or(("", text))
}

/// The parent in the flat tree. The casts are unchecked because `instanceof` fails across iframes.
fn rendered_parent(element: &Element) -> Option<Element> {
    element
        .assigned_slot()
        .map(JsCast::unchecked_into)
        .or_else(|| element.parent_element())
        .or_else(|| Some(element.parent_node()?.unchecked_into::<ShadowRoot>().host()).filter(|host| host.is_object()))
}
