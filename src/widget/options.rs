//! What a page can configure.

use crate::dom::Keys;
use crate::geom::Plane;
use crate::render::Color;
use crate::view::{Controls, Rules};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    Triangle,
    Surface,
    Object,
    Box,
    Lasso,
    Brush,
    Distance,
    None,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Replace,
    Add,
    Remove,
}

impl Mode {
    pub fn with_keys(self, keys: Keys) -> Self {
        if keys.alt {
            Self::Remove
        } else if keys.shift {
            Self::Add
        } else {
            self
        }
    }
}

/// Lengths are CSS pixels.
#[derive(Clone, Debug)]
pub struct Options {
    pub tool: Tool,
    pub mode: Mode,
    pub controls: Controls,
    pub through: bool,
    pub edges: bool,
    pub angle: f64,
    pub brush_radius: f64,
    pub touch_radius: f64,
    pub background: Color,
    pub selection_color: Color,
    pub hover_color: Color,
    pub marker_color: Color,
    pub clip: Vec<Plane>,
}

impl Options {
    pub fn rules(&self) -> Rules {
        Rules { controls: self.controls, strokes: matches!(self.tool, Tool::Box | Tool::Lasso | Tool::Brush) }
    }

    /// Which touches the browser keeps for scrolling and zooming the page.
    pub fn touch_action(&self) -> &'static str {
        match self.controls {
            Controls::Cooperative => "pan-y",
            Controls::Off if !self.rules().strokes => "manipulation",
            _ => "none",
        }
    }
}
