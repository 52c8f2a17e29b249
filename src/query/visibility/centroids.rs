//! Finds which triangles' centroids other triangles hide, through a grid over the centroids.

use glam::{Vec4, Vec4Swizzles};

use super::coverage4::{Coverage4, WIDE, ends, whole_parts};
use super::pieces::Pieces;
use crate::error::Result;
use crate::geom::Aabb;
use crate::memory::{self, TryGrow};
use crate::query::screen::screen_triangle::{Coverage, DEPTH_ERROR, EDGE_ERROR};

/// The centroids in a fuller cell are left to rays, since testing them all against all would be quadratic.
const CROWDED_CELL: u32 = 48;
/// Cells are tall and narrow, since a row of them is one run of centroids, however many cells it has.
const CELL_DENSITY: Vec4 = Vec4::new(2.0, 0.5, 2.0, 0.5);
/// The columns and rows of cells in a block.
const BLOCK: [usize; 2] = [8, 2];

/// Its place, as the pieces have theirs, and the bits of its piece's number.
#[derive(Clone, Copy)]
pub struct Centroid(pub Vec4);

impl Centroid {
    #[inline]
    pub fn new(point: Vec4, piece: u32) -> Self {
        Self(point.with_w(f32::from_bits(piece)))
    }

    #[inline]
    pub fn piece(self) -> u32 {
        self.0.w.to_bits()
    }

    /// Its x and y, twice.
    #[inline]
    pub fn place(self) -> Vec4 {
        self.0.xyxy()
    }
}

/// Cells over the centroids, about one to a cell.
#[derive(Default)]
pub struct CentroidGrid {
    /// These three have x and y twice.
    corner: Vec4,
    cells_per_pixel: Vec4,
    last_cell: Vec4,
    cells: [usize; 2],
    cell_starts: Vec<u32>,
    /// The centroids cell by cell, four at a time: x, y, depth and piece. A hidden one's depth is minus infinity.
    lanes: Vec<[Vec4; 4]>,
    /// For each block of cells, the greatest depth of a centroid that the near side of the surface has left in sight.
    deepest: Vec<f32>,
}

impl CentroidGrid {
    /// Keeps the centroids that the listed pieces do not hide for certain, and marks the pieces whose own are in doubt.
    #[inline(never)]
    pub fn shade(
        &mut self,
        centroids: &mut Vec<Centroid>,
        pieces: &mut Pieces,
        [near, far]: [&[u32]; 2],
    ) -> Result<()> {
        if centroids.is_empty() {
            return Ok(());
        }
        let Aabb { min, max } =
            centroids.iter().fold(Aabb::EMPTY, |bounds, it| bounds.union(Aabb { min: it.place(), max: it.place() }));
        self.corner = min;
        self.cells_per_pixel =
            CELL_DENSITY * (centroids.len() as f32).sqrt() / (max - min).max_element().max(EDGE_ERROR as f32);
        self.last_cell = ((max - min) * self.cells_per_pixel).floor();
        self.cells = [self.last_cell.x as usize + 1, self.last_cell.y as usize + 1];
        self.bin(centroids, pieces)?;
        self.shade_by_all(pieces, near, false);
        let (blocks, mut deepest) = (self.block_at(self.cells) + 1, std::mem::take(&mut self.deepest));
        memory::refill(&mut deepest, f32::NEG_INFINITY, blocks)?;
        self.for_each_in_sight(&mut |centroid| {
            let [column, row, ..] = self.cells_at(centroid.place());
            let deepest = &mut deepest[self.block_at([column, row])];
            *deepest = if centroid.0.z > *deepest { centroid.0.z } else { *deepest };
        });
        self.deepest = deepest;
        self.shade_by_all(pieces, far, true);
        // It had room for all of them.
        self.for_each_in_sight(&mut |centroid| centroids.push(centroid));
        Ok(())
    }

    fn for_each_in_sight(&self, visit: &mut dyn FnMut(Centroid)) {
        for [x, y, depth, piece] in &self.lanes {
            let mut left = depth.cmpgt(Vec4::NEG_INFINITY).bitmask();
            while left != 0 {
                let lane = left.trailing_zeros() as usize % 4;
                let of = |values: &Vec4| values.as_ref()[lane];
                visit(Centroid(Vec4::new(of(x), of(y), of(depth), of(piece))));
                left &= left - 1;
            }
        }
    }

    #[inline(never)]
    fn shade_by_all(&mut self, pieces: &mut Pieces, listed: &[u32], knows_deepest: bool) {
        for &index in listed {
            let piece = &pieces.all[index as usize];
            let bounds = piece.bounds(pieces.slack);
            let cells = self.cells_at(ends(bounds.min, bounds.max));
            if !(knows_deepest && self.is_behind_all(cells, bounds.min.z)) {
                self.shade_by(&Coverage4::new(piece, bounds, pieces.slack), &cells, pieces, index);
            }
        }
    }

    #[inline]
    fn is_behind_all(&self, [left, bottom, right, top]: [usize; 4], depth: f32) -> bool {
        let is_behind = |cell| self.deepest[self.block_at(cell)] < depth;
        let is_small = (right - left <= BLOCK[0]) & (top - bottom <= BLOCK[1]);
        is_small
            & is_behind([left, bottom])
            & is_behind([right, bottom])
            & is_behind([left, top])
            & is_behind([right, top])
    }

    #[inline]
    fn block_at(&self, [column, row]: [usize; 2]) -> usize {
        row / BLOCK[1] * (self.cells[0] / BLOCK[0] + 1) + column / BLOCK[0]
    }

    /// A counting sort. Those of crowded cells stay in `centroids`.
    #[inline(never)]
    fn bin(&mut self, centroids: &mut Vec<Centroid>, pieces: &mut Pieces) -> Result<()> {
        const CROWDED: u32 = u32::MAX;
        let (cell_count, mut starts) = (self.cells[0] * self.cells[1], std::mem::take(&mut self.cell_starts));
        memory::refill(&mut starts, 0, cell_count + 1)?;
        for &centroid in &*centroids {
            starts[self.cell_of(centroid)] += 1;
        }
        let mut total = 0;
        for start in &mut starts {
            if *start > CROWDED_CELL {
                *start = CROWDED;
            } else {
                total += *start;
                *start = total;
            }
        }
        memory::refill(&mut self.lanes, [Vec4::NEG_INFINITY; 4], total.div_ceil(4) as usize)?;
        let mut crowded = Vec::new();
        for &centroid in &*centroids {
            let start = &mut starts[self.cell_of(centroid)];
            if *start == CROWDED {
                pieces.all[centroid.piece() as usize].needs_ray = true;
                crowded.try_push(centroid)?;
            } else {
                *start -= 1;
                let ([x, y, depth, piece], lane) = (&mut self.lanes[*start as usize / 4], *start as usize % 4);
                (x.as_mut()[lane], y.as_mut()[lane], depth.as_mut()[lane], piece.as_mut()[lane]) = centroid.0.into();
            }
        }
        if !crowded.is_empty() {
            for cell in (0..cell_count).rev() {
                starts[cell] = starts[cell].min(starts[cell + 1]);
            }
        }
        self.cell_starts = starts;
        centroids.clear();
        centroids.try_extend(&crowded)
    }

    /// Marks the centroids that a piece hides, or may hide. Inlined, V8 would set the coverage up in the inner loop.
    #[inline(never)]
    fn shade_by(&mut self, coverage: &Coverage4, cells: &[usize; 4], pieces: &mut Pieces, index: u32) {
        let &[left, bottom, right, top] = cells;
        for row in bottom..top + 1 {
            let (mut first, mut last) = (left, right);
            if right - left > 2 * WIDE {
                // A little more than the row, for the rounding of a cell's number.
                let (height, margin) = (1.0 / self.cells_per_pixel.y, pieces.slack.y);
                let low = self.corner.y + row as i32 as f32 * height;
                [first, _, last, _] = self.cells_at(coverage.narrow(low - margin, low + height + margin));
                (first, last) = (first.max(left), last.min(right));
            }
            let row_start = row * self.cells[0];
            let (start, end) =
                (self.cell_starts[row_start + first] as usize, self.cell_starts[row_start + last + 1] as usize);
            for four in start / 4..end.div_ceil(4) {
                let [x, y, depth, owner] = &mut self.lanes[four];
                let own = coverage.at(*x, *y);
                *depth = Vec4::select(own.are_covered & own.greatest.cmplt(*depth), Vec4::NEG_INFINITY, *depth);
                let is_other = owner.cmpne(Vec4::splat(f32::from_bits(index)));
                let doubts = (own.may_be_covered & own.least.cmple(*depth) & is_other).bitmask();
                if doubts != 0 {
                    settle(doubts, depth, owner, pieces, index);
                }
            }
        }
    }

    #[inline]
    fn cells_at(&self, ends: Vec4) -> [usize; 4] {
        whole_parts((ends - self.corner) * self.cells_per_pixel, self.last_cell)
    }

    #[inline]
    fn cell_of(&self, centroid: Centroid) -> usize {
        let [column, row, ..] = self.cells_at(centroid.place());
        row * self.cells[0] + column
    }
}

/// Shades in f64 those of four centroids that `doubts` has a bit for.
#[cold]
#[inline(never)]
fn settle(doubts: u32, depths: &mut Vec4, owners: &Vec4, pieces: &mut Pieces, index: u32) {
    let piece = pieces.exact(index);
    let coverage = Coverage::new(&piece);
    for lane in (0..4).filter(|lane| doubts >> lane & 1 != 0) {
        let centroid = pieces.centroid(owners[lane].to_bits());
        let (point, depth) = (centroid.truncate(), centroid.z);
        let edges = coverage.edges_at(point);
        let (least, greatest) = coverage.depths(edges);
        if greatest < depth - DEPTH_ERROR {
            depths[lane] = f32::NEG_INFINITY;
        } else if least <= depth && coverage.may_cover(edges) && piece.bounds().contains(point) {
            // A surface that a point lies in does not hide it.
            let lies_in_it = (coverage.depth(edges) - depth).abs() <= coverage.coincidence() && !piece.is_edge_on();
            pieces.all[owners[lane].to_bits() as usize].needs_ray |= !lies_in_it;
        }
    }
}
