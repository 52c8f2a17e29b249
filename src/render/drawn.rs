//! A mesh as the GPU takes it.
//!
//! A shader sees values only by vertex. So where an input has them by corner or by triangle, or there are labels, the mesh
//! is split: each corner is a vertex of its own, with the corner's number. That exists only on the GPU.
//! Lines are always split, into two vertices a segment.

use std::ops::Range;

use super::attributes::SHADER_INPUTS;
use crate::error::Result;
use crate::mesh::{Attribute, Domain, Mesh, Primitive};
use crate::picture::Edges;
use crate::scene::Shape;

#[derive(Clone, Copy)]
pub struct DrawnMesh<'a> {
    pub shape: &'a Shape,
    pub mesh: &'a Mesh,
    /// Never for a mesh without indices, whose corners are its vertices already.
    pub is_split: bool,
}

impl<'a> DrawnMesh<'a> {
    pub fn of(shape: &'a Shape) -> Self {
        let mesh = shape.mesh();
        let splits = |attribute: &Attribute| attribute.domain != Domain::Vertex;
        let is_split = mesh.indices().is_some()
            && (shape.is_labelled
                || mesh.primitive().is_thin()
                || (mesh.attributes().iter().any(splits)
                    && SHADER_INPUTS.iter().any(|input| input.attribute_of(shape).is_some_and(splits))));
        Self { shape, mesh, is_split }
    }

    pub fn vertex_count(self) -> usize {
        if self.is_split {
            self.mesh.triangle_count() * self.mesh.primitive().corners()
        } else {
            self.mesh.vertices().count()
        }
    }

    pub fn indices(self) -> Option<&'a [u32]> {
        self.mesh.indices().filter(|_| !self.is_split)
    }

    /// The mesh's own number for a vertex.
    #[inline]
    pub fn source_of(self, vertex: u32) -> u32 {
        self.mesh.indices().filter(|_| self.is_split).map_or(vertex, |indices| indices[self.corner_of(vertex as usize)])
    }

    /// Of a mesh that is split or has no indices. A segment and a point count as three corners too.
    #[inline]
    pub fn corner_of(self, vertex: usize) -> usize {
        match self.mesh.primitive() {
            Primitive::Triangles => vertex,
            Primitive::Lines => vertex + vertex / 2,
            Primitive::Points => vertex * 3,
        }
    }

    pub fn vertex_at(self, corner: u32) -> u32 {
        self.indices().map_or(corner, |indices| indices[corner as usize])
    }

    /// What a GPU makes of a NaN is not defined, so a triangle that is not finite is one without area, as is a hidden one.
    #[inline]
    pub fn vertices_of(self, triangle: u32) -> [u32; 3] {
        match self.mesh.takes_part(triangle) {
            true if self.is_split => [triangle * 3, triangle * 3 + 1, triangle * 3 + 2],
            true => self.mesh.vertices_of(triangle),
            false => [0; 3],
        }
    }

    /// Changes whenever `vertices_of` may.
    pub fn index_version(self) -> u32 {
        let moves = if self.mesh.vertices().all_finite { 0 } else { self.shape.revision().wrapping_add(1) };
        moves << 1 | u32::from(self.is_split)
    }

    /// The corners that lines join, where those are not all the triangles' sides.
    pub fn creases(self, edges: Edges) -> Result<Option<&'a [[u32; 2]]>> {
        Ok(match edges {
            Edges::Creases => Some(self.shape.creases()?),
            Edges::Faces => Some(&self.shape.drawing()?.sharp),
            Edges::None | Edges::All => None,
        })
    }

    /// The elements of an attribute that some vertices take their values from, and maybe more.
    pub fn elements_of(self, attribute: &Attribute, vertices: Range<usize>) -> Range<usize> {
        let corners = self.corner_of(vertices.start)..self.corner_of(vertices.end);
        match attribute.domain {
            Domain::Vertex if self.is_split => 0..self.mesh.vertices().count(),
            Domain::Vertex => vertices,
            Domain::Corner => corners,
            Domain::Triangle => corners.start / 3..corners.end.div_ceil(3),
        }
    }

    /// Writes an attribute's value for each vertex from `first` on, `stride` bytes apart, to the end of `into`.
    #[inline(never)]
    pub fn write_values(self, attribute: &Attribute, first: usize, into: &mut [u8], stride: usize) {
        let (values, size) = (attribute.bytes(), attribute.element_bytes());
        let is_by_triangle = attribute.domain == Domain::Triangle && !self.mesh.primitive().is_thin();
        if is_by_triangle && (size, stride, first % 3, into.len() % 12) == (3, 4, 0, 0) {
            // Colours of triangles, which a heat map replaces all at once.
            for (corners, &[red, green, blue]) in into.as_chunks_mut().0.iter_mut().zip(values[first..].as_chunks().0) {
                *corners = bytemuck::must_cast::<_, [u8; 12]>([[red, green, blue, 0]; 3]);
            }
            return;
        }
        for (vertex, place) in (first..).zip(into.chunks_mut(stride)) {
            let element = match attribute.domain {
                Domain::Vertex => self.source_of(vertex as u32) as usize,
                Domain::Corner => self.corner_of(vertex),
                Domain::Triangle => self.corner_of(vertex) / 3,
            };
            // A copy of a length that is not constant would be a call.
            match &values[element * size..][..size] {
                &[red, green, blue] => [place[0], place[1], place[2]] = [red, green, blue],
                value if size == 8 => place[..8].copy_from_slice(&value[..8]),
                value if size == 12 => place[..12].copy_from_slice(&value[..12]),
                value => place[..size].copy_from_slice(value),
            }
        }
    }
}
