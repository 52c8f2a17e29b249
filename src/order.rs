//! Sorting, and medians.

use glam::DVec3;

use crate::error::Result;
use crate::memory;

/// Enough for a median that a few strays cannot move.
const MEDIAN_SAMPLES: usize = 255;

/// The indices below `count`, by ascending key and then by index. Each type that is sorted adds its own copy of the sort
/// to the download, so all share this one.
pub fn ranked(count: usize, key_of: &dyn Fn(usize) -> u64) -> Result<impl ExactSizeIterator<Item = usize> + use<>> {
    let mut keys = memory::collected((0..count).map(|index| (key_of(index), index)))?;
    keys.sort_unstable();
    Ok(keys.into_iter().map(|(_, index)| index))
}

/// A copy, by ascending key and then in the same order.
pub fn sorted<T: Copy>(items: &[T], key_of: &dyn Fn(&T) -> u64) -> Result<Vec<T>> {
    memory::collected(ranked(items.len(), &|at| key_of(&items[at]))?.map(|at| items[at]))
}

/// A key that sorts as the float does.
pub fn float_key(value: f64) -> u64 {
    let bits = (value + 0.0).to_bits();
    if bits >> 63 == 0 { bits | 1 << 63 } else { !bits }
}

/// Sorts and drops repeats. Numbers that are dense enough go through a bitset, in linear time.
pub fn sort_unique(values: &mut Vec<u32>) -> Result<()> {
    let words = values.iter().fold(0, |bits, value| bits | value) as usize / 32 + 1;
    if values.is_sorted() {
        values.dedup();
    } else if words > values.len() * 8 {
        *values = sorted(values, &|&value| value.into())?;
        values.dedup();
    } else {
        let count = sort_by_bits(values, &mut memory::zeroed(words)?);
        values.truncate(count);
    }
    Ok(())
}

/// Returns how many different values there are.
fn sort_by_bits(values: &mut [u32], present: &mut [u32]) -> usize {
    for &value in &*values {
        present[value as usize / 32] |= 1 << (value % 32);
    }
    let mut count = 0;
    for (first, &(mut word)) in (0..).step_by(32).zip(&*present) {
        while word != 0 {
            values[count] = first + word.trailing_zeros();
            (count, word) = (count + 1, word & (word - 1));
        }
    }
    count
}

/// Whether an ascending list has a value, for values that ascend too. It drops what they have passed, by a search, so that
/// a few values do not pay for all of a long list.
#[inline]
pub fn skip_to(list: &mut &[u32], value: u32) -> bool {
    if list.first().is_some_and(|&next| next < value) {
        *list = &list[list.partition_point(|&next| next < value)..];
    }
    let is_there = list.first() == Some(&value);
    *list = &list[usize::from(is_there)..];
    is_there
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
        let middle = ranked(sample.len(), &|index| float_key(sample[index][axis])).ok()?.nth(sample.len() / 2)?;
        Some(sample[middle][axis])
    };
    DVec3::from_array([0, 1, 2].map(|axis| median(axis).unwrap_or(0.0)))
}
