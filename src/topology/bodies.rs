//! Bodies: each solid with the cavities inside it, and each connected sheet.

use super::{HalfEdge, Topology};
use crate::error::Result;
use crate::geom::area_vector;
use crate::memory::{self, TryGrow};
use crate::mesh::Mesh;

#[derive(Clone, Default)]
pub struct MeshBody {
    /// Ascending.
    pub triangles: Vec<u32>,
    /// In stored coordinates. None unless it is closed.
    pub volume: Option<f64>,
}

impl Topology {
    /// The outer shell of a triangle's body.
    pub fn body(&self, triangle: u32) -> u32 {
        let shell = self.shell(triangle);
        self.shells[shell as usize].cavity_of.unwrap_or(shell)
    }

    /// Ascending by their lowest triangles. A hidden triangle is in none.
    pub fn bodies(&self, mesh: &Mesh) -> Result<Vec<MeshBody>> {
        let (mut bodies, mut places) = (Vec::<MeshBody>::new(), memory::filled(usize::MAX, self.shells.len())?);
        let (mut is_met, mut measured) = (Vec::new(), 0);
        for triangle in 0..mesh.triangle_count() as u32 {
            if mesh.is_hidden(triangle) {
                // It is a shell of its own.
                measured += 1;
                continue;
            }
            let place = &mut places[self.body(triangle) as usize];
            if *place == usize::MAX {
                *place = bodies.len();
                bodies.try_push(MeshBody { triangles: Vec::new(), volume: Some(0.0) })?;
            }
            let body = &mut bodies[*place];
            body.triangles.try_push(triangle)?;
            // Shells are numbered by their first triangles.
            if self.shell(triangle) == measured {
                let shell = &self.shells[measured as usize];
                let sixfold = if shell.changes_winding {
                    self.rewound_volume(mesh, triangle, &mut is_met)?
                } else {
                    shell.volume
                };
                let own = sixfold.abs() / if shell.cavity_of.is_some() { -6.0 } else { 6.0 };
                body.volume =
                    body.volume.filter(|_| shell.border == 0.0 && shell.area > 0.0).map(|volume| volume + own);
                measured += 1;
            }
        }
        Ok(bodies)
    }

    /// Six times the volume of a shell, had all of it been wound as its first triangle is.
    fn rewound_volume(&self, mesh: &Mesh, first: u32, is_met: &mut Vec<bool>) -> Result<f64> {
        if is_met.is_empty() {
            *is_met = memory::zeroed(mesh.triangle_count())?;
        }
        let (anchor, mut volume, mut waiting) = (mesh.corners(first)[0], 0.0, vec![(first, 1.0)]);
        is_met[first as usize] = true;
        while let Some((triangle, sign)) = waiting.pop() {
            let corners = mesh.corners(triangle);
            volume += if self.is_degenerate(triangle) {
                0.0
            } else {
                (corners[0] - anchor).dot(area_vector(&corners)) * sign
            };
            for own in HalfEdge::of(triangle) {
                for other in self.across(own) {
                    if !std::mem::replace(&mut is_met[other.triangle() as usize], true) {
                        waiting
                            .try_push((other.triangle(), if self.are_opposed(own, other) { sign } else { -sign }))?;
                    }
                }
            }
        }
        Ok(volume)
    }
}
