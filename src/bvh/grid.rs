//! Gives a box the 30-bit Morton code of the cell that its centre is in.

use glam::Vec4;

use super::radix::DIGITS;
use crate::geom::Aabb;

const LAST_CELL: f32 = (DIGITS - 1) as f32;
/// Adding 2^23 leaves the rounded value in the low bits, which is faster than a saturating cast.
const ROUNDER: f32 = (1 << 23) as f32;

/// Each number with two zero bits after each of its bits.
const SPREAD: [u32; DIGITS] = {
    let mut spread = [0u32; DIGITS];
    let mut value = 1;
    while value < DIGITS {
        spread[value] = spread[value - 1].wrapping_sub(0x0924_9249) & 0x0924_9249;
        value += 1;
    }
    spread
};

/// Cubic cells, of which 1024 span a box. The constants are fields because V8 would rebuild them for every item.
#[derive(Clone, Copy)]
pub struct MortonGrid {
    corner: Vec4,
    cells_per_unit: Vec4,
    half: Vec4,
    first_cell: Vec4,
    last_cell: Vec4,
    /// Around the centres that have been given codes.
    pub seen: Aabb,
}

impl MortonGrid {
    pub(super) fn new(bounds: Aabb) -> Self {
        Self {
            corner: bounds.min,
            cells_per_unit: Vec4::splat(LAST_CELL * 0.5 / bounds.half_side()),
            half: Vec4::splat(0.5),
            first_cell: Vec4::splat(ROUNDER),
            last_cell: Vec4::splat(ROUNDER + LAST_CELL),
            seen: Aabb::EMPTY,
        }
    }

    /// For a box that is not empty.
    #[inline]
    pub fn code(&mut self, item: Aabb) -> u32 {
        let centre = item.min * self.half + item.max * self.half;
        self.seen = self.seen.union(Aabb { min: centre, max: centre });
        let cell = (centre - self.corner) * self.cells_per_unit + self.first_cell;
        let [x, y, z, _]: [u32; 4] = bytemuck::must_cast(cell.max(self.first_cell).min(self.last_cell));
        let spread = &SPREAD;
        (spread[x as usize % DIGITS] * 2 + spread[y as usize % DIGITS]) * 2 + spread[z as usize % DIGITS]
    }
}
