//! A mesh's arrays as a caller or a file gives them, before validation.

use glam::DVec3;

use super::{Attribute, Primitive, Property, Semantic};

/// x, y, z per vertex.
#[derive(Clone, Debug, PartialEq)]
pub enum Coordinates {
    /// Kept bit for bit. Spare capacity of one more number saves a copy, as the mesh pads the array for SIMD loads.
    Single(Vec<f32>),
    /// Narrowed to f32 offsets from an f64 origin.
    Double(Vec<f64>),
}

impl Default for Coordinates {
    fn default() -> Self {
        Self::Single(Vec::new())
    }
}

/// A named range of triangles. Those of a mesh ascend, and do not overlap.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Group {
    pub name: String,
    pub start: u32,
    pub count: u32,
    /// The groups of one part have the same number, which is the index of the first of them.
    pub part: u32,
    /// On a part's first group, where the part is not named after that. Else empty.
    pub part_name: String,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct MeshSource {
    pub primitive: Primitive,
    /// A front's corners run clockwise.
    pub is_clockwise: bool,
    pub positions: Coordinates,
    /// Is added to every position. With it, a reader of far coordinates needs no array of doubles.
    pub origin: DVec3,
    /// Three for a triangle, two for a segment, and none for points. Without them, the vertices are taken in order.
    pub indices: Option<Vec<u32>>,
    pub attributes: Vec<Attribute>,
    pub groups: Vec<Group>,
    pub properties: Vec<Property>,
}

impl MeshSource {
    pub fn triangle_count(&self) -> usize {
        let corners = match (&self.indices, &self.positions) {
            (Some(indices), _) => indices.len(),
            (None, Coordinates::Single(values)) => values.len() / 3,
            (None, Coordinates::Double(values)) => values.len() / 3,
        };
        corners / self.primitive.corners()
    }
}

/// What is to change in a mesh, before validation. Its triangles stay.
#[derive(Debug, Default)]
pub struct MeshEdit {
    pub positions: Option<Coordinates>,
    /// Each takes the place of the one with its meaning.
    pub attributes: Vec<Attribute>,
    pub removed: Vec<Semantic>,
}
