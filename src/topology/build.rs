//! Works out a mesh's connectivity in steps.
//!
//! Vertices are welded, and the half-edges listed by their lower vertex. Those of one list that share the higher vertex
//! make a ring, which is nearly always a pair of twins. All else starts from the few rings that are not, so a closed
//! and clean mesh pays nothing for it.

use std::ops::Range;

use glam::{DVec3, Vec3A, Vec3Swizzles, Vec4};

use super::connectivity::{ASCENDS, DEGENERATE, NONE, TARGET};
use super::radial::link_round_edge;
use super::weld::{weld_exact, weld_near};
use super::{Connectivity, Crack, HalfEdge, SeamSearch, UnionFind};
use crate::error::Result;
use crate::geom::{Bounds, area_vector, exp2};
use crate::memory::{self, TryGrow};
use crate::mesh::Mesh;
use crate::order;
use crate::work::Budget;

/// A hairline crack is at most this share of its mesh's size, and of the length of the half-edge beside it.
const HAIRLINE: (f64, f64) = (2e-5, 0.02);
/// A mesh is no larger than this many times the median distance of its triangles from their middle.
const MOST_SPREAD: f64 = 64.0;

#[derive(Clone, Copy, Default)]
enum Stage {
    #[default]
    Start,
    Weld,
    List,
    Ring,
    FindBorders,
    Untangle,
    Hang,
    Stitch,
}

#[derive(Default)]
pub struct ConnectivityBuild {
    result: Connectivity,
    stage: Stage,
    /// How many of the stage's items are done.
    done: usize,
    /// The hash set of positions, and then the first half-edge in each welded vertex's list.
    heads: Vec<u32>,
    /// Each half-edge's higher vertex, and its flags.
    highs: Vec<u32>,
    /// For each vertex, the last list that had it as a higher end, and its first half-edge that did.
    latest: Vec<[u32; 2]>,
    has_welded_near: bool,
    /// A member of each ring that has more than two, or a degenerate triangle.
    tangled: Vec<HalfEdge>,
    /// Half-edges of degenerate triangles, each with one on its edge that it may hang on.
    hooks: Vec<[HalfEdge; 2]>,
    /// Joins each degenerate triangle, counted from 1, to those that it hangs on. The surface is 0.
    hung: UnionFind,
    borders: Vec<HalfEdge>,
    seams: SeamSearch,
}

impl ConnectivityBuild {
    pub fn step(&mut self, mesh: &Mesh, bounds: &Bounds, budget: &mut Budget) -> Result<Option<Connectivity>> {
        let (vertices, triangles) = (mesh.vertices().count(), mesh.triangle_count());
        loop {
            let (count, price) = match self.stage {
                Stage::Start => (0, 0),
                Stage::Weld | Stage::Ring => (vertices, 4),
                Stage::List => (triangles, 3),
                Stage::FindBorders => (triangles, 1),
                Stage::Untangle => (self.tangled.len(), 30),
                Stage::Hang => (self.hooks.len(), 10),
                Stage::Stitch => (self.borders.len(), SeamSearch::PRICE),
            };
            while let Some(batch) = budget.next_batch(self.done, count, price) {
                self.done = batch.end;
                match self.stage {
                    Stage::Start => {}
                    Stage::Weld => weld_exact(mesh.vertices(), batch, &mut self.result.welded, &mut self.heads),
                    Stage::List => self.list(mesh, batch)?,
                    Stage::Ring => self.ring(batch)?,
                    Stage::FindBorders => self.find_borders(batch)?,
                    Stage::Untangle => self.untangle(mesh, batch)?,
                    Stage::Hang => self.hang(batch)?,
                    Stage::Stitch => self.stitch(batch)?,
                }
            }
            if self.done < count {
                return Ok(None);
            }
            let Some(stage) = self.next_stage(mesh, bounds)? else { return Ok(Some(std::mem::take(&mut self.result))) };
            (self.stage, self.done) = (stage, 0);
        }
    }

    fn next_stage(&mut self, mesh: &Mesh, bounds: &Bounds) -> Result<Option<Stage>> {
        let (vertices, triangles, result) = (mesh.vertices().count(), mesh.triangle_count(), &mut self.result);
        Ok(Some(match self.stage {
            Stage::Start => {
                (result.size, result.hairline) = size_and_hairline(mesh, bounds);
                result.welded = memory::zeroed(vertices)?;
                self.heads = memory::filled(NONE, vertices + vertices / 2 + 1)?;
                Stage::Weld
            }
            Stage::Weld => {
                memory::refill(&mut self.heads, NONE, vertices)?;
                (result.links, self.tangled, self.borders) = Default::default();
                (result.links, self.highs) = (memory::zeroed(triangles * 3)?, memory::zeroed(triangles * 3)?);
                Stage::List
            }
            Stage::List => {
                self.latest = memory::filled([NONE; 2], vertices)?;
                Stage::Ring
            }
            Stage::Ring => {
                (self.heads, self.highs, self.latest) = Default::default();
                Stage::FindBorders
            }
            // Vertices that differ by rounding leave borders, so only those on one are compared by distance.
            Stage::FindBorders => {
                if !std::mem::replace(&mut self.has_welded_near, true)
                    && weld_near(mesh, bounds, &self.borders, &mut result.welded)?
                {
                    self.stage = Stage::Weld;
                    return self.next_stage(mesh, bounds);
                }
                Stage::Untangle
            }
            Stage::Untangle => {
                self.hung = UnionFind::new(if self.hooks.is_empty() { 0 } else { triangles + 1 })?;
                Stage::Hang
            }
            Stage::Hang => {
                let segments = self.borders.iter().map(|border| border.ends(mesh).map(DVec3::as_vec3));
                self.seams = SeamSearch::new(memory::collected(segments)?, result.hairline)?;
                Stage::Stitch
            }
            Stage::Stitch => return Ok(None),
        }))
    }

    #[inline(never)]
    fn list(&mut self, mesh: &Mesh, triangles: Range<usize>) -> Result<()> {
        let (fetcher, Connectivity { welded, links, hairline, .. }) = (mesh.fetcher(), &mut self.result);
        let (welded, links, heads, highs) = (&welded[..], &mut links[..], &mut self.heads[..], &mut self.highs[..]);
        let has_hidden = mesh.has_hidden();
        for triangle in triangles.start as u32..triangles.end as u32 {
            let [a, b, c] = fetcher.vertices_of(triangle);
            let (mut ends, mut flags) = ([welded[a as usize], welded[b as usize], welded[c as usize]], 0);
            let is_collapsed = ends[0] == ends[1] || ends[1] == ends[2] || ends[2] == ends[0];
            if has_hidden && mesh.is_hidden(triangle) {
                (ends, flags) = ([0; 3], DEGENERATE);
            } else if (is_collapsed || !is_plainly_wide(fetcher.lanes(triangle)))
                && let Some(longest) = longest_if_degenerate(mesh, triangle, is_collapsed, *hairline)
            {
                // It belongs with what lies along its whole length.
                self.tangled.try_extend(&[longest, longest.next(), longest.previous()])?;
                (ends, flags) = (if mesh.is_finite(triangle) { ends } else { [0; 3] }, DEGENERATE);
            }
            let first = triangle as usize * 3;
            let (links, highs) = (&mut links[first..first + 3], &mut highs[first..first + 3]);
            (links[0], highs[0]) = enlist(heads, triangle * 3, ends[0], ends[1], flags);
            (links[1], highs[1]) = enlist(heads, triangle * 3 + 1, ends[1], ends[2], flags);
            (links[2], highs[2]) = enlist(heads, triangle * 3 + 2, ends[2], ends[0], flags);
        }
        Ok(())
    }

    #[inline(never)]
    fn ring(&mut self, lows: Range<usize>) -> Result<()> {
        let (links, highs, latest) = (&mut self.result.links[..], &self.highs[..], &mut self.latest[..]);
        for low in lows {
            let mut own = self.heads[low];
            while own != NONE {
                let (high, mut onward) = (highs[own as usize], own);
                let [list, first] = &mut latest[(high & TARGET) as usize];
                if *list == low as u32 {
                    let link = &mut links[*first as usize];
                    (onward, *link) = (*link & TARGET, *link & !TARGET | own);
                    if onward != *first && links[onward as usize] & TARGET == *first {
                        self.tangled.try_push(HalfEdge(own))?;
                    }
                } else {
                    (*list, *first) = (low as u32, own);
                }
                own = std::mem::replace(&mut links[own as usize], onward | high & !TARGET);
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn find_borders(&mut self, triangles: Range<usize>) -> Result<()> {
        let first = triangles.start * 3;
        for (own, link) in (first as u32..).zip(&self.result.links[first..triangles.end * 3]) {
            if link & !ASCENDS == own {
                self.borders.try_push(HalfEdge(own))?;
            }
        }
        Ok(())
    }

    /// Takes the degenerate triangles out of some rings, and links what is left of each.
    #[inline(never)]
    fn untangle(&mut self, mesh: &Mesh, batch: Range<usize>) -> Result<()> {
        let (result, mut kept, mut degenerate) = (&mut self.result, Vec::new(), Vec::new());
        for &first in &self.tangled[batch] {
            kept.clear();
            degenerate.clear();
            let mut member = first;
            // A ring is opened as it is gone through, so a second visit finds nothing.
            while let Some(next) = result.plain_twin(member) {
                if result.is_degenerate(member.triangle()) { &mut degenerate } else { &mut kept }.try_push(member)?;
                result.link(member, member.0);
                member = next;
            }
            match kept[..] {
                [] => {}
                [only] => self.borders.try_push(only)?,
                [a, b] => [(a, b), (b, a)].into_iter().for_each(|(own, twin)| result.link(own, twin.0)),
                _ => link_round_edge(mesh, result, &kept)?,
            }
            for &own in &degenerate {
                self.hooks.try_push([own, *kept.iter().take(2).min().unwrap_or(&degenerate[0])])?;
            }
        }
        Ok(())
    }

    fn hang(&mut self, batch: Range<usize>) -> Result<()> {
        let result = &mut self.result;
        for &[own, host] in &self.hooks[batch] {
            let other = if result.is_degenerate(host.triangle()) { host.triangle() + 1 } else { 0 };
            if self.hung.join(own.triangle() + 1, other) {
                result.stitch(own, host, result.ascends(own) != result.ascends(host))?;
            }
        }
        Ok(())
    }

    fn stitch(&mut self, batch: Range<usize>) -> Result<()> {
        let Self { result, borders, seams, .. } = self;
        for at in batch {
            seams.along(at, &mut |other, seam| {
                if borders[at].triangle() == borders[other].triangle() {
                    return Ok(());
                }
                result.widest_crack = result.widest_crack.max(seam.width);
                result.stitch(borders[at], borders[other], seam.is_opposed)
            })?;
        }
        Ok(())
    }
}

/// Puts a half-edge in the list of its lower vertex. Returns its link, and its higher vertex with its flags.
#[inline(always)]
fn enlist(heads: &mut [u32], own: u32, from: u32, to: u32, flags: u32) -> (u32, u32) {
    let link = if from == to { own | flags } else { std::mem::replace(&mut heads[from.min(to) as usize], own) };
    (link, from.max(to) | flags | if from < to { ASCENDS } else { 0 })
}

fn size_and_hairline(mesh: &Mesh, bounds: &Bounds) -> (f64, Crack) {
    let count = mesh.triangle_count() * 3;
    let corner =
        |at: usize| if mesh.is_hidden(at as u32 / 3) { DVec3::NAN } else { mesh.corners(at as u32 / 3)[at % 3] };
    let middle = order::median_point(count, &corner);
    let spread = order::median_point(count, &|at| DVec3::splat(corner(at).distance(middle))).x;
    let diagonal = bounds.min.distance(bounds.max);
    let size = if spread > 0.0 { diagonal.min(spread * MOST_SPREAD) } else { diagonal };
    let rounding = (middle.abs().max_element() + size) * exp2(-22);
    (size, Crack { widest: size * HAIRLINE.0 + rounding, share: HAIRLINE.1 })
}

/// A test in f32 that nearly every triangle passes, and no degenerate one.
#[inline]
fn is_plainly_wide([a, b, c]: [Vec4; 3]) -> bool {
    let (first, second) = (Vec3A::from_vec4(b - a), Vec3A::from_vec4(c - a));
    let run = first.abs() + second.abs();
    let size = Vec3A::from_vec4(a).abs() + run;
    let blur = (run.yzx() * size.zxy() + run.zxy() * size.yzx()) * exp2(-20) as f32;
    // One coordinate that is not finite leaves one part of the cross product as it was.
    first.cross(second).abs().cmpgt(blur).any() && size.cmplt(Vec3A::INFINITY).all()
}

/// The longest half-edge of a triangle that has no normal, and that is so thin that its neighbours meet across it.
#[inline(never)]
fn longest_if_degenerate(mesh: &Mesh, triangle: u32, is_collapsed: bool, hairline: Crack) -> Option<HalfEdge> {
    let corners @ [a, b, c] = mesh.corners(triangle);
    let (lengths, area) = (DVec3::new(a.distance(b), b.distance(c), c.distance(a)), area_vector(&corners));
    let (run, step) = ((b - a).abs().max((c - a).abs()).max((c - b).abs()), a.abs().max(b.abs()).max(c.abs()));
    // Each part of the area vector is blurred only by the two axes that it is made from.
    let blur =
        DVec3::new(run.y * step.z + run.z * step.y, run.z * step.x + run.x * step.z, run.x * step.y + run.y * step.x)
            * exp2(-23);
    let longest = lengths.max_element();
    let is_sliver = area.abs().cmple(blur).all() && area.length() <= longest * hairline.beside(longest) / 2.0;
    (is_sliver || is_collapsed || !area.is_finite()).then(|| HalfEdge::of(triangle)[lengths.max_position()])
}
