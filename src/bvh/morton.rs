//! Sorts items along a Morton curve, so that every cell of an octree is one run.

use super::Items;
use super::grid::MortonGrid;
use super::radix::{self, BLOCK, MortonKey};
use crate::error::Result;
use crate::geom::Aabb;
use crate::memory;

const SAMPLES: usize = 1 << 9;

pub struct Sorter<'a> {
    items: &'a dyn Items,

    keys: Vec<MortonKey>,
}

impl<'a> Sorter<'a> {
    pub fn new(items: &'a dyn Items) -> Result<Self> {
        Ok(Self { items, keys: memory::zeroed(items.count())? })
    }

    /// Sorts some items by their codes on a grid that just holds them. Items that coincide are numbered off.
    pub fn sort(&mut self, numbers: &mut [u32], codes: &mut [u32]) {
        // A grid that is fitted to a sample saves a pass, unless the others turn out to reach far beyond it.
        // The stride is odd, so as not to fall into step with the rows of a mesh.
        let (count, stride) = (numbers.len(), (numbers.len() / SAMPLES).max(7) | 1);
        let sample = &mut codes[..count.div_ceil(stride)];
        for (at, number) in sample.iter_mut().enumerate() {
            *number = numbers[at * stride];
        }
        let guess = self.encode(sample, Aabb::EMPTY);
        let bounds = self.encode(numbers, guess);
        if bounds.half_side() > guess.half_side() * 1.25 {
            self.encode(numbers, bounds);
        }
        radix::sort(&mut self.keys[..count], numbers, codes);
        if codes[0] == codes[count - 1] {
            count_up(codes);
        }
    }

    /// Makes the keys of some items, and returns the box around their centres.
    #[inline(never)]
    fn encode(&mut self, numbers: &[u32], bounds: Aabb) -> Aabb {
        let mut grid = MortonGrid::new(bounds);
        for (numbers, keys) in numbers.chunks(BLOCK).zip(self.keys.chunks_mut(BLOCK)) {
            self.items.keys(numbers, &mut grid, keys);
        }
        grid.seen
    }
}

pub fn count_up(numbers: &mut [u32]) {
    for (block, numbers) in numbers.chunks_mut(BLOCK).enumerate() {
        count_from((block * BLOCK) as u32, numbers);
    }
}

#[inline(never)]
fn count_from(mut next: u32, numbers: &mut [u32]) {
    for number in numbers {
        *number = next;
        next += 1;
    }
}
