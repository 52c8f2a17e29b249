//! Which triangles share an edge. Vertices join by position, so unwelded meshes have neighbours too.

use super::Mesh;
use crate::error::Result;
use crate::memory;

const VACANT: u32 = u32::MAX;

/// Side `3 * t + k` of the mesh runs from corner `k` of triangle `t` to its next corner.
#[derive(Debug)]
pub struct Adjacency {
    /// Links all the sides that lie on one edge in a ring, however many there are and whichever way they run.
    next_on_edge: Vec<u32>,
}

impl Adjacency {
    pub fn new(mesh: &Mesh) -> Result<Self> {
        let welded = weld(mesh)?;
        let ends = |side: u32| {
            let (vertices, corner) = (mesh.vertices_of(side / 3), side as usize % 3);
            let (from, to) = (welded[vertices[corner] as usize], welded[vertices[(corner + 1) % 3] as usize]);
            [from.min(to), from.max(to), 0]
        };
        let side_count = mesh.triangle_count() * 3;
        let mut next_on_edge = memory::with_capacity(side_count)?;
        let mut edges = FirstSeen::new(side_count)?;
        for side in 0..side_count as u32 {
            next_on_edge.push(side);
            let [from, to, _] = ends(side);
            if from != to && mesh.is_finite(side / 3) {
                next_on_edge.swap(side as usize, edges.first_like(side, &ends) as usize);
            }
        }
        Ok(Self { next_on_edge })
    }

    /// The other sides on this side's edge.
    pub fn across(&self, side: u32) -> impl Iterator<Item = u32> {
        let mut other = side;
        std::iter::from_fn(move || {
            other = self.next_on_edge[other as usize];
            (other != side).then_some(other)
        })
    }
}

/// For each vertex, the first one at its position.
fn weld(mesh: &Mesh) -> Result<Vec<u32>> {
    let vertices = mesh.vertices();
    // Adding zero turns -0 into 0.
    let position = |vertex| (vertices.lanes(vertex).truncate() + 0.0).to_array().map(f32::to_bits);
    let mut positions = FirstSeen::new(vertices.count())?;
    let mut welded = memory::with_capacity(vertices.count())?;
    for vertex in 0..vertices.count() as u32 {
        welded.push(positions.first_like(vertex, &position));
    }
    Ok(welded)
}

/// An open-addressed set that stores numbers and looks their keys up: a quarter of the memory of a `HashMap`.
struct FirstSeen {
    slots: Vec<u32>,
}

impl FirstSeen {
    fn new(capacity: usize) -> Result<Self> {
        Ok(Self { slots: memory::filled(VACANT, capacity + capacity / 4 + 1)? })
    }

    fn first_like(&mut self, item: u32, key_of: &dyn Fn(u32) -> [u32; 3]) -> u32 {
        let key = key_of(item);
        let hash = key
            .iter()
            .fold(0u64, |hash, &word| (hash.rotate_left(29) ^ u64::from(word)).wrapping_mul(0x9E37_79B9_7F4A_7C15));
        let mut slot = (((hash >> 32) * self.slots.len() as u64) >> 32) as usize;
        loop {
            match self.slots[slot] {
                VACANT => {
                    self.slots[slot] = item;
                    return item;
                }
                seen if key_of(seen) == key => return seen,
                _ => slot = if slot + 1 == self.slots.len() { 0 } else { slot + 1 },
            }
        }
    }
}
