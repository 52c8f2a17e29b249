//! Where two faces meet, or a face ends.

use glam::DVec3;

use super::placed::Placed;
use crate::error::{Error, Result};
use crate::memory;
use crate::scene::{Scene, SetBuilder, TriangleSet};
use crate::segment::{Brep, Circle, Curve, MeshEdge};
use crate::topology::HalfEdge;

#[derive(Debug, PartialEq)]
pub struct Edge {
    /// Its lowest half-edge.
    pub id: u32,
    /// The ids of its faces, ascending. A border has only one.
    pub faces: (u32, Option<u32>),
    pub points: Vec<DVec3>,
    pub curve: Curve,
    pub length: f64,
    /// Through the material, in degrees.
    pub angle: Option<f64>,
}

impl Edge {
    pub fn new(placed: &Placed, brep: &Brep, edge: &MeshEdge) -> Result<Self> {
        let id = |face: u32| brep.faces[face as usize].id;
        let (own, beyond) = (id(edge.face), edge.beyond.map(id));
        let curve = match edge.curve {
            Curve::Circle(Circle { centre, axis, radius }) => Curve::Circle(Circle {
                centre: placed.point(centre),
                axis: placed.axis(axis),
                radius: radius * placed.scale,
            }),
            curve => curve,
        };
        Ok(Self {
            id: edge.id,
            faces: beyond.map_or((own, None), |beyond| (own.min(beyond), Some(own.max(beyond)))),
            points: memory::collected(edge.points.iter().map(|&point| placed.point(point)))?,
            curve,
            length: edge.length * placed.scale,
            angle: edge.angle,
        })
    }
}

fn check_side(placed: &Placed, side: u32) -> Result<HalfEdge> {
    let (object, count) = (placed.object, placed.shape.mesh().triangle_count() * 3);
    if side as usize >= count {
        return Err(Error::invalid(format!(
            "edge {side} is out of range: the triangles of object {object} have {count} sides"
        )));
    }
    Ok(HalfEdge(side))
}

/// Of any side that lies on it. None for a side inside a face.
pub fn edge(scene: &Scene, object: u32, side: u32) -> Result<Option<Edge>> {
    let placed = Placed::new(scene, object)?;
    let (side, brep) = (check_side(&placed, side)?, placed.brep()?);
    brep.edge_at(side).map(|edge| Edge::new(&placed, &brep, edge)).transpose()
}

/// Of the edge that a side lies on.
pub fn edge_id(scene: &Scene, object: u32, side: u32) -> Result<u32> {
    let placed = Placed::new(scene, object)?;
    let (half_edge, brep) = (check_side(&placed, side)?, placed.brep()?);
    let inside = || Error::invalid(format!("side {side} of object {object} is inside a face, and on no edge"));
    Ok(brep.edge_at(half_edge).ok_or_else(inside)?.id)
}

/// With each one's object. An id that names no edge, as it may once the vertices have moved, is passed over.
pub fn for_each_edge(scene: &Scene, set: &TriangleSet, visit: &mut dyn FnMut(u32, Edge) -> Result<()>) -> Result<()> {
    for entry in set.entries() {
        for &side in &entry.edges {
            edge(scene, entry.object, side)?.map_or(Ok(()), |edge| visit(entry.object, edge))?;
        }
    }
    Ok(())
}

/// An edge, and those that go on from it without a corner.
pub fn tangent_chain(scene: &Scene, object: u32, side: u32) -> Result<TriangleSet> {
    let (placed, mut set) = (Placed::new(scene, object)?, SetBuilder::default());
    let brep = placed.brep()?;
    if let Some(edge) = brep.edge_at(HalfEdge(side)) {
        let gap = placed.shape.connectivity()?.hairline().beside(edge.length);
        set.extend_edges(object, &brep.tangent_chain(edge, gap)?)?;
    }
    set.finish()
}
