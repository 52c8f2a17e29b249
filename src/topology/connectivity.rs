//! Which vertices are one, and which half-edges meet.

use super::{Crack, HalfEdge};
use crate::error::Result;
use crate::memory::TryGrow;

pub(super) const NONE: u32 = u32::MAX;
/// The bits of a link that hold a half-edge: its twin, or itself where it has none. Those above are flags.
pub(super) const TARGET: u32 = (1 << 29) - 1;
/// Its triangle has no area, or takes no part.
pub(super) const DEGENERATE: u32 = 1 << 29;
/// The target is its first stitch instead.
pub(super) const STITCHED: u32 = 1 << 30;
/// It runs from its lower welded vertex to its higher one.
pub(super) const ASCENDS: u32 = 1 << 31;

/// An entry in the list of what a half-edge meets, where that is more than a twin.
#[derive(Clone, Copy)]
struct Stitch {
    other: HalfEdge,
    next: u32,
    is_opposed: bool,
    is_twin: bool,
}

/// A triangle without area is no part of the surface: its neighbours meet each other across it, as across a crack.
/// It hangs on just one of them, directly or through others of its kind, so a flood takes it and gets nowhere by it.
#[derive(Default)]
pub struct Connectivity {
    pub(super) welded: Vec<u32>,
    pub(super) links: Vec<u32>,
    stitches: Vec<Stitch>,
    pub(super) hairline: Crack,
    pub(super) size: f64,
    pub(super) widest_crack: f64,
}

impl Connectivity {
    /// The lowest of the vertices at this one's place.
    #[inline]
    pub fn welded(&self, vertex: u32) -> u32 {
        self.welded[vertex as usize]
    }

    /// The one half-edge with the same welded ends. Where solids touch along an edge, it is that of the same solid.
    #[inline(never)]
    pub fn twin(&self, own: HalfEdge) -> Option<HalfEdge> {
        self.plain_twin(own).or_else(|| self.stitches(own).find(|stitch| stitch.is_twin).map(|stitch| stitch.other))
    }

    /// The twin, where a half-edge meets nothing else. Nearly all have one.
    #[inline]
    pub(super) fn plain_twin(&self, own: HalfEdge) -> Option<HalfEdge> {
        let link = self.links[own.index()];
        (link & STITCHED == 0 && link & TARGET != own.0).then_some(HalfEdge(link & TARGET))
    }

    /// All that it meets: its twin, those along a T-junction or a crack, and any triangle without area that hangs on
    /// it. Of a fin or of copies, on one edge, it meets those beside it and those that continue it best. It is mutual.
    #[inline]
    pub fn across(&self, own: HalfEdge) -> impl Iterator<Item = HalfEdge> {
        let mut twin = self.plain_twin(own);
        let mut stitches = self.stitches(own);
        std::iter::from_fn(move || twin.take().or_else(|| stitches.next().map(|stitch| stitch.other)))
    }

    /// As `across`, without the triangles that have no area.
    pub fn surface_across(&self, own: HalfEdge) -> impl Iterator<Item = HalfEdge> {
        let mut across = self.across(own);
        std::iter::from_fn(
            #[inline(never)]
            move || across.find(|other| !self.is_degenerate(other.triangle())),
        )
    }

    /// Whether two half-edges that meet run against each other, as they do where the winding agrees.
    #[inline]
    pub fn are_opposed(&self, a: HalfEdge, b: HalfEdge) -> bool {
        let (first, second) = (self.links[a.index()], self.links[b.index()]);
        if first & STITCHED == 0 {
            (first ^ second) & ASCENDS != 0
        } else {
            self.stitch_between(a, b).is_some_and(|stitch| stitch.is_opposed)
        }
    }

    /// Whether a triangle takes no part, or is no wider than the rounding of its corners, so that it has no normal.
    #[inline]
    pub fn is_degenerate(&self, triangle: u32) -> bool {
        self.links[triangle as usize * 3] & DEGENERATE != 0
    }

    /// Of those that were stitched, in stored coordinates.
    pub fn widest_crack(&self) -> f64 {
        self.widest_crack
    }

    /// The cracks that are no gaps.
    pub fn hairline(&self) -> Crack {
        self.hairline
    }

    /// The mesh's diagonal, as far as a few strays do not stretch it.
    pub fn size(&self) -> f64 {
        self.size
    }

    #[inline]
    fn stitches(&self, own: HalfEdge) -> impl Iterator<Item = &Stitch> {
        let link = self.links[own.index()];
        let mut at = if link & STITCHED == 0 { NONE } else { link & TARGET };
        std::iter::from_fn(move || self.stitches.get(at as usize).inspect(|stitch| at = stitch.next))
    }

    /// In the time of the shorter list.
    #[inline(never)]
    fn stitch_between(&self, a: HalfEdge, b: HalfEdge) -> Option<&Stitch> {
        let mut pairs = self.stitches(a).zip(self.stitches(b));
        pairs.find_map(|(of_a, of_b)| if of_a.other == b { Some(of_a) } else { (of_b.other == a).then_some(of_b) })
    }

    pub(super) fn link(&mut self, own: HalfEdge, target: u32) {
        self.links[own.index()] = self.links[own.index()] & !TARGET | target;
    }

    pub(super) fn ascends(&self, own: HalfEdge) -> bool {
        self.links[own.index()] & ASCENDS != 0
    }

    /// Makes two half-edges meet, unless they do. Each keeps its twin.
    pub(super) fn stitch(&mut self, a: HalfEdge, b: HalfEdge, is_opposed: bool) -> Result<()> {
        for own in [a, b] {
            if let Some(twin) = self.plain_twin(own) {
                self.add_stitch(own, twin, self.are_opposed(own, twin), true)?;
            }
        }
        if a != b && self.stitch_between(a, b).is_none() { self.add_stitch(a, b, is_opposed, false) } else { Ok(()) }
    }

    fn add_stitch(&mut self, a: HalfEdge, b: HalfEdge, is_opposed: bool, is_twin: bool) -> Result<()> {
        for (own, other) in [(a, b), (b, a)] {
            let link = self.links[own.index()];
            let next = if link & STITCHED == 0 { NONE } else { link & TARGET };
            self.stitches.try_push(Stitch { other, next, is_opposed, is_twin })?;
            self.link(own, STITCHED | (self.stitches.len() as u32 - 1));
        }
        Ok(())
    }
}
