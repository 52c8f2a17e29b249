//! A triangle on screen: which points it covers and how deep it is there, each with its doubt.

use glam::{DVec2, DVec3};

use crate::geom::Rect;

/// Projecting a triangle and unprojecting a sample agree to much better than this, in pixels.
pub const EDGE_DOUBT: f64 = 1e-4;
/// The rounding of a window depth, which runs from 0 to 1.
pub const DEPTH_DOUBT: f64 = 1e-13;

/// A triangle, or a piece of a clipped one, in window coordinates.
pub struct Facet {
    pub corners: [DVec3; 3],
    pub object: u32,
    pub triangle: u32,
    pub chosen: bool,
}

impl Facet {
    #[inline(always)]
    pub fn is_edge_on(&self) -> bool {
        let [a, b, c] = self.corners;
        let (ab, ac) = ((b - a).truncate(), (c - a).truncate());
        ab.perp_dot(ac).abs() <= (ab.length_squared() + ac.length_squared()) * 1e-10
    }

    #[inline(always)]
    pub fn bounds(&self) -> Rect {
        let [a, b, c] = self.corners;
        Rect::spanning(a.truncate(), b.truncate()).including(c.truncate()).grown(EDGE_DOUBT)
    }
}

/// A facet's edge functions, each positive inside, and its depth.
pub struct Coverage {
    origin: DVec2,
    per_x: DVec3,
    per_y: DVec3,
    /// The function of the edge opposite `origin` at `origin`: twice the area.
    area: f64,
    edge_doubt: DVec3,
    /// The depth at `origin`, and its steps per unit of the other two edge functions.
    depth: DVec3,
    depth_doubt: f64,
    pub least_depth: f64,
}

impl Coverage {
    #[inline(always)]
    pub fn new(facet: &Facet) -> Self {
        let [a, b, c] = facet.corners;
        let (ab, ac) = (b - a, c - a);
        let area = ab.x * ac.y - ab.y * ac.x;
        let sign = 1.0f64.copysign(area);
        let per_x = DVec3::new(ab.y - ac.y, ac.y, -ab.y) * sign;
        let per_y = DVec3::new(ac.x - ab.x, -ac.x, ab.x) * sign;
        let edge_doubt = (per_x.abs() + per_y.abs()) * EDGE_DOUBT;
        let steps = DVec2::new(ab.z, ac.z) * area.abs().recip();
        Self {
            origin: a.truncate(),
            per_x,
            per_y,
            area: area.abs(),
            edge_doubt,
            depth: DVec3::new(a.z, steps.x, steps.y),
            depth_doubt: DEPTH_DOUBT + steps.x.abs() * edge_doubt.y + steps.y.abs() * edge_doubt.z,
            least_depth: a.min(b).min(c).z - DEPTH_DOUBT,
        }
    }

    #[inline(always)]
    pub fn edges_at(&self, point: DVec2) -> DVec3 {
        let offset = point - self.origin;
        self.per_x * offset.x + self.per_y * offset.y + DVec3::new(self.area, 0.0, 0.0)
    }

    #[inline(always)]
    pub fn may_cover(&self, edges: DVec3) -> bool {
        let doubt = self.edge_doubt;
        (edges.x >= -doubt.x) & (edges.y >= -doubt.y) & (edges.z >= -doubt.z)
    }

    /// The least depth that the facet may have at a point, and the greatest, which is infinite unless it certainly covers it.
    #[inline(always)]
    pub fn depths(&self, edges: DVec3) -> (f64, f64) {
        let doubt = self.edge_doubt;
        if (edges.x > doubt.x) & (edges.y > doubt.y) & (edges.z > doubt.z) {
            let depth = self.depth.x + self.depth.y * edges.y + self.depth.z * edges.z;
            return (depth - self.depth_doubt, depth + self.depth_doubt);
        }
        (self.least_depth, f64::INFINITY)
    }

    /// Narrows a stretch of x to where the facet may be at heights `low` to `high`. Long slivers need it.
    pub fn narrow(&self, low: f64, high: f64, mut from: f64, mut to: f64) -> (f64, f64) {
        let edges =
            self.edges_at(DVec2::new(0.0, low)).max(self.edges_at(DVec2::new(0.0, high))) + self.edge_doubt * 2.0;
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
