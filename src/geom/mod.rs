//! Rays, boxes, planes, screen regions and the triangle test.

mod aabb;
mod apart;

mod bounds;
mod circle;
mod clipping;
mod frame;
mod nearest;
mod plane;
mod prefilter;
mod probe;
mod ray;
mod rect;
mod region;
mod segment;
mod sheared;
mod triangle;

pub use aabb::Aabb;
pub use apart::nearest_of_triangles;

pub use bounds::Bounds;
pub use circle::{circle_through, miss_of_circle, turn_cosine};
pub use clipping::{Clipping, MAX_OWN_PLANES};
pub use frame::Frame;
pub use nearest::{distance_to_line, nearest_on_triangle, share_nearest, weights_of};
pub use plane::{Plane, Polygon, clip_line, kept_shares};
pub use prefilter::Prefilter;
pub use probe::Probe;
pub use ray::{Ray, Span, tie_margin};
pub use rect::Rect;
pub use region::{Region, RegionKind};
pub use segment::Segment;
pub use sheared::{Axis, ShearedRay};
pub use triangle::{Crossing, area_vector, cofactors, cross_triangle};

/// How a box lies to a volume or a region. `Partial` is always a safe answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Overlap {
    Outside,
    Partial,
    Inside,
}

/// No row of a regular mesh is square to this, or lies along it. Its parts add up to 1.
pub const SKEW: glam::DVec3 = glam::DVec3::new(0.231_406_926, 0.327_182_818, 0.441_410_256);

/// A power of two, for error bounds. Unlike `f64::exp2`, it is a constant.
pub const fn exp2(power: i32) -> f64 {
    f64::from_bits(((1023 + power) as u64) << 52)
}
