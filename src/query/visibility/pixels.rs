//! A small rasteriser that knows when it is uncertain. It finds what is nearest at pixel centres: in f32, four at a
//! time, and in f64 next to an edge or in a depth tie.

use glam::{BVec4A, DVec2, Vec4, Vec4Swizzles};

use super::coverage4::{Coverage4, WIDE, ends, whole_parts};
use super::pieces::Pieces;
use crate::error::Result;
use crate::geom::Rect;
use crate::memory;
use crate::query::screen::screen_triangle::Coverage;
use crate::view::View;

const BLANK: u32 = u32::MAX;
const LANES: Vec4 = Vec4::new(0.0, 1.0, 2.0, 3.0);

#[derive(Default)]
pub struct PixelBuffer {
    /// For each pixel, the bits of the number of a piece that certainly covers it, and the bounds of its depth.
    piece: Plane,
    least: Plane,
    greatest: Plane,
    /// The least depth of any other piece that may be before that one.
    rival: Plane,
    first_centre: DVec2,
    /// Its x and y as the pieces have them, twice; and so the width and the height.
    first: Vec4,
    size: Vec4,
    /// A row has room for three more than its pixels.
    stride: usize,
    /// The last two pieces that tied, and how that went for the first if they lie in one plane.
    tie: ([u32; 2], Option<Tie>),
}

#[derive(Clone, Copy, PartialEq)]
enum Tie {
    Won,
    Lost,
}

#[derive(Default)]
struct Plane(Vec<Vec4>);

impl Plane {
    #[inline(always)]
    fn values(&mut self) -> &mut [f32] {
        bytemuck::must_cast_slice_mut(&mut self.0)
    }
}

#[inline(always)]
fn four(values: &mut [f32], at: usize) -> &mut [f32; 4] {
    values[at..].first_chunk_mut().expect("a row has room for its last four")
}

#[inline(always)]
fn overwrite(lanes: BVec4A, old: &mut [f32; 4], new: Vec4) {
    *old = Vec4::select(lanes, new, Vec4::from_array(*old)).to_array();
}

impl PixelBuffer {
    /// Chooses the nearest of the listed pieces at each wanted pixel centre, or calls `if_uncertain` with the centre.
    /// `rect` has whole-numbered corners. Without `wanted`, all are.
    #[inline(never)]
    pub fn choose(
        &mut self,
        (rect, view): (Rect, &View),
        (pieces, listed): (&mut Pieces, [&[u32]; 2]),
        wanted: Option<&dyn Fn(DVec2) -> bool>,
        if_uncertain: &mut dyn FnMut(DVec2) -> Result<()>,
    ) -> Result<()> {
        let (width, height) = (rect.size().x as usize, rect.size().y as usize);
        (self.first_centre, self.stride, self.tie) = (rect.min + 0.5, width + 3, ([BLANK; 2], None));
        self.first = pieces.narrowed(self.first_centre.extend(0.0)).xyxy();
        self.size = rect.size().as_vec2().extend(0.0).extend(0.0).xyxy();
        let count = (self.stride * height).div_ceil(4);
        memory::refill(&mut self.piece.0, Vec4::splat(f32::from_bits(BLANK)), count)?;
        for depths in [&mut self.least, &mut self.greatest, &mut self.rival] {
            memory::refill(&mut depths.0, Vec4::INFINITY, count)?;
        }
        for row in 0..height {
            for depths in [&mut self.least, &mut self.greatest] {
                depths.values()[row * self.stride + width..][..3].fill(f32::NEG_INFINITY);
            }
        }
        for listed in listed {
            self.draw(pieces, listed, view);
        }
        let (nearest, greatest, rivals) = (self.piece.values(), self.greatest.values(), self.rival.values());
        for row in 0..height {
            for column in 0..width {
                let at = row * self.stride + column;
                let centre = || self.first_centre + DVec2::new(f64::from(column as i32), f64::from(row as i32));
                if rivals[at] > greatest[at] {
                    let piece = &mut pieces.all[nearest[at].to_bits() as usize];
                    piece.is_chosen = wanted.is_none_or(|wanted| piece.is_chosen || wanted(centre()));
                } else if rivals[at] < f32::INFINITY && wanted.is_none_or(|wanted| wanted(centre())) {
                    if_uncertain(centre())?;
                }
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn draw(&mut self, pieces: &Pieces, listed: &[u32], view: &View) {
        for &index in listed {
            let piece = &pieces.all[index as usize];
            let bounds = piece.bounds(pieces.slack);
            let span @ [left, bottom, right, top] = self.centres_between(ends(bounds.min, bounds.max));
            if (left >= right) | (bottom >= top) {
                continue;
            }
            if (right - left <= 4) & (top - bottom <= 3) {
                let (stride, greatest) = (self.stride, self.greatest.values());
                let mut depths = |row: usize| Vec4::from_array(*four(greatest, row * stride + left));
                let farthest = depths(bottom).max(depths((bottom + top) / 2)).max(depths(top - 1));
                if farthest.cmpge(bounds.min.zzzz()).bitmask() & ((1 << (right - left)) - 1) == 0 {
                    continue;
                }
            }
            self.fill(&Coverage4::new(piece, bounds, pieces.slack), &span, (pieces, index), view);
        }
    }

    /// The first column and row between two points that include some slack, and those after the last.
    #[inline(always)]
    fn centres_between(&self, ends: Vec4) -> [usize; 4] {
        whole_parts(ends - self.first + 1.0, self.size)
    }

    /// Inlined, V8 would set the coverage up in the innermost loop.
    #[inline(never)]
    fn fill(&mut self, coverage: &Coverage4, span: &[usize; 4], (pieces, index): (&Pieces, u32), view: &View) {
        let &[left, bottom, right, top] = span;
        for row in bottom..top {
            let (y, mut column, mut end) = (self.first.y + row as i32 as f32, left, right);
            if right - left > WIDE {
                let [from, _, to, _] = self.centres_between(coverage.narrow(y, y));
                (column, end) = (from.max(left), to.min(right));
            }
            while column < end {
                let at = row * self.stride + column;
                let own = coverage.at(LANES + (self.first.x + column as i32 as f32), Vec4::splat(y));
                let (least, greatest) = (four(self.least.values(), at), four(self.greatest.values(), at));
                let may_win = own.may_be_covered & own.least.cmple(Vec4::from_array(*greatest));
                let wins = own.are_covered & own.greatest.cmplt(Vec4::from_array(*least));
                overwrite(wins, least, own.least);
                overwrite(wins, greatest, own.greatest);
                overwrite(wins, four(self.piece.values(), at), Vec4::splat(f32::from_bits(index)));
                let mut doubts = (may_win & !wins).bitmask();
                if doubts != 0
                    && let ([piece, other], Some(tie)) = self.tie
                    && piece == index
                {
                    let nearest = four(self.piece.values(), at);
                    let tied = Vec4::from_array(*nearest).cmpeq(Vec4::splat(f32::from_bits(other)));
                    if tie == Tie::Won {
                        overwrite(tied & own.are_covered, nearest, Vec4::splat(f32::from_bits(index)));
                    }
                    doubts &= !if tie == Tie::Won { tied & own.are_covered } else { tied }.bitmask();
                }
                if doubts != 0 {
                    self.settle(doubts, [column, row], coverage, (pieces, index), view);
                }
                column += 4;
            }
        }
    }

    /// Draws in f64 those of the four pixels from a place on that `doubts` has a bit for.
    #[cold]
    #[inline(never)]
    fn settle(
        &mut self,
        doubts: u32,
        [column, row]: [usize; 2],
        coverage: &Coverage4,
        (pieces, index): (&Pieces, u32),
        view: &View,
    ) {
        let own = coverage.at(LANES + (self.first.x + column as f32), Vec4::splat(self.first.y + row as f32));
        for lane in (0..4).filter(|lane| doubts >> lane & 1 != 0) {
            let at = row * self.stride + column + lane;
            let other = self.piece.values()[at].to_bits();
            if other != BLANK && self.tie.0 != [index, other] {
                let (piece, rival) = (pieces.exact(index), pieces.exact(other));
                let tie = if rival.rank() <= piece.rank() { Tie::Lost } else { Tie::Won };
                self.tie = ([index, other], Coverage::new(&piece).is_coplanar_with(&rival).then_some(tie));
            }
            let wins = match self.tie.1.filter(|_| other != BLANK) {
                Some(Tie::Lost) => Some(false),
                Some(Tie::Won) if own.are_covered.bitmask() >> lane & 1 != 0 => Some(true),
                tie => {
                    let centre = self.first_centre + DVec2::new((column + lane) as f64, row as f64);
                    is_before(pieces, [index, other], tie.is_some(), centre, view)
                }
            };
            match wins {
                Some(false) => {}
                Some(true) => {
                    self.piece.values()[at] = f32::from_bits(index);
                    (self.least.values()[at], self.greatest.values()[at]) = (own.least[lane], own.greatest[lane]);
                }
                None => self.rival.values()[at] = self.rival.values()[at].min(own.least[lane]),
            }
        }
    }
}

/// Whether a piece covers a point and is before another that does. None where only a ray through the scene can tell.
fn is_before(pieces: &Pieces, [index, other]: [u32; 2], wins_tie: bool, point: DVec2, view: &View) -> Option<bool> {
    let piece = pieces.exact(index);
    let own = Coverage::new(&piece);
    let edges = own.edges_at(point);
    if !(own.may_cover(edges) && piece.bounds().contains(point)) {
        return Some(false);
    }
    if !own.covers(edges) {
        if !pieces.is_crossed(index, view, point) {
            return Some(false);
        }
        if piece.has_holes || piece.is_edge_on() || pieces.all[index as usize].is_cut {
            return None;
        }
    }
    if wins_tie || other == BLANK {
        return Some(true);
    }
    let other = Coverage::new(&pieces.exact(other));
    let lead = other.depth_at(point) - own.depth(edges);
    (lead.abs() > own.depth_error + other.depth_error).then_some(lead > 0.0)
}
