//! What a mesh is made of. One numbering serves all three kinds, so the code calls a segment or a point a triangle too:
//! one with the vertices [a, b, b] or [i, i, i].

use bytemuck::{CheckedBitPattern, NoUninit};

use crate::error::{Error, Result};
use crate::memory;

/// The scripts know these by their numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, NoUninit, CheckedBitPattern)]
#[repr(u8)]
pub enum Primitive {
    #[default]
    Triangles,
    Lines,
    Points,
}

impl Primitive {
    /// How many indices or vertices a caller gives for one.
    pub const fn corners(self) -> usize {
        3 - self as usize
    }

    /// Points and lines have no area, and a size in pixels.
    #[inline]
    pub fn is_thin(self) -> bool {
        self != Self::Triangles
    }

    pub const fn plural(self) -> &'static str {
        match self {
            Self::Triangles => "triangles",
            Self::Lines => "lines",
            Self::Points => "points",
        }
    }

    /// Checks that a caller's indices, or else the vertices, make whole ones.
    pub(super) fn check_count(self, indices: Option<&[u32]>, vertices: usize) -> Result<()> {
        let each = self.corners();
        Err(Error::invalid(match indices.map(<[u32]>::len) {
            Some(_) if self == Self::Points => "points take no indices: each vertex is a point".into(),
            Some(count) if count % each != 0 => {
                format!("indices has {count} numbers, which is not a multiple of {each}")
            }
            None if !vertices.is_multiple_of(each) => format!(
                "positions has {} numbers for {vertices} vertices; without indices, that must be a multiple of {each}",
                vertices * 3
            ),
            _ => return Ok(()),
        }))
    }
}

/// [a, b, b] for each pair of indices, or else of vertices.
pub(super) fn segment_triples(indices: Option<&[u32]>, vertices: usize) -> Result<Vec<u32>> {
    let end = |at: usize| indices.map_or(at as u32, |indices| indices[at]);
    let segments = 0..indices.map_or(vertices, <[u32]>::len) / 2;
    Ok(memory::collected(segments.map(|at| [end(2 * at), end(2 * at + 1), end(2 * at + 1)]))?.into_flattened())
}
