//! A finished gesture, for as long as its answer is being worked out.

use glam::DVec2;

use super::{Mode, Modifiers, Options};
use crate::query::{Anchor, Filter, Growth, PickRadii, RegionSearch, WholeSearch};
use crate::scene::TriangleSet;
use crate::view::View;
use crate::work::Restarts;

/// It keeps the view and the options that it was made with.
pub struct Pending {
    pub options: Options,
    pub mode: Mode,
    /// Where the pointer was, and what a box or a lasso has drawn, in CSS pixels.
    pub at: DVec2,
    pub outline: Vec<DVec2>,
    /// What a click has hit.
    pub marker: Option<Anchor>,
    /// By the revision of the scene's vertices, which caps and snaps depend on.
    pub restarts: Restarts<u32>,
    pub search: Search,
}

pub enum Search {
    Click(Box<Click>),
    Growth(Box<Growth>),
    Wholes(WholeSearch),
    /// With what a brush has painted before.
    Region(Box<RegionSearch>, TriangleSet),
    Done(TriangleSet),
}

/// A pick, which may wait for the edges that it snaps to. Its lengths are the view's pixels.
pub struct Click {
    pub view: View,
    pub point: DVec2,
    pub radii: PickRadii,
    pub filter: Filter,
    pub keys: Modifiers,
    /// Of its input, in milliseconds.
    pub time: f64,
    /// What the brush takes there.
    pub dab: Option<RegionSearch>,
}
