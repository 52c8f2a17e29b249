//! A mesh whose every index is known to name a vertex. Its numbering is the caller's.

use glam::{DVec3, Vec4};

use super::{MeshSource, Vertices};
use crate::error::{Code, Error, Result};

/// More would not fit 32-bit memory beside its tree.
pub const MAX_TRIANGLES: usize = 100_000_000;

#[derive(Debug)]
pub struct Mesh {
    vertices: Vertices,
    indices: Option<Vec<u32>>,
    colors: Option<Vec<u8>>,
    polygons: Option<Vec<u32>>,
}

impl Mesh {
    pub fn new(source: MeshSource) -> Result<Self> {
        let MeshSource { positions, indices, colors, polygons } = source;
        let vertices = Vertices::new(positions)?;
        if let Some(indices) = &indices {
            check_indices(indices, vertices.count())?;
        }
        Self::from_checked_parts(vertices, indices, colors, polygons)
    }

    /// Puts together again the parts of a mesh that another instance of this module made. It checks only their lengths.
    pub fn from_checked_parts(
        vertices: Vertices,
        indices: Option<Vec<u32>>,
        colors: Option<Vec<u8>>,
        polygons: Option<Vec<u32>>,
    ) -> Result<Self> {
        let mesh = Self { vertices, indices, colors, polygons };
        let (vertex_count, triangle_count) = (mesh.vertices.count(), mesh.triangle_count());
        let fault = match (&mesh.indices, &mesh.colors) {
            (Some(indices), _) if indices.len() % 3 != 0 => {
                format!("indices has {} numbers, which is not a multiple of 3", indices.len())
            }
            (None, _) if vertex_count % 3 != 0 => format!(
                "positions has {} numbers for {vertex_count} vertices; without indices, that must be a multiple of 3",
                vertex_count * 3
            ),
            (_, Some(colors)) if colors.len() != vertex_count * 3 => {
                format!("colors has {} bytes, but {vertex_count} vertices need 3 each", colors.len())
            }
            _ if triangle_count > MAX_TRIANGLES => {
                let message = format!("the mesh has {triangle_count} triangles; the limit is {MAX_TRIANGLES}");
                return Err(Error::new(Code::TooLarge, message));
            }
            _ => return Ok(mesh),
        };
        Err(Error::invalid(fault))
    }

    /// Returns the vertices that these replace.
    pub fn replace_vertices(&mut self, vertices: Vertices) -> Result<Vertices> {
        let (given, needed) = (vertices.count(), self.vertices.count());
        if given != needed {
            return Err(Error::invalid(format!("positions has {given} vertices, but the object has {needed}")));
        }
        Ok(std::mem::replace(&mut self.vertices, vertices))
    }

    pub fn vertices(&self) -> &Vertices {
        &self.vertices
    }

    pub fn indices(&self) -> Option<&[u32]> {
        self.indices.as_deref()
    }

    pub fn colors(&self) -> Option<&[u8]> {
        self.colors.as_deref()
    }

    pub fn polygons(&self) -> Option<&[u32]> {
        self.polygons.as_deref()
    }

    pub fn triangle_count(&self) -> usize {
        self.indices.as_ref().map_or(self.vertices.count(), Vec::len) / 3
    }

    pub fn polygon_of(&self, triangle: u32) -> u32 {
        self.polygons().and_then(|polygons| polygons.get(triangle as usize)).map_or(triangle, |&polygon| polygon)
    }

    #[inline(always)]
    pub fn vertices_of(&self, triangle: u32) -> [u32; 3] {
        match &self.indices {
            Some(indices) => indices.as_chunks::<3>().0[triangle as usize],
            None => [triangle * 3, triangle * 3 + 1, triangle * 3 + 2],
        }
    }

    /// The corners as offsets from the origin, with a meaningless fourth lane.
    #[inline(always)]
    pub fn corner_lanes(&self, triangle: u32) -> [Vec4; 3] {
        let [a, b, c] = self.vertices_of(triangle);
        [self.vertices.lanes(a), self.vertices.lanes(b), self.vertices.lanes(c)]
    }

    /// The corners as offsets from the origin.
    pub fn corners(&self, triangle: u32) -> [DVec3; 3] {
        let [a, b, c] = self.corner_lanes(triangle);
        [a.truncate().as_dvec3(), b.truncate().as_dvec3(), c.truncate().as_dvec3()]
    }

    /// A triangle with a NaN or infinite corner keeps its number but takes part in nothing.
    #[inline(always)]
    pub fn is_finite(&self, triangle: u32) -> bool {
        self.vertices.all_finite || self.has_finite_corners(triangle)
    }

    #[inline(never)]
    fn has_finite_corners(&self, triangle: u32) -> bool {
        self.corners(triangle).iter().all(|corner| corner.is_finite())
    }
}

fn check_indices(indices: &[u32], vertex_count: usize) -> Result<()> {
    let (blocks, rest) = indices.as_chunks::<8>();
    // Lane by lane and without an early exit, so that it compiles to SIMD.
    let mut highest = [0; 8];
    for block in blocks {
        highest = std::array::from_fn(|lane| highest[lane].max(block[lane]));
    }
    let is_past = |index: &u32| *index as usize >= vertex_count;
    let suspect = highest.iter().chain(rest).any(is_past);
    match suspect.then(|| indices.iter().position(is_past)).flatten() {
        Some(place) => Err(Error::invalid(format!(
            "indices[{place}] is {}, but there are {vertex_count} vertices",
            indices[place]
        ))),
        None => Ok(()),
    }
}
