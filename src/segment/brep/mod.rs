//! A mesh's boundary representation: its faces, the edges where they meet, and its holes.

mod chains;
mod curve;
mod drawing;
mod edge;
mod holes;
mod tangent_chain;

use super::cad::{Figures, Segmentation, Source, Tolerances};
use crate::error::Result;
use crate::memory::{self, TryGrow};
use crate::order;
use crate::topology::HalfEdge;
use crate::work::Budget;
use chains::{Chains, NONE};
pub use curve::{Circle, Curve};
pub use drawing::{Drawing, DrawingBuild};
pub use edge::MeshEdge;
use holes::MeshHole;

const COST_OF_A_SIDE: usize = 40;

/// In the mesh's own space, after its distortion. Each list is ascending by id.
#[derive(Default)]
pub struct Brep {
    pub faces: Vec<Figures>,
    pub edges: Vec<MeshEdge>,
    pub holes: Vec<MeshHole>,
    /// An index into `faces` for each triangle, and into `edges` for each half-edge. `NONE` for a hidden triangle, and
    /// inside a face.
    face_of: Vec<u32>,
    edge_of: Vec<u32>,
}

impl Brep {
    /// None for a half-edge inside a face, or past the last.
    pub fn edge_at(&self, half_edge: HalfEdge) -> Option<&MeshEdge> {
        self.edges.get(*self.edge_of.get(half_edge.0 as usize)? as usize)
    }

    /// Indices into `faces`. That of a hidden triangle is past their end.
    pub fn face_of(&self) -> &[u32] {
        &self.face_of
    }
}

#[derive(Default)]
pub struct BrepBuild {
    brep: Brep,
    labelled: usize,
    /// It goes through the triangles twice; see `Chains::starts_at`.
    traced: usize,
}

impl BrepBuild {
    pub fn step(&mut self, source: &Source, faces: &mut Segmentation, budget: &mut Budget) -> Result<Option<Brep>> {
        let (brep, count) = (&mut self.brep, source.mesh.triangle_count());
        if brep.face_of.len() < count {
            (brep.face_of, brep.edge_of) = (memory::filled(NONE, count)?, memory::filled(NONE, count * 3)?);
        }
        while let Some(batch) = budget.next_batch(self.labelled, count, 1) {
            for triangle in batch {
                if brep.face_of[triangle] == NONE && !source.mesh.is_hidden(triangle as u32) {
                    let Some(face) = faces.step(source, triangle as u32, budget)? else { return Ok(None) };
                    face.triangles.iter().for_each(|&own| brep.face_of[own as usize] = brep.faces.len() as u32);
                    brep.faces.try_push(face.figures)?;
                }
                self.labelled += 1;
            }
        }
        while let Some(batch) = budget.next_batch(self.traced, if self.labelled < count { 0 } else { count * 2 }, 2) {
            self.traced = batch.end;
            budget.take(brep.trace(source, &faces.tolerances, batch)? * COST_OF_A_SIDE);
        }
        if self.traced < count * 2 {
            return Ok(None);
        }
        brep.sort()?;
        brep.holes = holes::holes(&brep.faces, &brep.edges)?;
        Ok(Some(std::mem::take(brep)))
    }
}

impl Brep {
    /// Adds the edges that start at some triangles. Returns how many sides they have.
    #[inline(never)]
    fn trace(&mut self, source: &Source, tolerances: &Tolerances, batch: std::ops::Range<usize>) -> Result<usize> {
        let (chains, count, mut sides) = (Chains { source, face_of: &self.face_of }, self.face_of.len(), 0);
        for next in batch {
            for own in HalfEdge::of((next % count) as u32) {
                if self.edge_of[own.0 as usize] != NONE || !chains.starts_at(own, next >= count) {
                    continue;
                }
                let chain = chains.follow(own, &mut self.edge_of)?;
                sides += chain.steps.len();
                for edge in edge::edges_along(source, tolerances, &self.faces, &chain)? {
                    for &side in &edge.sides {
                        self.edge_of[side.0 as usize] = self.edges.len() as u32;
                        for other in source.topology.surface_across(side) {
                            let slot = &mut self.edge_of[other.0 as usize];
                            *slot = if *slot == NONE { self.edges.len() as u32 } else { *slot };
                        }
                    }
                    self.edges.try_push(edge)?;
                }
            }
        }
        Ok(sides)
    }

    /// Names each edge for its lowest side, and puts the edges and the faces in order.
    fn sort(&mut self) -> Result<()> {
        let mut places = memory::zeroed::<u32>(self.faces.len())?;
        let mut faces = memory::with_capacity(self.faces.len())?;
        for old in order::ranked(self.faces.len(), &|at| self.faces[at].id.into())? {
            places[old] = faces.len() as u32;
            faces.push(self.faces[old]);
        }
        self.face_of.iter_mut().filter(|face| **face != NONE).for_each(|face| *face = places[*face as usize]);

        let (mut edges, mut numbers) =
            (memory::with_capacity(self.edges.len())?, memory::filled(NONE, self.edges.len())?);
        for (side, slot) in (0..).zip(&mut self.edge_of).filter(|(_, slot)| **slot != NONE) {
            let number = &mut numbers[*slot as usize];
            if *number == NONE {
                let edge = std::mem::take(&mut self.edges[*slot as usize]);
                let (face, beyond) = (places[edge.face as usize], edge.beyond.map(|face| places[face as usize]));
                *number = edges.len() as u32;
                edges.push(MeshEdge { id: side, face, beyond, ..edge });
            }
            *slot = *number;
        }
        (self.faces, self.edges) = (faces, edges);
        Ok(())
    }
}
