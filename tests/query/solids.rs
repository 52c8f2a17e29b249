//! Generated solids whose faces are known.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use glam::{DVec2, DVec3};
use raypick::segment::FaceKind;

use crate::meshes::{Triangle, sheet};

pub struct TrueFace {
    pub kind: FaceKind,
    pub triangles: Vec<Triangle>,
    pub radius: Option<f64>,
    pub is_concave: Option<bool>,
}

fn at(radius: f64, height: f64, step: usize, steps: usize) -> DVec3 {
    (DVec2::from_angle(TAU * (step % steps) as f64 / steps as f64) * radius).extend(height)
}

/// A profile of radii and heights, turned about z. The solid is on the profile's left.
pub fn turned(profile: &[DVec2], steps: usize) -> Vec<Triangle> {
    let mut triangles = Vec::new();
    for (from, to) in profile.iter().zip(&profile[1..]) {
        for step in 0..steps {
            let [a, b, c, d] = [(from, step), (from, step + 1), (to, step + 1), (to, step)]
                .map(|(point, step)| at(point.x, point.y, step, steps));
            triangles.extend((from.x > 1e-9).then_some([a, b, c]));
            triangles.extend((to.x > 1e-9).then_some([a, c, d]));
        }
    }
    triangles
}

/// Round a curve from 0 to 1 that never runs along z.
pub fn tube(centre: &dyn Fn(f64) -> DVec3, radius: f64, around: usize, along: usize) -> Vec<Triangle> {
    sheet(around, along, &|step, ring| {
        let (at, turn) = (ring / along as f64, DVec2::from_angle(step % around as f64 / around as f64 * TAU));
        let tangent = (centre(at + 1e-5) - centre(at - 1e-5)).normalize();
        let side = tangent.cross(DVec3::Z).normalize();
        centre(at) + (side * turn.x + tangent.cross(side) * turn.y) * radius
    })
}

pub fn arc(centre: [f64; 2], radius: f64, angles: [f64; 2], steps: usize) -> Vec<DVec2> {
    let angle = |step| angles[0] + (angles[1] - angles[0]) * step as f64 / steps as f64;
    (0..=steps).map(|step| DVec2::from(centre) + DVec2::from_angle(angle(step)) * radius).collect()
}

fn line(from: [f64; 2], to: [f64; 2]) -> Vec<DVec2> {
    vec![from.into(), to.into()]
}

/// A knob: a blind hole with a drill's point, a chamfer, two tangent fillets, and a round end that is tangent too.
pub fn knob(steps: usize) -> Vec<TrueFace> {
    use FaceKind::{Cone, Cylinder, Plane, Sphere, Torus};
    let quarter = steps.div_ceil(4);
    let faces = [
        (Cone, line([0.0, 7.5], [2.5, 6.0]), None, Some(true)),
        (Cylinder, line([2.5, 6.0], [2.5, 0.0]), Some(2.5), Some(true)),
        (Plane, line([2.5, 0.0], [11.0, 0.0]), None, None),
        (Cone, line([11.0, 0.0], [12.0, 1.0]), None, Some(false)),
        (Cylinder, line([12.0, 1.0], [12.0, 8.0]), Some(12.0), Some(false)),
        (Torus, arc([10.0, 8.0], 2.0, [0.0, FRAC_PI_2], quarter), Some(2.0), Some(false)),
        (Plane, line([10.0, 10.0], [6.5, 10.0]), None, None),
        (Torus, arc([6.5, 11.5], 1.5, [-FRAC_PI_2, -PI], quarter), Some(1.5), Some(true)),
        (Cylinder, line([5.0, 11.5], [5.0, 20.0]), Some(5.0), Some(false)),
        (Sphere, arc([0.0, 20.0], 5.0, [0.0, FRAC_PI_2], quarter), Some(5.0), Some(false)),
    ];
    let face = |(kind, profile, radius, is_concave): (_, Vec<_>, _, _)| TrueFace {
        kind,
        triangles: turned(&profile, steps),
        radius,
        is_concave,
    };
    faces.map(face).into()
}

/// Its sides, and then its ends.
pub fn prism(sides: usize) -> Vec<TrueFace> {
    let wall = turned(&line([6.0, 0.0], [6.0, 9.0]), sides);
    let ends = [line([0.0, 0.0], [6.0, 0.0]), line([6.0, 9.0], [0.0, 9.0])].map(|end| turned(&end, sides));
    let plane = |triangles| TrueFace { kind: FaceKind::Plane, triangles, radius: None, is_concave: None };
    wall.chunks(2).map(<[_]>::to_vec).chain(ends).map(plane).collect()
}
