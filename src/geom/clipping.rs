//! Planes that cut one object, as a three.js material's do. What they keep need not be convex.

use glam::{DAffine3, DVec3};

use super::{Bounds, Plane};

/// As many as `mesh.vert` hands on.
pub const MAX_OWN_PLANES: usize = 12;

#[derive(Clone, Debug)]
pub struct Clipping {
    /// There are some.
    pub planes: Vec<Plane>,
    /// It keeps what any plane keeps. Otherwise it keeps what all do.
    pub is_union: bool,
}

impl Clipping {
    /// The planes of each of some convex spaces, which may overlap, and which together are all that is kept.
    pub fn parts(&self) -> impl Iterator<Item = &[Plane]> {
        self.planes.chunks(if self.is_union { 1 } else { self.planes.len() })
    }

    /// Whether one part keeps all the points, and so all that is between them.
    #[inline(never)]
    pub fn keeps(&self, points: &[DVec3]) -> bool {
        self.parts().any(|part| part.iter().all(|plane| points.iter().all(|&point| plane.keeps(point))))
    }

    /// Whether it is plain that nothing between the points is kept.
    #[inline(never)]
    pub fn removes(&self, points: &[DVec3]) -> bool {
        self.parts().all(|part| part.iter().any(|plane| !points.iter().any(|&point| plane.keeps(point))))
    }

    /// In the coordinates that `to_world` starts from, for an object with this box in the world. What lies in a plane
    /// stays kept, in spite of the rounding of the way there.
    pub fn to_local(&self, to_world: &DAffine3, bounds: &Bounds) -> Self {
        let reach = to_world.translation.abs();
        let reach = if bounds.is_empty() { reach } else { reach.max(bounds.min.abs()).max(bounds.max.abs()) };
        let local =
            |world: &Plane| Plane { offset: world.offset + 16.0 * world.rounding(reach), ..*world }.to_local(to_world);
        Self { planes: self.planes.iter().map(local).collect(), is_union: self.is_union }
    }
}
