//! Holes: concave cylinders that go all the way round.

use std::f64::consts::TAU;

use super::edge::MeshEdge;
use crate::error::Result;
use crate::memory::{self, TryGrow};
use crate::segment::cad::{FaceKind, Figures};

/// A hole has a floor where material closes in along this share of its circumference. A wall beside its mouth does less.
const FLOOR: f64 = 0.4;

pub struct MeshHole {
    /// The index of its face.
    pub face: u32,
    pub is_through: bool,
}

pub fn holes(faces: &[Figures], edges: &[MeshEdge]) -> Result<Vec<MeshHole>> {
    let mut floors = memory::zeroed::<f64>(faces.len())?;
    for edge in edges {
        let Some((beyond, angle)) = edge.beyond.zip(edge.angle) else { continue };
        for (own, other) in [(edge.face, beyond), (beyond, edge.face)] {
            let other = &faces[other as usize];
            let is_rounded =
                edge.is_tangent() && other.is_concave && matches!(other.kind, FaceKind::Sphere | FaceKind::Torus);
            floors[own as usize] += if angle > 180.0 || is_rounded { edge.length } else { 0.0 };
        }
    }
    let mut holes = Vec::new();
    for ((face, figures), floor) in (0..).zip(faces).zip(floors) {
        if figures.kind == FaceKind::Cylinder && figures.is_concave && figures.sweep == 360.0 {
            holes.try_push(MeshHole { face, is_through: floor < figures.radius * TAU * FLOOR })?;
        }
    }
    Ok(holes)
}
