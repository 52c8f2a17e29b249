//! Sorts items along a Morton curve, so that every cell of an octree is one run.

use glam::Vec4;

use super::Items;
use super::fit::BATCH;
use super::radix::{self, DIGITS, Key};
use crate::error::Result;
use crate::geom::Aabb;
use crate::memory;

const SAMPLES: usize = 1 << 9;
const LAST_CELL: f32 = (DIGITS - 1) as f32;

/// Each number with two zero bits after each of its bits. It is made at run time, to keep it out of the download.
type Spread = [u32; DIGITS];

pub struct Sorter<'a> {
    items: &'a dyn Items,
    boxes: [Aabb; BATCH],
    spread: Spread,
    keys: Vec<Key>,
}

/// Cubic cells, of which 1024 span a box. The constants are here because V8 would rebuild them for every item.
struct Grid {
    corner: Vec4,
    cells_per_unit: Vec4,
    half: Vec4,
    /// Adding 2^23 leaves the rounded value in the low bits, which is faster than a saturating cast.
    first_cell: Vec4,
    last_cell: Vec4,
    /// Around the centres that have been placed.
    seen: Aabb,
}

impl Grid {
    fn new(bounds: Aabb) -> Self {
        const ROUNDER: f32 = (1 << 23) as f32;
        Self {
            corner: bounds.min,
            cells_per_unit: Vec4::splat(LAST_CELL * 0.5 / half_side(bounds)),
            half: Vec4::splat(0.5),
            first_cell: Vec4::splat(ROUNDER),
            last_cell: Vec4::splat(ROUNDER + LAST_CELL),
            seen: Aabb::EMPTY,
        }
    }
}

impl<'a> Sorter<'a> {
    pub fn new(items: &'a dyn Items) -> Result<Self> {
        let mut spread = [0u32; DIGITS];
        for value in 1..DIGITS {
            spread[value] = spread[value - 1].wrapping_sub(0x0924_9249) & 0x0924_9249;
        }
        Ok(Self { items, boxes: [Aabb::EMPTY; BATCH], spread, keys: memory::zeroed(items.count())? })
    }

    /// Sorts some items by their 30-bit codes on a grid that just holds them. Items that coincide are numbered off.
    pub fn sort(&mut self, numbers: &mut [u32], codes: &mut [u32]) {
        // A grid that is fitted to a sample saves a pass, unless the others turn out to reach far beyond it.
        let (count, stride) = (numbers.len(), (numbers.len() / SAMPLES / 2 * 2 + 1).max(7));
        let sample = &mut codes[..count.div_ceil(stride)];
        gather(numbers, stride, sample);
        let guess = self.encode(sample, Aabb::EMPTY);
        let bounds = self.encode(numbers, guess);
        if half_side(bounds) > half_side(guess) * 1.25 {
            self.encode(numbers, bounds);
        }
        radix::sort(&mut self.keys[..count], numbers, codes);
        if codes[0] == codes[count - 1] {
            count_up(codes);
        }
    }

    /// Makes the keys of some items, and returns the box around their centres.
    fn encode(&mut self, numbers: &[u32], bounds: Aabb) -> Aabb {
        let mut grid = Grid::new(bounds);
        for (numbers, keys) in numbers.chunks(BATCH).zip(self.keys.chunks_mut(BATCH)) {
            self.items.boxes(numbers, &mut self.boxes);
            place_in_cells(&mut self.boxes[..numbers.len()], &mut grid);
            interleave(bytemuck::must_cast_ref(&self.boxes), &self.spread, numbers, keys);
        }
        grid.seen
    }
}

/// Overwrites each box's `min` with the cell of its centre.
#[inline(never)]
fn place_in_cells(boxes: &mut [Aabb], grid: &mut Grid) {
    let Grid { corner, cells_per_unit, half, first_cell, last_cell, mut seen } = *grid;
    for item in boxes {
        let centre = item.min * half + item.max * half;
        // An empty box has NaN for a centre, which these comparisons pass over.
        seen.min = Vec4::select(centre.cmplt(seen.min), centre, seen.min);
        seen.max = Vec4::select(centre.cmpgt(seen.max), centre, seen.max);
        item.min = ((centre - corner) * cells_per_unit + first_cell).max(first_cell).min(last_cell);
    }
    grid.seen = seen;
}

#[inline(never)]
fn interleave(cells: &[[u32; 8]; BATCH], spread: &Spread, numbers: &[u32], keys: &mut [Key]) {
    for place in 0..numbers.len().min(keys.len()).min(BATCH) {
        let [x, y, z, ..] = cells[place];
        let code = (spread[x as usize % DIGITS] * 2 + spread[y as usize % DIGITS]) * 2 + spread[z as usize % DIGITS];
        keys[place] = Key { number: numbers[place], code };
    }
}

#[inline(never)]
fn gather(numbers: &[u32], stride: usize, sample: &mut [u32]) {
    for place in 0..sample.len() {
        sample[place] = numbers[place * stride];
    }
}

fn half_side(bounds: Aabb) -> f32 {
    (bounds.max * 0.5 - bounds.min * 0.5).max(Vec4::ZERO).truncate().max_element()
}

pub fn count_up(numbers: &mut [u32]) {
    for (block, numbers) in numbers.chunks_mut(radix::BLOCK).enumerate() {
        count_from((block * radix::BLOCK) as u32, numbers);
    }
}

#[inline(never)]
fn count_from(mut next: u32, numbers: &mut [u32]) {
    for number in numbers {
        *number = next;
        next += 1;
    }
}
