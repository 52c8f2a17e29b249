//! The edges that go on from one without a corner, such as the outline of a plate with rounded corners.

use glam::DVec3;

use super::{Brep, Curve, MeshEdge};
use crate::error::Result;
use crate::memory::{self, TryGrow};
use crate::topology::SMOOTH_COSINE;

/// The cosine of the most that true lines and arcs may turn where they join: 2 degrees.
const TANGENT: f64 = 0.9994;

impl MeshEdge {
    /// An end, and the direction in which the edge leaves it.
    fn end(&self, is_last: bool) -> (DVec3, DVec3) {
        let last = self.points.len() - 1;
        let [at, next] = if is_last { [last, last - 1] } else { [0, 1] }.map(|index| self.points[index]);
        let heading = match self.curve {
            Curve::Circle(circle) => (next - at).project_onto(circle.axis.cross(at - circle.centre)),
            _ => next - at,
        };
        (at, heading.normalize())
    }
}

impl Brep {
    /// The ids of the chain that an edge is in. Ends within `gap` meet. Sharp and tangent edges are not mixed.
    pub fn tangent_chain(&self, first: &MeshEdge, gap: f64) -> Result<Vec<u32>> {
        let (mut chain, mut is_taken) = (vec![first.id], memory::zeroed::<bool>(self.edges.len())?);
        let mut open = vec![(first, false), (first, true)];
        while let Some((edge, is_last)) = open.pop() {
            let ((at, heading), mut best) = (edge.end(is_last), (0.0, None));
            for (index, other) in self.edges.iter().enumerate() {
                for (is_last, end) in [(false, other.points[0]), (true, other.points[other.points.len() - 1])] {
                    if end.distance_squared(at) <= gap * gap && other.is_tangent() == first.is_tangent() {
                        let is_exact = edge.curve != Curve::Other && other.curve != Curve::Other;
                        let cosine = -heading.dot(other.end(is_last).1);
                        if cosine > best.0 && cosine >= if is_exact { TANGENT } else { SMOOTH_COSINE } {
                            best = (cosine, Some((index, is_last)));
                        }
                    }
                }
            }
            if let Some((index, is_last)) = best.1.filter(|&(index, _)| !std::mem::replace(&mut is_taken[index], true))
            {
                chain.try_push(self.edges[index].id)?;
                open.push((&self.edges[index], !is_last));
            }
        }
        Ok(chain)
    }
}
