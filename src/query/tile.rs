//! A small f64 rasteriser that knows when it is in doubt. It finds what is nearest at pixel centres and centroids.

use glam::{DVec2, DVec3};

use super::screen_triangle::{Coverage, DEPTH_ERROR, EDGE_ERROR, ScreenTriangle};
use crate::error::Result;
use crate::geom::Rect;
use crate::memory::TryGrow;

/// The centroids in a fuller cell are left to rays, since testing them all against all would be quadratic.
const CROWDED_CELL: u32 = 48;
const NO_PIECE: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Pixel {
    /// Of the pieces that certainly cover it, the one whose greatest depth is least.
    piece: u32,
    least: f64,
    greatest: f64,
    /// The least depth that any other piece may have.
    rival: f64,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Sight {
    Clear,
    Uncertain,
    Hidden,
}

#[derive(Clone, Copy)]
struct Centroid {
    point: DVec3,
    piece: u32,
    sight: Sight,
}

/// Facets wider than this many cells are narrowed row by row.
const WIDE: usize = 6;

#[derive(Default)]
pub struct Tile {
    pub pieces: Vec<ScreenTriangle>,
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
        self.pieces.clear();
        self.centroids.clear();
    }

    #[inline]
    pub fn add_centroid(&mut self, piece: usize, point: DVec3) -> Result<()> {
        self.centroids.try_push(Centroid { point, piece: piece as u32, sight: Sight::Clear })
    }

    /// Chooses the nearest piece at each wanted pixel centre, or calls `if_uncertain` with the centre.
    #[inline(never)]
    pub fn choose_at_pixels(
        &mut self,
        wanted: &dyn Fn(DVec2) -> bool,
        if_uncertain: &mut dyn FnMut(DVec2) -> Result<()>,
    ) -> Result<()> {
        let (width, height) = (self.size.x as usize, self.size.y as usize);
        let blank = Pixel { piece: NO_PIECE, least: f64::INFINITY, greatest: f64::INFINITY, rival: f64::INFINITY };
        refill(&mut self.pixels, blank, width * height)?;
        let first_centre = self.origin + 0.5;
        for (number, piece) in self.pieces.iter().enumerate() {
            let bounds = piece.bounds();
            let columns = centres_between(bounds.min.x - first_centre.x, bounds.max.x - first_centre.x, width);
            let rows = centres_between(bounds.min.y - first_centre.y, bounds.max.y - first_centre.y, height);
            if columns.is_empty() || rows.is_empty() {
                continue;
            }
            let coverage = Coverage::new(piece);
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
                    let pixel = &mut self.pixels[row * width + column];
                    if greatest < pixel.greatest {
                        (pixel.piece, pixel.greatest) = (number as u32, greatest);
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
                    let piece = &mut self.pieces[pixel.piece as usize];
                    piece.chosen = piece.chosen || wanted(centre);
                } else if pixel.rival < f64::INFINITY && wanted(centre) {
                    if_uncertain(centre)?;
                }
            }
        }
        Ok(())
    }

    /// Chooses the pieces whose centroid nothing hides. `if_uncertain` decides where the raster cannot.
    #[inline(never)]
    pub fn choose_at_centroids(&mut self, if_uncertain: &mut dyn FnMut(&ScreenTriangle) -> Sight) -> Result<()> {
        let pieces = self.pieces.as_slice();
        self.centroids.retain(|centroid| !pieces[centroid.piece as usize].chosen);
        if self.centroids.is_empty() {
            return Ok(());
        }
        let grid = CentroidGrid::new(&self.centroids);
        self.bin_centroids(&grid)?;

        for (number, piece) in self.pieces.iter().enumerate() {
            let bounds = piece.bounds();
            if !bounds.meets(grid.bounds) {
                continue;
            }
            shade(piece, bounds, number as u32, &grid, &self.cell_starts, &mut self.binned);
        }

        for centroid in self.binned.iter().chain(&self.centroids) {
            let piece = &mut self.pieces[centroid.piece as usize];
            let sight = if centroid.sight == Sight::Uncertain { if_uncertain(piece) } else { centroid.sight };
            piece.chosen = sight == Sight::Clear;
        }
        Ok(())
    }

    /// Moves the centroids into `binned` by a counting sort. Those of crowded cells stay behind, as doubtful.
    fn bin_centroids(&mut self, grid: &CentroidGrid) -> Result<()> {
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
                centroid.sight = Sight::Uncertain;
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

/// Marks the centroids that a piece hides, or may hide.
#[inline(never)]
fn shade(
    piece: &ScreenTriangle,
    bounds: Rect,
    number: u32,
    grid: &CentroidGrid,
    cell_starts: &[u32],
    centroids: &mut [Centroid],
) {
    let coverage = Coverage::new(piece);
    let ([left, mut row], [right, top]) = (grid.cell_at(bounds.min), grid.cell_at(bounds.max));
    while row <= top {
        let (mut first, mut last) = (left, right);
        if right - left > WIDE {
            let low = grid.bounds.min.y + f64::from(row as i32) / grid.cells_per_pixel;
            let (from, to) = coverage.narrow(low, low + 1.0 / grid.cells_per_pixel, bounds.min.x, bounds.max.x);
            (first, last) = (grid.cell_at(DVec2::splat(from))[0], grid.cell_at(DVec2::splat(to))[0]);
        }
        let row_start = row * grid.cells[0];
        let (mut at, end) = (cell_starts[row_start + first] as usize, cell_starts[row_start + last + 1] as usize);
        while at < end {
            let centroid = &mut centroids[at];
            at += 1;
            // One branch that is seldom taken, in place of several that are a coin toss each.
            let point = centroid.point.truncate();
            let is_behind = (centroid.point.z >= coverage.least_depth) & (centroid.piece != number);
            if is_behind & coverage.may_cover(coverage.edges_at(point)) {
                let (least, greatest) = coverage.depths(coverage.edges_at(point));
                if greatest < centroid.point.z - DEPTH_ERROR {
                    (centroid.sight, centroid.point.z) = (Sight::Hidden, f64::NEG_INFINITY);
                } else if least <= centroid.point.z && bounds.contains(point) {
                    centroid.sight = Sight::Uncertain;
                }
            }
        }
        row += 1;
    }
}

/// Square cells over the centroids, about one to a cell.
struct CentroidGrid {
    bounds: Rect,
    cells_per_pixel: f64,
    cells: [usize; 2],
}

impl CentroidGrid {
    fn new(centroids: &[Centroid]) -> Self {
        let bounds = centroids.iter().fold(Rect::EMPTY, |rect, centroid| rect.including(centroid.point.truncate()));
        let cells_per_pixel = (centroids.len() as f64).sqrt() / bounds.size().max_element().max(EDGE_ERROR);
        let cells = bounds.size() * cells_per_pixel;
        Self { bounds, cells_per_pixel, cells: [cells.x as usize + 1, cells.y as usize + 1] }
    }

    #[inline]
    fn cell_at(&self, point: DVec2) -> [usize; 2] {
        let cell = (point - self.bounds.min) * self.cells_per_pixel;
        [whole_part(cell.x, self.cells[0] - 1), whole_part(cell.y, self.cells[1] - 1)]
    }

    #[inline]
    fn cell_of(&self, centroid: &Centroid) -> usize {
        let [column, row] = self.cell_at(centroid.point.truncate());
        row * self.cells[0] + column
    }
}

/// The whole numbers from `from` to `to` that are below `count`.
fn centres_between(from: f64, to: f64, count: usize) -> std::ops::Range<usize> {
    whole_part(from.ceil(), count)..whole_part(to + 1.0, count)
}

/// Clamped to 0 and `most`. The signed cast is the fast one.
#[inline]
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
