//! Sorts 30-bit codes, each with an item's number, in three passes of ten bits.
//!
//! The passes alternate between keys and two separate arrays, so that the result needs no further copy.

use bytemuck::{Pod, Zeroable};

const DIGIT_BITS: u32 = 10;
pub const DIGITS: usize = 1 << DIGIT_BITS;
/// Long loops take a call for each this many keys, since V8 switches to optimised code only between calls.
pub const BLOCK: usize = 1 << 13;
/// Up to this many, clearing the counters costs more than an insertion sort.
const FEW: usize = 64;
/// Above this, the keys outgrow the cache, so the first pass splits them into runs that fit.
const MANY: usize = 1 << 17;
const TOP: u32 = 2 * DIGIT_BITS;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct MortonKey {
    pub number: u32,
    pub code: u32,
}

/// For each value of a digit, how many keys have it; or else where the next of them goes.
type Counters = [u32; DIGITS];

/// Fills `numbers` and `codes`, and spoils `keys`. Fewer than `DIGITS` keys are spread well enough by their top digit,
/// and may lose the others.
pub fn sort(keys: &mut [MortonKey], numbers: &mut [u32], codes: &mut [u32]) {
    if keys.len() <= FEW {
        unzip(keys, numbers, codes);
        return insertion_sort(numbers, codes);
    }
    let [mut low, mut middle, mut top] = [[0; DIGITS]; 3];
    if keys.len() > MANY || keys.len() < DIGITS {
        keys.chunks(BLOCK).for_each(|block| tally_top(block, &mut top));
        scatter_keys(keys, TOP, &mut top, numbers, codes);
        if keys.len() < DIGITS {
            return codes.iter_mut().for_each(|code| *code >>= TOP);
        }
        let mut start = 0;
        for end in top {
            sort_run(keys, &mut numbers[start..end as usize], &mut codes[start..end as usize]);
            start = end as usize;
        }
    } else {
        keys.chunks(BLOCK).for_each(|block| tally_all(block, &mut low, &mut middle, &mut top));
        scatter_keys(keys, 0, &mut low, numbers, codes);
        scatter_codes(numbers, codes, DIGIT_BITS, &mut middle, keys);
        scatter_keys(keys, TOP, &mut top, numbers, codes);
    }
}

/// Sorts codes that share their top digit.
fn sort_run(spare: &mut [MortonKey], numbers: &mut [u32], codes: &mut [u32]) {
    if codes.len() <= FEW {
        return insertion_sort(numbers, codes);
    }
    let ([mut low, mut middle], keys) = ([[0; DIGITS]; 2], &mut spare[..codes.len()]);
    codes.chunks(BLOCK).for_each(|block| tally_lower(block, &mut low, &mut middle));
    scatter_codes(numbers, codes, 0, &mut low, keys);
    scatter_keys(keys, DIGIT_BITS, &mut middle, numbers, codes);
}

fn digit(code: u32, shift: u32) -> usize {
    (code >> shift) as usize % DIGITS
}

#[inline(never)]
fn tally_top(keys: &[MortonKey], top: &mut Counters) {
    for key in keys {
        top[digit(key.code, TOP)] += 1;
    }
}

#[inline(never)]
fn tally_lower(codes: &[u32], low: &mut Counters, middle: &mut Counters) {
    for &code in codes {
        low[digit(code, 0)] += 1;
        middle[digit(code, DIGIT_BITS)] += 1;
    }
}

#[inline(never)]
fn tally_all(keys: &[MortonKey], low: &mut Counters, middle: &mut Counters, top: &mut Counters) {
    for &MortonKey { code, .. } in keys {
        low[digit(code, 0)] += 1;
        middle[digit(code, DIGIT_BITS)] += 1;
        top[digit(code, TOP)] += 1;
    }
}

#[inline(never)]
fn accumulate(counters: &mut Counters) {
    let mut total = 0;
    for counter in counters {
        total += std::mem::replace(counter, total);
    }
}

/// One stable pass. It leaves `counters` at the end of each digit's run.
fn scatter_keys(keys: &[MortonKey], shift: u32, counters: &mut Counters, numbers: &mut [u32], codes: &mut [u32]) {
    #[inline(never)]
    fn scatter(keys: &[MortonKey], shift: u32, cursors: &mut Counters, numbers: &mut [u32], codes: &mut [u32]) {
        let codes = &mut codes[..numbers.len()];
        for &MortonKey { number, code } in keys {
            let cursor = &mut cursors[digit(code, shift)];
            let at = std::mem::replace(cursor, *cursor + 1) as usize;
            (numbers[at], codes[at]) = (number, code);
        }
    }
    accumulate(counters);
    keys.chunks(BLOCK).for_each(|block| scatter(block, shift, counters, numbers, codes));
}

fn scatter_codes(numbers: &[u32], codes: &[u32], shift: u32, counters: &mut Counters, keys: &mut [MortonKey]) {
    #[inline(never)]
    fn scatter(numbers: &[u32], codes: &[u32], shift: u32, cursors: &mut Counters, keys: &mut [MortonKey]) {
        for from in 0..numbers.len().min(codes.len()) {
            let cursor = &mut cursors[digit(codes[from], shift)];
            keys[std::mem::replace(cursor, *cursor + 1) as usize] =
                MortonKey { number: numbers[from], code: codes[from] };
        }
    }
    accumulate(counters);
    for (block, codes) in codes.chunks(BLOCK).enumerate() {
        scatter(&numbers[block * BLOCK..], codes, shift, counters, keys);
    }
}

fn unzip(keys: &[MortonKey], numbers: &mut [u32], codes: &mut [u32]) {
    for (at, key) in keys.iter().enumerate() {
        (numbers[at], codes[at]) = (key.number, key.code);
    }
}

#[inline(never)]
fn insertion_sort(numbers: &mut [u32], codes: &mut [u32]) {
    for next in 1..codes.len().min(numbers.len()) {
        let (number, code, mut at) = (numbers[next], codes[next], next);
        while at > 0 && codes[at - 1] > code {
            (numbers[at], codes[at]) = (numbers[at - 1], codes[at - 1]);
            at -= 1;
        }
        (numbers[at], codes[at]) = (number, code);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_path_agrees_with_a_stable_sort() {
        let mut rng = fastrand::Rng::with_seed(1);
        for count in [1, FEW, FEW + 1, DIGITS - 1, DIGITS, MANY, MANY + 1] {
            // Squaring crowds the low cells, which gives both long and short runs.
            let code = |rng: &mut fastrand::Rng| rng.u32(..1 << 15).pow(2);
            let mut keys: Vec<_> = (0..count as u32).map(|number| MortonKey { number, code: code(&mut rng) }).collect();
            let shift = if (FEW + 1..DIGITS).contains(&count) { TOP } else { 0 };
            let mut expected: Vec<_> = keys.iter().map(|key| (key.code >> shift, key.number)).collect();
            expected.sort_unstable();
            let (mut numbers, mut codes) = (vec![0; count], vec![0; count]);
            sort(&mut keys, &mut numbers, &mut codes);
            assert!(codes.into_iter().zip(numbers).eq(expected), "{count} keys");
        }
    }
}
