//! Turns presses, moves and releases into clicks, strokes and camera moves. It knows no DOM and no scene.

use glam::DVec2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Device {
    Mouse,
    Pen,
    Touch,
}

impl Device {
    /// How far a click may wobble, in CSS pixels.
    fn slop(self) -> f64 {
        match self {
            Self::Mouse => 4.0,
            Self::Pen => 6.0,
            Self::Touch => 10.0,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Button {
    Primary,
    Middle,
    Secondary,
}

#[derive(Clone, Copy, Debug)]
pub struct Pointer {
    pub id: i32,
    pub device: Device,
    /// CSS pixels from the bottom left of the canvas's content box.
    pub position: DVec2,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Controls {
    Off,
    On,
    /// The plain wheel belongs to the page, and so do vertical swipes unless the tool draws with them.
    Cooperative,
    /// Another renderer's. They get all input that a tool has not claimed.
    Host,
}

impl Controls {
    pub fn move_camera(self) -> bool {
        matches!(self, Self::On | Self::Cooperative)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Rules {
    pub controls: Controls,
    /// Whether the primary pointer draws a box, lasso or brush stroke instead of orbiting.
    pub strokes: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    Click(Device, DVec2),
    BeginStroke(DVec2),
    ExtendStroke(DVec2),
    /// Carries the click that the stroke also was, if the pointer stayed in place.
    EndStroke(Option<(Device, DVec2)>),
    /// The stroke in progress is void.
    DropStroke,
    /// The camera moves from now on can be undone.
    BeginNavigation,
    UndoNavigation,
    /// The orbits and pans from now on move what is at this place.
    Grab(DVec2),
    Orbit(DVec2),
    Pan(DVec2),
    /// About a point, by a factor on the camera's distance.
    Zoom(DVec2, f64),
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Drag {
    Stroke,
    Orbit,
    Pan,
    /// The pointers that are still down do nothing more.
    Ignored,
}

#[derive(Debug)]
struct Press {
    drag: Drag,
    start: DVec2,
    may_click: bool,
    past_slop: bool,
    navigated: bool,
    /// Where the pointers that are down now began to move the camera.
    grabbed: Option<DVec2>,
    /// It began as a stroke, and no other finger has joined it.
    is_claimed: bool,
}

/// More fingers than this add nothing.
const MAX_POINTERS: usize = 3;

#[derive(Debug, Default)]
pub struct Gestures {
    pointers: Vec<Pointer>,
    press: Option<Press>,
    pen_seen: bool,
    actions: Vec<Action>,
}

impl Gestures {
    pub fn is_dragging(&self) -> bool {
        self.press.as_ref().is_some_and(|press| press.past_slop)
    }

    pub fn is_pressed(&self) -> bool {
        self.press.is_some()
    }

    /// The pointer that is a tool's alone. It stays so until it is lifted, also where its stroke was undone.
    pub fn claimed(&self) -> Option<i32> {
        self.press.as_ref().filter(|press| press.is_claimed).and(self.pointers.first()).map(|pointer| pointer.id)
    }

    pub fn follows(&self, id: i32) -> bool {
        self.pointers.iter().any(|pointer| pointer.id == id)
    }

    pub fn take_actions(&mut self) -> Vec<Action> {
        std::mem::take(&mut self.actions)
    }

    /// `modified` says that a key is held which turns orbiting into panning.
    pub fn press(&mut self, pointer: Pointer, button: Button, modified: bool, rules: Rules) {
        self.pen_seen |= pointer.device == Device::Pen;
        let touching = self.pointers.first().is_some_and(|first| first.device == Device::Touch);
        // A second press of one pointer means that its release was lost; a pen takes over from a resting palm.
        if self.follows(pointer.id) || (touching && pointer.device == Device::Pen) {
            self.abort();
            self.pointers.clear();
        }
        if self.pointers.is_empty() {
            self.begin(pointer, button, modified, rules);
        } else if touching && pointer.device == Device::Touch && self.pointers.len() < MAX_POINTERS {
            self.add_finger(pointer, rules);
        }
    }

    fn begin(&mut self, pointer: Pointer, button: Button, modified: bool, rules: Rules) {
        let finger_navigates = pointer.device == Device::Touch && self.pen_seen;
        let drag = match button {
            Button::Primary if rules.strokes && !finger_navigates => Drag::Stroke,
            _ if !rules.controls.move_camera() => Drag::Ignored,
            Button::Primary if !modified => Drag::Orbit,
            Button::Secondary if rules.strokes && !modified => Drag::Orbit,
            _ => Drag::Pan,
        };
        let may_click = button == Button::Primary && !(rules.strokes && finger_navigates);
        let (start, is_claimed) = (pointer.position, drag == Drag::Stroke);
        self.press =
            Some(Press { drag, start, may_click, past_slop: false, navigated: false, grabbed: None, is_claimed });
        self.pointers.push(pointer);
        if drag == Drag::Stroke {
            self.actions.push(Action::BeginStroke(pointer.position));
        }
    }

    fn add_finger(&mut self, pointer: Pointer, rules: Rules) {
        let Some(press) = &mut self.press else { return };
        if press.drag == Drag::Stroke {
            self.actions.push(Action::DropStroke);
        }
        self.pointers.push(pointer);
        // Where one finger draws, two must be able to orbit; three then pan.
        let orbits = rules.strokes && !self.pen_seen && self.pointers.len() == 2;
        press.drag = match rules.controls {
            Controls::Off | Controls::Host => Drag::Ignored,
            _ if orbits => Drag::Orbit,
            _ => Drag::Pan,
        };
        (press.may_click, press.past_slop, press.is_claimed, press.grabbed) = (false, true, false, None);
    }

    pub fn motion(&mut self, pointer: Pointer, rules: Rules) {
        self.pen_seen |= pointer.device == Device::Pen;
        let index = self.pointers.iter().position(|known| known.id == pointer.id);
        let (Some(index), Some(press)) = (index, &mut self.press) else { return };
        if !press.past_slop {
            let travel = pointer.position - press.start;
            if travel.length() <= pointer.device.slop() {
                return;
            }
            (press.may_click, press.past_slop) = (false, true);
            let swipes = pointer.device == Device::Touch && travel.y.abs() > travel.x.abs();
            if swipes && rules.controls == Controls::Cooperative && !rules.strokes {
                return self.abort();
            }
        }
        let (centre_before, spread_before) = centre_and_spread(&self.pointers);
        self.pointers[index] = pointer;
        let (centre, spread) = centre_and_spread(&self.pointers);
        let action = match press.drag {
            Drag::Ignored => return,
            Drag::Stroke => return self.actions.push(Action::ExtendStroke(centre)),
            // A page that drags an object turns the controls off once it has seen the press.
            _ if !rules.controls.move_camera() => return,
            Drag::Orbit => Action::Orbit(centre - centre_before),
            Drag::Pan => Action::Pan(centre - centre_before),
        };
        if !std::mem::replace(&mut press.navigated, true) {
            self.actions.push(Action::BeginNavigation);
        }
        let grabbed = *press.grabbed.get_or_insert_with(|| {
            self.actions.push(Action::Grab(centre_before));
            centre_before
        });
        self.actions.push(action);
        if spread > 0.0 && spread_before > 0.0 {
            // A pan takes what it has grabbed along, and an orbit leaves it in its place.
            let about = if press.drag == Drag::Pan { centre } else { grabbed };
            self.actions.push(Action::Zoom(about, spread_before / spread));
        }
    }

    pub fn release(&mut self, pointer: Pointer, rules: Rules) {
        let Some(last) = self.pointers.iter().find(|known| known.id == pointer.id) else { return };
        if last.position != pointer.position {
            self.motion(pointer, rules);
        }
        self.pointers.retain(|known| known.id != pointer.id);
        let Some(press) = self.press.take() else { return };
        if !self.pointers.is_empty() {
            self.press = Some(Press { grabbed: None, ..press });
            return;
        }
        let click = press.may_click.then_some((pointer.device, pointer.position));
        if press.drag == Drag::Stroke {
            self.actions.push(Action::EndStroke(click));
        } else if let Some((device, position)) = click {
            self.actions.push(Action::Click(device, position));
        }
    }

    /// The browser took the pointer away.
    pub fn cancel(&mut self, id: i32) {
        if self.follows(id) {
            self.abort();
            self.pointers.retain(|known| known.id != id);
            if self.pointers.is_empty() {
                self.press = None;
            }
        }
    }

    /// None of this device's pointers is down any more. A canvas that is out of the page is not told of a release.
    pub fn forget(&mut self, device: Device) {
        while let Some(stale) = self.pointers.iter().find(|known| known.device == device) {
            self.cancel(stale.id);
        }
    }

    /// Undoes the gesture in progress.
    pub fn abort(&mut self) {
        let Some(press) = &mut self.press else { return };
        if press.drag == Drag::Stroke {
            self.actions.push(Action::DropStroke);
        } else if press.navigated {
            self.actions.push(Action::UndoNavigation);
        }
        (press.drag, press.may_click, press.navigated) = (Drag::Ignored, false, false);
    }
}

fn centre_and_spread(pointers: &[Pointer]) -> (DVec2, f64) {
    let centre = pointers.iter().map(|pointer| pointer.position).sum::<DVec2>() / pointers.len() as f64;
    (centre, pointers.iter().map(|pointer| pointer.position.distance(centre)).sum())
}
