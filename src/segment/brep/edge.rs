//! Makes edges of a chain: one, or one from each corner to the next.

use glam::DVec3;

use super::chains::{Chain, Step};
use super::curve::Curve;
use crate::error::Result;
use crate::geom::{area_vector, turn_cosine};
use crate::memory::{self, TryGrow};
use crate::segment::cad::{Figures, Source, Surface, Tolerances};
use crate::topology::{HalfEdge, SMOOTH_COSINE};

/// The cosine of the least turn at a corner: 40 degrees.
const CORNER: f64 = 0.766;
/// The outline of a free form is ragged, and has no corners, if more than four and this share of its points would be.
const RAGGED: usize = 8;
/// Two true surfaces are tangent within this many degrees, and a fit's error.
const TANGENT: f64 = 0.25;

#[derive(Default)]
pub struct MeshEdge {
    /// Its lowest half-edge, of either face.
    pub id: u32,
    /// Indices of faces. A border has nothing beyond it.
    pub face: u32,
    pub beyond: Option<u32>,
    /// The half-edges of `face` along it, in order.
    pub sides: Vec<HalfEdge>,
    /// The last is the first where it is closed.
    pub points: Vec<DVec3>,
    pub curve: Curve,
    pub length: f64,
    /// Through the material, in degrees.
    pub angle: Option<f64>,
}

impl MeshEdge {
    pub fn is_tangent(&self) -> bool {
        self.angle == Some(180.0)
    }
}

pub fn edges_along(
    source: &Source,
    tolerances: &Tolerances,
    faces: &[Figures],
    chain: &Chain,
) -> Result<Vec<MeshEdge>> {
    let sides = [Some(chain.face), chain.beyond].map(|face| faces[face? as usize].surface);
    let surfaces: Vec<Surface> = sides.into_iter().flatten().collect();
    let edge_of = |steps: &[Step], is_closed: bool| -> Result<MeshEdge> {
        let end = |(side, is_forward): Step, is_last: bool| {
            source.distorted(side.ends(source.mesh)[usize::from(is_forward == is_last)])
        };
        let mut points = memory::with_capacity(steps.len() + 1)?;
        points.extend(steps.iter().map(|&step| end(step, false)));
        points.push(if is_closed { points[0] } else { end(steps[steps.len() - 1], true) });
        let curve = Curve::through(&points, &surfaces, tolerances);
        let (length, angle) = (curve.length(&points), angle_at(source, steps[steps.len() / 2].0, sides));
        let sides = memory::collected(steps.iter().map(|step| step.0))?;
        Ok(MeshEdge { id: 0, face: chain.face, beyond: chain.beyond, sides, points, curve, length, angle })
    };

    let (whole, count, mut corners) = (edge_of(&chain.steps, chain.is_closed)?, chain.steps.len(), Vec::new());
    for at in (usize::from(!chain.is_closed)..count).filter(|_| whole.curve == Curve::Other) {
        if turn_cosine([(at + count - 1) % count, at, at + 1].map(|at| whole.points[at])) < CORNER {
            corners.try_push(at)?;
        }
    }
    if corners.is_empty() || (surfaces.is_empty() && corners.len() > (count / RAGGED).max(4)) {
        return Ok(vec![whole]);
    }
    let (mut steps, mut edges, first) =
        (memory::copied(&chain.steps)?, Vec::new(), if chain.is_closed { corners[0] } else { 0 });
    steps.rotate_left(first);
    let mut start = 0;
    for end in corners.into_iter().map(|corner| corner - first).filter(|&end| end > 0).chain([count]) {
        edges.try_push(edge_of(&steps[std::mem::replace(&mut start, end)..end], false)?)?;
    }
    Ok(edges)
}

/// From the true surfaces where there are any. A free form's facets lean, so beside one a gentle bend is a tangent.
fn angle_at(source: &Source, own: HalfEdge, surfaces: [Option<Surface>; 2]) -> Option<f64> {
    let other = source.topology.surface_across(own).next()?;
    let corners = [own, other].map(|side| side.corners(source.mesh).map(|corner| source.distorted(corner)));
    let [from, to, _] = corners[0];
    let is_apex = surfaces.iter().flatten().any(|surface| surface.is_pole(&surface.foot(from)));
    let normal = |side: usize| {
        let facet = area_vector(&corners[side]).normalize();
        let normal = surfaces[side].map_or(facet, |surface| surface.foot(if is_apex { to } else { from }).normal);
        normal * normal.dot(facet).signum()
    };
    let (first, second) = (normal(0), normal(1) * if source.topology.are_opposed(own, other) { 1.0 } else { -1.0 });
    let is_reversed = source.topology.is_inside_out(own.triangle()) != source.is_clockwise();
    let cross = first.cross(second);
    let bend = cross.length().atan2(first.dot(second)).to_degrees();
    let is_tangent =
        if surfaces.iter().all(Option::is_some) { bend < TANGENT } else { first.dot(second) >= SMOOTH_COSINE };
    let is_convex = (cross.dot(to - from) > 0.0) != is_reversed;
    Some(if is_tangent || !bend.is_finite() {
        180.0
    } else if is_convex {
        180.0 - bend
    } else {
        180.0 + bend
    })
}
