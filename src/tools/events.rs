//! What the widget has to tell. Events are queued, and sent only after every borrow has ended.

use glam::DVec3;

use super::Mode;
use crate::query::Hit;
use crate::scene::TriangleSet;

#[derive(Debug)]
pub enum Event {
    Pick(Option<Hit>),
    Hover(Option<Hit>),
    /// The gesture's own triangles, and what they did to the selection.
    Select(TriangleSet, Mode),
    Distance([DVec3; 2]),
    Camera,
}
