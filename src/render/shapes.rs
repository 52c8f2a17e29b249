//! The own buffers of each shape that is not pooled. A large one goes up over several frames, so that the page stays responsive.

use std::ops::Range;

use bytemuck::{cast_slice, cast_slice_mut};

use super::attributes::{SHADER_INPUTS, VertexFormat};
use super::gl::{Buffer, Gl};
use super::pace::Round;
use crate::error::Result;
use crate::memory::{self, TryGrow};
use crate::mesh::Mesh;
use crate::order;
use crate::scene::{Placed, Scene, Shape};

/// A multiple of 3, so that a slice of an unindexed mesh's vertices holds whole triangles.
const ITEMS_PER_SLICE: usize = 3 << 15;

#[derive(Clone, Copy, PartialEq)]
pub enum Stream {
    Positions,
    Indices,
    Edges,
    /// By its index in `SHADER_INPUTS`.
    Attribute(usize),
}

impl Stream {
    const COUNT: usize = 3 + SHADER_INPUTS.len();

    fn all() -> impl Iterator<Item = Self> {
        [Self::Positions, Self::Indices, Self::Edges].into_iter().chain((0..SHADER_INPUTS.len()).map(Self::Attribute))
    }

    fn index(self) -> usize {
        match self {
            Self::Positions => 0,
            Self::Indices => 1,
            Self::Edges => 2,
            Self::Attribute(input) => 3 + input,
        }
    }

    /// The buffer's target, the number of items and the bytes in each. None where the mesh needs no such buffer.
    fn layout(self, mesh: &Mesh, edges: bool) -> Option<(u32, usize, usize)> {
        let (vertices, triangles) = (mesh.vertices().count(), mesh.triangle_count());
        match self {
            Self::Positions => Some((Gl::ARRAY_BUFFER, vertices, 12)),
            Self::Attribute(input) => SHADER_INPUTS[input]
                .attribute_of(mesh)
                .map(|attribute| (Gl::ARRAY_BUFFER, vertices, VertexFormat::of(attribute).stride)),
            Self::Indices => mesh.indices().map(|_| (Gl::ELEMENT_ARRAY_BUFFER, triangles, 12)),
            Self::Edges => edges.then_some((Gl::ELEMENT_ARRAY_BUFFER, triangles, 24)),
        }
    }

    /// What a GPU makes of a NaN is not defined, so a triangle that is not finite goes up as one without area.
    fn bytes<'a>(self, mesh: &'a Mesh, items: Range<usize>, staging: &'a mut Vec<u32>) -> Result<&'a [u8]> {
        let (numbers, all_finite) = (items.start * 3..items.end * 3, mesh.vertices().all_finite);
        match (self, mesh.indices()) {
            (Self::Positions, indices) if all_finite || indices.is_some() => {
                return Ok(cast_slice(&mesh.vertices().offsets()[numbers]));
            }
            (Self::Indices, Some(indices)) if all_finite => return Ok(cast_slice(&indices[numbers])),
            (Self::Attribute(input), _) => {
                let Some(attribute) = SHADER_INPUTS[input].attribute_of(mesh) else { return Ok(&[]) };
                let VertexFormat { bytes, stride, .. } = VertexFormat::of(attribute);
                *staging = memory::zeroed(items.len() * stride / 4)?;
                let values = attribute.bytes()[items.start * bytes..].chunks_exact(bytes);
                for (padded, value) in cast_slice_mut::<_, u8>(staging).chunks_exact_mut(stride).zip(values) {
                    padded[..bytes].copy_from_slice(value);
                }
                return Ok(cast_slice(staging));
            }
            _ => staging.clear(),
        }
        staging.make_room(items.len() * if self == Self::Edges { 6 } else { 3 })?;
        for item in items {
            match self {
                Self::Positions => {
                    let position = mesh.vertices().stored(item as u32).map(f32::to_bits);
                    staging.extend_from_slice(&if mesh.is_finite(item as u32 / 3) { position } else { [0; 3] });
                }
                Self::Attribute(_) => {}
                Self::Indices => staging.extend_from_slice(&drawable_vertices(mesh, item as u32)),
                Self::Edges => {
                    let [a, b, c] = drawable_vertices(mesh, item as u32);
                    staging.extend_from_slice(&[a, b, b, c, c, a]);
                }
            }
        }
        Ok(cast_slice(staging))
    }
}

pub fn drawable_vertices(mesh: &Mesh, triangle: u32) -> [u32; 3] {
    if mesh.is_finite(triangle) { mesh.vertices_of(triangle) } else { [0; 3] }
}

/// Changes whenever `drawable_vertices` may.
pub fn index_version(shape: &Shape) -> u32 {
    if shape.mesh().vertices().all_finite { 0 } else { shape.revision().wrapping_add(1) }
}

struct Upload {
    buffer: Buffer,
    done: usize,
    total: usize,
}

pub struct GpuShape {
    serial: u32,
    revision: u32,
    all_finite: bool,
    streams: [Option<Upload>; Stream::COUNT],
    /// Whether the surface can be drawn.
    ready: bool,
}

impl GpuShape {
    /// None until all of it is on the GPU.
    pub fn buffer(&self, stream: Stream) -> Option<&Buffer> {
        self.streams[stream.index()].as_ref().filter(|upload| upload.done == upload.total).map(|upload| &upload.buffer)
    }
}

#[derive(Default)]
pub struct Shapes {
    /// Ascending by serial.
    shapes: Vec<GpuShape>,
}

impl Shapes {
    pub fn ready(&self, serial: u32) -> Option<&GpuShape> {
        self.slot_of(serial).ok().map(|at| &self.shapes[at]).filter(|shape| shape.ready)
    }

    pub fn drop_removed(&mut self, scene: &Scene) -> Result<()> {
        if self.shapes.is_empty() {
            return Ok(());
        }
        let mut live = Vec::new();
        scene.shape_serials().try_for_each(|serial| live.try_push(serial))?;
        order::sort_unique(&mut live)?;
        self.shapes.retain(|shape| live.binary_search(&shape.serial).is_ok());
        Ok(())
    }

    pub fn upload(&mut self, placed: Placed, edges: bool, round: &mut Round) -> Result<()> {
        let (serial, revision) = (placed.shape_serial, placed.shape.revision());
        let at = self.slot_of(serial).unwrap_or_else(|at| at);
        if self.shapes.get(at).is_none_or(|shape| shape.serial != serial) {
            self.shapes.make_room(1)?;
            let all_finite = placed.shape.mesh().vertices().all_finite;
            self.shapes
                .insert(at, GpuShape { serial, revision, all_finite, streams: Default::default(), ready: false });
        }
        advance(&mut self.shapes[at], placed, edges, round)
    }

    fn slot_of(&self, serial: u32) -> std::result::Result<usize, usize> {
        self.shapes.binary_search_by_key(&serial, |shape| shape.serial)
    }
}

fn advance(shape: &mut GpuShape, placed: Placed, edges: bool, round: &mut Round) -> Result<()> {
    let mut staging = Vec::new();
    let mesh = placed.shape.mesh();
    let moved = std::mem::replace(&mut shape.revision, placed.shape.revision()) != shape.revision;
    let was_finite = std::mem::replace(&mut shape.all_finite, mesh.vertices().all_finite);
    let reindexed = moved && !(was_finite && shape.all_finite);

    let mut complete = true;
    for stream in Stream::all() {
        let slot = &mut shape.streams[stream.index()];
        let Some((target, total, item_bytes)) = stream.layout(mesh, edges) else {
            *slot = None;
            continue;
        };
        // Moved vertices go up at once: the picture must not flicker, nor lag behind the picks.
        if let Some(upload) = slot.as_mut().filter(|_| reindexed || (moved && stream == Stream::Positions)) {
            if upload.done == total {
                upload.buffer.set(stream.bytes(mesh, 0..total, &mut staging)?);
                round.changed = true;
            } else {
                upload.done = 0;
            }
        }
        if slot.is_none() && round.budget > 0 {
            *slot = Some(Upload { buffer: round.allocate(target, total * item_bytes), done: 0, total });
        }
        while let Some(upload) = slot.as_mut().filter(|upload| upload.done < total && round.budget > 0) {
            let items = upload.done..total.min(upload.done + ITEMS_PER_SLICE);
            let bytes = stream.bytes(mesh, items.clone(), &mut staging)?;
            upload.buffer.write(items.start * item_bytes, bytes);
            // Many small buffers cost their calls and not their bytes.
            round.spend(bytes.len().max(1 << 13));
            upload.done = items.end;
            round.changed |= items.end == total && (stream == Stream::Edges || shape.ready);
        }
        let finished = shape.buffer(stream).is_some();
        round.unfinished |= !finished;
        complete &= finished || stream == Stream::Edges;
    }
    round.changed |= std::mem::replace(&mut shape.ready, complete) != complete;
    Ok(())
}
