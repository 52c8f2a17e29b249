//! Vertex positions as f32 offsets from an f64 origin.

use glam::{DVec3, Vec3, Vec4};

use super::Coordinates;
use crate::error::{Error, Result};
use crate::memory;
use crate::order;

/// Long loops take a call for each this many numbers, since V8 switches to optimised code only between calls.
pub(super) const BLOCK: usize = 1 << 14;

#[derive(Debug)]
pub struct Vertices {
    /// x, y, z per vertex, then one spare number so that the last vertex can be loaded as four lanes.
    padded: Vec<f32>,
    pub origin: DVec3,
    /// False if some coordinate is NaN or infinite, which the fast paths then have to look out for.
    pub all_finite: bool,
}

impl Vertices {
    pub fn new(coordinates: Coordinates) -> Result<Self> {
        let len = match &coordinates {
            Coordinates::Single(values) => values.len(),
            Coordinates::Double(values) => values.len(),
        };
        if len % 3 != 0 {
            return Err(Error::invalid(format!("positions has {len} numbers, which is not a multiple of 3")));
        }
        let (offsets, origin) = match coordinates {
            Coordinates::Single(values) => (values, DVec3::ZERO),
            Coordinates::Double(values) => narrow(&values)?,
        };
        let all_finite = offsets.chunks(BLOCK).all(all_finite);
        Self::from_offsets(offsets, origin, all_finite)
    }

    /// Puts together again what `offsets`, `origin` and `all_finite` gave.
    pub fn from_offsets(mut offsets: Vec<f32>, origin: DVec3, all_finite: bool) -> Result<Self> {
        offsets.try_reserve_exact(1).map_err(|_| memory::out_of_memory())?;
        offsets.push(0.0);
        Ok(Self { padded: offsets, origin, all_finite })
    }

    pub fn count(&self) -> usize {
        (self.padded.len() - 1) / 3
    }

    pub fn offsets(&self) -> &[f32] {
        &self.padded[..self.padded.len() - 1]
    }

    pub(super) fn padded(&self) -> &[f32] {
        &self.padded
    }

    pub fn stored(&self, vertex: u32) -> [f32; 3] {
        self.padded.as_chunks().0[vertex as usize]
    }

    pub fn offset(&self, vertex: u32) -> DVec3 {
        Vec3::from(self.stored(vertex)).as_dvec3()
    }
}

#[inline(never)]
fn all_finite(values: &[f32]) -> bool {
    let (blocks, rest) = values.as_chunks::<8>();
    let mut poison = Vec4::ZERO;
    for &block in blocks {
        let [low, high]: [Vec4; 2] = bytemuck::must_cast(block);
        // Zero times a finite number is zero, and times any other NaN.
        poison += low * 0.0 + high * 0.0;
    }
    poison == Vec4::ZERO && rest.iter().all(|value| value.is_finite())
}

/// The origin is zero where that loses nothing, and else a median, which one stray vertex cannot move.
fn narrow(values: &[f64]) -> Result<(Vec<f32>, DVec3)> {
    let points = values.as_chunks::<3>().0;
    let exact = values.iter().all(|&value| f64::from(value as f32) == value || value.is_nan());
    let origin = if exact { DVec3::ZERO } else { order::median_point(points.len(), &|index| points[index].into()) };
    let mut offsets = memory::zeroed(values.len() + 1)?;
    offsets.pop();
    for (index, (offset, &point)) in offsets.as_chunks_mut::<3>().0.iter_mut().zip(points).enumerate() {
        let narrowed = (DVec3::from(point) - origin).as_vec3();
        if !narrowed.is_finite() && DVec3::from(point).is_finite() {
            return Err(Error::invalid(format!("vertex {index} is over 3e38 away from the middle of its mesh")));
        }
        *offset = narrowed.into();
    }
    Ok((offsets, origin))
}
