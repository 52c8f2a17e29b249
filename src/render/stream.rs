//! What each of a mesh's buffers on the GPU holds, in a pool or on its own.

use bytemuck::{cast_slice, cast_slice_mut};

use super::attributes::{COLOR, NORMAL, POOLED_VERTEX_WORDS, SHADER_INPUTS, UVS, VertexFormat};
use super::drawn::DrawnMesh;
use super::gl::Gl;
use crate::error::Result;
use crate::mesh::{Attribute, Mesh};
use crate::picture::Edges;

#[derive(Clone, Copy, PartialEq)]
pub enum Stream {
    Positions,
    /// By its index in `SHADER_INPUTS`.
    Attribute(usize),
    PooledVertices,
    PooledNormals,
    /// Both sets.
    PooledUvs,
    Triangles,
    /// An item is three lines.
    Lines,
}

/// A copy of a mesh. One with buffers of its own has 0 for both numbers.
#[derive(Clone, Copy)]
pub struct MeshCopy<'a> {
    pub drawn: DrawnMesh<'a>,
    pub edges: Edges,
    /// What is added to each index.
    pub first_vertex: u32,
    pub record: u32,
}

impl Stream {
    /// Whether its items go by triangle. Otherwise they go by vertex.
    pub fn has_indices(self) -> bool {
        matches!(self, Self::Triangles | Self::Lines)
    }

    pub fn target(self) -> u32 {
        if self.has_indices() { Gl::ELEMENT_ARRAY_BUFFER } else { Gl::ARRAY_BUFFER }
    }

    pub fn attribute<'a>(self, drawn: DrawnMesh<'a>) -> Option<&'a Attribute> {
        if let Self::Attribute(input) = self { SHADER_INPUTS[input].attribute_of(drawn.shape) } else { None }
    }

    /// In each item. An attribute's follow from its values.
    pub fn words(self, attribute: Option<&Attribute>) -> usize {
        match self {
            Self::Attribute(_) => attribute.map_or(0, |attribute| VertexFormat::of(attribute).stride / 4),
            Self::PooledVertices => POOLED_VERTEX_WORDS,
            Self::Positions | Self::PooledNormals | Self::Triangles => 3,
            Self::PooledUvs => 4,
            Self::Lines => 6,
        }
    }

    /// Changes whenever what it holds may.
    pub fn version(self, MeshCopy { drawn, edges, .. }: MeshCopy) -> u32 {
        let (positions, attributes) = (drawn.shape.revision(), drawn.shape.attribute_log().revision());
        match self {
            Self::Positions => positions,
            Self::Attribute(_) | Self::PooledNormals => attributes,
            Self::PooledUvs => attributes << 1 | u32::from(drawn.shape.is_textured),
            Self::PooledVertices => positions.wrapping_add(attributes),
            Self::Lines if edges.are_features() => positions,
            Self::Triangles | Self::Lines => drawn.index_version(),
        }
    }

    /// All of it, where the mesh holds it as the GPU takes it.
    pub fn as_stored<'a>(self, MeshCopy { drawn, first_vertex, .. }: MeshCopy<'a>) -> Option<&'a [u32]> {
        let vertices = drawn.mesh.vertices();
        match self {
            Self::Positions if !drawn.is_split && (drawn.mesh.all_take_part() || drawn.indices().is_some()) => {
                Some(cast_slice(vertices.offsets()))
            }
            Self::Triangles if drawn.mesh.all_take_part() && first_vertex == 0 => drawn.indices(),
            _ => None,
        }
    }

    /// Fills zeroed words with the items from `first` on.
    pub fn encode(self, copy: MeshCopy, first: usize, words: &mut [u32]) -> Result<()> {
        let (MeshCopy { drawn, first_vertex, record, .. }, items) = (copy, first as u32..);
        let write_values = |attribute: Option<&Attribute>, words: &mut [u32]| {
            attribute.inspect(|it| drawn.write_values(it, first, cast_slice_mut(words), self.words(attribute) * 4));
        };
        match self {
            Self::Attribute(_) => write_values(self.attribute(drawn), words),
            // A triangle that takes no part goes up as one without area, and a point or a segment as `thin.vert` says.
            Self::Positions => {
                for (position, vertex) in words.as_chunks_mut().0.iter_mut().zip(items) {
                    if drawn.mesh.takes_part(drawn.corner_of(vertex as usize) as u32 / 3) {
                        *position =
                            bytemuck::must_cast::<_, [u32; 3]>(drawn.mesh.vertices().stored(drawn.source_of(vertex)));
                    } else if drawn.mesh.primitive().is_thin() {
                        position[0] = f32::MAX.to_bits();
                    }
                }
            }
            Self::PooledVertices => {
                for (words, vertex) in words.as_chunks_mut::<POOLED_VERTEX_WORDS>().0.iter_mut().zip(items) {
                    let [x, y, z, record] = placed_vertex(drawn.mesh, drawn.source_of(vertex), record);
                    *words = [x, y, z, record, u32::MAX];
                }
                write_values(COLOR.attribute_of(drawn.shape), &mut words[4..]);
            }
            Self::PooledNormals => {
                let normals = NORMAL.attribute_of(drawn.shape);
                write_values(normals, words);
                // A pool holds floats, so a file's signed bytes are widened in place.
                if normals.is_some_and(|normals| normals.element_bytes() == 3) {
                    for normal in words.as_chunks_mut().0 {
                        let [x, y, z, _] = normal[0].to_le_bytes();
                        *normal = [x, y, z].map(|byte| f32::from(byte as i8).to_bits());
                    }
                }
            }
            Self::PooledUvs => {
                for (set, input) in UVS.into_iter().enumerate() {
                    write_values(input.attribute_of(drawn.shape), &mut words[set * 2..]);
                }
            }
            // The lines that are left over have no length, and show nothing.
            Self::Lines if copy.edges.are_features() => {
                let corners = drawn.creases(copy.edges)?.unwrap_or_default().as_flattened();
                for (word, at) in words.iter_mut().zip(first * 6..) {
                    *word = first_vertex + corners.get(at).map_or(0, |&corner| drawn.vertex_at(corner));
                }
            }
            Self::Triangles | Self::Lines => {
                for (words, triangle) in words.chunks_exact_mut(self.words(None)).zip(items) {
                    let [a, b, c] = drawn.vertices_of(triangle);
                    let [a, b, c] = [a + first_vertex, b + first_vertex, c + first_vertex];
                    match words {
                        [first, second, third] => [*first, *second, *third] = [a, b, c],
                        _ => words.copy_from_slice(&[a, b, b, c, c, a]),
                    }
                }
            }
        }
        Ok(())
    }
}

/// A position and its record, as `mesh.vert` takes them. What a GPU makes of a NaN is not defined.
pub fn placed_vertex(mesh: &Mesh, vertex: u32, record: u32) -> [u32; 4] {
    let [x, y, z] = mesh.vertices().stored(vertex);
    let is_finite = mesh.vertices().all_finite || (x.is_finite() && y.is_finite() && z.is_finite());
    bytemuck::must_cast(if is_finite { [x, y, z, record as f32] } else { [0.0, 0.0, 0.0, record as f32] })
}
