//! A triangle on screen: which points it covers and how deep it is there, each with its error bound.

use std::ops::Range;

use glam::{DVec2, DVec3};

use crate::geom::{Rect, exp2};

/// Projecting a triangle and unprojecting a sample agree to much better than this, in pixels.
pub const EDGE_ERROR: f64 = 1e-4;
/// The rounding of a window depth, which runs from 0 to 1.
pub const DEPTH_ERROR: f64 = 1e-13;

/// Two surfaces are one where their depths agree but for a few roundings, and a shift of this many pixels.
const COINCIDENT: (f64, f64) = (exp2(-48), 1e-10);

/// A triangle, or a piece of a clipped one, in window coordinates.
#[derive(Clone, Copy)]
pub struct ScreenTriangle {
    pub corners: [DVec3; 3],
    pub object: u32,
    pub triangle: u32,
    /// It covers no point for certain.
    pub has_holes: bool,
}

impl ScreenTriangle {
    #[inline]
    pub fn new(corners: [DVec3; 3], object: u32, triangle: u32) -> Self {
        Self { corners, object, triangle, has_holes: false }
    }

    /// Of coincident triangles, a pick gives the lowest.
    pub fn rank(&self) -> (u32, u32) {
        (self.object, self.triangle)
    }

    #[inline]
    pub fn area(&self) -> f64 {
        let [a, b, c] = self.corners;
        (b - a).truncate().perp_dot((c - a).truncate()).abs() / 2.0
    }

    #[inline]
    pub fn least_depth(&self) -> f64 {
        let [a, b, c] = self.corners;
        lower(lower(a, b), c).z - DEPTH_ERROR
    }

    #[inline]
    pub fn is_edge_on(&self) -> bool {
        let [a, b, c] = self.corners;
        let (ab, ac) = ((b - a).truncate(), (c - a).truncate());
        ab.perp_dot(ac).abs() <= (ab.length_squared() + ac.length_squared()) * 1e-10
    }

    #[inline]
    pub fn bounds(&self) -> Rect {
        let [a, b, c] = self.corners;
        Rect { min: lower(lower(a, b), c).truncate(), max: upper(upper(a, b), c).truncate() }.grown(EDGE_ERROR)
    }
}

/// `min` but for a rounding, and without its branches, which are a coin toss each.
#[inline]
fn lower(a: DVec3, b: DVec3) -> DVec3 {
    (a + b - (a - b).abs()) * 0.5
}

#[inline]
fn upper(a: DVec3, b: DVec3) -> DVec3 {
    (a + b + (a - b).abs()) * 0.5
}

/// A piece's edge functions, each positive inside, and its depth.
pub struct Coverage {
    origin: DVec2,
    per_x: DVec3,
    per_y: DVec3,
    /// The function of the edge opposite `origin` at `origin`: twice the area.
    area: f64,
    edge_error: DVec3,
    has_holes: bool,
    /// The depth at `origin`, and its steps per unit of the other two edge functions.
    depth: DVec3,
    pub depth_error: f64,
    least_depth: f64,
}

impl Coverage {
    #[inline]
    pub fn new(piece: &ScreenTriangle) -> Self {
        let [a, b, c] = piece.corners;
        let (ab, ac) = (b - a, c - a);
        let area = ab.x * ac.y - ab.y * ac.x;
        let sign = 1.0f64.copysign(area);
        let per_x = DVec3::new(ab.y - ac.y, ac.y, -ab.y) * sign;
        let per_y = DVec3::new(ac.x - ab.x, -ac.x, ab.x) * sign;
        let edge_error = (per_x.abs() + per_y.abs()) * EDGE_ERROR;
        let steps = DVec2::new(ab.z, ac.z) * area.abs().recip();
        Self {
            origin: a.truncate(),
            per_x,
            per_y,
            area: area.abs(),
            edge_error,
            has_holes: piece.has_holes,
            depth: DVec3::new(a.z, steps.x, steps.y),
            depth_error: DEPTH_ERROR + steps.x.abs() * edge_error.y + steps.y.abs() * edge_error.z,
            least_depth: piece.least_depth(),
        }
    }

    #[inline]
    pub fn edges_at(&self, point: DVec2) -> DVec3 {
        let offset = point - self.origin;
        self.per_x * offset.x + self.per_y * offset.y + DVec3::new(self.area, 0.0, 0.0)
    }

    #[inline]
    pub fn may_cover(&self, edges: DVec3) -> bool {
        let error_bound = self.edge_error;
        (edges.x >= -error_bound.x) & (edges.y >= -error_bound.y) & (edges.z >= -error_bound.z)
    }

    #[inline]
    pub fn covers(&self, edges: DVec3) -> bool {
        let error_bound = self.edge_error;
        (edges.x > error_bound.x) & (edges.y > error_bound.y) & (edges.z > error_bound.z) & !self.has_holes
    }

    /// Of its plane, also beyond its edges. Not finite for a triangle that is edge-on.
    #[inline]
    pub fn depth(&self, edges: DVec3) -> f64 {
        self.depth.x + self.depth.y * edges.y + self.depth.z * edges.z
    }

    pub fn depth_at(&self, point: DVec2) -> f64 {
        self.depth(self.edges_at(point))
    }

    /// The least depth that it may have at a point that it may cover, and the greatest, which is infinite unless it
    /// certainly covers the point.
    #[inline]
    pub fn depths(&self, edges: DVec3) -> (f64, f64) {
        let depth = self.depth(edges);
        let least = depth - self.depth_error;
        if self.covers(edges) {
            (least, depth + self.depth_error)
        } else {
            (if least > self.least_depth { least } else { self.least_depth }, f64::INFINITY)
        }
    }

    /// How far a depth may be from that of its plane and still lie in it.
    #[inline]
    pub fn coincidence(&self) -> f64 {
        COINCIDENT.0 + (self.depth_error - DEPTH_ERROR) * (COINCIDENT.1 / EDGE_ERROR)
    }

    pub fn is_coplanar_with(&self, other: &ScreenTriangle) -> bool {
        other.corners.iter().all(|corner| (self.depth_at(corner.truncate()) - corner.z).abs() <= self.coincidence())
    }

    /// Whether one edge keeps it out of a rectangle.
    pub fn misses(&self, rect: Rect) -> bool {
        let [a, b, c, d] = rect.corners().map(|corner| self.edges_at(corner));
        !self.may_cover(a.max(b).max(c.max(d)))
    }
}

/// Shapes wider than this many pixels are narrowed row by row.
pub const WIDE: usize = 6;

/// Clamped to 0 and `most`. From 2^52 on the bits of an f64 count whole numbers, which spares a cast and its checks.
#[inline]
pub fn whole_part(value: f64, most: usize) -> usize {
    const ZERO: f64 = 1.5 * exp2(52);
    let (bits, zero) = ((value.floor() + ZERO).to_bits() as i64, ZERO.to_bits() as i64);
    (bits.max(zero) - zero).min(most as i64) as usize
}

/// The whole numbers from `from` to `to` that are below `count`.
#[inline]
pub fn centres_between(from: f64, to: f64, count: usize) -> Range<usize> {
    whole_part(from.ceil(), count)..whole_part(to + 1.0, count)
}
