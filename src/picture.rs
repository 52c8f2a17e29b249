//! What a frame is to show.

use glam::DVec2;

use crate::geom::{Plane, Rect};
use crate::scene::{Scene, Shape, TriangleSet};
use crate::view::{Camera, View};

/// The creases of so many triangles take about a frame.
const MOST_WAITED_FOR: usize = 1 << 16;

/// sRGB and straight alpha, from 0 to 1.
pub type Color = [f32; 4];

/// A line with round ends, in window coordinates. With one point it is a dot, and with an inner radius a ring.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mark {
    pub from: DVec2,
    pub to: DVec2,
    pub radius: f64,
    /// Negative for a solid mark.
    pub inner_radius: f64,
    pub color: Color,
}

/// The name of the selection's layer. Those of highlights are less, and those of strokes greater.
pub const SELECTION: u64 = 1 << 32;

/// A triangle set in one colour.
pub struct HighlightLayer<'a> {
    /// The same from frame to frame, so that only what has changed need be uploaded.
    pub name: u64,
    pub set: &'a TriangleSet,
    /// Changes whenever the set does.
    pub revision: u32,
    pub color: Color,
}

/// Which lines are drawn over the surfaces.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Edges {
    #[default]
    None,
    All,
    /// And borders.
    Creases,
    /// Those between faces, and the silhouettes.
    Faces,
}

impl Edges {
    /// Whether they have to be worked out from the mesh's shape.
    pub fn are_features(self) -> bool {
        matches!(self, Self::Creases | Self::Faces)
    }
}

/// Whether a frame waits for a shape's lines and caps. It does where the vertices move, or they would never show.
/// A large shape would hold up the page, and does without them until it rests.
pub fn waits_for(shape: &Shape) -> bool {
    shape.revision() > 0 && shape.mesh().triangle_count() <= MOST_WAITED_FOR
}

pub struct Picture<'a> {
    pub scene: &'a Scene,
    pub camera: &'a Camera,
    pub view: &'a View,
    /// Where another renderer shows the model. Its surfaces then only hide the paint that is behind them.
    pub host_viewport: Option<Rect>,
    pub clip: &'a [Plane],
    /// Whether the cuts through closed objects are solid.
    pub cap: bool,
    pub edges: Edges,
    /// Whether there are lines on the surfaces, or may be at the next hover.
    pub has_lines: bool,
    /// Whether hidden paint shows through.
    pub xray: bool,
    /// Drawing-buffer pixels per CSS pixel.
    pub density: f64,
    pub background: Color,
    /// Later layers cover earlier ones.
    pub paint: &'a [HighlightLayer<'a>],
    /// Changes whenever `paint` does.
    pub paint_revision: u32,
    pub hover: HighlightLayer<'a>,
    pub marks: &'a [Mark],
}

impl Picture<'_> {
    /// Whether there is nothing to draw but the marks.
    pub fn has_only_marks(&self) -> bool {
        let is_unpainted = self.paint.iter().chain([&self.hover]).all(|layer| layer.set.is_empty());
        self.host_viewport.is_some() && self.edges == Edges::None && is_unpainted && !self.scene.shows_labels()
    }
}
