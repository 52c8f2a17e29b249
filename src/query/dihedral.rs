//! The angle at an edge, measured in a way that winding cannot affect.

use glam::{DMat3, DVec3};

use crate::geom::{area_vector, exp2};

pub const CREASE_DEGREES: f64 = 20.0;

/// The world direction in which a triangle leaves one of its edges, square to the edge. Two triangles that continue
/// each other flatly have opposite half-planes.
#[derive(Clone, Copy, Debug)]
pub struct HalfPlane(DVec3);

impl HalfPlane {
    /// For the edge from corner `side` to the next. None for a triangle too thin to have a direction.
    pub fn new(corners: &[DVec3; 3], side: usize, to_world: &DMat3) -> Option<Self> {
        if is_sliver(corners) {
            return None;
        }
        let from = corners[side];
        let (along, out) = (*to_world * (corners[(side + 1) % 3] - from), *to_world * (corners[(side + 2) % 3] - from));
        out.reject_from(along).try_normalize().map(Self)
    }

    pub fn direction(self) -> DVec3 {
        self.0
    }

    /// The cosine of the angle by which the surface bends from this triangle to the other.
    pub fn bend_cosine(self, other: Self) -> f64 {
        -self.0.dot(other.0)
    }
}

/// The least `bend_cosine` of a bend of at most this many degrees, with room for rounding.
pub fn least_cosine(degrees: f64) -> f64 {
    degrees.min(180.0).to_radians().cos() - 1e-12
}

/// Whether the triangle is no wider than the rounding of its f32 corners, so that its normal is noise.
#[inline]
pub fn is_sliver(corners: &[DVec3; 3]) -> bool {
    let [a, b, c] = *corners;
    // A bound without maxima, each of which is a branch in V8, clears nearly all.
    let reach = ((b - a).abs() + (c - a).abs()).element_sum();
    let most_blur = reach * (a.abs().element_sum() + reach) * exp2(-22);
    area_vector(corners).abs().element_sum() <= 3.0 * most_blur && is_within_blur(corners)
}

#[inline(never)]
fn is_within_blur(corners @ &[a, b, c]: &[DVec3; 3]) -> bool {
    let longest = (b - a).abs().max((c - a).abs()).max((c - b).abs());
    let step = a.abs().max(b.abs()).max(c.abs()) * exp2(-23);
    // Each part of the area vector is blurred only by the two axes that it is made from.
    let blur = DVec3::new(
        longest.y * step.z + longest.z * step.y,
        longest.z * step.x + longest.x * step.z,
        longest.x * step.y + longest.y * step.x,
    );
    !area_vector(corners).abs().cmpgt(blur).any()
}
