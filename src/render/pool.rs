//! Buffers that hold copies of many small meshes, so that one call draws them all. Each vertex names its object's record.

use super::drawn::DrawnMesh;
use super::gl::Buffer;
use super::stream::{MeshCopy, Stream};
use super::upload::Upload;
use super::upload_budget::UploadBudget;
use super::writer::Writer;
use crate::error::Result;
use crate::memory::TryGrow;
use crate::picture::Edges;
use crate::scene::Shape;

/// Vertices, and triangles. Vertex numbers stay well below 2^24, the most that every GPU takes.
const MOST: [u32; 2] = [1 << 20, 1 << 21];
const LEAST: u32 = 1 << 12;

/// A pool's buffers, by index.
pub const VERTICES: usize = 0;
pub const TRIANGLES: usize = 1;
pub const LINES: usize = 2;
pub const NORMALS: usize = 3;
pub const UVS: usize = 4;
const STREAMS: [Stream; 5] =
    [Stream::PooledVertices, Stream::Triangles, Stream::Lines, Stream::PooledNormals, Stream::PooledUvs];

/// Where an object's copy of its mesh is.
#[derive(Clone, Copy)]
pub struct Allocation {
    pub pool: u32,
    /// The first vertex, and the first triangle. Each triangle has room for three lines.
    pub start: [u32; 2],
    pub triangles: u32,
    /// As `DrawnMesh::is_split`, when it was given out.
    pub is_split: bool,
    uploads: [Upload; STREAMS.len()],
}

impl Allocation {
    /// For an object that moves here from a pool that has been dropped, or from buffers of its own.
    pub fn inherit(&mut self, old: Option<&Self>) {
        self.uploads = std::array::from_fn(|kind| Upload::anew(old.is_none_or(|old| old.uploads[kind].is_whole())));
    }
}

#[derive(Default)]
pub struct Pool {
    used: [u32; 2],
    /// None while it may still grow to `MOST`.
    capacity: Option<[u32; 2]>,
    pub buffers: [Option<Buffer>; STREAMS.len()],
    /// Whether any of its meshes has had them.
    pub has_normals: bool,
    pub has_uvs: bool,
    /// What the buffer of edges holds.
    edges: Edges,
}

/// Copies are only appended, so they lie in the order of their objects' ids.
#[derive(Default)]
pub struct Pools(pub Vec<Pool>);

impl Pools {
    /// Vertices and triangles together, those of removed objects included.
    pub fn used(&self) -> u64 {
        self.0.iter().map(|pool| u64::from(pool.used[0] + pool.used[1])).sum()
    }

    pub fn allocate(&mut self, drawn: DrawnMesh) -> Result<Allocation> {
        let [vertices, triangles] = [drawn.vertex_count() as u32, drawn.mesh.triangle_count() as u32];
        let has_room = |pool: &Pool| {
            let capacity = pool.capacity.unwrap_or(MOST);
            pool.used[0] + vertices <= capacity[0] && pool.used[1] + triangles <= capacity[1]
        };
        if !self.0.last().is_some_and(has_room) {
            self.0.try_push(Pool::default())?;
        }
        let pool = self.0.len() - 1;
        let start = self.0[pool].used;
        self.0[pool].used = [start[0] + vertices, start[1] + triangles];
        Ok(Allocation { pool: pool as u32, start, triangles, is_split: drawn.is_split, uploads: Default::default() })
    }

    /// Fixes the size of new pools. Each is as large as those before it together, so a scene that grows has few.
    pub fn fix_capacities(&mut self) {
        let mut before = [0, 0];
        for pool in &mut self.0 {
            pool.capacity.get_or_insert([0, 1].map(|kind| pool.used[kind].max(before[kind]).max(LEAST)));
            before = [0, 1].map(|kind| (before[kind] + pool.used[kind]).min(MOST[kind]));
        }
    }
}

/// An object in a pool: its allocation, its shape and its record.
pub type PoolEntry<'a> = (&'a mut Allocation, &'a Shape, u32);

impl Pool {
    pub fn update(
        &mut self,
        entries: &mut dyn Iterator<Item = PoolEntry>,
        edges: Edges,
        budget: &mut UploadBudget,
    ) -> Result<()> {
        let has_other_edges = std::mem::replace(&mut self.edges, edges) != edges;
        self.buffers[LINES].take_if(|_| has_other_edges);
        let is_needed = [true, true, edges != Edges::None, self.has_normals, self.has_uvs];
        for (kind, stream) in STREAMS.into_iter().enumerate() {
            if is_needed[kind] && self.buffers[kind].is_none() {
                let items = self.capacity.unwrap_or(MOST)[usize::from(stream.has_indices())] as usize;
                self.buffers[kind] = Some(budget.allocate(stream.target(), items * stream.words(None) * 4));
            }
        }
        let mut writers = self.buffers.each_ref().map(|buffer| buffer.as_ref().map(Writer::new));
        let (mut has_grown, mut is_whole) = (false, true);
        for (Allocation { start, triangles, uploads, .. }, shape, record) in entries {
            let copy = MeshCopy { drawn: DrawnMesh::of(shape), edges, first_vertex: start[0], record };
            if has_other_edges {
                uploads[LINES] = Upload::default();
            }
            for (kind, writer) in writers.iter_mut().enumerate() {
                let (Some(writer), stream) = (writer, STREAMS[kind]) else { continue };
                let (first, count) = match stream.has_indices() {
                    true => (start[1] as usize, *triangles as usize),
                    false => (start[0] as usize, copy.drawn.vertex_count()),
                };
                has_grown |= uploads[kind].advance(stream, copy, first..first + count, writer, budget)?;
                is_whole &= uploads[kind].is_whole();
            }
        }
        writers.iter_mut().flatten().for_each(Writer::flush);
        budget.changed |= has_grown && is_whole;
        Ok(())
    }
}
