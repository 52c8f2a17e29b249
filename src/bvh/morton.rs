//! Sorts items along a Morton curve, so that every cell of an octree is one run.

use glam::Vec4;

use super::Items;
use crate::error::Result;
use crate::geom::Aabb;
use crate::memory;

const DIGIT_BITS: u32 = 10;
const DIGITS: usize = 1 << DIGIT_BITS;
/// Items handled per call of `Items::boxes`; their boxes stay in the first-level cache.
const BATCH: usize = 128;
/// Below this, clearing the counters costs more than an insertion sort.
const FEW: usize = 48;
/// Above this, the keys outgrow the cache, so the first pass splits them into runs that fit.
const MANY: usize = 1 << 17;

/// A 30-bit code above the item's number.
pub type Key = u64;

#[inline(always)]
pub fn code_of(key: Key) -> u32 {
    (key >> 32) as u32
}

/// Fills `keys` with the items' keys in ascending order, their centres quantised to cubic cells within `bounds`.
pub fn sort(items: &dyn Items, numbers: &[u32], bounds: Aabb, keys: &mut [Key]) -> Result<()> {
    if keys.len() <= FEW {
        encode(items, numbers, bounds, keys);
        insertion_sort(keys);
        return Ok(());
    }
    let mut spare = memory::filled(0, keys.len())?;
    encode(items, numbers, bounds, &mut spare);
    if keys.len() <= MANY {
        scatter(&spare, keys, 0);
        scatter(keys, &mut spare, 1);
        scatter(&spare, keys, 2);
        return Ok(());
    }
    let mut start = 0;
    for end in scatter(&spare, keys, 2) {
        let run = &mut keys[start..end as usize];
        if run.len() <= FEW {
            insertion_sort(run);
        } else {
            let spare = &mut spare[..run.len()];
            scatter(run, spare, 0);
            scatter(spare, run, 1);
        }
        start = end as usize;
    }
    Ok(())
}

/// The box around the centres of the items that take part.
pub fn centre_bounds(items: &dyn Items, numbers: &[u32]) -> Aabb {
    let mut boxes = [Aabb::EMPTY; BATCH];
    let mut bounds = Aabb::EMPTY;
    for batch in numbers.chunks(BATCH) {
        items.boxes(batch, &mut boxes);
        for item in boxes[..batch.len()].iter().filter(|item| !item.is_empty()) {
            bounds = bounds.union(Aabb::of_point(item.centre()));
        }
    }
    bounds
}

fn encode(items: &dyn Items, numbers: &[u32], bounds: Aabb, keys: &mut [Key]) {
    // Each number with two zero bits after each of its bits.
    let mut spread = [0u32; DIGITS];
    for value in 1..DIGITS {
        spread[value] = spread[value - 1].wrapping_sub(0x0924_9249) & 0x0924_9249;
    }
    let last_cell = Vec4::splat((DIGITS - 1) as f32);
    let scale = last_cell * 0.5 / (bounds.max * 0.5 - bounds.min * 0.5).truncate().max_element();
    let mut boxes = [Aabb::EMPTY; BATCH];
    for (batch, keys) in numbers.chunks(BATCH).zip(keys.chunks_mut(BATCH)) {
        items.boxes(batch, &mut boxes);
        for ((key, &number), item) in keys.iter_mut().zip(batch).zip(&boxes) {
            // Adding 2^23 leaves the rounded value in the low bits, which is faster than a saturating cast.
            let cell = ((item.centre() - bounds.min) * scale).max(Vec4::ZERO).min(last_cell) + 8_388_608.0;
            let bits = |lane: f32| spread[lane.to_bits() as usize % DIGITS];
            *key = Key::from(bits(cell.x) << 2 | bits(cell.y) << 1 | bits(cell.z)) << 32 | Key::from(number);
        }
    }
}

/// One stable pass of a radix sort. Returns where each digit's run ends.
#[inline(never)]
fn scatter(from: &[Key], to: &mut [Key], place: u32) -> [u32; DIGITS] {
    let digit = |key: Key| (key >> (32 + place * DIGIT_BITS)) as usize % DIGITS;
    let mut cursors = [0u32; DIGITS];
    for &key in from {
        cursors[digit(key)] += 1;
    }
    let mut total = 0;
    for cursor in &mut cursors {
        total += std::mem::replace(cursor, total);
    }
    for &key in from {
        let cursor = &mut cursors[digit(key)];
        to[*cursor as usize] = key;
        *cursor += 1;
    }
    cursors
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
