//! A triangle on screen: which points it covers and how deep it is there, each with its doubt.

use glam::{DVec2, DVec3};

use crate::geom::Rect;

/// Projecting a triangle and unprojecting a sample agree to much better than this, in pixels.
pub const EDGE_ERROR: f64 = 1e-4;
/// The rounding of a window depth, which runs from 0 to 1.
pub const DEPTH_ERROR: f64 = 1e-13;

/// A triangle, or a piece of a clipped one, in window coordinates.
pub struct ScreenTriangle {
    pub corners: [DVec3; 3],
    pub object: u32,
    pub triangle: u32,
    pub chosen: bool,
}

impl ScreenTriangle {
    #[inline]
    pub fn is_edge_on(&self) -> bool {
        let [a, b, c] = self.corners;
        let (ab, ac) = ((b - a).truncate(), (c - a).truncate());
        ab.perp_dot(ac).abs() <= (ab.length_squared() + ac.length_squared()) * 1e-10
    }

    #[inline]
    pub fn bounds(&self) -> Rect {
        let [a, b, c] = self.corners;
        Rect::spanning(a.truncate(), b.truncate()).including(c.truncate()).grown(EDGE_ERROR)
    }
}

/// A piece's edge functions, each positive inside, and its depth.
pub struct Coverage {
    origin: DVec2,
    per_x: DVec3,
    per_y: DVec3,
    /// The function of the edge opposite `origin` at `origin`: twice the area.
    area: f64,
    edge_error: DVec3,
    /// The depth at `origin`, and its steps per unit of the other two edge functions.
    depth: DVec3,
    depth_error: f64,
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
            depth: DVec3::new(a.z, steps.x, steps.y),
            depth_error: DEPTH_ERROR + steps.x.abs() * edge_error.y + steps.y.abs() * edge_error.z,
            least_depth: a.min(b).min(c).z - DEPTH_ERROR,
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

    /// The least depth that the piece may have at a point, and the greatest, which is infinite unless it certainly covers it.
    #[inline]
    pub fn depths(&self, edges: DVec3) -> (f64, f64) {
        let error_bound = self.edge_error;
        if (edges.x > error_bound.x) & (edges.y > error_bound.y) & (edges.z > error_bound.z) {
            let depth = self.depth.x + self.depth.y * edges.y + self.depth.z * edges.z;
            return (depth - self.depth_error, depth + self.depth_error);
        }
        (self.least_depth, f64::INFINITY)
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
