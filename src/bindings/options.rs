//! A widget's options and camera.

use glam::DVec3;
use wasm_bindgen::prelude::*;

use super::queries::Whole;
use super::records::{color, planes, vector};
use super::typed::{Numbers, enumeration, record};
use crate::picture;
use crate::tools::{self, Options};
use crate::view::{self, Camera, Interval, Limits};

enumeration! {
    Tool for tools::Tool {
        Triangle = "triangle",
        Edge = "edge",
        Face = "face",
        Surface = "surface",
        Body = "body",
        Object = "object",
        Part = "part",
        Segment = "segment",
        Box = "box",
        Lasso = "lasso",
        Brush = "brush",
        Distance = "distance",
        None = "none",
    }
}
enumeration! { Mode for tools::Mode { Replace = "replace", Add = "add", Remove = "remove", Toggle = "toggle", } }
enumeration! { Along for tools::Along { Line = "line", Surface = "surface", } }
enumeration! { Orbit for tools::Orbit { Turntable = "turntable", Free = "free", } }
enumeration! { Edges for picture::Edges { None = "none", All = "all", Creases = "creases", Faces = "faces", } }
enumeration! { Controls for view::Controls { Off = "off", On = "on", Cooperative = "cooperative", Host = "host", } }

record! {
    /// What is undefined stays as it is.
    OptionsRecord "OptionsRecord" {
        tool: Option<Tool>,
        mode: Option<Mode>,
        controls: Option<Controls>,
        orbit: Option<Orbit>,
        /// The least and greatest distance, and then polar angle in radians.
        limits: Option<Numbers>,
        through: Option<bool>,
        contained: Option<bool>,
        /// Whether `whole` is given, since none is a value of it.
        sets_whole: bool,
        whole: Option<Whole>,
        /// Negative for none.
        label: Option<f64>,
        along: Option<Along>,
        snap: Option<f64>,
        edges: Option<Edges>,
        xray: Option<bool>,
        angle: Option<f64>,
        brush_radius: Option<f64>,
        touch_radius: Option<f64>,
        background: Option<Numbers>,
        selection_color: Option<Numbers>,
        hover_color: Option<Numbers>,
        marker_color: Option<Numbers>,
        clip: Option<Numbers>,
        cap: Option<bool>,
    }
}

impl OptionsRecord {
    pub fn applied_to(&self, current: &Options) -> Options {
        let color_or = |given: Option<Vec<f64>>, current| given.map_or(current, |rgba| color(&rgba));
        Options {
            tool: self.tool().map_or(current.tool, Into::into),
            mode: self.mode().map_or(current.mode, Into::into),
            controls: self.controls().map_or(current.controls, Into::into),
            orbit: self.orbit().map_or(current.orbit, Into::into),
            limits: self.limits().map_or(current.limits, |ends| Limits {
                distance: Interval { min: ends[0], max: ends[1] },
                polar: Interval { min: ends[2], max: ends[3] },
            }),
            through: self.through().unwrap_or(current.through),
            edges: self.edges().map_or(current.edges, Into::into),
            contained: self.contained().unwrap_or(current.contained),
            whole: if self.sets_whole() { self.whole().map(Into::into) } else { current.whole },
            label: self.label().map_or(current.label, |label| (label >= 0.0).then_some(label as u16)),
            along: self.along().map_or(current.along, Into::into),
            snap: self.snap().unwrap_or(current.snap),
            xray: self.xray().unwrap_or(current.xray),
            cap: self.cap().unwrap_or(current.cap),
            angle: self.angle().unwrap_or(current.angle),
            brush_radius: self.brush_radius().unwrap_or(current.brush_radius),
            touch_radius: self.touch_radius().unwrap_or(current.touch_radius),
            background: color_or(self.background(), current.background),
            selection_color: color_or(self.selection_color(), current.selection_color),
            hover_color: color_or(self.hover_color(), current.hover_color),
            marker_color: color_or(self.marker_color(), current.marker_color),
            clip: self.clip().map_or_else(|| current.clip.clone(), |numbers| planes(&numbers)),
        }
    }
}

record! {
    CameraRecord "CameraRecord" from CameraFields {
        position: Numbers,
        target: Numbers,
        up: Numbers,
        orthographic: bool,
        fov: f64,
    }
}

impl CameraRecord {
    pub fn read(&self) -> Camera {
        Camera {
            position: DVec3::from_slice(&self.position()),
            target: DVec3::from_slice(&self.target()),
            up: DVec3::from_slice(&self.up()),
            orthographic: self.orthographic(),
            fov: self.fov(),
        }
    }
}

impl From<&Camera> for CameraRecord {
    fn from(&Camera { position, target, up, orthographic, fov }: &Camera) -> Self {
        CameraFields { position: vector(position), target: vector(target), up: up.to_array().into(), orthographic, fov }
            .into()
    }
}

record! {
    /// Finite, and not zero.
    DirectionRecord "DirectionRecord" {
        x: f64,
        y: f64,
        z: f64,
    }
}

impl DirectionRecord {
    pub fn read(&self) -> DVec3 {
        let direction = DVec3::new(self.x(), self.y(), self.z());
        (direction / direction.abs().max_element()).normalize()
    }
}
