//! The own buffers of each shape that is not pooled. A large one goes up over several frames, so that the page stays responsive.

use std::ops::Range;

use bytemuck::{cast_slice, cast_slice_mut};

use super::attributes::{SHADER_INPUTS, VertexFormat};
use super::drawn::DrawnMesh;
use super::gl::{Buffer, Gl};
use super::material_runs::{self, MaterialRun};
use super::upload_budget::UploadBudget;
use super::writer::Writer;
use crate::error::Result;
use crate::memory::{self, TryGrow};
use crate::order;
use crate::picture::Edges;
use crate::query;
use crate::scene::Placed;

/// A multiple of 3, so that a slice of an unindexed mesh's vertices holds whole triangles.
const ITEMS_PER_SLICE: usize = 3 << 15;

/// New values of an attribute go up in runs of this many vertices.
const VERTICES_PER_RUN: usize = 3 << 10;

#[derive(Clone, Copy, PartialEq)]
pub enum Stream {
    Positions,
    Indices,
    Edges,
    Creases,
    /// By its index in `SHADER_INPUTS`.
    Attribute(usize),
}

impl Stream {
    const COUNT: usize = 4 + SHADER_INPUTS.len();

    fn all() -> impl Iterator<Item = Self> {
        [Self::Positions, Self::Indices, Self::Edges, Self::Creases]
            .into_iter()
            .chain((0..SHADER_INPUTS.len()).map(Self::Attribute))
    }

    fn index(self) -> usize {
        match self {
            Self::Positions => 0,
            Self::Indices => 1,
            Self::Edges => 2,
            Self::Creases => 3,
            Self::Attribute(input) => 4 + input,
        }
    }

    /// The buffer's target, the number of items and the bytes in each. None where the mesh needs no such buffer.
    fn layout(self, drawn: DrawnMesh, edges: Edges) -> Result<Option<(u32, usize, usize)>> {
        let (vertices, triangles) = (drawn.vertex_count(), drawn.mesh.triangle_count());
        Ok(match self {
            Self::Positions => Some((Gl::ARRAY_BUFFER, vertices, 12)),
            Self::Attribute(input) => SHADER_INPUTS[input]
                .attribute_of(drawn.shape)
                .map(|attribute| (Gl::ARRAY_BUFFER, vertices, VertexFormat::of(attribute).stride)),
            Self::Indices => drawn.indices().map(|_| (Gl::ELEMENT_ARRAY_BUFFER, triangles, 12)),
            Self::Edges => (edges == Edges::All).then_some((Gl::ELEMENT_ARRAY_BUFFER, triangles, 24)),
            Self::Creases => drawn.creases(edges)?.map(|lines| (Gl::ELEMENT_ARRAY_BUFFER, lines.len(), 8)),
        })
    }

    /// What a GPU makes of a NaN is not defined, so a triangle that is not finite goes up as one without area.
    fn bytes<'a>(self, drawn: DrawnMesh<'a>, items: Range<usize>, staging: &'a mut Vec<u32>) -> Result<&'a [u8]> {
        let mesh = drawn.mesh;
        let (numbers, all_finite) = (items.start * 3..items.end * 3, mesh.vertices().all_finite);
        staging.clear();
        match (self, drawn.indices()) {
            (Self::Positions, indices) if !drawn.is_split && (all_finite || indices.is_some()) => {
                return Ok(cast_slice(&mesh.vertices().offsets()[numbers]));
            }
            (Self::Indices, Some(indices)) if all_finite => return Ok(cast_slice(&indices[numbers])),
            (Self::Attribute(input), _) => {
                let Some(attribute) = SHADER_INPUTS[input].attribute_of(drawn.shape) else { return Ok(&[]) };
                let stride = VertexFormat::of(attribute).stride;
                *staging = memory::zeroed(items.len() * stride / 4)?;
                drawn.write_values(attribute, items.start, cast_slice_mut(staging), stride);
            }
            (Self::Creases, _) => {
                let corners = query::creases_of(drawn.shape)?[items].as_flattened();
                *staging = memory::collected(corners.iter().map(|&corner| drawn.vertex_at(corner)))?;
            }
            _ => {
                staging.make_room(items.len() * if self == Self::Edges { 6 } else { 3 })?;
                for item in items.start as u32..items.end as u32 {
                    if self == Self::Positions {
                        let position = mesh.vertices().stored(drawn.source_of(item)).map(f32::to_bits);
                        staging.extend_from_slice(&if mesh.is_finite(item / 3) { position } else { [0; 3] });
                    } else if let ([a, b, c], Self::Edges) = (drawn.vertices_of(item), self) {
                        staging.extend_from_slice(&[a, b, b, c, c, a]);
                    } else {
                        staging.extend_from_slice(&drawn.vertices_of(item));
                    }
                }
            }
        }
        Ok(cast_slice(staging))
    }
}

struct Upload {
    buffer: Buffer,
    done: usize,
    total: usize,
    item_bytes: usize,
}

#[derive(Default)]
pub struct GpuShape {
    serial: u32,
    revision: u32,
    attribute_revision: u32,
    index_version: u32,
    is_split: bool,
    streams: [Option<Upload>; Stream::COUNT],
    /// Empty for a mesh of one material.
    pub material_runs: Vec<MaterialRun>,
    /// Whether those that its objects showed last were all on the GPU.
    pub has_images: bool,
    /// Whether the surface can be drawn.
    ready: bool,
}

impl GpuShape {
    /// None until all of it is on the GPU.
    pub fn buffer(&self, stream: Stream) -> Option<&Buffer> {
        self.streams[stream.index()].as_ref().filter(|upload| upload.done == upload.total).map(|upload| &upload.buffer)
    }

    pub fn item_count(&self, stream: Stream) -> usize {
        self.streams[stream.index()].as_ref().map_or(0, |upload| upload.total)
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

    pub fn keep_only(&mut self, serials: &mut dyn Iterator<Item = u32>) -> Result<()> {
        if self.shapes.is_empty() {
            return Ok(());
        }
        let mut live = Vec::new();
        for serial in serials {
            live.try_push(serial)?;
        }
        order::sort_unique(&mut live)?;
        self.shapes.retain(|shape| live.binary_search(&shape.serial).is_ok());
        Ok(())
    }

    pub fn upload(&mut self, placed: Placed, edges: Edges, budget: &mut UploadBudget) -> Result<&mut GpuShape> {
        let serial = placed.shape_serial;
        let at = self.slot_of(serial).unwrap_or_else(|at| at);
        if self.shapes.get(at).is_none_or(|shape| shape.serial != serial) {
            self.shapes.make_room(1)?;
            let material_runs = material_runs::of(placed.shape.mesh().material_numbers().unwrap_or_default())?;
            self.shapes.insert(at, GpuShape { serial, material_runs, ..GpuShape::default() });
        }
        advance(&mut self.shapes[at], placed, edges, budget)?;
        Ok(&mut self.shapes[at])
    }

    fn slot_of(&self, serial: u32) -> std::result::Result<usize, usize> {
        self.shapes.binary_search_by_key(&serial, |shape| shape.serial)
    }
}

fn advance(shape: &mut GpuShape, placed: Placed, edges: Edges, budget: &mut UploadBudget) -> Result<()> {
    let (drawn, log, mut staging) = (DrawnMesh::of(placed.shape), placed.shape.attribute_log(), Vec::new());
    let moved = std::mem::replace(&mut shape.revision, placed.shape.revision()) != shape.revision;
    let reindexed = std::mem::replace(&mut shape.index_version, drawn.index_version()) != shape.index_version;
    let is_renumbered = std::mem::replace(&mut shape.is_split, drawn.is_split) != shape.is_split;
    let logged = std::mem::replace(&mut shape.attribute_revision, log.revision());

    let mut complete = true;
    for stream in Stream::all() {
        let slot = &mut shape.streams[stream.index()];
        let Some((target, total, item_bytes)) = stream.layout(drawn, edges)? else {
            budget.changed |= slot.take().is_some();
            continue;
        };
        let is_line = matches!(stream, Stream::Edges | Stream::Creases);
        let is_outdated = match stream {
            Stream::Positions | Stream::Creases => moved,
            Stream::Indices | Stream::Edges => reindexed,
            Stream::Attribute(_) => false,
        };
        let was_whole = slot.as_ref().map_or(shape.ready && !is_line, |upload| upload.done == upload.total);
        slot.take_if(|upload| is_renumbered || (upload.total, upload.item_bytes) != (total, item_bytes));
        // A change to what is on the screen goes up at once: the picture must not flicker, nor lag behind the picks.
        let is_urgent = was_whole && (is_outdated || slot.is_none());
        match (slot.as_mut(), stream) {
            (Some(upload), _) if is_outdated && was_whole && !drawn.is_split => {
                upload.buffer.set(stream.bytes(drawn, 0..total, &mut staging)?);
            }
            (Some(upload), _) if is_outdated => upload.done = 0,
            (Some(upload), Stream::Attribute(input)) if logged != log.revision() => {
                budget.changed |= shape.ready;
                refresh_values(upload, input, drawn, logged)?;
            }
            (None, _) if is_urgent || budget.bytes_left > 0 => {
                *slot =
                    Some(Upload { buffer: budget.allocate(target, total * item_bytes), done: 0, total, item_bytes });
            }
            _ => {}
        }
        budget.changed |= is_urgent;
        while let Some(upload) =
            slot.as_mut().filter(|upload| upload.done < total && (is_urgent || budget.bytes_left > 0))
        {
            let items = upload.done..total.min(upload.done + ITEMS_PER_SLICE);
            let bytes = stream.bytes(drawn, items.clone(), &mut staging)?;
            upload.buffer.write(items.start * item_bytes, bytes);
            // Many small buffers cost their calls and not their bytes.
            budget.spend(bytes.len().max(1 << 13));
            upload.done = items.end;
            budget.changed |= items.end == total && (is_line || shape.ready);
        }
        let finished = shape.buffer(stream).is_some();
        budget.unfinished |= !finished;
        complete &= finished || is_line;
    }
    budget.changed |= std::mem::replace(&mut shape.ready, complete) != complete;
    Ok(())
}

/// Writes again those of an input's values that have changed since a revision.
fn refresh_values(upload: &Upload, input: usize, drawn: DrawnMesh, since: u32) -> Result<()> {
    let Some(attribute) = SHADER_INPUTS[input].attribute_of(drawn.shape) else { return Ok(()) };
    let (mut writer, words) = (Writer::new(&upload.buffer), upload.item_bytes / 4);
    for first in (0..upload.done).step_by(VERTICES_PER_RUN) {
        let run = first..upload.done.min(first + VERTICES_PER_RUN);
        if drawn.shape.attribute_log().has_changed(since, attribute, drawn.elements_of(attribute, run.clone())) {
            let values = writer.at(first * words, run.len() * words)?;
            drawn.write_values(attribute, first, cast_slice_mut(values), upload.item_bytes);
        }
    }
    writer.flush();
    Ok(())
}
