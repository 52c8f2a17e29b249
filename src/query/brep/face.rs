//! The face that a CAD program would select.

use glam::DVec3;

use super::placed::Placed;
use crate::error::Result;
use crate::scene::{Scene, SetBuilder, TriangleSet};
use crate::segment::{FaceKind, Figures};
use crate::work::{Budget, finished};

#[derive(Debug, PartialEq)]
pub struct Face {
    pub set: TriangleSet,
    /// The caller's number for it, or else its lowest triangle.
    pub id: u32,
    pub kind: FaceKind,
    pub area: f64,
    /// A plane's centroid, the middle of a cylinder's axis, a cone's apex, or the centre of a sphere or torus.
    pub point: Option<DVec3>,
    pub axis: Option<DVec3>,
    pub radius: Option<f64>,
    pub is_concave: Option<bool>,
    /// How far it goes round its axis, in degrees.
    pub sweep: Option<f64>,
}

impl Face {
    /// What a hidden triangle gives.
    fn empty(id: u32) -> Self {
        let (set, kind) = (TriangleSet::default(), FaceKind::Other);
        Self { set, id, kind, area: 0.0, point: None, axis: None, radius: None, is_concave: None, sweep: None }
    }

    pub(super) fn new(placed: &Placed, figures: &Figures, set: TriangleSet) -> Self {
        use FaceKind::{Cone, Cylinder, Other, Plane, Sphere, Torus};
        let kind = figures.kind;
        let axis = match kind {
            Plane | Cone => Some(placed.direction(figures.axis)),
            Cylinder | Torus => Some(placed.axis(figures.axis)),
            Sphere | Other => None,
        };
        Self {
            set,
            id: figures.id,
            kind,
            area: figures.area * placed.scale * placed.scale,
            point: (kind != Other).then(|| placed.point(figures.point)),
            axis,
            radius: matches!(kind, Cylinder | Sphere | Torus).then_some(figures.radius * placed.scale),
            is_concave: (!matches!(kind, Plane | Other)).then_some(figures.is_concave),
            sweep: kind.has_sweep().then_some(figures.sweep),
        }
    }
}

pub fn step_toward_face(scene: &Scene, object: u32, seed: u32, budget: &mut Budget) -> Result<Option<Face>> {
    scene.check_triangle(object, seed)?;
    let (placed, mut set) = (Placed::new(scene, object)?, SetBuilder::default());
    if placed.shape.mesh().is_hidden(seed) {
        return Ok(Some(Face::empty(seed)));
    }
    let take = &mut |triangles: &[u32]| set.extend(object, triangles);
    let figures = placed.shape.step_toward_face(placed.distortion, seed, budget, take)?;
    figures.map(|figures| Ok(Face::new(&placed, &figures, set.finish()?))).transpose()
}

pub fn face(scene: &Scene, object: u32, seed: u32) -> Result<Face> {
    finished(step_toward_face(scene, object, seed, &mut Budget::unlimited()))
}
