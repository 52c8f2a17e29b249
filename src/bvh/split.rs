//! Cuts one run of boxes in two where the surface area heuristic says, in steps.

use glam::Vec4;

use crate::geom::Aabb;
use crate::work::Budget;

const BINS: usize = 16;
/// What choosing among the bins costs, in the budget's units for each bin.
const PRICE_PER_BIN: usize = 5;
/// Adding 2^23 leaves the rounded value in the low bits.
const ROUNDER: f32 = (1 << 23) as f32;

/// A stretch of the builder's boxes.
#[derive(Clone, Copy)]
pub struct Run {
    pub start: usize,
    pub end: usize,
    pub bounds: Aabb,
    centres: Aabb,
}

impl Run {
    pub const EMPTY: Self = Self { start: 0, end: 0, bounds: Aabb::EMPTY, centres: Aabb::EMPTY };

    pub fn len(&self) -> usize {
        self.end - self.start
    }

    #[inline]
    pub fn include(&mut self, item: Aabb) {
        self.bounds = self.bounds.union(item);
        if !item.is_empty() {
            self.centres = self.centres.union(Aabb { min: centre(item), max: centre(item) });
        }
    }
}

#[inline]
fn centre(item: Aabb) -> Vec4 {
    item.min * 0.5 + item.max * 0.5
}

#[derive(Clone, Copy)]
enum Cut {
    /// Items up to this bin of this axis go left.
    AfterBin(usize, u32),
    /// For items that no bins tell apart.
    InTheMiddle,
}

pub struct Split {
    run: Run,
    /// Items are tested this many at once, and so cost by the block.
    block: usize,
    bins: usize,
    bins_per_unit: Vec4,
    boxes: [[Aabb; BINS]; 3],
    counts: [[u32; BINS]; 3],
    /// None while the items are being binned.
    cut: Option<Cut>,
    /// The first item that the current pass has not seen.
    next: usize,
    sides: [Run; 2],
}

impl Split {
    pub fn new(run: Run, block: usize, halves: bool) -> Self {
        let bins = run.len().clamp(4, BINS);
        let bins_per_unit = Vec4::splat(bins as f32 * 0.999) / (run.centres.max - run.centres.min);
        Self {
            run,
            block,
            bins,
            bins_per_unit: Vec4::select(bins_per_unit.is_finite_mask(), bins_per_unit, Vec4::ZERO),
            boxes: [[Aabb::EMPTY; BINS]; 3],
            counts: [[0; BINS]; 3],
            cut: halves.then_some(Cut::InTheMiddle),
            next: run.start,
            sides: [
                Run { start: run.start, end: run.start, ..Run::EMPTY },
                Run { start: run.end, end: run.end, ..Run::EMPTY },
            ],
        }
    }

    /// Returns the two parts once it is done. Neither is empty.
    pub fn advance(&mut self, boxes: &mut [Aabb], budget: &mut Budget) -> Option<[Run; 2]> {
        let count = budget.take(self.run.end - self.next);
        self.next += count;
        if let Some(cut) = self.cut {
            self.partition(boxes, cut, count);
            return (self.next == self.run.end).then_some(self.sides);
        }
        self.bin(&boxes[self.next - count..self.next]);
        if self.next == self.run.end {
            budget.take(self.bins * PRICE_PER_BIN);
            (self.cut, self.next) = (Some(self.cheapest_cut()), self.run.start);
        }
        None
    }

    /// An empty box has a centre of NaN, and goes into the first.
    #[inline]
    fn bins_of(&self, item: Aabb) -> [u32; 4] {
        let position = (centre(item) - self.run.centres.min) * self.bins_per_unit - 0.5;
        let position =
            Vec4::select(position.cmpgt(Vec4::ZERO), position, Vec4::ZERO).min(Vec4::splat((self.bins - 1) as f32));
        bytemuck::must_cast::<_, [u32; 4]>(position + ROUNDER).map(|bits| bits % BINS as u32)
    }

    #[inline(never)]
    fn bin(&mut self, items: &[Aabb]) {
        for &item in items {
            let [x, y, z, _] = self.bins_of(item);
            self.add(0, x as usize, item);
            self.add(1, y as usize, item);
            self.add(2, z as usize, item);
        }
    }

    #[inline]
    fn add(&mut self, axis: usize, bin: usize, item: Aabb) {
        self.boxes[axis][bin] = self.boxes[axis][bin].union(item);
        self.counts[axis][bin] += 1;
    }

    fn cheapest_cut(&self) -> Cut {
        let cost = |bounds: Aabb, count: u32| bounds.half_area() * f64::from(count.div_ceil(self.block as u32));
        let (mut least, mut cut) = (f64::INFINITY, Cut::InTheMiddle);
        for axis in 0..3 {
            let (boxes, counts) = (&self.boxes[axis], &self.counts[axis]);
            let (mut right_costs, mut right) = ([f64::INFINITY; BINS], (Aabb::EMPTY, 0));
            for bin in (1..self.bins).rev() {
                right = (right.0.union(boxes[bin]), right.1 + counts[bin]);
                right_costs[bin - 1] = if right.1 > 0 { cost(right.0, right.1) } else { f64::INFINITY };
            }
            let mut left = (Aabb::EMPTY, 0);
            for bin in (0..self.bins - 1).filter(|&bin| counts[bin] > 0) {
                left = (left.0.union(boxes[bin]), left.1 + counts[bin]);
                let total = cost(left.0, left.1) + right_costs[bin];
                if total < least {
                    (least, cut) = (total, Cut::AfterBin(axis, bin as u32));
                }
            }
        }
        cut
    }

    /// Takes this many more items from between the two sides.
    #[inline(never)]
    fn partition(&mut self, boxes: &mut [Aabb], cut: Cut, count: usize) {
        let [mut left, mut right] = self.sides;
        for _ in 0..count {
            let item = boxes[left.end];
            let goes_left = match cut {
                Cut::AfterBin(axis, bin) => self.bins_of(item)[axis % 4] <= bin,
                Cut::InTheMiddle => left.len() < self.run.len() / 2,
            };
            if goes_left {
                left.include(item);
                left.end += 1;
            } else {
                right.include(item);
                right.start -= 1;
                boxes.swap(left.end, right.start);
            }
        }
        self.sides = [left, right];
    }
}
