//! The lines that a drawing of an object would show, triangle by triangle: borders, creases and section outlines.
//! Where the surface goes on across a T-junction or a hairline crack, there is none.

use glam::DVec3;

use crate::bvh::Flow;
use crate::error::Result;
use crate::geom::{Plane, area_vector, clip_line};
use crate::memory::TryGrow;
use crate::order;
use crate::query::dihedral::HalfPlane;
use crate::query::seams::{for_each_side_along, hairline};
use crate::query::twins::{ends_of, for_each_twin};
use crate::scene::Placed;

/// A triangle that is folded back further than this is a copy, or the back of a two-sided mesh, and says nothing.
const FOLDED: f64 = -0.9999;

/// Its ends, in stored coordinates.
pub type Line = (DVec3, DVec3);
pub type VisitLine<'a> = &'a mut dyn FnMut(Line) -> Result<()>;

/// What the triangles with the same edge say of a side.
#[derive(Clone, Copy, PartialEq)]
pub enum Joint {
    /// With the cosine of the bend.
    Smooth(f64),
    Crease,
    /// Nothing: it is a border or a seam.
    Open,
}

#[derive(Clone, Copy)]
pub struct FeatureLines<'a> {
    pub placed: Placed<'a>,
    /// In stored coordinates.
    pub clip: &'a [Plane],
    /// The cosine of the most that a smooth surface bends at an edge.
    pub flat: f64,
}

impl FeatureLines<'_> {
    pub fn ends(&self, side: u32) -> Line {
        ends_of(&self.placed.shape.mesh().corners(side / 3), side)
    }

    pub fn hairline(&self, (from, to): Line) -> f64 {
        hairline(self.placed.shape, from, to)
    }

    pub fn joint(&self, side: u32) -> Joint {
        let Some(own) = self.half_plane(side) else { return Joint::Smooth(1.0) };
        let mut joint = Joint::Open;
        for_each_twin(self.placed.shape, side, &mut |other| {
            joint = Some(self.joint_with(side, own, other)).filter(|&found| found != Joint::Open).unwrap_or(joint);
            if joint == Joint::Crease { Flow::Break(()) } else { Flow::Continue(()) }
        });
        joint
    }

    /// Visits the unclipped stretches of a side that are a border or a crease.
    pub fn on_side(&self, side: u32, visit: VisitLine) -> Result<()> {
        let line @ (from, to) = self.ends(side);
        let mut visit = |(from, to): Line| clip_line(from, to, self.clip).map_or(Ok(()), &mut *visit);
        let own = match (self.joint(side), self.half_plane(side)) {
            (Joint::Crease, _) => return visit(line),
            (Joint::Open, Some(own)) => own,
            _ => return Ok(()),
        };
        let least = 2.0 * self.hairline(line) / from.distance(to);
        let at = |share: f64| match share {
            _ if share <= least / 2.0 => from,
            _ if share >= 1.0 - least / 2.0 => to,
            _ => from + (to - from) * share,
        };
        let mut covered = vec![[1.0; 2]];
        for_each_side_along(self.placed.shape, side, &mut |other, shares| match self.joint_with(side, own, other) {
            Joint::Open => Ok(()),
            Joint::Smooth(_) => covered.try_push(shares),
            Joint::Crease => covered.try_push(shares).and_then(|()| visit((at(shares[0]), at(shares[1])))),
        })?;
        let mut reached = 0.0;
        for [start, end] in order::ranked(covered.len(), &|at| order::float_key(covered[at][0]))?.map(|at| covered[at])
        {
            if start - reached > least {
                visit((at(reached), at(start)))?;
            }
            reached = end.max(reached);
        }
        Ok(())
    }

    /// Visits the lines along which the clip planes cut a triangle.
    pub fn cuts(&self, corners: &[DVec3; 3], visit: VisitLine) -> Result<()> {
        for (index, plane) in self.clip.iter().enumerate() {
            let mut crossings = (0..3)
                .map(|side| ends_of(corners, side))
                .filter(|&(from, to)| plane.keeps(from) != plane.keeps(to))
                .map(|(from, to)| if plane.keeps(from) { plane.crossing(from, to) } else { plane.crossing(to, from) });
            if let Some((from, to)) = crossings.next().zip(crossings.next())
                && let Some((from, to)) = clip_line(from, to, &self.clip[..index])
                && let Some(line) = clip_line(from, to, &self.clip[index + 1..])
            {
                visit(line)?;
            }
        }
        Ok(())
    }

    /// Whether a side's triangle reaches no further from it than a crack may be wide, so that its normal may be noise.
    pub fn is_thin(&self, side: u32) -> bool {
        let line @ (from, to) = self.ends(side);
        area_vector(&self.placed.shape.mesh().corners(side / 3)).length() <= from.distance(to) * self.hairline(line)
    }

    fn joint_with(&self, side: u32, own: HalfPlane, other: u32) -> Joint {
        match self.half_plane(other).map(|other| own.bend_cosine(other)) {
            Some(cosine) if cosine >= self.flat => Joint::Smooth(cosine),
            // What lies on either side of a thin triangle is compared across it, as across a crack.
            Some(cosine) if cosine > FOLDED && !self.is_thin(other) => {
                if self.is_thin(side) {
                    Joint::Smooth(1.0)
                } else {
                    Joint::Crease
                }
            }
            _ => Joint::Open,
        }
    }

    fn half_plane(&self, side: u32) -> Option<HalfPlane> {
        let corners = self.placed.shape.mesh().fetcher().doubles(side / 3);
        HalfPlane::new(&corners, side as usize % 3, &self.placed.frame.to_world.matrix3)
    }
}
