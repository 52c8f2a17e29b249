//! What a machinist measures between two things: the nearest points, the true centres and the angle.

use glam::DVec3;

use super::edge::edge;
use super::face::{Face, face};
use super::gap::{Pieces, nearest_points};
use crate::error::{Error, Result};
use crate::scene::{Scene, SetEntry, TriangleSet};
use crate::segment::{Circle, Curve, FaceKind};

/// The sine of the angle within which fitted axes and planes are parallel: about a twentieth of a degree.
const PARALLEL: f64 = 1e-3;

#[derive(Clone, Copy)]
pub enum Operand<'a> {
    Point(DVec3),
    /// It may be one face or one edge.
    Set(&'a TriangleSet),
    /// Whole objects, whose faces are not looked for.
    Objects(&'a TriangleSet),
}

#[derive(Debug)]
pub struct Between {
    pub nearest: [DVec3; 2],
    pub centres: Option<[DVec3; 2]>,
    /// In degrees.
    pub angle: Option<f64>,
}

/// From the fewest dimensions up.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Extent {
    Point,
    Line,
    Plane,
}

/// What a point, a face or an edge is measured from.
#[derive(Clone, Copy)]
struct Datum {
    extent: Extent,
    point: DVec3,
    /// A line's direction or a plane's normal, and the axis of a circle or torus.
    direction: Option<DVec3>,
}

fn datum(scene: &Scene, operand: Operand) -> Result<Option<Datum>> {
    let (set, SetEntry { object, triangles, edges }) = match operand {
        Operand::Point(point) => return Ok(Some(Datum { extent: Extent::Point, point, direction: None })),
        Operand::Set(set) if set.entries().len() == 1 => (set, &set.entries()[0]),
        _ => return Ok(None),
    };
    let (placement, shape) = scene.get(*object)?;
    Ok(match (&triangles[..], &edges[..]) {
        (&[element], _) if shape.is_thin() => {
            let [from, to, _] =
                shape.mesh().corners(element).map(|end| placement.to_world(shape).transform_point3(end));
            let direction = (to - from).try_normalize();
            let extent = if direction.is_some() { Extent::Line } else { Extent::Point };
            Some(Datum { extent, point: from.midpoint(to), direction })
        }
        _ if shape.is_thin() => None,
        ([], &[side]) => edge(scene, *object, side)?.and_then(|edge| match edge.curve {
            Curve::Line => {
                let (from, to) = (edge.points[0], edge.points[edge.points.len() - 1]);
                Some(Datum { extent: Extent::Line, point: from.midpoint(to), direction: Some((to - from).normalize()) })
            }
            Curve::Circle(Circle { centre, axis, .. }) => {
                Some(Datum { extent: Extent::Point, point: centre, direction: Some(axis) })
            }
            Curve::Other => None,
        }),
        (&[seed, ..], []) => {
            let Face { set: own, kind, point, axis, .. } = face(scene, *object, seed)?;
            let extent = match kind {
                FaceKind::Plane => Extent::Plane,
                FaceKind::Cylinder | FaceKind::Cone => Extent::Line,
                _ => Extent::Point,
            };
            point.filter(|_| own == *set).map(|point| Datum { extent, point, direction: axis })
        }
        _ => None,
    })
}

/// From the lesser one's own point, straight to the other. None where they are not parallel.
fn centres(first: &Datum, second: &Datum) -> Option<[DVec3; 2]> {
    if first.extent > second.extent {
        return centres(second, first).map(|[to, from]| [from, to]);
    }
    let (own, other) = (first.direction.unwrap_or_default(), second.direction.unwrap_or_default());
    let slant = match (first.extent, second.extent) {
        (Extent::Point, _) => 0.0,
        (Extent::Line, Extent::Plane) => own.dot(other).abs(),
        _ => own.cross(other).length(),
    };
    let along = other * other.dot(first.point - second.point);
    let to = match second.extent {
        Extent::Point => second.point,
        Extent::Line => second.point + along,
        Extent::Plane => first.point - along,
    };
    (slant <= PARALLEL).then_some([first.point, to])
}

fn angle(first: &Datum, second: &Datum) -> Option<f64> {
    let (own, other) = first.direction.zip(second.direction)?;
    let (sine, cosine) = (own.cross(other).length(), own.dot(other));
    let radians = match [first, second].map(|datum| datum.extent == Extent::Plane) {
        [true, true] => sine.atan2(cosine),
        [false, false] => sine.atan2(cosine.abs()),
        _ => cosine.abs().atan2(sine),
    };
    Some(radians.to_degrees())
}

pub fn between(scene: &Scene, first: Operand, second: Operand) -> Result<Between> {
    let pieces = |operand| match operand {
        Operand::Point(point) => Pieces::of_point(point),
        Operand::Set(set) | Operand::Objects(set) => Pieces::of_set(scene, set),
    };
    let nearest = nearest_points(&pieces(first)?, &pieces(second)?)?;
    let nearest =
        nearest.ok_or_else(|| Error::invalid("a set to measure between has no finite triangle and no edge"))?;
    let has_objects = [first, second].iter().any(|operand| matches!(operand, Operand::Objects(_)));
    let own = if has_objects { None } else { datum(scene, first)? };
    let datums = if own.is_some() { own.zip(datum(scene, second)?) } else { None };
    let (centres, angle) =
        datums.map_or((None, None), |(first, second)| (centres(&first, &second), angle(&first, &second)));
    Ok(Between { nearest, centres, angle })
}
