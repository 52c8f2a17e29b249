//! A triangle on screen: which points it covers and how deep it is there, each with its error bound.

use std::ops::Range;

use glam::{BVec4A, DVec2, DVec3, Vec3, Vec4};

use crate::error::Result;
use crate::geom::{Rect, exp2};
use crate::memory;

/// Projecting a triangle and unprojecting a sample agree to much better than this, in pixels.
pub const EDGE_ERROR: f64 = 1e-4;
/// The rounding of a window depth, which runs from 0 to 1.
pub const DEPTH_ERROR: f64 = 1e-13;

/// Two surfaces are one where their depths agree but for a few roundings, and a shift of this many pixels.
const COINCIDENT: (f64, f64) = (exp2(-48), 1e-10);

/// A triangle, or a piece of a clipped one, in window coordinates.
pub struct ScreenTriangle {
    pub corners: [DVec3; 3],
    pub object: u32,
    pub triangle: u32,
    pub chosen: bool,
    /// It covers no point for certain.
    pub has_holes: bool,
}

impl ScreenTriangle {
    #[inline]
    pub fn new(corners: [DVec3; 3], object: u32, triangle: u32) -> Self {
        Self { corners, object, triangle, chosen: false, has_holes: false }
    }

    /// Of coincident triangles, a pick gives the lowest.
    pub fn rank(&self) -> (u32, u32) {
        (self.object, self.triangle)
    }

    #[inline]
    pub fn area(&self) -> f64 {
        self.signed_area().abs()
    }

    #[inline]
    fn signed_area(&self) -> f64 {
        let [a, b, c] = self.corners;
        (b - a).truncate().perp_dot((c - a).truncate()) / 2.0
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

/// Parts the listed pieces by their winding, the nearer lot first. Of a closed surface, that lot hides all the other.
#[inline(never)]
pub fn near_side_first(pieces: &[ScreenTriangle], listed: &[u32]) -> Result<[Vec<u32>; 2]> {
    let (mut sides, mut depths) =
        ([memory::with_capacity(listed.len())?, memory::with_capacity(listed.len())?], [0.0; 2]);
    for &index in listed {
        let piece = &pieces[index as usize];
        let side = usize::from(piece.signed_area() < 0.0);
        sides[side].push(index);
        depths[side] += piece.corners[0].z;
    }
    if depths[0] * sides[1].len() as f64 > depths[1] * sides[0].len() as f64 {
        sides.reverse();
    }
    Ok(sides)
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
    pub least_depth: f64,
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

    /// `may_cover` for four points at once, which lie within a tile's width of `from`.
    #[inline]
    pub fn four_wide(&self, from: DVec2) -> Coverage4 {
        // The second `edge_error` is for the roundings of f32.
        let at_start = self.edges_at(from) + self.edge_error * 2.0;
        Coverage4 { per_x: self.per_x.as_vec3(), per_y: self.per_y.as_vec3(), at_start: at_start.as_vec3() }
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

    /// Narrows a stretch of x to where the piece may be at heights `low` to `high`. Long slivers need it.
    pub fn narrow(&self, low: f64, high: f64, mut from: f64, mut to: f64) -> (f64, f64) {
        let edges =
            self.edges_at(DVec2::new(0.0, low)).max(self.edges_at(DVec2::new(0.0, high))) + self.edge_error * 2.0;
        for (edge, slope) in edges.to_array().into_iter().zip(self.per_x.to_array()) {
            if slope > 0.0 {
                from = from.max(-edge / slope);
            } else if slope < 0.0 {
                to = to.min(-edge / slope);
            }
        }
        (from, to)
    }
}

/// The edge functions in f32.
pub struct Coverage4 {
    per_x: Vec3,
    per_y: Vec3,
    at_start: Vec3,
}

impl Coverage4 {
    /// Passes all that `may_cover` does, and a little more.
    #[inline]
    pub fn passes(&self, x: Vec4, y: Vec4) -> BVec4A {
        let Self { per_x, per_y, at_start } = self;
        let first = per_x.x * x + per_y.x * y + at_start.x;
        first.min(per_x.y * x + per_y.y * y + at_start.y).min(per_x.z * x + per_y.z * y + at_start.z).cmpge(Vec4::ZERO)
    }
}

/// Triangles wider than this many pixels or cells are narrowed row by row.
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
