//! What a ray or a pick reports.

use glam::{DVec2, DVec3};

use super::crossings::Found;
use crate::geom::{Crossing, area_vector};
use crate::mesh::Semantic;
use crate::order;
use crate::scene::Placed;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    pub object: u32,
    pub triangle: u32,
    pub polygon: u32,
    pub vertices: [u32; 3],
    pub barycentric: DVec3,
    pub distance: f64,
    pub point: DVec3,
    pub normal: DVec3,
    pub front_facing: bool,
    pub uv: Option<DVec2>,
    pub snap: Option<Snap>,
    /// Where the ray met a solid cut. All else is then of the triangle by which it would leave that object.
    pub cap: Option<SurfacePoint>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SurfacePoint {
    pub point: DVec3,
    pub normal: DVec3,
}

impl Hit {
    /// On a point, or this share of the way along a segment. Those have no front, and so face whoever asks.
    pub fn on_thin(placed: Placed, triangle: u32, share: f64, distance: f64, normal: DVec3) -> Self {
        let crossing = Crossing { distance, weights: DVec3::new(1.0 - share, share, 0.0), front_facing: true };
        Self { normal: normal + 0.0, ..Self::from(&Found { placed, triangle, crossing }) }
    }

    /// Orders hits along a ray. Caps come before all else.
    pub fn distance_key(&self) -> u64 {
        if self.cap.is_some() { 0 } else { order::float_key(self.distance) }
    }

    /// What the ray met first: the cap, or else the triangle.
    pub fn met(&self) -> SurfacePoint {
        self.cap.unwrap_or(SurfacePoint { point: self.point, normal: self.normal })
    }
}

/// The scripts know these by their numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SnapKind {
    Vertex,
    Edge,
    Midpoint,
    Centre,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Snap {
    pub kind: SnapKind,
    pub object: u32,
    pub point: DVec3,
    /// None for a point that a clip plane makes, and for a centre.
    pub vertex: Option<u32>,
    /// The other end, where the snap is to an edge or its midpoint.
    pub edge_end: Option<u32>,
    /// The id of the edge that it lies on or is the centre of.
    pub edge: Option<u32>,
}

impl From<&Found<'_>> for Hit {
    fn from(found: &Found) -> Self {
        // SAFETY: they are the mesh's own.
        unsafe { Self::with_vertices(found, &found.placed.shape.mesh().vertices_of(found.triangle)) }
    }
}

impl Hit {
    /// # Safety
    /// The vertices are those of the triangle that was found.
    pub(super) unsafe fn with_vertices(&Found { placed, triangle, crossing }: &Found, &vertices: &[u32; 3]) -> Self {
        let (mesh, weights) = (placed.shape.mesh(), crossing.weights);
        // SAFETY: by the caller's word.
        let corners = unsafe { mesh.fetcher().doubles_at(vertices) };
        let [a, b, c] = corners;
        // From the first corner, so that a coordinate which all three share comes out exactly.
        let point = a + (b - a) * weights.y + (c - a) * weights.z;
        // Adding zero turns -0 into 0, which callers compare against.
        Self {
            object: placed.object.id,
            triangle,
            polygon: mesh.polygon_of(triangle),
            vertices,
            barycentric: weights + 0.0,
            distance: crossing.distance + 0.0,
            point: placed.frame.point_to_world(point) + 0.0,
            normal: placed.frame.normal_to_world(area_vector(&corners) * mesh.front_sign()) + 0.0,
            front_facing: crossing.front_facing,
            uv: mesh.value_at(Semantic::Uv, triangle, weights),
            snap: None,
            cap: None,
        }
    }
}
