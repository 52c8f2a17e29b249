//! Rays, boxes, planes, screen regions and the triangle test.

mod aabb;
mod angle;
mod bounds;
mod frame;
mod plane;
mod ray;
mod rect;
mod region;
mod segment;
mod sheared;
mod sieve;
mod triangle;

pub use aabb::Aabb;
pub use angle::sin_cos;
pub use bounds::Bounds;
pub use frame::Frame;
pub use plane::{Plane, Polygon, clip_line};
pub use ray::{Ray, Span, tie_margin};
pub use rect::Rect;
pub use region::Region;
pub use segment::Segment;
pub use sheared::{Axis, ShearedRay};
pub use sieve::Sieve;
pub use triangle::{Crossing, area_vector, cross_triangle};

/// How a box lies to a volume or a region. `Partial` is always a safe answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Overlap {
    Outside,
    Partial,
    Inside,
}

/// Two to a negative power, for error bounds.
pub const fn half_to_the(power: u32) -> f64 {
    1.0 / (1u64 << power) as f64
}
