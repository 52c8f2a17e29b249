//! The segment tool's part, for as long as it can be corrected.

use super::Mode;
use crate::query::{Anchor, PartSearch};
use crate::scene::TriangleSet;

pub struct Part {
    /// Each with whether it is included.
    pub seeds: Vec<(Anchor, bool)>,
    pub search: Option<PartSearch>,
    pub mode: Mode,
    /// The option, when it began.
    pub label: Option<u16>,
    /// The selection before it, which each correction starts from.
    pub before: TriangleSet,
    /// The scene's count of edits once its labels were assigned.
    pub assigned_at: Option<u32>,
}
