//! Finds which triangles' centroids other triangles hide, through a grid over the centroids.

use glam::{DVec2, DVec3, Vec4};

use crate::error::Result;
use crate::geom::Rect;
use crate::memory;
use crate::query::screen::screen_triangle::{
    Coverage, Coverage4, DEPTH_ERROR, EDGE_ERROR, ScreenTriangle, WIDE, whole_part,
};

/// The centroids in a fuller cell are left to rays, since testing them all against all would be quadratic.
const CROWDED_CELL: u32 = 48;

#[derive(Clone, Copy)]
pub struct Centroid {
    /// Once it is found to be hidden, its depth is minus infinity.
    pub point: DVec3,
    pub piece: u32,
    /// Only a ray can tell.
    pub is_uncertain: bool,
}

impl Centroid {
    pub fn is_hidden(&self) -> bool {
        self.point.z == f64::NEG_INFINITY
    }

    /// Returns whether the piece hides it.
    #[inline]
    fn shade_by(&mut self, piece: &ScreenTriangle, coverage: &Coverage) -> bool {
        let (point, depth) = (self.point.truncate(), self.point.z);
        let edges = coverage.edges_at(point);
        let (least, greatest) = coverage.depths(edges);
        if greatest < depth - DEPTH_ERROR {
            self.point.z = f64::NEG_INFINITY;
        } else if least <= depth && coverage.may_cover(edges) && piece.bounds().contains(point) {
            // A surface that a point lies in does not hide it.
            let lies_in_it = (coverage.depth(edges) - depth).abs() <= coverage.coincidence() && !piece.is_edge_on();
            self.is_uncertain |= !lies_in_it;
        }
        self.is_hidden()
    }
}

/// A piece, made ready for the grid.
struct Shadow<'a> {
    piece: &'a ScreenTriangle,
    coverage: Coverage,
    /// The first and the last that it may touch.
    cells: [[usize; 2]; 2],
    coverage4: Coverage4,
    least_depth: f32,
    own: f32,
}

/// Cells are tall and narrow, since a row of them is one run of centroids, however many cells it has.
const CELL_DENSITY: DVec2 = DVec2::new(2.0, 0.5);
/// The columns and rows of cells in a block.
const BLOCK: [usize; 2] = [8, 2];

/// Cells over the centroids, about one to a cell.
#[derive(Default)]
pub struct CentroidGrid {
    corner: DVec3,
    cells_per_pixel: DVec2,
    cells: [usize; 2],
    /// The centroids cell by cell, and where each cell's begin. Those of crowded cells come after the last.
    binned: Vec<Centroid>,
    cell_starts: Vec<u32>,
    /// The same for `Coverage4`, four at a time: x, y and depth from the corner, and the bits of the piece's number.
    lanes: Vec<[Vec4; 4]>,
    /// For each block of cells, the greatest depth of a centroid that the near side of the surface has left in sight.
    deepest: Vec<f32>,
}

impl CentroidGrid {
    /// Returns the centroids in another order, with what the listed pieces do to them.
    #[inline(never)]
    pub fn shade(
        &mut self,
        centroids: &[Centroid],
        pieces: &[ScreenTriangle],
        [near, far]: &[Vec<u32>; 2],
    ) -> Result<&[Centroid]> {
        if centroids.is_empty() {
            return Ok(&[]);
        }
        let bounds = centroids.iter().fold(Rect::EMPTY, |rect, centroid| rect.including(centroid.point.truncate()));
        self.corner = bounds.min.extend(centroids[0].point.z);
        self.cells_per_pixel =
            CELL_DENSITY * (centroids.len() as f64).sqrt() / bounds.size().max_element().max(EDGE_ERROR);
        self.cells = (bounds.size() * self.cells_per_pixel).to_array().map(|cells| cells as usize + 1);
        self.bin(centroids)?;
        memory::refill(&mut self.lanes, [Vec4::NEG_INFINITY; 4], centroids.len().div_ceil(4))?;
        for (at, centroid) in self.binned.iter().enumerate() {
            let ([x, y, depth, owner], offset) = (&mut self.lanes[at / 4], (centroid.point - self.corner).as_vec3());
            (x[at % 4], y[at % 4], depth[at % 4]) = offset.into();
            owner[at % 4] = f32::from_bits(centroid.piece);
        }
        self.shade_by_all(pieces, near, false);
        self.find_deepest()?;
        self.shade_by_all(pieces, far, true);
        Ok(&self.binned)
    }

    #[inline(never)]
    fn shade_by_all(&mut self, pieces: &[ScreenTriangle], listed: &[u32], knows_deepest: bool) {
        for &index in listed {
            let piece = &pieces[index as usize];
            let cells = [self.cell_at(piece.bounds().min), self.cell_at(piece.bounds().max)];
            // Rounding keeps the order of depths.
            let least_depth = (piece.least_depth() - self.corner.z) as f32;
            if !(knows_deepest && self.is_behind_all(cells, least_depth)) {
                let coverage = Coverage::new(piece);
                let coverage4 = coverage.four_wide(self.corner.truncate());
                self.shade_by(&Shadow { piece, coverage, cells, coverage4, least_depth, own: f32::from_bits(index) });
            }
        }
    }

    fn find_deepest(&mut self) -> Result<()> {
        let blocks = self.block_at(self.cells) + 1;
        memory::refill(&mut self.deepest, f32::NEG_INFINITY, blocks)?;
        for centroid in self.binned.iter().filter(|centroid| !centroid.is_hidden()) {
            let (block, depth) =
                (self.block_at(self.cell_at(centroid.point.truncate())), centroid.point.z - self.corner.z);
            if depth as f32 > self.deepest[block] {
                self.deepest[block] = depth as f32;
            }
        }
        Ok(())
    }

    #[inline]
    fn is_behind_all(&self, [[left, bottom], [right, top]]: [[usize; 2]; 2], depth: f32) -> bool {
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

    /// A counting sort.
    fn bin(&mut self, centroids: &[Centroid]) -> Result<()> {
        const CROWDED: u32 = u32::MAX;
        let (cell_count, mut starts) = (self.cells[0] * self.cells[1], std::mem::take(&mut self.cell_starts));
        memory::refill(&mut starts, 0, cell_count + 1)?;
        for centroid in centroids {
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
        memory::refill(&mut self.binned, centroids[0], centroids.len())?;
        for centroid in centroids {
            let start = &mut starts[self.cell_of(centroid)];
            if *start == CROWDED {
                self.binned[total as usize] = Centroid { is_uncertain: true, ..*centroid };
                total += 1;
            } else {
                *start -= 1;
                self.binned[*start as usize] = *centroid;
            }
        }
        for cell in (0..cell_count).rev() {
            starts[cell] = starts[cell].min(starts[cell + 1]);
        }
        self.cell_starts = starts;
        Ok(())
    }

    /// Marks the centroids that a piece hides, or may hide. Inlined, V8 would set the shadow up in the innermost loop.
    #[inline(never)]
    fn shade_by(&mut self, shadow: &Shadow) {
        let Shadow { piece, coverage, coverage4, .. } = shadow;
        let [[left, bottom], [right, top]] = shadow.cells;
        let (least_depth, own) = (Vec4::splat(shadow.least_depth), Vec4::splat(shadow.own));
        for row in bottom..top + 1 {
            let (mut first, mut last) = (left, right);
            if right - left > 4 * WIDE {
                let bounds = piece.bounds();
                let low = self.corner.y + f64::from(row as i32) / self.cells_per_pixel.y;
                let (from, to) = coverage.narrow(low, low + 1.0 / self.cells_per_pixel.y, bounds.min.x, bounds.max.x);
                (first, last) = (self.cell_at(DVec2::splat(from))[0], self.cell_at(DVec2::splat(to))[0]);
            }
            let row_start = row * self.cells[0];
            let (start, end) =
                (self.cell_starts[row_start + first] as usize, self.cell_starts[row_start + last + 1] as usize);
            for four in start / 4..end.div_ceil(4) {
                let [x, y, depth, owner] = &mut self.lanes[four];
                let mut passed = (coverage4.passes(*x, *y) & depth.cmpge(least_depth) & owner.cmpne(own)).bitmask();
                while passed != 0 {
                    let lane = passed.trailing_zeros() as usize % 4;
                    if self.binned[4 * four + lane].shade_by(piece, coverage) {
                        depth[lane] = f32::NEG_INFINITY;
                    }
                    passed &= passed - 1;
                }
            }
        }
    }

    #[inline]
    fn cell_at(&self, point: DVec2) -> [usize; 2] {
        let cell = (point - self.corner.truncate()) * self.cells_per_pixel;
        [whole_part(cell.x, self.cells[0] - 1), whole_part(cell.y, self.cells[1] - 1)]
    }

    #[inline]
    fn cell_of(&self, centroid: &Centroid) -> usize {
        let [column, row] = self.cell_at(centroid.point.truncate());
        row * self.cells[0] + column
    }
}
