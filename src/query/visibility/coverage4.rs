//! Which of four samples a piece covers, and how deep it is there: in f32, with error bounds.

use glam::{BVec4A, Vec4, Vec4Swizzles};

use super::pieces::{Piece, ROUNDING};
use crate::geom::Aabb;

/// Pieces wider than this many pixels or cells are narrowed row by row.
pub const WIDE: usize = 12;

/// The edge functions, one to a lane, are positive inside and in units of their own error bounds.
pub struct Coverage4 {
    per_x: Vec4,
    per_y: Vec4,
    at_origin: Vec4,
    /// The depth at the first corner, its steps per unit of the second and third edge functions, and its error.
    depth: Vec4,
    least_depth: f32,
    /// Where all edge functions are above this, it covers a sample for certain.
    certain: f32,
}

pub struct Samples {
    pub may_be_covered: BVec4A,
    pub are_covered: BVec4A,
    /// The bounds of the piece's depth, where it does cover them.
    pub least: Vec4,
    pub greatest: Vec4,
}

impl Coverage4 {
    /// `bounds` are the piece's own, by the same `slack`.
    #[inline(always)]
    pub fn new(piece: &Piece, bounds: Aabb, slack: Vec4) -> Self {
        let [a, b, c] = piece.corners;
        let (x, y) = (Vec4::new(b.x, c.x, a.x, b.x), Vec4::new(b.y, c.y, a.y, b.y));
        let (per_x, per_y) = (y - y.yzxy(), x.yzxy() - x);
        let (area, size) = (per_x.yyyy() * per_y.zzzz() - per_x.zzzz() * per_y.yyyy(), bounds.max - bounds.min);
        // The last term is for the rounding of the area, whose very sign may be wrong.
        let error = (per_x.abs() + per_y.abs()) * (slack.xxxx() + (size.xxxx() + size.yyyy()) * ROUNDING)
            + size.xxxx() * size.yyyy() * ROUNDING;
        let scale = Vec4::ONE.copysign(area) / error;
        let (per_x, per_y) = (per_x * scale, per_y * scale);
        let steps = (Vec4::new(a.z, b.z, c.z, a.z) - a.zzzz()) * error / (area.abs() + 1e-20);
        let depth_error = steps.y.abs() + steps.z.abs() + slack.z + bounds.max.max(-bounds.min).z * ROUNDING;
        Self {
            per_x,
            per_y,
            at_origin: -(per_x * x + per_y * y),
            depth: steps.with_x(a.z).with_w(depth_error),
            least_depth: bounds.min.z,
            certain: if piece.has_holes { f32::INFINITY } else { 1.0 },
        }
    }

    #[inline(always)]
    pub fn at(&self, x: Vec4, y: Vec4) -> Samples {
        let Self { per_x, per_y, at_origin, depth, .. } = self;
        let first = per_x.x * x + (per_y.x * y + at_origin.x);
        let second = per_x.y * x + (per_y.y * y + at_origin.y);
        let third = per_x.z * x + (per_y.z * y + at_origin.z);
        let (inset, middle) = (first.min(second).min(third), depth.x + depth.y * second + depth.z * third);
        Samples {
            may_be_covered: inset.cmpge(Vec4::NEG_ONE),
            are_covered: inset.cmpgt(Vec4::splat(self.certain)),
            least: (middle - depth.w).max(Vec4::splat(self.least_depth)),
            greatest: middle + depth.w,
        }
    }

    /// The least and the greatest x that it may cover at heights `low` to `high`, in the first and third lanes.
    #[inline(always)]
    pub fn narrow(&self, low: f32, high: f32) -> Vec4 {
        let x = (-2.0 - self.at_origin - (self.per_y * low).max(self.per_y * high)) / self.per_x;
        let from = Vec4::select(self.per_x.cmpgt(Vec4::ZERO), x, Vec4::NEG_INFINITY);
        let to = Vec4::select(self.per_x.cmplt(Vec4::ZERO), x, Vec4::INFINITY);
        ends(from.max(from.yzxy()).max(from.zxyz()), to.min(to.yzxy()).min(to.zxyz()))
    }
}

/// The x and y of one point, and then those of another.
#[inline(always)]
pub fn ends(from: Vec4, to: Vec4) -> Vec4 {
    Vec4::new(from.x, from.y, to.x, to.y)
}

/// Clamped to 0 and `most`. From 2^23 on the bits of an f32 count whole numbers, which spares casts and their checks.
#[inline(always)]
pub fn whole_parts(values: Vec4, most: Vec4) -> [usize; 4] {
    const ZERO: f32 = (1 << 23) as f32;
    let [a, b, c, d] = (values.max(Vec4::ZERO).min(most).floor() + ZERO).to_array();
    let whole = |value: f32| (value.to_bits() - ZERO.to_bits()) as usize;
    [whole(a), whole(b), whole(c), whole(d)]
}
