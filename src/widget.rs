//! Joins the widget's state to a canvas: DOM events go in, and frames come out.
//!
//! The canvas is passed to each call and not kept. Whatever Rust holds, the garbage collector can never free, and the
//! canvas leads by its listeners to the widget. Only the renderer holds it, and that can be dropped at any time.
//! Over another renderer there are two: calls about input take the host's, and all others the widget's own.

use glam::DVec2;
use web_sys::{Event as DomEvent, HtmlCanvasElement};

use crate::dom::{self, ContentBox, Input, Surface};
use crate::error::{Code, Error, Result};
use crate::geom::Rect;
use crate::picture::Edges;
use crate::render::{self, FrameStatus, Gl, Renderer};
use crate::scene::Scene;
use crate::tools::{Modifiers, Options, State};
use crate::view::{Controls, Device, Pointer, View};

/// What WebGL2 guarantees, for as long as a lost context cannot tell.
const GUARANTEED_SIDE: f64 = 2048.0;

/// All that could make a GPU draw what it has failed to. Until one of these changes, it is not asked again.
#[derive(Clone, Copy, PartialEq)]
struct Attempt {
    is_clipped: bool,
    /// The scene's structure, the buffer's size and the edges. None where a shader failed, which needs no memory.
    load: Option<(u32, DVec2, Edges)>,
}

pub struct Widget {
    pub state: State,
    surface: Surface,
    renderer: Option<Renderer>,
    /// Until an allocation fails.
    may_sample: bool,
    failed: Option<Attempt>,
    /// In client coordinates, since the canvas may move under a resting pointer.
    cursor: Option<DVec2>,
}

impl Widget {
    /// `had_widget` says that whatever marks the canvas's context has are an earlier widget's.
    pub fn new(canvas: &HtmlCanvasElement, options: Options, had_widget: bool) -> Result<Self> {
        let gl = render::create_context(canvas)?;
        if !had_widget && render::is_in_use(canvas, &gl) {
            return Err(Error::invalid(
                "another renderer draws on this canvas; use Widget.over, or give the Widget a canvas of its own",
            ));
        }
        let mut surface = Surface::adopt(canvas, render::largest_side(&gl).unwrap_or(GUARANTEED_SIDE));
        surface.touch_action = options.touch_action();
        let mut state = State::new(options, surface.fit(canvas).0)?;
        state.clock = js_sys::Date::now;
        Ok(Self { state, surface, renderer: None, may_sample: true, failed: None, cursor: None })
    }

    /// Frees everything on the GPU. The next frame puts it back.
    pub fn drop_renderer(&mut self) {
        self.renderer = None;
    }

    pub fn drop_layers(&mut self) {
        if let Some(renderer) = &mut self.renderer {
            renderer.drop_layers();
        }
    }

    pub fn has_failed(&self) -> bool {
        self.failed.is_some()
    }

    pub fn release(&mut self, canvas: &HtmlCanvasElement) {
        self.drop_renderer();
        self.surface.release(canvas);
    }

    /// The page has set the canvas's width or height, which also clears it.
    pub fn note_rewrite(&mut self, canvas: &HtmlCanvasElement, axis: usize) {
        self.surface.note_rewrite(canvas, axis);
        self.invalidate();
    }

    fn invalidate(&mut self) {
        if let Some(renderer) = &mut self.renderer {
            renderer.invalidate();
        }
    }

    /// Catches up with the page and the scene, and returns whether that cleared the canvas. Call it before anything else.
    pub fn refresh(&mut self, canvas: &HtmlCanvasElement, scene: &Scene) -> bool {
        self.surface.touch_action = self.state.options().touch_action();
        let (size, renewed) = self.surface.fit(canvas);
        if renewed {
            self.invalidate();
        }
        self.state.controller.resize(size);
        self.state.refresh(scene);
        renewed
    }

    /// As `refresh`, but it leaves the page alone where the size that it last saw will do.
    pub fn refresh_lightly(&mut self, canvas: &HtmlCanvasElement, scene: &Scene) -> bool {
        let controller = &self.state.controller;
        if !controller.size().laid_out || (controller.is_about_to_frame() && scene.drawn().next().is_some()) {
            return self.refresh(canvas, scene);
        }
        self.state.refresh(scene);
        false
    }

    /// Takes a view whose viewport counts in a drawing buffer of this size, on the host's canvas.
    pub fn follow_host(&mut self, host: &HtmlCanvasElement, view: &View, buffer: DVec2) {
        // A hidden host shows nothing, so any place will do.
        let place = dom::place_of(host, view.viewport, buffer).unwrap_or(Rect { min: DVec2::ZERO, max: DVec2::ONE });
        self.state.controller.follow_host(view, place);
    }

    pub fn handle(&mut self, canvas: &HtmlCanvasElement, scene: &Scene, event: &DomEvent) -> Result<()> {
        let Some((input, keys)) = dom::read_event(event, &self.state.gestures) else { return Ok(()) };
        self.state.input_time = event.time_stamp();
        if self.respond(canvas, scene, input, keys)? {
            event.prevent_default();
        }
        self.state.act(scene, keys)
    }

    /// Returns whether the browser should not act on the event as well.
    fn respond(&mut self, canvas: &HtmlCanvasElement, scene: &Scene, input: Input, keys: Modifiers) -> Result<bool> {
        let (rules, state) = (self.state.options().rules(), &mut self.state);
        let pointer =
            |id, device, at| ContentBox::of(canvas).map(|content| Pointer { id, device, position: content.locate(at) });
        if let Input::Press { device, at, .. } | Input::Move { device, at, .. } = input {
            self.cursor = (device != Device::Touch).then_some(at);
        }
        match input {
            Input::Press { id, device, at, button, alone } => {
                if alone {
                    state.gestures.forget(device);
                }
                state.crosshair = false;
                if let Some(pointer) = pointer(id, device, at)
                    .filter(|it| state.controller.view().viewport.contains(state.controller.to_window(it.position)))
                {
                    state.gestures.press(pointer, button, keys.shift || keys.command, rules);
                    if rules.controls != Controls::Host || state.gestures.claimed() == Some(id) {
                        // This fails for a pointer that a script made up, whose events come here anyway.
                        canvas.set_pointer_capture(id).ok();
                    }
                }
            }
            Input::Move { id, device, at } => {
                pointer(id, device, at).into_iter().for_each(|it| state.gestures.motion(it, rules))
            }
            Input::Release { id, device, at } => match pointer(id, device, at) {
                Some(pointer) => state.gestures.release(pointer, rules),
                None => state.gestures.cancel(id),
            },
            Input::Cancel { id } => state.gestures.cancel(id),
            Input::Leave => self.cursor = None,
            Input::ButtonDefault | Input::Wheel { .. } if rules.controls == Controls::Host => {
                return Ok(state.gestures.claimed().is_some());
            }
            Input::ButtonDefault => {
                return Ok(rules.controls.move_camera() || (rules.strokes && state.gestures.is_pressed()));
            }
            Input::Wheel { at, pixels } => {
                return ContentBox::of(canvas)
                    .map_or(Ok(false), |content| state.wheel(scene, content.locate(at), pixels, keys));
            }
            Input::Key(key) => return state.key(scene, key, keys),
            Input::Focus(focused) => state.crosshair = focused && canvas.matches(":focus-visible").unwrap_or(false),
        }
        Ok(false)
    }

    /// Brings hover, the brush and the `camera` event up to date, whether or not anything can be drawn.
    pub fn settle(&mut self, canvas: &HtmlCanvasElement, scene: &Scene) -> Result<()> {
        self.state.cursor = self.cursor.and_then(|client| Some(ContentBox::of(canvas)?.locate(client)));
        self.state.settle(scene)
    }

    /// Gives `GpuFailed` once, when drawing fails also without multisampling.
    pub fn draw(&mut self, canvas: &HtmlCanvasElement, scene: &Scene) -> Result<FrameStatus> {
        let gl = self
            .renderer
            .as_ref()
            .map_or_else(|| render::create_context(canvas), |renderer| Ok(renderer.gl().clone()))?;
        if gl.is_context_lost() {
            (self.renderer, self.failed) = (None, None);
            return Ok(FrameStatus::Done);
        }
        let options = self.state.options();
        let load = Some((scene.revisions().structure, self.state.controller.size().buffer, options.edges));
        let attempt = Attempt { is_clipped: !options.clip.is_empty(), load };
        if self.failed.is_some_and(|failed| failed == attempt || failed == Attempt { load: None, ..attempt }) {
            return Ok(FrameStatus::Done);
        }
        loop {
            let error = match self.draw_with(&gl, canvas, scene) {
                Err(error) if error.code == Code::GpuFailed => error,
                drawn => {
                    // What ran out of memory halfway no longer knows what its buffers hold.
                    self.renderer.take_if(|_| drawn.is_err());
                    self.failed.take_if(|_| drawn == Ok(FrameStatus::Done));
                    return drawn;
                }
            };
            let is_shader = self.renderer.take().is_none_or(|renderer| !renderer.has_program_for(attempt.is_clipped));
            if gl.is_context_lost() {
                return Ok(FrameStatus::Done);
            }
            if is_shader || !std::mem::take(&mut self.may_sample) {
                let had_failed =
                    self.failed.replace(Attempt { load: load.filter(|_| !is_shader), ..attempt }).is_some();
                return if had_failed { Ok(FrameStatus::Done) } else { Err(error) };
            }
        }
    }

    fn draw_with(&mut self, gl: &Gl, canvas: &HtmlCanvasElement, scene: &Scene) -> Result<FrameStatus> {
        if self.renderer.is_none() {
            self.surface.largest_side = render::largest_side(gl).unwrap_or(GUARANTEED_SIDE);
        }
        // Short of memory, a browser gives a smaller drawing buffer than the canvas asks for.
        let given = DVec2::new(gl.drawing_buffer_width().into(), gl.drawing_buffer_height().into());
        if given.min_element() > 0.0 && given != self.state.controller.size().buffer {
            let share = (given / self.state.controller.size().buffer).min_element();
            self.surface.largest_side = (self.state.controller.size().buffer.max_element() * share).floor().max(1.0);
        }
        self.refresh(canvas, scene);

        let renderer = match &mut self.renderer {
            Some(renderer) => renderer,
            vacant => vacant.insert(Renderer::new(gl.clone(), self.may_sample, !self.state.options().clip.is_empty())?),
        };
        self.state.with_picture(scene, |picture| renderer.draw(picture))
    }
}
