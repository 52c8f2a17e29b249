//! Buffers that hold copies of many small meshes, so that one call draws them all. Each vertex names its object's record.

use bytemuck::cast_slice_mut;

use super::attributes::{COLOR, NORMAL, POOLED_VERTEX_WORDS};
use super::drawn::DrawnMesh;
use super::gl::{Buffer, Gl};
use super::upload_budget::UploadBudget;
use super::writer::Writer;
use crate::error::Result;
use crate::memory::TryGrow;
use crate::mesh::Mesh;
use crate::picture::Edges;
use crate::scene::Shape;

/// Vertices, and triangles. Vertex numbers stay well below 2^24, the most that every GPU takes.
const MOST: [u32; 2] = [1 << 20, 1 << 21];
const LEAST: u32 = 1 << 12;

/// A pool's buffers, by index.
pub const VERTICES: usize = 0;
pub const TRIANGLES: usize = 1;
pub const EDGES: usize = 2;
pub const NORMALS: usize = 3;
/// For each vertex or triangle.
const WORDS: [usize; 4] = [POOLED_VERTEX_WORDS, 3, 6, 3];
/// 0 for a buffer that counts vertices, and 1 for triangles.
const COUNTED: [usize; 4] = [0, 1, 1, 0];

const UNWRITTEN: u32 = 0;
/// Was on the screen, and so must go up at once.
const OUTDATED: u32 = 1;

/// Where an object's copy of its mesh is.
#[derive(Clone, Copy)]
pub struct Allocation {
    pub pool: u32,
    /// The first vertex, and the first triangle.
    pub start: [u32; 2],
    pub triangles: u32,
    /// As `DrawnMesh::is_split`, when it was given out.
    pub is_split: bool,
    /// Of what each buffer holds.
    versions: [u32; 4],
}

impl Allocation {
    /// For an object that moves here from a pool that has been dropped, or from buffers of its own.
    pub fn inherit(&mut self, old: Option<&Self>) {
        self.versions = old.map_or([OUTDATED; 4], |old| old.versions.map(|version| version.min(OUTDATED)));
    }
}

#[derive(Default)]
pub struct Pool {
    used: [u32; 2],
    /// None while it may still grow to `MOST`.
    capacity: Option<[u32; 2]>,
    pub buffers: [Option<Buffer>; 4],
    /// Whether any of its meshes has had them.
    pub has_normals: bool,
    /// What the buffer of edges holds.
    edges: Option<Edges>,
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
        Ok(Allocation { pool: pool as u32, start, triangles, is_split: drawn.is_split, versions: [UNWRITTEN; 4] })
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
    pub fn upload(
        &mut self,
        pooled: &mut dyn Iterator<Item = PoolEntry>,
        edges: Edges,
        budget: &mut UploadBudget,
    ) -> Result<()> {
        let capacity = self.capacity.unwrap_or(MOST);
        let has_other_edges = self.edges.replace(edges).is_some_and(|old| old != edges);
        self.buffers[EDGES].take_if(|_| has_other_edges);
        let is_needed = [true, true, edges != Edges::None, self.has_normals];
        for (kind, buffer) in
            self.buffers.iter_mut().enumerate().filter(|(kind, buffer)| is_needed[*kind] && buffer.is_none())
        {
            let target = [Gl::ARRAY_BUFFER, Gl::ELEMENT_ARRAY_BUFFER][COUNTED[kind]];
            *buffer = Some(budget.allocate(target, capacity[COUNTED[kind]] as usize * WORDS[kind] * 4));
        }
        let mut writers = self.buffers.each_ref().map(|buffer| buffer.as_ref().map(Writer::new));
        let (mut has_grown, mut is_whole) = (false, true);
        for (allocation, shape, record) in pooled {
            let drawn = DrawnMesh::of(shape);
            if has_other_edges {
                allocation.versions[EDGES] = UNWRITTEN;
            }
            for (kind, writer) in writers.iter_mut().enumerate() {
                let held = &mut allocation.versions[kind];
                let Some(writer) = writer else { continue };
                let version = match kind {
                    VERTICES => shape.revision().wrapping_add(shape.attribute_log().revision()),
                    NORMALS => shape.attribute_log().revision(),
                    EDGES if edges == Edges::Creases => shape.revision(),
                    _ => drawn.index_version(),
                };
                let version = version.wrapping_add(OUTDATED + 1).max(OUTDATED + 1);
                if *held == UNWRITTEN && budget.bytes_left == 0 {
                    is_whole = false;
                } else if *held != version {
                    // Moved vertices go up at once: the picture must not flicker, nor lag behind the picks.
                    budget.changed |= *held != UNWRITTEN;
                    (*held, has_grown) = (version, true);
                    let count = [drawn.vertex_count(), drawn.mesh.triangle_count()][COUNTED[kind]];
                    let words =
                        writer.at(allocation.start[COUNTED[kind]] as usize * WORDS[kind], count * WORDS[kind])?;
                    // Gathering costs more than copying, and each mesh lies somewhere else in memory.
                    budget.spend(words.len() * 8 + 64);
                    match (kind, drawn.creases(if kind == EDGES { edges } else { Edges::None })?) {
                        (VERTICES, _) => write_vertices(words, drawn, record),
                        (NORMALS, _) => write_normals(words, drawn),
                        (_, Some(lines)) => write_creases(words, drawn, allocation.start[0], lines),
                        _ => write_indices(words, drawn, allocation.start[0], kind),
                    }
                }
            }
        }
        writers.iter_mut().flatten().for_each(Writer::flush);
        budget.changed |= has_grown && is_whole;
        budget.unfinished |= !is_whole;
        Ok(())
    }
}

/// A position and its record, as `mesh.vert` takes them. What a GPU makes of a NaN is not defined.
pub fn placed_vertex(mesh: &Mesh, vertex: u32, record: u32) -> [u32; 4] {
    let [x, y, z] = mesh.vertices().stored(vertex);
    let is_finite = mesh.vertices().all_finite || (x.is_finite() && y.is_finite() && z.is_finite());
    bytemuck::must_cast(if is_finite { [x, y, z, record as f32] } else { [0.0, 0.0, 0.0, record as f32] })
}

fn write_vertices(words: &mut [u32], drawn: DrawnMesh, record: u32) {
    for (vertex, words) in words.as_chunks_mut::<POOLED_VERTEX_WORDS>().0.iter_mut().enumerate() {
        words[..4].copy_from_slice(&placed_vertex(drawn.mesh, drawn.source_of(vertex as u32), record));
        words[4] = u32::MAX;
    }
    if let Some(colors) = COLOR.attribute_of(drawn.shape) {
        drawn.write_values(colors, 0, cast_slice_mut(words.get_mut(4..).unwrap_or_default()), POOLED_VERTEX_WORDS * 4);
    }
}

/// Those of a mesh without any stay zero.
fn write_normals(words: &mut [u32], drawn: DrawnMesh) {
    let Some(normals) = NORMAL.attribute_of(drawn.shape) else { return };
    drawn.write_values(normals, 0, cast_slice_mut(words), WORDS[NORMALS] * 4);
    // A pool holds floats, so a file's signed bytes are widened in place.
    if normals.element_bytes() == 3 {
        for normal in words.as_chunks_mut().0 {
            let [x, y, z, _] = normal[0].to_le_bytes();
            *normal = [x, y, z].map(|byte| f32::from(byte as i8).to_bits());
        }
    }
}

/// An allocation has room for three lines a triangle. Those that are left over have no length, and show nothing.
fn write_creases(words: &mut [u32], drawn: DrawnMesh, first_vertex: u32, lines: &[[u32; 2]]) {
    for (at, word) in words.iter_mut().enumerate() {
        *word = first_vertex + lines.as_flattened().get(at).map_or(0, |&corner| drawn.vertex_at(corner));
    }
}

fn write_indices(words: &mut [u32], drawn: DrawnMesh, first_vertex: u32, kind: usize) {
    for (triangle, words) in words.chunks_exact_mut(WORDS[kind]).enumerate() {
        let [a, b, c] = drawn.vertices_of(triangle as u32);
        let [a, b, c] = [a + first_vertex, b + first_vertex, c + first_vertex];
        match words {
            [first, second, third] => [*first, *second, *third] = [a, b, c],
            _ => words.copy_from_slice(&[a, b, b, c, c, a]),
        }
    }
}
