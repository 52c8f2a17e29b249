//! Half-spaces, and convex polygons cut by them.

use glam::{DAffine3, DMat4, DVec3, DVec4};

use super::{Bounds, Overlap, Rect, exp2};

/// Keeps the points whose height is zero or more. The normal may have any length.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Plane {
    pub normal: DVec3,
    pub offset: f64,
}

impl From<DVec4> for Plane {
    fn from(coefficients: DVec4) -> Self {
        Self { normal: coefficients.truncate(), offset: coefficients.w }
    }
}

impl Plane {
    /// Those round a rectangle on screen, in the coordinates that `to_window` starts from.
    pub fn sides(to_window: &DMat4, rect: Rect) -> [Self; 4] {
        let (x, y, w) = (to_window.row(0), to_window.row(1), to_window.row(3));
        [x - w * rect.min.x, w * rect.max.x - x, y - w * rect.min.y, w * rect.max.y - y].map(Self::from)
    }

    pub fn height(&self, point: DVec3) -> f64 {
        self.normal.dot(point) + self.offset
    }

    pub fn unit_normal(&self) -> DVec3 {
        (self.normal / self.normal.abs().max_element()).normalize()
    }

    /// How far rounding can move `height`. A face that lies in a clip plane is kept, not speckled.
    pub fn rounding(&self, point: DVec3) -> f64 {
        (self.normal.abs().dot(point.abs()) + self.offset.abs()) * exp2(-50)
    }

    pub fn keeps(&self, point: DVec3) -> bool {
        self.height(point) >= -self.rounding(point)
    }

    /// Where the plane cuts a line that it keeps one end of.
    pub fn crossing(&self, from: DVec3, to: DVec3) -> DVec3 {
        let (from_height, to_height) = (self.height(from), self.height(to));
        from + (to - from) * (from_height / (from_height - to_height)).clamp(0.0, 1.0)
    }

    /// The same half-space in the coordinates that `to_world` starts from.
    pub fn to_local(&self, to_world: &DAffine3) -> Self {
        Self { normal: to_world.matrix3.transpose() * self.normal, offset: self.height(to_world.translation) }
    }

    pub fn classify(&self, bounds: &Bounds) -> Overlap {
        let (height, extent) = (self.height(bounds.centre()), self.normal.abs().dot(bounds.half_size()));
        if height + extent < 0.0 {
            Overlap::Outside
        } else if height - extent >= 0.0 {
            Overlap::Inside
        } else {
            Overlap::Partial
        }
    }
}

/// What the planes keep of a line.
pub fn clip_line(mut from: DVec3, mut to: DVec3, planes: &[Plane]) -> Option<(DVec3, DVec3)> {
    for plane in planes {
        match (plane.keeps(from), plane.keeps(to)) {
            (true, true) => {}
            (true, false) => to = plane.crossing(from, to),
            (false, true) => from = plane.crossing(from, to),
            (false, false) => return None,
        }
    }
    Some((from, to))
}

/// As `clip_line`, as shares of the way along it.
pub fn kept_shares(from: DVec3, to: DVec3, planes: &[Plane], [mut first, mut last]: [f64; 2]) -> Option<[f64; 2]> {
    for plane in planes {
        let crossing = || plane.height(from) / (plane.height(from) - plane.height(to));
        match (plane.keeps(from), plane.keeps(to)) {
            (true, true) => {}
            (true, false) => last = last.min(crossing().max(0.0)),
            (false, true) => first = first.max(crossing().min(1.0)),
            (false, false) => return None,
        }
    }
    (first <= last).then_some([first, last])
}

/// A triangle gains at most one corner from each plane that cuts it: here six of a frustum and twelve others.
const MAX_CORNERS: usize = 21;

/// What is left of a triangle after clipping.
#[derive(Clone, Default)]
pub struct Polygon {
    corners: [DVec3; MAX_CORNERS],
    len: usize,
}

impl Polygon {
    pub fn set_triangle(&mut self, [a, b, c]: [DVec3; 3]) {
        (self.corners[0], self.corners[1], self.corners[2], self.len) = (a, b, c, 3);
    }

    pub fn set_corners(&mut self, corners: &[DVec3]) {
        self.len = corners.len();
        self.corners[..corners.len()].copy_from_slice(corners);
    }

    pub fn corners(&self) -> &[DVec3] {
        &self.corners[..self.len]
    }

    pub fn corners_mut(&mut self) -> &mut [DVec3] {
        &mut self.corners[..self.len]
    }

    /// Sutherland and Hodgman 1974. Returns whether anything is left.
    pub fn clip(&mut self, planes: &[Plane]) -> bool {
        for plane in planes {
            if self.corners().iter().all(|&corner| plane.height(corner) >= 0.0) {
                continue;
            }
            let whole = std::mem::take(self);
            let mut from = whole.corners[whole.len - 1];
            for &to in whole.corners() {
                if plane.keeps(from) != plane.keeps(to) {
                    self.push(plane.crossing(from, to));
                }
                if plane.keeps(to) {
                    self.push(to);
                }
                from = to;
            }
        }
        self.len > 0
    }

    /// Rounding can dent a sliver and so add corners; those past the capacity are as good as repeats.
    fn push(&mut self, corner: DVec3) {
        if self.len < MAX_CORNERS && corner.is_finite() {
            self.corners[self.len] = corner;
            self.len += 1;
        }
    }
}
