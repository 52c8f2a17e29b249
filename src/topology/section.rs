//! The outline of a plane's cut through a solid, with its gaps closed. A cap is drawn from it and picked by it.

use glam::DVec3;

use super::loose_ends::pair_ends;
use super::{CutLine, Member, Solid};
use crate::bvh::Flow;
use crate::error::Result;
use crate::geom::{Bounds, Overlap, Plane, SKEW};
use crate::memory::{self, TryGrow};
use crate::order;

/// A half-line within a plane. Counting the lines that cross it tells whether its start is inside an outline.
#[derive(Clone, Copy)]
pub struct HalfLine {
    /// Both pass through its start. It lies in the first, and in what the second keeps.
    pub beside: Plane,
    ahead: Plane,
}

impl HalfLine {
    pub fn new(plane: &Plane, start: DVec3) -> Self {
        let normal = plane.unit_normal();
        let along = normal.cross(SKEW).try_normalize().unwrap_or(normal.any_orthonormal_vector());
        let [beside, ahead] = [normal.cross(along), along].map(|normal| Plane { normal, offset: -normal.dot(start) });
        Self { beside, ahead }
    }

    /// What a line adds to the winding number. An end that lies on the half-line counts as to one side of it.
    fn crossing(&self, [from, to]: [DVec3; 2]) -> i32 {
        let turn = i32::from(self.beside.height(from) < 0.0) - i32::from(self.beside.height(to) < 0.0);
        if turn != 0 && self.ahead.height(self.beside.crossing(from, to)) > 0.0 { turn } else { 0 }
    }
}

#[derive(Clone, Copy)]
pub struct Section<'a> {
    pub solid: &'a Solid,
    pub members: &'a [Member<'a>],
    /// In the coordinates that the members share. A face that lies in it counts as kept.
    pub plane: Plane,
}

impl Section<'_> {
    /// By ascending owner.
    pub fn outline(&self) -> Result<Vec<CutLine>> {
        self.closed_lines(None)
    }

    /// The owners whose caps hold a point of the plane, ascending.
    pub fn owners_at(&self, point: DVec3) -> Result<Vec<usize>> {
        let (half_line, mut owners) = (HalfLine::new(&self.plane, point), Vec::new());
        for own in self.closed_lines(Some(&half_line))?.chunk_by(|a, b| a.owner == b.owner) {
            if self.solid.is_inside(own.iter().map(|line| half_line.crossing(line.ends)).sum()) {
                owners.try_push(own[0].owner)?;
            }
        }
        Ok(owners)
    }

    fn closed_lines(&self, near: Option<&HalfLine>) -> Result<Vec<CutLine>> {
        let (mut lines, mut bridges) = (self.cut_lines(near)?, self.solid.bridges.borrow_mut());
        if self.solid.has_flaws && bridges.0 != self.plane {
            *bridges = (self.plane, self.find_bridges()?);
        }
        for bridge in bridges.1.iter().filter(|bridge| near.is_none_or(|near| near.crossing(bridge.ends) != 0)) {
            lines.try_push(*bridge)?;
        }
        by_owner(lines)
    }

    fn find_bridges(&self) -> Result<Vec<CutLine>> {
        let mut bridges = Vec::new();
        for own in by_owner(self.cut_lines(None)?)?.chunk_by(|a, b| a.owner == b.owner) {
            let ends = memory::collected((0..own.len() * 2).map(|end| own[end / 2].ends[end % 2]))?;
            for [from, to] in pair_ends(&ends, !self.solid.is_even_odd)? {
                if ends[from] != ends[to] {
                    bridges.try_push(CutLine { ends: [ends[from], ends[to]], owner: own[0].owner })?;
                }
            }
        }
        Ok(bridges)
    }

    /// Those of the triangles: all, or at least those that cross a half-line.
    fn cut_lines(&self, near: Option<&HalfLine>) -> Result<Vec<CutLine>> {
        let mut lines = Vec::new();
        for (index, &Member { mesh, tree, topology, shift }) in self.members.iter().enumerate() {
            // Welding moves a vertex by less than this.
            let margin = topology.hairline().widest * 2.0;
            let classify = &mut |bounds: &Bounds| {
                let bounds = Bounds { min: bounds.min + shift - margin, max: bounds.max + shift + margin };
                let is_near = near.is_none_or(|HalfLine { beside, ahead }| {
                    beside.classify(&bounds) == Overlap::Partial && ahead.classify(&bounds) != Overlap::Outside
                });
                if is_near && self.plane.classify(&bounds) == Overlap::Partial {
                    Overlap::Partial
                } else {
                    Overlap::Outside
                }
            };
            _ = tree.walk(classify, &mut |triangles, _| {
                for &triangle in triangles.iter().filter(|&&triangle| mesh.takes_part(triangle)) {
                    let corner = |vertex| mesh.vertices().offset(topology.welded(vertex)) + shift;
                    if let Some(ends) = cut(mesh.vertices_of(triangle).map(corner), &self.plane)
                        && let Some(owner) = self.solid.owner_of(self.members, index, triangle)
                    {
                        lines.try_push(CutLine { ends, owner })?;
                    }
                }
                Ok(Flow::Continue(()))
            })?;
        }
        Ok(lines)
    }
}

fn by_owner(lines: Vec<CutLine>) -> Result<Vec<CutLine>> {
    if lines.is_sorted_by_key(|line| line.owner) { Ok(lines) } else { order::sorted(&lines, &|line| line.owner as u64) }
}

fn cut(corners: [DVec3; 3], plane: &Plane) -> Option<[DVec3; 2]> {
    let mut ends = [None; 2];
    for (from, to) in [(0, 1), (1, 2), (2, 0)].map(|(from, to)| (corners[from], corners[to])) {
        let leaves = plane.height(to) < 0.0;
        if leaves != (plane.height(from) < 0.0) {
            // From the kept end, so that both triangles of an edge give the very same point.
            ends[usize::from(leaves)] = Some(if leaves { plane.crossing(from, to) } else { plane.crossing(to, from) });
        }
    }
    Some([ends[0]?, ends[1]?]).filter(|[from, to]| from != to)
}
