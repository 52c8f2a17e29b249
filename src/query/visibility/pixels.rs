//! A small f64 rasteriser that knows when it is uncertain. It finds what is nearest at pixel centres.

use std::ops::Range;

use glam::DVec2;

use crate::error::Result;
use crate::geom::Rect;
use crate::memory;
use crate::query::screen::screen_triangle::{Coverage, ScreenTriangle, WIDE, centres_between};

#[derive(Clone, Copy)]
struct Pixel {
    /// Of the pieces that certainly cover it, the one whose greatest depth is least.
    piece: u32,
    least: f64,
    greatest: f64,
    /// The least depth that any other piece may have.
    rival: f64,
}

const BLANK: Pixel = Pixel { piece: u32::MAX, least: f64::INFINITY, greatest: f64::INFINITY, rival: f64::INFINITY };

#[derive(Default)]
pub struct PixelBuffer {
    pixels: Vec<Pixel>,
    first_centre: DVec2,
    size: [usize; 2],
}

impl PixelBuffer {
    /// Chooses the nearest of the listed pieces at each wanted pixel centre, or calls `if_uncertain` with the centre.
    /// `rect` has whole-numbered corners.
    #[inline(never)]
    pub fn choose(
        &mut self,
        rect: Rect,
        (pieces, listed): (&mut [ScreenTriangle], &[Vec<u32>; 2]),
        wanted: &dyn Fn(DVec2) -> bool,
        if_uncertain: &mut dyn FnMut(DVec2) -> Result<()>,
    ) -> Result<()> {
        (self.first_centre, self.size) = (rect.min + 0.5, [rect.size().x as usize, rect.size().y as usize]);
        memory::refill(&mut self.pixels, BLANK, self.size[0] * self.size[1])?;
        for &index in listed.iter().flatten() {
            self.draw(pieces, index);
        }
        for (row, pixels) in self.pixels.chunks(self.size[0]).enumerate() {
            for (column, pixel) in pixels.iter().enumerate() {
                let centre = self.first_centre + DVec2::new(f64::from(column as i32), f64::from(row as i32));
                if pixel.rival > pixel.greatest {
                    let piece = &mut pieces[pixel.piece as usize];
                    piece.chosen = piece.chosen || wanted(centre);
                } else if pixel.rival < f64::INFINITY && wanted(centre) {
                    if_uncertain(centre)?;
                }
            }
        }
        Ok(())
    }

    #[inline]
    fn draw(&mut self, pieces: &[ScreenTriangle], index: u32) {
        let (piece, first, [width, height]) = (&pieces[index as usize], self.first_centre, self.size);
        let bounds = piece.bounds();
        let columns = centres_between(bounds.min.x - first.x, bounds.max.x - first.x, width);
        let rows = centres_between(bounds.min.y - first.y, bounds.max.y - first.y, height);
        if columns.is_empty() || rows.is_empty() {
            return;
        }
        let least_depth = piece.least_depth();
        let hides = |column: usize, row: usize| self.pixels[row * width + column].greatest < least_depth;
        let (left, right, bottom, top) = (columns.start, columns.end - 1, rows.start, rows.end - 1);
        let is_small = (columns.len() <= 2) & (rows.len() <= 2);
        if !(is_small & hides(left, bottom) & hides(right, bottom) & hides(left, top) & hides(right, top)) {
            self.fill(pieces, index, &Coverage::new(piece), [columns, rows]);
        }
    }

    /// Inlined, V8 would set the coverage up in the innermost loop.
    #[inline(never)]
    fn fill(&mut self, pieces: &[ScreenTriangle], index: u32, coverage: &Coverage, [columns, rows]: [Range<usize>; 2]) {
        let (piece, first, width) = (&pieces[index as usize], self.first_centre, self.size[0]);
        // The last piece that this one tied with, and whether they lie in one plane.
        let mut tie = (u32::MAX, false);
        for row in rows {
            let (y, mut columns) = (first.y + f64::from(row as i32), columns.clone());
            if columns.len() > WIDE {
                let bounds = piece.bounds();
                let (from, to) = coverage.narrow(y, y, bounds.min.x, bounds.max.x);
                columns = centres_between(from - first.x, to - first.x, width);
            }
            for column in columns {
                let pixel = &mut self.pixels[row * width + column];
                let edges = coverage.edges_at(DVec2::new(first.x + f64::from(column as i32), y));
                if !(coverage.may_cover(edges) & (coverage.least_depth <= pixel.greatest)) {
                    continue;
                }
                let (mut least, greatest) = coverage.depths(edges);
                if least <= pixel.greatest && pixel.least <= greatest && pixel.piece != u32::MAX {
                    let other = &pieces[pixel.piece as usize];
                    if tie.0 != pixel.piece {
                        tie = (pixel.piece, coverage.is_coplanar_with(other));
                    }
                    let loses = other.rank() <= piece.rank();
                    if tie.1 && (loses || greatest < f64::INFINITY) {
                        pixel.piece = if loses { pixel.piece } else { index };
                        continue;
                    }
                }
                if greatest < pixel.greatest {
                    (pixel.piece, pixel.greatest) = (index, greatest);
                    least = std::mem::replace(&mut pixel.least, least);
                }
                pixel.rival = if least < pixel.rival { least } else { pixel.rival };
            }
        }
    }
}
