//! A small f64 rasteriser that knows when it is in doubt. It finds what is nearest at pixel centres and centroids.

use glam::{DVec2, DVec3};

use super::facet::{Coverage, DEPTH_DOUBT, EDGE_DOUBT, Facet};
use crate::error::Result;
use crate::geom::Rect;
use crate::memory::TryGrow;

/// The centroids in a fuller cell are left to rays, since testing them all against all would be quadratic.
const CROWDED_CELL: u32 = 48;
const NO_FACET: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Pixel {
    /// Of the facets that certainly cover it, the one whose greatest depth is least.
    facet: u32,
    least: f64,
    greatest: f64,
    /// The least depth that any other facet may have.
    rival: f64,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Sight {
    Clear,
    Doubtful,
    Hidden,
}

#[derive(Clone, Copy)]
struct Centroid {
    point: DVec3,
    facet: u32,
    sight: Sight,
}

/// Facets wider than this many cells are narrowed row by row.
const WIDE: usize = 6;

#[derive(Default)]
pub struct Tile {
    pub facets: Vec<Facet>,
    origin: DVec2,
    size: DVec2,
    pixels: Vec<Pixel>,
    centroids: Vec<Centroid>,
    /// The centroids cell by cell, and where each cell's begin.
    binned: Vec<Centroid>,
    cell_starts: Vec<u32>,
}

impl Tile {
    pub fn reset(&mut self, pixels: Rect) {
        (self.origin, self.size) = (pixels.min, pixels.size());
        self.facets.clear();
        self.centroids.clear();
    }

    #[inline(always)]
    pub fn add_centroid(&mut self, facet: usize, point: DVec3) -> Result<()> {
        self.centroids.try_push(Centroid { point, facet: facet as u32, sight: Sight::Clear })
    }

    /// Chooses the nearest facet at each wanted pixel centre, or calls `in_doubt` with the centre.
    #[inline(never)]
    pub fn choose_at_pixels(
        &mut self,
        wanted: &dyn Fn(DVec2) -> bool,
        in_doubt: &mut dyn FnMut(DVec2) -> Result<()>,
    ) -> Result<()> {
        let (width, height) = (self.size.x as usize, self.size.y as usize);
        let blank = Pixel { facet: NO_FACET, least: f64::INFINITY, greatest: f64::INFINITY, rival: f64::INFINITY };
        refill(&mut self.pixels, blank, width * height)?;
        let first_centre = self.origin + 0.5;
        for (number, facet) in self.facets.iter().enumerate() {
            let bounds = facet.bounds();
            let columns = centres_between(bounds.min.x - first_centre.x, bounds.max.x - first_centre.x, width);
            let rows = centres_between(bounds.min.y - first_centre.y, bounds.max.y - first_centre.y, height);
            if columns.is_empty() || rows.is_empty() {
                continue;
            }
            let coverage = Coverage::new(facet);
            for row in rows {
                let (y, mut columns) = (first_centre.y + f64::from(row as i32), columns.clone());
                if columns.len() > WIDE {
                    let (from, to) = coverage.narrow(y, y, bounds.min.x, bounds.max.x);
                    columns = centres_between(from - first_centre.x, to - first_centre.x, width);
                }
                for column in columns {
                    let centre = DVec2::new(first_centre.x + f64::from(column as i32), y);
                    let edges = coverage.edges_at(centre);
                    if !coverage.may_cover(edges) {
                        continue;
                    }
                    let (mut least, greatest) = coverage.depths(edges);
                    let pixel = &mut self.pixels.as_mut_slice()[row * width + column];
                    if greatest < pixel.greatest {
                        (pixel.facet, pixel.greatest) = (number as u32, greatest);
                        least = std::mem::replace(&mut pixel.least, least);
                    }
                    pixel.rival = if least < pixel.rival { least } else { pixel.rival };
                }
            }
        }

        for (row, pixels) in self.pixels.chunks(width).enumerate() {
            for (column, pixel) in pixels.iter().enumerate() {
                let centre = first_centre + DVec2::new(f64::from(column as i32), f64::from(row as i32));
                if pixel.rival > pixel.greatest {
                    let facet = &mut self.facets.as_mut_slice()[pixel.facet as usize];
                    facet.chosen = facet.chosen || wanted(centre);
                } else if pixel.rival < f64::INFINITY && wanted(centre) {
                    in_doubt(centre)?;
                }
            }
        }
        Ok(())
    }

    /// Chooses the facets whose centroid nothing hides. `in_doubt` decides where the raster cannot.
    #[inline(never)]
    pub fn choose_at_centroids(&mut self, in_doubt: &mut dyn FnMut(&Facet) -> Sight) -> Result<()> {
        let facets = self.facets.as_slice();
        self.centroids.retain(|centroid| !facets[centroid.facet as usize].chosen);
        if self.centroids.is_empty() {
            return Ok(());
        }
        let grid = Grid::new(&self.centroids);
        self.bin_centroids(&grid)?;

        for (number, facet) in self.facets.iter().enumerate() {
            let bounds = facet.bounds();
            if !bounds.meets(grid.bounds) {
                continue;
            }
            shade(facet, bounds, number as u32, &grid, &self.cell_starts, &mut self.binned);
        }

        for centroid in self.binned.iter().chain(&self.centroids) {
            let facet = &mut self.facets.as_mut_slice()[centroid.facet as usize];
            let sight = if centroid.sight == Sight::Doubtful { in_doubt(facet) } else { centroid.sight };
            facet.chosen = sight == Sight::Clear;
        }
        Ok(())
    }

    /// Moves the centroids into `binned` by a counting sort. Those of crowded cells stay behind, as doubtful.
    fn bin_centroids(&mut self, grid: &Grid) -> Result<()> {
        const CROWDED: u32 = u32::MAX;
        let cell_count = grid.cells[0] * grid.cells[1];
        refill(&mut self.cell_starts, 0, cell_count + 1)?;
        let starts = self.cell_starts.as_mut_slice();
        self.centroids.iter().for_each(|centroid| starts[grid.cell_of(centroid)] += 1);
        let mut total = 0;
        for start in starts.iter_mut() {
            if *start > CROWDED_CELL {
                *start = CROWDED;
            } else {
                total += *start;
                *start = total;
            }
        }
        refill(&mut self.binned, self.centroids[0], total as usize)?;
        let binned = self.binned.as_mut_slice();
        self.centroids.retain_mut(|centroid| {
            let start = &mut starts[grid.cell_of(centroid)];
            if *start == CROWDED {
                centroid.sight = Sight::Doubtful;
                return true;
            }
            *start -= 1;
            binned[*start as usize] = *centroid;
            false
        });
        for cell in (0..cell_count).rev() {
            starts[cell] = starts[cell].min(starts[cell + 1]);
        }
        Ok(())
    }
}

/// Marks the centroids that a facet hides, or may hide.
#[inline(never)]
fn shade(facet: &Facet, bounds: Rect, number: u32, grid: &Grid, cell_starts: &[u32], centroids: &mut [Centroid]) {
    let coverage = Coverage::new(facet);
    let ([left, mut row], [right, top]) = (grid.cell_at(bounds.min), grid.cell_at(bounds.max));
    while row <= top {
        let (mut first, mut last) = (left, right);
        if right - left > WIDE {
            let low = grid.bounds.min.y + f64::from(row as i32) / grid.cells_per_pixel;
            let (from, to) = coverage.narrow(low, low + 1.0 / grid.cells_per_pixel, bounds.min.x, bounds.max.x);
            (first, last) = (grid.cell_at(DVec2::splat(from))[0], grid.cell_at(DVec2::splat(to))[0]);
        }
        let row_start = row * grid.cells[0];
        let (mut place, end) = (cell_starts[row_start + first] as usize, cell_starts[row_start + last + 1] as usize);
        while place < end {
            let centroid = &mut centroids[place];
            place += 1;
            // One branch that is seldom taken, in place of several that are a coin toss each.
            let point = centroid.point.truncate();
            let is_behind = (centroid.point.z >= coverage.least_depth) & (centroid.facet != number);
            if is_behind & coverage.may_cover(coverage.edges_at(point)) {
                let (least, greatest) = coverage.depths(coverage.edges_at(point));
                if greatest < centroid.point.z - DEPTH_DOUBT {
                    (centroid.sight, centroid.point.z) = (Sight::Hidden, f64::NEG_INFINITY);
                } else if least <= centroid.point.z && bounds.contains(point) {
                    centroid.sight = Sight::Doubtful;
                }
            }
        }
        row += 1;
    }
}

/// Square cells over the centroids, about one to a cell.
struct Grid {
    bounds: Rect,
    cells_per_pixel: f64,
    cells: [usize; 2],
}

impl Grid {
    fn new(centroids: &[Centroid]) -> Self {
        let bounds = centroids.iter().fold(Rect::EMPTY, |rect, centroid| rect.including(centroid.point.truncate()));
        let cells_per_pixel = (centroids.len() as f64).sqrt() / bounds.size().max_element().max(EDGE_DOUBT);
        let cells = bounds.size() * cells_per_pixel;
        Self { bounds, cells_per_pixel, cells: [cells.x as usize + 1, cells.y as usize + 1] }
    }

    #[inline(always)]
    fn cell_at(&self, point: DVec2) -> [usize; 2] {
        let cell = (point - self.bounds.min) * self.cells_per_pixel;
        [whole_part(cell.x, self.cells[0] - 1), whole_part(cell.y, self.cells[1] - 1)]
    }

    #[inline(always)]
    fn cell_of(&self, centroid: &Centroid) -> usize {
        let [column, row] = self.cell_at(centroid.point.truncate());
        row * self.cells[0] + column
    }
}

/// The whole numbers from `from` to `to` that are below `count`.
#[inline(always)]
fn centres_between(from: f64, to: f64, count: usize) -> std::ops::Range<usize> {
    whole_part(from.ceil(), count)..whole_part(to + 1.0, count)
}

/// Clamped to 0 and `most`. The signed cast is the fast one.
#[inline(always)]
fn whole_part(value: f64, most: usize) -> usize {
    let whole = value as i32;
    if whole < 0 {
        0
    } else if whole as usize > most {
        most
    } else {
        whole as usize
    }
}

fn refill<T: Clone>(values: &mut Vec<T>, value: T, len: usize) -> Result<()> {
    values.clear();
    values.make_room(len)?;
    values.resize(len, value);
    Ok(())
}
