//! All the faces, edges, holes and bodies of an object.

use glam::DVec3;

use super::edge::Edge;
use super::face::Face;
use super::placed::Placed;
use crate::error::Result;
use crate::memory::{self, TryGrow};
use crate::scene::{Scene, SetBuilder, TriangleSet};
use crate::topology::MeshBody;

#[derive(Debug, PartialEq)]
pub struct Hole {
    /// Its face's id.
    pub face: u32,
    pub diameter: f64,
    pub depth: f64,
    /// The middle of its axis.
    pub point: DVec3,
    pub axis: DVec3,
    pub is_through: bool,
}

pub struct Parts {
    pub faces: Vec<Face>,
    pub edges: Vec<Edge>,
    pub holes: Vec<Hole>,
    /// Their volumes are in world units.
    pub bodies: Vec<MeshBody>,
}

pub fn parts(scene: &Scene, object: u32) -> Result<Parts> {
    let placed = Placed::new(scene, object)?;
    let brep = placed.brep()?;
    let mut members = memory::filled(Vec::new(), brep.faces.len())?;
    for (triangle, &face) in (0..).zip(brep.face_of()) {
        members.get_mut(face as usize).map_or(Ok(()), |own| own.try_push(triangle))?;
    }
    let faces =
        brep.faces.iter().zip(members).map(|(figures, own)| Face::new(&placed, figures, TriangleSet::of(object, own)));
    let mut edges = memory::with_capacity(brep.edges.len())?;
    for edge in &brep.edges {
        edges.push(Edge::new(&placed, &brep, edge)?);
    }
    let holes = brep.holes.iter().map(|hole| {
        let figures = &brep.faces[hole.face as usize];
        let (point, axis) = (placed.point(figures.point), placed.axis(figures.axis));
        let (diameter, depth) = (figures.radius * 2.0 * placed.scale, figures.height * placed.scale);
        Hole { face: figures.id, diameter, depth, point, axis, is_through: hole.is_through }
    });
    let mut bodies = placed.shape.topology()?.bodies(placed.shape.mesh())?;
    let growth = placed.scale.powi(3) * placed.distortion.map_or(1.0, |matrix| matrix.determinant().abs());
    bodies.iter_mut().filter_map(|body| body.volume.as_mut()).for_each(|volume| *volume *= growth);
    Ok(Parts { faces: memory::collected(faces)?, edges, holes: memory::collected(holes)?, bodies })
}

/// The bodies that some triangles of an object are in.
pub fn bodies_of(scene: &Scene, object: u32, triangles: &[u32], set: &mut SetBuilder) -> Result<()> {
    let shape = scene.get(object)?.1;
    let (topology, count) = (shape.topology()?, shape.mesh().triangle_count());
    let mut is_taken = memory::zeroed::<bool>(count)?;
    triangles.iter().for_each(|&triangle| is_taken[topology.body(triangle) as usize] = true);
    let mut members = memory::with_capacity(count)?;
    members
        .extend((0..count as u32).filter(|&own| is_taken[topology.body(own) as usize] && !shape.mesh().is_hidden(own)));
    set.extend(object, &members)
}
