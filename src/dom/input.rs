//! DOM events as plain values.

use glam::DVec2;
use wasm_bindgen::prelude::*;
use web_sys::{Event, KeyboardEvent, MouseEvent, PointerEvent, WheelEvent};

use crate::tools::{Key, Modifiers};
use crate::view::{Button, Device, Gestures};

/// What the canvas must be listened to for.
pub const EVENT_TYPES: &str = "pointerdown pointermove pointerup pointercancel lostpointercapture pointerleave mousedown contextmenu wheel keydown focus blur";
/// Firefox turns a notch of the wheel into three lines, where others give about 100 pixels.
const PIXELS_PER_LINE: f64 = 33.0;
const PIXELS_PER_PAGE: f64 = 400.0;
/// A pen's eraser in an event's `button` and `buttons`. It acts as the tip does with Alt held.
const ERASER_BUTTON: i16 = 5;
const ERASER_HELD: u16 = 1 << 5;

#[wasm_bindgen]
extern "C" {
    /// web-sys rounds these to whole pixels.
    type ClientPoint;
    #[wasm_bindgen(method, getter, js_name = clientX)]
    fn x(this: &ClientPoint) -> f64;
    #[wasm_bindgen(method, getter, js_name = clientY)]
    fn y(this: &ClientPoint) -> f64;
}

/// Positions are in client coordinates.
#[derive(Clone, Copy, Debug)]
pub enum Input {
    Press {
        id: i32,
        device: Device,
        at: DVec2,
        button: Button,
        /// No other pointer of this device is down.
        alone: bool,
    },
    Move {
        id: i32,
        device: Device,
        at: DVec2,
    },
    Release {
        id: i32,
        device: Device,
        at: DVec2,
    },
    Cancel {
        id: i32,
    },
    Leave,
    /// The browser is about to open its menu or start scrolling for a button that the camera may want.
    ButtonDefault,
    /// Positive pixels scroll down. A sideways turn has none.
    Wheel {
        at: DVec2,
        pixels: f64,
    },
    Key(Key),
    Focus(bool),
}

pub fn read_event(event: &Event, gestures: &Gestures) -> Option<(Input, Modifiers)> {
    // The casts are unchecked because `instanceof` fails across iframes; a missing property reads as zero or false.
    let (mouse, point) = (event.unchecked_ref::<MouseEvent>(), event.unchecked_ref::<ClientPoint>());
    let erases = mouse.button() == ERASER_BUTTON || mouse.buttons() & ERASER_HELD != 0;
    let keys = Modifiers {
        shift: mouse.shift_key(),
        alt: mouse.alt_key() || erases,
        command: mouse.ctrl_key() || mouse.meta_key(),
    };
    let (id, at) = (event.unchecked_ref::<PointerEvent>().pointer_id(), DVec2::new(point.x(), point.y()));
    let device = || match text_of(event, "pointerType").as_str() {
        "touch" => Device::Touch,
        "pen" => Device::Pen,
        _ => Device::Mouse,
    };
    let input = match event.type_().as_str() {
        "keydown" => Input::Key(read_key(event.unchecked_ref(), keys)?),
        "focus" => Input::Focus(true),
        "blur" => Input::Focus(false),
        "pointercancel" | "lostpointercapture" => Input::Cancel { id },
        "pointerleave" => Input::Leave,
        _ if !at.is_finite() => return None,
        "pointerdown" => {
            let button = match mouse.button() {
                0 | ERASER_BUTTON => Button::Primary,
                1 => Button::Middle,
                2 => Button::Secondary,
                _ => return None,
            };
            Input::Press { id, device: device(), at, button, alone: event.unchecked_ref::<PointerEvent>().is_primary() }
        }
        // A dialog or another window has swallowed the release.
        "pointermove" if mouse.buttons() == 0 && event.is_trusted() && gestures.follows(id) => Input::Cancel { id },
        "pointermove" => Input::Move { id, device: device(), at },
        "pointerup" => Input::Release { id, device: device(), at },
        // Safari opens it for Control with the first button, in an event that names no pointer.
        "contextmenu" if mouse.button() == 2 || gestures.is_pressed() => Input::ButtonDefault,
        "mousedown" if mouse.button() == 1 => Input::ButtonDefault,
        "wheel" => {
            let wheel = event.unchecked_ref::<WheelEvent>();
            let unit = *[1.0, PIXELS_PER_LINE, PIXELS_PER_PAGE].get(wheel.delta_mode() as usize)?;
            Input::Wheel { at, pixels: Some(wheel.delta_y() * unit).filter(|pixels| pixels.is_finite())? }
        }
        _ => return None,
    };
    Some((input, keys))
}

/// Keys with Control or Command, and arrows with Alt, are the browser's.
fn read_key(event: &KeyboardEvent, keys: Modifiers) -> Option<Key> {
    let key = match text_of(event, "key").as_str() {
        "Escape" => return Some(Key::Escape),
        "Enter" if !event.repeat() => return Some(Key::Enter).filter(|_| !keys.command),
        "ArrowLeft" => Key::Arrow(DVec2::NEG_X),
        "ArrowRight" => Key::Arrow(DVec2::X),
        "ArrowUp" => Key::Arrow(DVec2::Y),
        "ArrowDown" => Key::Arrow(DVec2::NEG_Y),
        "+" | "=" => Key::ZoomIn,
        "-" | "_" => Key::ZoomOut,
        "Home" => Key::Home,
        _ => return None,
    };
    (!keys.command && !keys.alt).then_some(key)
}

/// Empty where a script sent a plain `Event` under the name of a richer one.
fn text_of(event: &Event, property: &str) -> String {
    js_sys::Reflect::get(event, &property.into()).ok().and_then(|value| value.as_string()).unwrap_or_default()
}
