//! A line segment on screen, and how it lies to a convex outline.

use glam::DVec2;

use super::Rect;

/// The ends may coincide.
#[derive(Clone, Copy, Debug, Default)]
pub struct Segment {
    pub from: DVec2,
    pub to: DVec2,
}

impl Segment {
    /// The edges of a closed outline.
    pub fn around(outline: &[DVec2]) -> impl Iterator<Item = Self> {
        let mut from = outline.last().copied().unwrap_or_default();
        outline.iter().map(move |&to| Self { from: std::mem::replace(&mut from, to), to })
    }

    pub fn bounds(&self) -> Rect {
        Rect::spanning(self.from, self.to)
    }

    /// Positive where the point is to the left.
    pub fn side(&self, point: DVec2) -> f64 {
        (self.to - self.from).perp_dot(point - self.from)
    }

    pub fn at(&self, fraction: f64) -> DVec2 {
        self.from + (self.to - self.from) * fraction
    }

    pub fn fraction_nearest(&self, point: DVec2) -> f64 {
        let run = self.to - self.from;
        let fraction = (point - self.from).dot(run) / run.length_squared();
        if fraction > 0.0 { fraction.min(1.0) } else { 0.0 }
    }

    pub fn distance_squared(&self, point: DVec2) -> f64 {
        self.at(self.fraction_nearest(point)).distance_squared(point)
    }

    /// Whether it touches a convex outline of either winding, which may have collapsed to a line or a point.
    pub fn touches(&self, outline: &[DVec2]) -> bool {
        !self.is_separable(outline, |gap| gap > 0.0)
    }

    /// Whether it passes through the outline's interior; running along the border does not count.
    pub fn cuts(&self, outline: &[DVec2]) -> bool {
        !self.is_separable(outline, |gap| gap >= 0.0)
    }

    pub fn comes_within(&self, radius: f64, outline: &[DVec2]) -> bool {
        let near = |segment: &Self, point| segment.distance_squared(point) <= radius * radius;
        Self::around(outline).any(|edge| near(self, edge.to) || near(&edge, self.from) || near(&edge, self.to))
            || self.touches(outline)
    }

    /// The separating axis test. The screen's own axes tell apart shapes that lie on one line.
    fn is_separable(&self, outline: &[DVec2], separates: fn(f64) -> bool) -> bool {
        let gap_along = |axis: DVec2| {
            let (from, to) = (axis.dot(self.from), axis.dot(self.to));
            let (mut low, mut high) = (f64::INFINITY, f64::NEG_INFINITY);
            for corner in outline {
                let position = axis.dot(*corner);
                (low, high) =
                    (if position < low { position } else { low }, if position > high { position } else { high });
            }
            // `f64::min` is a call in wasm.
            let (least, most) = if from < to { (from, to) } else { (to, from) };
            if low - most > least - high { low - most } else { least - high }
        };
        let splits = |axis: DVec2| axis != DVec2::ZERO && separates(gap_along(axis));
        [(self.to - self.from).perp(), DVec2::X, DVec2::Y].into_iter().any(splits)
            || Self::around(outline).any(|edge| splits((edge.to - edge.from).perp()))
    }
}
