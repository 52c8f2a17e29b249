//! Sorting for the cold paths. Each use of the standard sort adds kilobytes to the download; a heap adds next to none.

use std::collections::BinaryHeap;

use glam::DVec3;

use crate::error::Result;
use crate::memory;

/// Enough for a median that a few strays cannot move.
const MEDIAN_SAMPLES: usize = 255;

/// The places 0 to `count`, by ascending key and then by place.
pub fn ranked(count: usize, key_of: &dyn Fn(usize) -> f64) -> Result<impl Iterator<Item = usize> + use<>> {
    let mut keys = memory::with_capacity(count)?;
    keys.extend((0..count).map(|place| (!ordered_bits(key_of(place)), !place)));
    let mut heap = BinaryHeap::from(keys);
    Ok(std::iter::from_fn(move || heap.pop().map(|(_, place)| !place)))
}

/// Sorts and drops repeats, in time that follows the count and not the size of the numbers.
pub fn sort_unique(values: &mut Vec<u32>) -> Result<()> {
    let mut highest = 0;
    for &value in values.as_slice() {
        highest |= value;
    }
    let words = highest as usize / 32 + 1;
    if words > values.len() * 32 {
        let unsorted = memory::copied(values)?;
        values.clear();
        for place in ranked(unsorted.len(), &|place| unsorted[place].into())? {
            if values.last() != Some(&unsorted[place]) {
                values.push(unsorted[place]);
            }
        }
    } else {
        let count = sort_by_bits(values, &mut memory::zeroed(words)?);
        values.truncate(count);
    }
    Ok(())
}

/// Returns how many different values there are.
#[inline(never)]
fn sort_by_bits(values: &mut [u32], present: &mut [u32]) -> usize {
    for &value in &*values {
        present[value as usize / 32] |= 1 << (value % 32);
    }
    let (mut count, mut first) = (0, 0);
    for &(mut word) in &*present {
        while word != 0 {
            values[count] = first + word.trailing_zeros();
            (count, word) = (count + 1, word & (word - 1));
        }
        first += 32;
    }
    count
}

/// The median on each axis of an even sample of the finite points. Zero if there are none.
pub fn median_point(count: usize, point_at: &dyn Fn(usize) -> DVec3) -> DVec3 {
    let mut sample = Vec::new();
    let mut index = 0;
    while index < count {
        let point = point_at(index);
        if point.is_finite() {
            sample.push(point);
            // Odd, so as not to fall into step with the rows of a grid.
            index += count / MEDIAN_SAMPLES / 2 * 2;
        }
        index += 1;
    }
    let median = |axis: usize| {
        let middle = ranked(sample.len(), &|place| sample[place][axis]).ok()?.nth(sample.len() / 2)?;
        Some(sample[middle][axis])
    };
    DVec3::from_array([0, 1, 2].map(|axis| median(axis).unwrap_or(0.0)))
}

/// An integer that sorts as the float does.
fn ordered_bits(value: f64) -> u64 {
    let bits = (value + 0.0).to_bits();
    if bits >> 63 == 0 { bits | 1 << 63 } else { !bits }
}
