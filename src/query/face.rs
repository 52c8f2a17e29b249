//! The face that a CAD program would select, told in world space.

use glam::{DAffine3, DMat3, DVec3};

use crate::error::Result;
use crate::scene::{Scene, SetBuilder, TriangleSet};
use crate::segment::{FaceKind, Figures};
use crate::work::{Budget, finished};

/// A transform that is this near to keeping angles keeps them: it may have been worked out in f32.
const CONFORMAL: f64 = 1e-6;

#[derive(Debug, PartialEq)]
pub struct Face {
    pub set: TriangleSet,
    /// Its lowest triangle.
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

/// The part of a transform that changes shapes, which faces are looked for under, and the part that keeps angles.
fn split(mut to_world: DAffine3) -> (Option<DMat3>, DAffine3) {
    let (matrix, scale) = (to_world.matrix3, to_world.matrix3.x_axis.length_squared());
    let is_conformal =
        scale > 0.0 && (matrix.transpose() * matrix).abs_diff_eq(DMat3::IDENTITY * scale, scale * CONFORMAL);
    ((!is_conformal).then(|| std::mem::replace(&mut to_world.matrix3, DMat3::IDENTITY)), to_world)
}

/// The figures are in the shape's own space.
fn step(scene: &Scene, object: u32, seed: u32, budget: &mut Budget) -> Result<Option<(TriangleSet, Figures)>> {
    scene.check_triangle(object, seed)?;
    let (placement, shape) = scene.get(object)?;
    let (mut set, distortion) = (SetBuilder::default(), split(placement.to_world(shape)).0);
    let figures = shape.step_toward_face(distortion, seed, budget, &mut |triangles| set.extend(object, triangles))?;
    figures.map(|figures| Ok((set.finish()?, figures))).transpose()
}

pub fn step_toward_face(scene: &Scene, object: u32, seed: u32, budget: &mut Budget) -> Result<Option<TriangleSet>> {
    Ok(step(scene, object, seed, budget)?.map(|(set, _)| set))
}

pub fn face(scene: &Scene, object: u32, seed: u32) -> Result<Face> {
    use FaceKind::{Cone, Cylinder, Other, Plane, Sphere, Torus};
    let (set, figures) = finished(step(scene, object, seed, &mut Budget::unlimited()))?;
    let (placement, shape) = scene.get(object)?;
    let (distortion, to_world) = split(placement.to_world(shape));
    let (id, kind, scale) = (set.entries()[0].triangles[0], figures.kind, to_world.matrix3.x_axis.length());
    let is_mirrored = distortion.is_some_and(|matrix| matrix.determinant() < 0.0);

    let axis = to_world.transform_vector3(figures.axis).normalize();
    let is_reversed = match kind {
        Plane => is_mirrored,
        Cone => false,
        _ => axis[axis.abs().max_position()] < 0.0,
    };
    let is_curved = !matches!(kind, Plane | Other);
    let is_inside_out = is_curved && shape.topology()?.is_inside_out(id);
    Ok(Face {
        set,
        id,
        kind,
        area: figures.area * scale * scale,
        point: (kind != Other).then(|| to_world.transform_point3(figures.point)),
        axis: (!matches!(kind, Sphere | Other)).then_some(if is_reversed { -axis } else { axis } + 0.0),
        radius: matches!(kind, Cylinder | Sphere | Torus).then_some(figures.radius * scale),
        is_concave: is_curved.then_some(figures.faces_inward ^ is_mirrored ^ is_inside_out),
        sweep: kind.has_sweep().then_some(figures.sweep),
    })
}
