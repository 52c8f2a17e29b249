//! A box, lasso or brush stroke on screen.

use glam::DVec2;

use super::{Overlap, Rect, Segment};
use crate::error::{Error, Result};
use crate::memory::{self, TryGrow};

/// A brush is taken to cover a piece of triangle this small, in pixels, once it covers the piece's corners.
const FINEST_PIECE: f64 = 1.0 / 64.0;
/// A sweep reaches this share of its radius further, so that rounding leaves no gap where two touch.
const SEAM: f64 = 1e-10;
const MAX_BANDS: usize = 256;

#[derive(Clone, Copy, PartialEq)]
pub enum RegionKind {
    Box,
    Lasso,
    Brush,
}

pub struct Region {
    kind: RegionKind,
    radius: f64,
    bounds: Rect,
    /// The segments that reach into each horizontal band, so that a test looks at a few and not at all.
    bands: Vec<Vec<Segment>>,
    bands_per_pixel: f64,
}

impl Region {
    pub fn rectangle(rect: Rect) -> Self {
        Self { kind: RegionKind::Box, radius: 0.0, bounds: rect, bands: Vec::new(), bands_per_pixel: 0.0 }
    }

    /// Filled by the even-odd rule.
    pub fn lasso(points: &[DVec2]) -> Result<Self> {
        if points.len() < 3 {
            return Err(Error::invalid(format!("a lasso needs at least 3 points, not {}", points.len())));
        }
        Self::banded(RegionKind::Lasso, 0.0, points, points[points.len() - 1])
    }

    /// The path swept by a disc.
    pub fn brush(points: &[DVec2], radius: f64) -> Result<Self> {
        let start = points.first().ok_or_else(|| Error::invalid("a brush needs at least 1 point"))?;
        Self::banded(RegionKind::Brush, radius, points, *start)
    }

    fn banded(kind: RegionKind, radius: f64, points: &[DVec2], mut from: DVec2) -> Result<Self> {
        let bounds =
            points.iter().fold(Rect::EMPTY, |rect, &point| rect.including(point)).grown(radius * (1.0 + 2.0 * SEAM));
        let count = points.len().min(MAX_BANDS);
        let bands = memory::filled(Vec::new(), count)?;
        let mut region = Self { kind, radius, bounds, bands, bands_per_pixel: count as f64 / bounds.size().y };
        for &to in points {
            let segment = Segment { from: std::mem::replace(&mut from, to), to };
            let swept = segment.bounds().grown(radius * (1.0 + 2.0 * SEAM));
            for band in region.band_at(swept.min.y)..=region.band_at(swept.max.y) {
                region.bands[band].try_push(segment)?;
            }
        }
        Ok(region)
    }

    pub fn bounds(&self) -> Rect {
        self.bounds
    }

    pub fn contains(&self, point: DVec2) -> bool {
        if self.kind == RegionKind::Box || !self.bounds.contains(point) {
            return self.bounds.contains(point);
        }
        let band = &self.bands[self.band_at(point.y)];
        if self.kind == RegionKind::Brush {
            return band.iter().any(|segment| self.sweeps(segment, point));
        }
        band.iter().fold(false, |inside, edge| {
            let (starts_below, ends_below) = (edge.from.y <= point.y, edge.to.y <= point.y);
            inside != (starts_below != ends_below && (edge.side(point) > 0.0) == starts_below)
        })
    }

    pub fn classify(&self, rect: Rect) -> Overlap {
        if !self.bounds.meets(rect) {
            return Overlap::Outside;
        }
        let (inside, partial) = match self.kind {
            RegionKind::Box => (self.bounds.contains(rect.min) && self.bounds.contains(rect.max), true),
            RegionKind::Lasso => {
                let crossed = self.any_segment_near(rect, &|_| true);
                (!crossed && self.contains(rect.min), crossed)
            }
            RegionKind::Brush => (self.one_segment_sweeps(&rect.corners()), self.any_segment_near(rect, &|_| true)),
        };
        match (inside, partial) {
            (true, _) => Overlap::Inside,
            (_, true) => Overlap::Partial,
            _ => Overlap::Outside,
        }
    }

    /// Whether the region shares a point with a convex outline.
    pub fn overlaps(&self, outline: &[DVec2]) -> bool {
        let rect = bounds_of(outline);
        self.bounds.meets(rect)
            && (self.contains(outline[0])
                || match self.kind {
                    RegionKind::Box => Segment::around(&self.bounds.corners()).any(|edge| edge.touches(outline)),
                    RegionKind::Lasso => self.any_segment_near(rect, &|edge| edge.touches(outline)),
                    RegionKind::Brush => self.any_segment_near(rect, &|path| path.comes_within(self.radius, outline)),
                })
    }

    /// Whether the region holds all of a convex outline.
    pub fn encloses(&self, outline: &[DVec2]) -> bool {
        match self.kind {
            RegionKind::Box => outline.iter().all(|&corner| self.contains(corner)),
            RegionKind::Lasso => {
                let middle = outline.iter().sum::<DVec2>() / outline.len() as f64;
                self.contains(middle) && !self.any_segment_near(bounds_of(outline), &|edge| edge.cuts(outline))
            }
            RegionKind::Brush => {
                outline.iter().all(|&corner| self.contains(corner))
                    && Segment::around(outline).all(|edge| self.sweeps_triangle([outline[0], edge.from, edge.to], true))
            }
        }
    }

    /// Halves a triangle whose corners are swept until one segment's sweep, which is convex, holds each piece. Where two
    /// sweeps only touch, no halving would end, so at every other step a small piece is cut along a sweep's side instead.
    fn sweeps_triangle(&self, mut corners: [DVec2; 3], may_cut: bool) -> bool {
        let length = |[a, b, _]: [DVec2; 3]| a.distance_squared(b);
        let [a, b, c] = corners;
        for turned in [[b, c, a], [c, a, b]] {
            if length(turned) > length(corners) {
                corners = turned;
            }
        }
        let [a, b, c] = corners;
        let middle = a.midpoint(b);
        let finest = FINEST_PIECE.max(self.bounds.size().max_element() * 1e-6);
        if length(corners) <= finest * finest || self.one_segment_sweeps(&corners) {
            return true;
        }
        if may_cut
            && length(corners) < 4.0 * self.radius * self.radius
            && let Some([apex, first, second, b, c]) = self.cut_along_a_sweep(corners)
        {
            let pieces = [[apex, first, second], [first, b, c], [first, c, second]];
            return self.contains(first)
                && self.contains(second)
                && pieces.iter().all(|&piece| self.sweeps_triangle(piece, false));
        }
        self.contains(middle)
            && self.sweeps_triangle([a, middle, c], true)
            && self.sweeps_triangle([middle, b, c], true)
    }

    /// Cuts by the side of the sweep that holds the centroid. Returns the corner that is alone on its side, the points
    /// where its two edges are cut, and their other ends.
    fn cut_along_a_sweep(&self, [a, b, c]: [DVec2; 3]) -> Option<[DVec2; 5]> {
        let centroid = (a + b + c) / 3.0;
        let path = self.bands[self.band_at(centroid.y)]
            .iter()
            .find(|path| path.from != path.to && self.sweeps(path, centroid))?;
        let across = 1.0f64.copysign(path.side(centroid)) / path.from.distance(path.to);
        let beyond = |point: DVec2| path.side(point) * across - self.radius;
        let [apex, b, c] = [[a, b, c], [b, c, a], [c, a, b]].into_iter().find(|&[apex, b, c]| {
            let least = self.radius * SEAM;
            let [apex, b, c] = [apex, b, c].map(|corner| beyond(corner) * beyond(apex).signum());
            apex > least && b.max(c) <= least && b.min(c) < -least
        })?;
        let cut = |end: DVec2| apex.lerp(end, (beyond(apex) / (beyond(apex) - beyond(end))).min(1.0));
        Some([apex, cut(b), cut(c), b, c])
    }

    fn one_segment_sweeps(&self, points: &[DVec2]) -> bool {
        self.bands[self.band_at(points[0].y)].iter().any(|path| points.iter().all(|&point| self.sweeps(path, point)))
    }

    fn sweeps(&self, path: &Segment, point: DVec2) -> bool {
        path.distance_squared(point) <= self.radius * self.radius * (1.0 + 4.0 * SEAM)
    }

    fn any_segment_near(&self, rect: Rect, test: &dyn Fn(&Segment) -> bool) -> bool {
        let swept = rect.grown(self.radius);
        let bands = &self.bands[self.band_at(rect.min.y)..=self.band_at(rect.max.y)];
        bands.iter().any(|band| band.iter().any(|segment| segment.bounds().meets(swept) && test(segment)))
    }

    fn band_at(&self, y: f64) -> usize {
        (((y - self.bounds.min.y) * self.bands_per_pixel) as usize).min(self.bands.len() - 1)
    }
}

fn bounds_of(outline: &[DVec2]) -> Rect {
    outline.iter().fold(Rect::EMPTY, |rect, &corner| rect.including(corner))
}
