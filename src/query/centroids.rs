//! Finds which triangles' centroids other triangles hide, through a grid over the centroids.

use glam::{DVec2, DVec3};

use super::screen_triangle::{Coverage, DEPTH_ERROR, EDGE_ERROR, ScreenTriangle, WIDE, whole_part};
use crate::error::Result;
use crate::geom::Rect;
use crate::memory;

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
}

/// Square cells over the centroids, about one to a cell.
#[derive(Default)]
pub struct CentroidGrid {
    corner: DVec2,
    cells_per_pixel: f64,
    cells: [usize; 2],
    /// The centroids cell by cell, and where each cell's begin. Those of crowded cells come after the last.
    binned: Vec<Centroid>,
    cell_starts: Vec<u32>,
}

impl CentroidGrid {
    /// Returns the centroids in another order, with what the listed pieces do to them.
    #[inline(never)]
    pub fn shade(&mut self, centroids: &[Centroid], pieces: &[ScreenTriangle], listed: &[u32]) -> Result<&[Centroid]> {
        if centroids.is_empty() {
            return Ok(&[]);
        }
        let bounds = centroids.iter().fold(Rect::EMPTY, |rect, centroid| rect.including(centroid.point.truncate()));
        self.corner = bounds.min;
        self.cells_per_pixel = (centroids.len() as f64).sqrt() / bounds.size().max_element().max(EDGE_ERROR);
        self.cells = (bounds.size() * self.cells_per_pixel).to_array().map(|cells| cells as usize + 1);
        self.bin(centroids)?;
        for &index in listed {
            let piece = &pieces[index as usize];
            if piece.bounds().meets(bounds) {
                self.shade_by(piece, index);
            }
        }
        Ok(&self.binned)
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

    /// Marks the centroids that a piece hides, or may hide.
    #[inline]
    fn shade_by(&mut self, piece: &ScreenTriangle, index: u32) {
        let (coverage, bounds) = (Coverage::new(piece), piece.bounds());
        let ([left, bottom], [right, top]) = (self.cell_at(bounds.min), self.cell_at(bounds.max));
        for row in bottom..top + 1 {
            let (mut first, mut last) = (left, right);
            if right - left > WIDE {
                let low = self.corner.y + f64::from(row as i32) / self.cells_per_pixel;
                let (from, to) = coverage.narrow(low, low + 1.0 / self.cells_per_pixel, bounds.min.x, bounds.max.x);
                (first, last) = (self.cell_at(DVec2::splat(from))[0], self.cell_at(DVec2::splat(to))[0]);
            }
            let row_start = row * self.cells[0];
            let (start, end) =
                (self.cell_starts[row_start + first] as usize, self.cell_starts[row_start + last + 1] as usize);
            for centroid in self.binned.get_mut(start..end).unwrap_or_default() {
                // One branch that is seldom taken, in place of several that are a coin toss each.
                let (point, depth) = (centroid.point.truncate(), centroid.point.z);
                let edges = coverage.edges_at(point);
                if (depth >= coverage.least_depth) & (centroid.piece != index) & coverage.may_cover(edges) {
                    let (least, greatest) = coverage.depths(edges);
                    if greatest < depth - DEPTH_ERROR {
                        centroid.point.z = f64::NEG_INFINITY;
                    } else if least <= depth && bounds.contains(point) {
                        // A surface that a point lies in does not hide it.
                        let lies_in_it =
                            (coverage.depth(edges) - depth).abs() <= coverage.coincidence() && !piece.is_edge_on();
                        centroid.is_uncertain |= !lies_in_it;
                    }
                }
            }
        }
    }

    #[inline]
    fn cell_at(&self, point: DVec2) -> [usize; 2] {
        let cell = (point - self.corner) * self.cells_per_pixel;
        [whole_part(cell.x, self.cells[0] - 1), whole_part(cell.y, self.cells[1] - 1)]
    }

    #[inline]
    fn cell_of(&self, centroid: &Centroid) -> usize {
        let [column, row] = self.cell_at(centroid.point.truncate());
        row * self.cells[0] + column
    }
}
