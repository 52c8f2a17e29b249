//! What the widget has to tell. Events are queued, and sent only after every borrow has ended.

use std::rc::Rc;

use glam::DVec3;

use super::Mode;
use crate::query::{Hit, Path};
use crate::scene::TriangleSet;

#[derive(Debug)]
pub enum Event {
    /// With the time of its input.
    Pick(Option<Hit>, f64),
    Hover(Option<Hit>),
    /// The gesture's own triangles, and what they did to the selection.
    Select(TriangleSet, Mode),
    /// With the way between the ends, where that is over the surface.
    Distance([DVec3; 2], Option<Rc<Path>>),
    /// A gesture has assigned labels.
    Labels,
    Camera,
}
