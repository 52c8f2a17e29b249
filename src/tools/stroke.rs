//! A drag with the box, lasso or brush.

use glam::DVec2;

use super::Mode;
use crate::query::RegionSearch;
use crate::scene::TriangleSet;

pub struct Stroke {
    /// In CSS pixels. Without `contained`, a brush keeps only those that it has yet to paint, and the one before.
    pub points: Vec<DVec2>,
    pub painted: TriangleSet,
    pub has_fresh_points: bool,
    /// The brush's search along so many of the points.
    pub search: Option<(RegionSearch, usize)>,
    pub mode: Mode,
}
