//! The lines that a drawing of an object would show, triangle by triangle: its feature edges and its section's outline.

use glam::DVec3;

use crate::error::Result;
use crate::geom::{Plane, clip_line};
use crate::scene::Placed;
use crate::topology::{EdgeClassifier, HalfEdge};

/// Its ends, in stored coordinates.
pub type Line = (DVec3, DVec3);
pub type VisitLine<'a> = &'a mut dyn FnMut(Line) -> Result<()>;

#[derive(Clone, Copy)]
pub struct FeatureLines<'a> {
    pub placed: Placed<'a>,
    pub edges: EdgeClassifier<'a>,
    /// In stored coordinates.
    pub clip: &'a [Plane],
}

impl<'a> FeatureLines<'a> {
    pub fn new(placed: Placed<'a>, clip: &'a [Plane]) -> Result<Self> {
        Ok(Self { placed, edges: placed.shape.edges()?, clip })
    }

    pub fn hairline(&self, (from, to): Line) -> f64 {
        self.edges.connectivity.hairline().beside(from.distance(to))
    }

    /// Visits the unclipped stretches of a half-edge that are a border or a crease.
    pub fn along(&self, own: HalfEdge, visit: VisitLine) -> Result<()> {
        let [from, to] = own.ends(self.edges.mesh);
        let at = |share: f64| if share == 1.0 { to } else { from + (to - from) * share };
        self.edges.for_each_feature(own, &mut |[start, end]| {
            clip_line(at(start.0), at(end.0), self.clip).map_or(Ok(()), &mut *visit)
        })
    }

    /// Visits the lines along which the clip planes cut a triangle.
    pub fn cuts(&self, corners: &[DVec3; 3], visit: VisitLine) -> Result<()> {
        for (index, plane) in self.clip.iter().enumerate() {
            let mut crossings = (0..3)
                .map(|corner| (corners[corner], corners[(corner + 1) % 3]))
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
}
