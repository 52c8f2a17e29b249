//! A stretch of an edge that straight lines reach from one source, once the triangles between are unfolded.

use glam::DVec2;

/// Distances that differ by less than this share are equal.
const TIE: f64 = 1e-12;

/// Places are lengths along the edge, from its start.
#[derive(Clone, Copy, Default)]
pub struct Window {
    pub from: f64,
    pub to: f64,
    /// Along the edge, and away from it.
    pub source: DVec2,
    /// The distance at the source.
    pub base: f64,
}

impl Window {
    #[inline]
    fn radius(&self, at: f64) -> f64 {
        (self.source - DVec2::new(at, 0.0)).length()
    }

    #[inline]
    pub fn distance(&self, at: f64) -> f64 {
        self.base + self.radius(at)
    }

    /// Its nearest place. Not a number gives its start.
    #[inline]
    pub fn clamp(&self, at: f64) -> f64 {
        let at = if at > self.from { at } else { self.from };
        if at < self.to { at } else { self.to }
    }

    /// Where the line from the source to a point beyond the edge meets the edge's line.
    #[inline]
    pub fn crossing(&self, point: DVec2) -> f64 {
        let height = self.source.y + point.y;
        if height > 0.0 { self.source.x + (point.x - self.source.x) * (self.source.y / height) } else { point.x }
    }

    /// The length of the shortest way through it to a point beyond the edge, and where that passes.
    pub fn reach(&self, point: DVec2) -> (f64, f64) {
        let at = self.clamp(self.crossing(point));
        (self.distance(at) + point.distance(DVec2::new(at, 0.0)), at)
    }

    /// As measured from another place on the edge's line, forwards or backwards.
    #[inline]
    pub fn measured_from(&self, origin: f64, is_backwards: bool) -> Self {
        let Self { from, to, source: DVec2 { x, y }, base } = *self;
        let [from, to, x] = if is_backwards {
            [origin - to, origin - from, origin - x]
        } else {
            [from - origin, to - origin, x - origin]
        };
        Self { from, to, source: DVec2::new(x, y), base }
    }

    /// Gives up a stretch. Where that leaves two parts, it keeps the first and returns the second.
    pub fn cut(&mut self, from: f64, to: f64) -> Option<Self> {
        let rest = Self { from: to, ..*self };
        if from <= self.from {
            *self = rest;
            return None;
        }
        self.to = from;
        (rest.from < rest.to).then_some(rest)
    }

    /// Of a stretch that both cover: whether this one is the nearer at its start, and how far on that holds.
    pub fn compare(&self, other: &Self, from: f64, to: f64) -> (bool, f64) {
        let tie = self.distance(from) * TIE;
        let lead = |at: f64| other.distance(at) - self.distance(at) - tie;
        // The lead turns only where the two sources are in line.
        let turn = self.source.perp_dot(other.source) / (other.source.y - self.source.y);
        // Just inside, since the stretch often starts where they are equal.
        let from = from + (to - from) * 1e-5;
        let mut low = (from, lead(from));
        let is_nearer = low.1 > 0.0;
        for end in [turn, to] {
            if !(end > from && end <= to) {
                continue;
            }
            let mut high = (end, lead(end));
            if (high.1 > 0.0) == is_nearer {
                low = high;
                continue;
            }
            // False position and bisection take turns.
            let mut at = end;
            for round in 0..60 {
                at = low.0 + (high.0 - low.0) * if round % 3 == 2 { 0.5 } else { low.1 / (low.1 - high.1) };
                let found = (at, lead(at));
                if found.1.abs() <= tie {
                    break;
                }
                *(if (found.1 > 0.0) == is_nearer { &mut low } else { &mut high }) = found;
            }
            return (is_nearer, at);
        }
        (is_nearer, to)
    }

    /// One window for this and the next along the edge, if its distances are within `tolerance` of theirs. It keeps the
    /// distances at the outer ends, and spreads at least as widely, so that no gap opens beside it.
    pub fn merged(&self, next: &Self, tolerance: f64) -> Option<Self> {
        let (from, to) = (self.from, next.to);
        let (first, last) = (self.radius(from), next.radius(to));
        let (width, start) = (to - from, self.base + first);
        let rise = next.base + last - start;
        let spread = (width * width - rise * rise) / 2.0;
        let mut radius = start;
        for (slack, shift) in
            [(rise - width * (from - self.source.x) / first, 0.0), (width * (to - next.source.x) / last - rise, rise)]
        {
            if spread < (radius + shift) * slack {
                radius = spread / slack - shift;
            }
        }
        let along = (spread - radius * rise) / width;
        let source = DVec2::new(from + along, (radius * radius - along * along).sqrt());
        let merged = Self { from, to, source, base: start - radius };
        let fits = |part: &Self, at: f64| (merged.distance(at) - part.distance(at)).abs() <= tolerance;
        (spread > 0.0
            && radius > 0.0
            && fits(self, self.to)
            && fits(next, next.from)
            && fits(self, (from + self.to) / 2.0)
            && fits(next, (next.from + to) / 2.0))
        .then_some(merged)
    }
}
