//! Sorts items along a Morton curve, so that every cell of an octree is one run.

use glam::Vec4;

use super::Items;
use super::fit::BATCH;
use crate::error::Result;
use crate::geom::Aabb;
use crate::memory;

const DIGIT_BITS: u32 = 10;
const DIGITS: usize = 1 << DIGIT_BITS;
/// Below this, clearing the counters costs more than an insertion sort.
const FEW: usize = 48;
/// Above this, the keys outgrow the cache, so the first pass splits them into runs that fit.
const MANY: usize = 1 << 17;

/// Long loops take a call for each this many keys, since V8 switches to optimised code only between calls.
const BLOCK: usize = 1 << 13;
const SAMPLES: usize = 1 << 10;
const LAST_CELL: Vec4 = Vec4::splat((DIGITS - 1) as f32);

/// A 30-bit code above the item's number.
pub type Key = u64;

#[inline(always)]
pub fn code_of(key: Key) -> u32 {
    (key >> 32) as u32
}

#[inline(never)]
pub fn numbers_of(keys: &[Key], numbers: &mut [u32]) {
    let numbers = &mut numbers[..keys.len()];
    for place in 0..keys.len() {
        numbers[place] = keys[place] as u32;
    }
}

pub struct Sorter<'a> {
    items: &'a dyn Items,
    numbers: [u32; BATCH],
    boxes: [Aabb; BATCH],
    /// Each number with two zero bits after each of its bits.
    spread: [u32; DIGITS],
}

impl<'a> Sorter<'a> {
    pub fn new(items: &'a dyn Items) -> Self {
        let mut spread = [0u32; DIGITS];
        for value in 1..DIGITS {
            spread[value] = spread[value - 1].wrapping_sub(0x0924_9249) & 0x0924_9249;
        }
        Self { items, numbers: [0; BATCH], boxes: [Aabb::EMPTY; BATCH], spread }
    }

    /// Fills `keys` with those of all the items, in ascending order.
    pub fn sort_all(&mut self, keys: &mut [Key]) -> Result<()> {
        for (block, keys) in keys.chunks_mut(BLOCK).enumerate() {
            count_up((block * BLOCK) as Key, keys);
        }
        self.sort(keys, u32::MAX)
    }

    /// Gives a run of keys new codes, on a grid that just holds it. Items that coincide are numbered off instead.
    pub fn sort_again(&mut self, keys: &mut [Key]) -> Result<()> {
        // A short run is spread well enough by its first digit.
        self.sort(keys, if keys.len() < DIGITS { u32::MAX << (2 * DIGIT_BITS) } else { u32::MAX })?;
        if code_of(keys[0] ^ keys[keys.len() - 1]) == 0 {
            for (place, key) in keys.iter_mut().enumerate() {
                *key = (place as Key) << 32 | Key::from(*key as u32);
            }
        }
        Ok(())
    }

    fn sort(&mut self, keys: &mut [Key], code_mask: u32) -> Result<()> {
        let mut spare = memory::zeroed(keys.len())?;
        // A grid that is fitted to a sample saves a pass, unless the others turn out to reach far beyond it.
        let sample: Vec<Key> = keys.iter().step_by(keys.len() / SAMPLES / 2 * 2 + 1).copied().collect();
        let guess = self.encode(&sample, &mut spare, Aabb::EMPTY, 0);
        let bounds = self.encode(keys, &mut spare, guess, code_mask);
        if half_side(bounds) > half_side(guess) * 1.25 {
            self.encode(keys, &mut spare, bounds, code_mask);
        }

        if keys.len() <= FEW {
            keys.copy_from_slice(&spare);
            insertion_sort(keys);
        } else if code_mask != u32::MAX {
            radix_pass(&spare, keys, 2);
        } else if keys.len() <= MANY {
            radix_pass(&spare, keys, 0);
            radix_pass(keys, &mut spare, 1);
            radix_pass(&spare, keys, 2);
        } else {
            let mut start = 0;
            for end in radix_pass(&spare, keys, 2) {
                let run = &mut keys[start..end as usize];
                if run.len() <= FEW {
                    insertion_sort(run);
                } else {
                    let spare = &mut spare[..run.len()];
                    radix_pass(run, spare, 0);
                    radix_pass(spare, run, 1);
                }
                start = end as usize;
            }
        }
        Ok(())
    }

    /// Gives keys the codes of their items' centres, in cubic cells of which 1024 span `grid`. Returns the box around
    /// those centres.
    fn encode(&mut self, from: &[Key], to: &mut [Key], grid: Aabb, code_mask: u32) -> Aabb {
        let cells_per_unit = LAST_CELL * 0.5 / half_side(grid);
        let mut bounds = Aabb::EMPTY;
        for (from, to) in from.chunks(BATCH).zip(to.chunks_mut(BATCH)) {
            numbers_of(from, &mut self.numbers);
            self.items.boxes(&self.numbers[..from.len()], &mut self.boxes);
            bounds = bounds.union(self.encode_batch(&mut to[..from.len()], grid.min, cells_per_unit, code_mask));
        }
        bounds
    }

    #[inline(never)]
    fn encode_batch(&self, keys: &mut [Key], corner: Vec4, cells_per_unit: Vec4, code_mask: u32) -> Aabb {
        let (spread, mut bounds) = (&self.spread, Aabb::EMPTY);
        for place in 0..keys.len().min(BATCH) {
            let item = self.boxes[place];
            let centre = item.centre();
            if !item.is_empty() {
                bounds = bounds.union(Aabb::of_point(centre));
            }
            // Adding 2^23 leaves the rounded value in the low bits, which is faster than a saturating cast.
            let cell = ((centre - corner) * cells_per_unit).max(Vec4::ZERO).min(LAST_CELL) + 8_388_608.0;
            let [x, y, z, _]: [u32; 4] = bytemuck::must_cast(cell);
            let code =
                spread[x as usize % DIGITS] << 2 | spread[y as usize % DIGITS] << 1 | spread[z as usize % DIGITS];
            keys[place] = Key::from(code & code_mask) << 32 | Key::from(self.numbers[place]);
        }
        bounds
    }
}

fn half_side(bounds: Aabb) -> f32 {
    (bounds.max * 0.5 - bounds.min * 0.5).max(Vec4::ZERO).truncate().max_element()
}

#[inline(never)]
fn count_up(mut next: Key, keys: &mut [Key]) {
    for key in keys {
        *key = next;
        next += 1;
    }
}

/// One stable pass of a radix sort. Returns where each digit's run ends.
fn radix_pass(from: &[Key], to: &mut [Key], digit: u32) -> [u32; DIGITS] {
    let (shift, mut cursors) = (32 + digit * DIGIT_BITS, [0u32; DIGITS]);
    from.chunks(BLOCK).for_each(|block| tally(block, shift, &mut cursors));
    let mut total = 0;
    for cursor in &mut cursors {
        total += std::mem::replace(cursor, total);
    }
    from.chunks(BLOCK).for_each(|block| scatter(block, shift, &mut cursors, to));
    cursors
}

#[inline(never)]
fn tally(keys: &[Key], shift: u32, counts: &mut [u32; DIGITS]) {
    for &key in keys {
        counts[(key >> shift) as usize % DIGITS] += 1;
    }
}

#[inline(never)]
fn scatter(keys: &[Key], shift: u32, cursors: &mut [u32; DIGITS], to: &mut [Key]) {
    for &key in keys {
        let cursor = &mut cursors[(key >> shift) as usize % DIGITS];
        to[*cursor as usize] = key;
        *cursor += 1;
    }
}

fn insertion_sort(keys: &mut [Key]) {
    for next in 1..keys.len() {
        let (key, mut place) = (keys[next], next);
        while place > 0 && keys[place - 1] > key {
            keys[place] = keys[place - 1];
            place -= 1;
        }
        keys[place] = key;
    }
}
