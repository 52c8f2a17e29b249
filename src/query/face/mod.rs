//! The face that a CAD program would select, recovered from the triangles alone.
//!
//! A CAD program puts its vertices on the true surface. So surfaces are guessed round a seed, fitted to vertices, and
//! grown while those stay on them. What is found is kept with the shape.

mod evidence;
mod fit;
mod free_form;
mod guesses;
mod known;
mod patch;
mod recovery;
mod search;
mod simplest;
mod surface;
mod tessellation;

use glam::{DAffine3, DMat3, DVec3};

use crate::error::Result;
use crate::scene::{Scene, SetBuilder, TriangleSet};
use known::KnownFace;
use search::FaceSearch;
pub use surface::FaceKind;
use tessellation::Tessellation;

/// A transform that is this near to keeping angles keeps them: it may have been worked out in f32.
const CONFORMAL: f64 = 1e-6;

/// In world space.
#[derive(Debug)]
pub struct Face {
    pub set: TriangleSet,
    pub kind: FaceKind,
    /// A plane's centroid, the middle of a cylinder's axis, a cone's apex, or the centre of a sphere or torus.
    pub point: Option<DVec3>,
    pub axis: Option<DVec3>,
    pub radius: Option<f64>,
    pub is_concave: Option<bool>,
}

pub fn face(scene: &Scene, object: u32, seed: u32) -> Result<Face> {
    loop {
        if let Some(face) = step(scene, object, seed, &|mesh, known, to_world| describe(mesh, object, known, to_world))?
        {
            return Ok(face);
        }
    }
}

/// Works for a few milliseconds at most. None until enough calls have been made.
pub fn step_toward_face(scene: &Scene, object: u32, seed: u32) -> Result<Option<TriangleSet>> {
    Ok(step(scene, object, seed, &|_, known, _| bare(object, known))?.map(|face| face.set))
}

type Report<'a> = &'a dyn Fn(&Tessellation, &KnownFace, &DAffine3) -> Result<Face>;

fn step(scene: &Scene, object: u32, seed: u32, report: Report) -> Result<Option<Face>> {
    scene.check_triangle(object, seed)?;
    let (placement, shape) = scene.get(object)?;
    let mut to_world = placement.to_world(shape);
    let (matrix, scale) = (to_world.matrix3, to_world.matrix3.x_axis.length_squared());
    let is_conformal =
        scale > 0.0 && (matrix.transpose() * matrix).abs_diff_eq(DMat3::IDENTITY * scale, scale * CONFORMAL);
    let distortion = (!is_conformal).then(|| std::mem::replace(&mut to_world.matrix3, DMat3::IDENTITY));

    // After a failure it is not put back, and the next search starts afresh.
    let search = shape.derived.faces.take().and_then(|search| search.downcast::<FaceSearch>().ok());
    let search = search.filter(|search| search.known.distortion == distortion);
    let mesh = Tessellation::new(shape, distortion, search.as_ref().map(|search| search.known.precision))?;
    let mut search = search.map_or_else(|| FaceSearch::new(&mesh, distortion).map(Box::new), Ok)?;
    let face = search.step(&mesh, seed)?.then(|| report(&mesh, search.known.face_of(seed), &to_world));
    shape.derived.faces.set(Some(search));
    face.transpose()
}

fn bare(object: u32, known: &KnownFace) -> Result<Face> {
    let mut set = SetBuilder::default();
    set.extend(object, &known.triangles)?;
    Ok(Face { set: set.finish()?, kind: FaceKind::Other, point: None, axis: None, radius: None, is_concave: None })
}

/// `to_world` keeps angles.
fn describe(mesh: &Tessellation, object: u32, known: &KnownFace, to_world: &DAffine3) -> Result<Face> {
    let mut face = bare(object, known)?;
    let Some(surface) = known.surface else { return Ok(face) };
    let (mut facing, mut moment, mut area, mut low, mut high) =
        (0.0, DVec3::ZERO, 0.0, f64::INFINITY, f64::NEG_INFINITY);
    for facet in known.triangles.iter().map(|&triangle| mesh.facet(triangle)) {
        facing += surface.foot(facet.centroid()).normal.dot(facet.normal) * facet.area;
        (moment, area) = (moment + (facet.centroid() - surface.centre) * facet.area, area + facet.area);
        for height in facet.corners.map(|corner| surface.axis.dot(corner - surface.centre)) {
            (low, high) = (low.min(height), high.max(height));
        }
    }
    let looks_inward = (facing < 0.0) != mesh.is_mirrored();
    let (profile, mut axis) = (surface.profile, to_world.transform_vector3(surface.axis).normalize());
    let (offset, flips) = match surface.kind {
        FaceKind::Plane => (moment / area, looks_inward),
        // Its axis points from the apex to the opening.
        FaceKind::Cone => (surface.axis * (surface.radius * profile.x / profile.y), profile.x * profile.y > 0.0),
        FaceKind::Cylinder => (surface.axis * (low + high) / 2.0, axis[axis.abs().max_position()] < 0.0),
        _ => (DVec3::ZERO, axis[axis.abs().max_position()] < 0.0),
    };
    axis *= if flips { -1.0 } else { 1.0 };
    face.kind = surface.kind;
    face.point = Some(to_world.transform_point3(surface.centre + offset));
    face.axis = (surface.kind != FaceKind::Sphere).then_some(axis);
    let has_radius = !matches!(surface.kind, FaceKind::Plane | FaceKind::Cone);
    face.radius = has_radius.then(|| surface.radius * to_world.matrix3.x_axis.length());
    face.is_concave = (surface.kind != FaceKind::Plane)
        .then_some(looks_inward != (surface.kind == FaceKind::Cone && profile.x < 0.0));
    Ok(face)
}
