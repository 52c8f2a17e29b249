//! What a page can configure.

use super::Modifiers;
use crate::error::Result;
use crate::geom::Plane;
use crate::picture::{Color, Edges};
use crate::query::Whole;
use crate::scene::TriangleSet;
use crate::view::{Controls, Limits, Rules};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    Triangle,
    Edge,
    Face,
    Surface,
    Body,
    Object,
    Part,
    Segment,
    Box,
    Lasso,
    Brush,
    Distance,
    None,
}

impl Tool {
    /// A cap has no triangles, and hides the one that its hit names.
    pub fn takes_caps(self) -> bool {
        matches!(self, Self::Body | Self::Object | Self::Part)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Replace,
    Add,
    Remove,
    Toggle,
}

impl Mode {
    pub fn with_keys(self, keys: Modifiers) -> Self {
        if keys.alt {
            Self::Remove
        } else if keys.shift {
            Self::Add
        } else {
            self
        }
    }

    /// The selection after a gesture.
    pub fn combine(self, selection: &TriangleSet, gesture: &TriangleSet) -> Result<TriangleSet> {
        match self {
            Self::Replace => gesture.try_clone(),
            Self::Add => selection.union(gesture),
            Self::Remove => selection.difference(gesture),
            Self::Toggle => selection.symmetric_difference(gesture),
        }
    }

    /// What a gesture assigns, where the option has this label.
    pub fn label_for(self, label: u16) -> u16 {
        if self == Self::Remove { 0 } else { label }
    }
}

/// What the distance tool measures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Along {
    Line,
    Surface,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Orbit {
    Turntable,
    /// The camera's `up` turns with it.
    Free,
}

/// Lengths are CSS pixels.
#[derive(Clone, Debug)]
pub struct Options {
    pub tool: Tool,
    pub mode: Mode,
    pub controls: Controls,
    pub orbit: Orbit,
    pub limits: Limits,
    pub through: bool,
    pub contained: bool,
    pub whole: Option<Whole>,
    pub label: Option<u16>,
    pub along: Along,
    pub snap: f64,
    pub edges: Edges,
    pub xray: bool,
    pub angle: f64,
    pub brush_radius: f64,
    pub touch_radius: f64,
    pub background: Color,
    pub selection_color: Color,
    pub hover_color: Color,
    pub marker_color: Color,
    pub clip: Vec<Plane>,
    pub cap: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            tool: Tool::Triangle,
            mode: Mode::Replace,
            controls: Controls::On,
            orbit: Orbit::Turntable,
            limits: Limits::NONE,
            through: false,
            contained: false,
            whole: None,
            label: None,
            along: Along::Line,
            snap: 10.0,
            edges: Edges::None,
            xray: false,
            angle: 20.0,
            brush_radius: 16.0,
            touch_radius: 10.0,
            background: [0.0; 4],
            selection_color: [1.0, 0.0, 0.0, 0.7],
            hover_color: [1.0, 205.0 / 255.0, 195.0 / 255.0, 0.55],
            marker_color: [122.0 / 255.0, 0.0, 0.0, 1.0],
            clip: Vec::new(),
            cap: false,
        }
    }
}

impl Options {
    pub fn rules(&self) -> Rules {
        Rules { controls: self.controls, strokes: matches!(self.tool, Tool::Box | Tool::Lasso | Tool::Brush) }
    }

    /// What a click takes with its triangle.
    pub fn whole_of_click(&self) -> Option<Whole> {
        match self.tool {
            Tool::Face => Some(Whole::Face),
            Tool::Body => Some(Whole::Body),
            Tool::Object => Some(Whole::Object),
            Tool::Part => Some(Whole::Part),
            Tool::Box | Tool::Lasso => self.whole,
            _ => None,
        }
    }

    pub fn capped_planes(&self) -> &[Plane] {
        if self.cap { &self.clip } else { &[] }
    }

    /// Which touches the browser keeps for scrolling and zooming the page.
    pub fn touch_action(&self) -> &'static str {
        match self.controls {
            _ if self.rules().strokes => "none",
            Controls::Cooperative => "pan-y",
            Controls::Off | Controls::Host => "manipulation",
            Controls::On => "none",
        }
    }
}
