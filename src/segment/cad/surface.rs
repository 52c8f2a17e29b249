//! The five simple surfaces, each as a line or a circle that is turned about an axis.

use glam::{DVec2, DVec3};

/// From the simplest up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum FaceKind {
    Plane,
    Cylinder,
    Cone,
    Sphere,
    Torus,
    Other,
}

impl FaceKind {
    pub fn has_sweep(self) -> bool {
        matches!(self, Self::Cylinder | Self::Cone | Self::Torus)
    }
}

/// Three shifts, two tilts, the size, and a cone's angle or a torus's ring. Each kind uses some of them.
pub const PARAMETERS: usize = 7;
pub type Gradient = [f64; PARAMETERS];

/// The profile lies in the half-plane whose x is the distance from the axis and whose y is the height along it.
#[derive(Clone, Copy, Debug)]
pub struct Surface {
    pub kind: FaceKind,
    pub centre: DVec3,
    pub axis: DVec3,
    /// Of a circular profile. A straight one passes through this x at height zero.
    pub radius: f64,
    /// A straight profile's unit normal, or a circular one's centre.
    pub profile: DVec2,
}

/// How a point lies to a surface.
#[derive(Clone, Copy)]
pub struct Foot {
    /// Positive outside.
    pub distance: f64,
    pub normal: DVec3,
    pub from_axis: f64,
    /// Unit vectors that turn as the point moves round the surface, and along its profile. Zero on the axis.
    pub bearings: [DVec3; 2],
}

impl Surface {
    pub fn plane(point: DVec3, normal: DVec3) -> Self {
        Self { kind: FaceKind::Plane, centre: point, axis: normal, radius: 0.0, profile: DVec2::Y }
    }

    pub fn cylinder(centre: DVec3, axis: DVec3, radius: f64) -> Self {
        Self { kind: FaceKind::Cylinder, centre, axis, radius, profile: DVec2::X }
    }

    pub fn is_doubly_curved(&self) -> bool {
        self.kind >= FaceKind::Sphere
    }

    /// How many points it can be made to pass through.
    pub fn freedoms(&self) -> usize {
        [3, 5, 6, 4, 7][self.kind as usize]
    }

    /// A point in the profile's half-plane, and its direction from the axis.
    #[inline]
    pub fn meridian(&self, point: DVec3) -> (DVec2, DVec3) {
        let offset = point - self.centre;
        let height = offset.dot(self.axis);
        let away = offset - self.axis * height;
        let length = away.length();
        (DVec2::new(length, height), away * (1.0 / (length + f64::MIN_POSITIVE)))
    }

    /// Positive outside.
    #[inline(never)]
    pub fn distance(&self, point: DVec3) -> f64 {
        let offset = point - self.centre;
        let height = offset.dot(self.axis);
        let at = DVec2::new((offset - self.axis * height).length(), height);
        if self.is_doubly_curved() {
            at.distance(self.profile) - self.radius
        } else {
            self.profile.dot(at - DVec2::X * self.radius)
        }
    }

    /// Whether a point is on the axis, as an apex is, and so has no bearing.
    pub fn is_pole(&self, foot: &Foot) -> bool {
        let size = if self.kind == FaceKind::Torus { self.radius.min(self.profile.x.abs()) } else { self.radius.abs() };
        foot.from_axis < size * 0.02 && self.kind != FaceKind::Sphere
    }

    pub fn holds(&self, points: &[DVec3], tolerance: f64) -> bool {
        points.iter().all(|&point| self.distance(point).abs() <= tolerance)
    }

    #[inline(never)]
    pub fn foot(&self, point: DVec3) -> Foot {
        let (at, outward) = self.meridian(point);
        let (distance, across) = if self.is_doubly_curved() {
            let length = at.distance(self.profile);
            (length - self.radius, (at - self.profile) * (1.0 / length))
        } else {
            (self.profile.dot(at - DVec2::X * self.radius), self.profile)
        };
        let normal = outward * across.x + self.axis * across.y;
        let bearings =
            if self.kind == FaceKind::Sphere { [normal, DVec3::ZERO] } else { [outward, across.extend(0.0)] };
        Foot { distance, normal, from_axis: at.x, bearings }
    }

    /// By how much each parameter of `stepped` lessens a point's distance.
    #[inline]
    pub fn gradient(&self, [u, v]: &[DVec3; 2], point: DVec3, foot: &Foot) -> Gradient {
        let (offset, normal) = (point - self.centre, foot.normal);
        let lever = offset.cross(normal);
        let mut gradient = [normal.dot(*u), normal.dot(*v), 0.0, lever.dot(*u), lever.dot(*v), 1.0, 0.0];
        match self.kind {
            FaceKind::Cone => {
                gradient[6] = -self.profile.perp_dot(DVec2::new(foot.from_axis - self.radius, offset.dot(self.axis)));
            }
            FaceKind::Sphere => (gradient[2], gradient[3], gradient[4]) = (normal.dot(self.axis), 0.0, 0.0),
            FaceKind::Torus => (gradient[2], gradient[6]) = (normal.dot(self.axis), normal.dot(foot.bearings[0])),
            _ => {}
        }
        gradient
    }

    /// Square to the axis and to each other.
    pub fn cross_axes(&self) -> [DVec3; 2] {
        self.axis.any_orthonormal_pair().into()
    }

    pub fn stepped(mut self, step: &Gradient) -> Self {
        let [u, v] = self.cross_axes();
        let (mut rise, mut growth) = (step[2], step[5]);
        if self.is_doubly_curved() {
            self.profile.x += step[6];
        } else {
            (rise, growth) = (step[5] * self.profile.y, step[5] * self.profile.x);
            self.profile = (self.profile + self.profile.perp() * step[6]).normalize();
        }
        self.centre += u * step[0] + v * step[1] + self.axis * rise;
        self.axis = (self.axis + (u * step[3] + v * step[4]).cross(self.axis)).normalize();
        self.radius += growth;
        self
    }
}
