//! The true line or circle of a chain of points between two faces.

use glam::DVec3;

use crate::geom::{circle_through, distance_to_line, miss_of_circle, turn_cosine};
use crate::segment::cad::{FaceKind, SMOOTH, Surface, Tolerances};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Circle {
    pub centre: DVec3,
    pub axis: DVec3,
    pub radius: f64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Curve {
    Line,
    Circle(Circle),
    #[default]
    Other,
}

impl Curve {
    /// `surfaces` are those of the faces on its sides that have one.
    pub fn through(points: &[DVec3], surfaces: &[Surface], tolerances: &Tolerances) -> Self {
        let tolerance = surfaces.iter().map(|surface| tolerances.of(surface)).fold(tolerances.noise * 2.0, f64::max);
        let plane = surfaces.iter().find(|surface| surface.kind == FaceKind::Plane);
        if let Some(circle) = surfaces.iter().find_map(|surface| circle_on(surface, plane, points, tolerance)) {
            return Self::Circle(circle);
        }
        let (from, to) = (points[0], points[points.len() - 1]);
        // A chord of a round face is no line.
        let is_ruling = |surface: &Surface| {
            let [start, middle, end] = [from, from.midpoint(to), to].map(|point| surface.distance(point));
            !surface.is_doubly_curved() && (middle - start.midpoint(end)).abs() <= tolerance
        };
        if from != to && points.iter().all(|&point| distance_to_line(from, to, point) <= tolerance) {
            return if surfaces.iter().all(is_ruling) { Self::Line } else { Self::Other };
        }
        let is_on_sphere = surfaces.iter().any(|surface| surface.kind == FaceKind::Sphere);
        fitted_circle(points, if is_on_sphere { 3 } else { 5 }, tolerance.min(tolerances.noise * 10.0))
            .map_or(Self::Other, Self::Circle)
    }

    pub fn length(&self, points: &[DVec3]) -> f64 {
        let pairs = points.windows(2);
        match self {
            Self::Line => points[0].distance(points[points.len() - 1]),
            Self::Circle(Circle { centre, axis, radius }) => {
                let turn = |pair: &[DVec3]| {
                    let [from, to] = [0, 1].map(|end| (pair[end] - centre).reject_from_normalized(*axis));
                    axis.dot(from.cross(to)).atan2(from.dot(to))
                };
                pairs.map(turn).sum::<f64>().abs() * radius
            }
            Self::Other => pairs.map(|pair| pair[0].distance(pair[1])).sum(),
        }
    }
}

/// A circle that a face has by its nature. It takes only two points, which a mesh boolean may have left inside the face.
fn circle_on(surface: &Surface, plane: Option<&Surface>, points: &[DVec3], tolerance: f64) -> Option<Circle> {
    let Surface { kind, centre, axis, radius, profile } = *surface;
    let is_level = |normal: DVec3| points.iter().all(|&point| normal.dot(point - points[0]).abs() <= tolerance);
    let span = points.iter().map(|point| point.distance(points[0])).fold(0.0, f64::max);
    if kind == FaceKind::Plane || span <= tolerance * 4.0 {
        return None;
    }
    if kind == FaceKind::Sphere {
        let plane = plane?;
        let height = plane.distance(centre);
        let circle = Circle {
            centre: centre - plane.axis * height,
            axis: plane.axis,
            radius: (radius * radius - height * height).sqrt(),
        };
        return Some(circle).filter(|circle| circle.radius > 0.0);
    }
    // Two points of a slanting cut can be level too.
    let is_square_to =
        |normal: DVec3| points.len() > 2 || plane.is_none_or(|plane| plane.axis.cross(normal).length() < 1e-2);
    let foot = surface.foot(points[0]);
    let is_ring = |&point: &DVec3| (surface.foot(point).from_axis - foot.from_axis).abs() <= tolerance * 2.0;
    if is_level(axis) && is_square_to(axis) && (kind != FaceKind::Torus || points.iter().all(is_ring)) {
        let on_surface = points[0] - foot.normal * foot.distance;
        let middle = centre + axis * axis.dot(points[0] - centre);
        return Some(Circle {
            centre: middle,
            axis,
            radius: (on_surface - centre).reject_from_normalized(axis).length(),
        });
    }
    let across = axis.cross(foot.bearings[0]);
    (kind == FaceKind::Torus && is_level(across) && is_square_to(across)).then(|| Circle {
        centre: centre + foot.bearings[0] * profile.x,
        axis: across,
        radius,
    })
}

/// A polygon's corners lie on a circle too, so the points must turn gently.
fn fitted_circle(points: &[DVec3], least: usize, tolerance: f64) -> Option<Circle> {
    let count = points.len() - usize::from(points[0] == points[points.len() - 1]);
    let spread = if count < points.len() { [0, count / 3, count * 2 / 3] } else { [0, count / 2, count - 1] };
    let (centre, axis) = circle_through(spread.map(|at| points[at]));
    let radius = centre.distance(points[0]);
    let is_on = |&point: &DVec3| miss_of_circle(centre, axis, radius, point) <= tolerance;
    let is_gentle = points.windows(3).all(|three| turn_cosine([three[0], three[1], three[2]]) >= SMOOTH);
    (count >= least && is_gentle && radius.is_finite() && points.iter().all(is_on)).then_some(Circle {
        centre,
        axis,
        radius,
    })
}
