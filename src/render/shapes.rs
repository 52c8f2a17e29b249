//! The own buffers of each shape that is not pooled.

use super::attributes::SHADER_INPUTS;
use super::drawn::DrawnMesh;
use super::gl::Buffer;
use super::material_runs::{self, MaterialRun};
use super::stream::{MeshCopy, Stream};
use super::upload::Upload;
use super::upload_budget::UploadBudget;
use super::writer::Writer;
use crate::error::Result;
use crate::memory::TryGrow;
use crate::order;
use crate::picture::Edges;
use crate::scene::Placed;

/// A shape's buffers, by index. Those of `SHADER_INPUTS` come last.
pub const POSITIONS: usize = 0;
pub const TRIANGLES: usize = 1;
pub const LINES: usize = 2;
pub const FIRST_INPUT: usize = 3;
const STREAMS: [Stream; FIRST_INPUT] = [Stream::Positions, Stream::Triangles, Stream::Lines];

struct OwnBuffer {
    buffer: Buffer,
    upload: Upload,
    items: usize,
    /// In each item.
    words: usize,
}

#[derive(Default)]
pub struct GpuShape {
    serial: u32,
    is_split: bool,
    /// What the buffer of lines holds.
    edges: Edges,
    buffers: [Option<OwnBuffer>; FIRST_INPUT + SHADER_INPUTS.len()],
    /// Empty for a mesh of one material.
    pub material_runs: Vec<MaterialRun>,
    /// Whether those that its objects showed last were all on the GPU.
    pub has_images: bool,
    /// Whether the surface can be drawn.
    ready: bool,
    /// It could be, before it was split or joined.
    is_replaced: bool,
}

impl GpuShape {
    /// None until all of it is on the GPU.
    pub fn buffer(&self, kind: usize) -> Option<&Buffer> {
        self.buffers[kind].as_ref().filter(|own| own.upload.is_whole()).map(|own| &own.buffer)
    }

    pub fn item_count(&self, kind: usize) -> usize {
        self.buffers[kind].as_ref().map_or(0, |own| own.items)
    }

    fn update(&mut self, drawn: DrawnMesh, edges: Edges, budget: &mut UploadBudget) -> Result<()> {
        let is_renumbered = std::mem::replace(&mut self.is_split, drawn.is_split) != drawn.is_split;
        if is_renumbered {
            (self.buffers, self.is_replaced) =
                (Default::default(), self.is_replaced || std::mem::take(&mut self.ready));
        }
        let has_other_edges = std::mem::replace(&mut self.edges, edges) != edges;
        self.buffers[LINES].take_if(|_| has_other_edges);
        let (copy, mut is_ready) = (MeshCopy { drawn, edges, first_vertex: 0, record: 0 }, true);
        for (kind, slot) in self.buffers.iter_mut().enumerate() {
            let stream = STREAMS.get(kind).copied().unwrap_or_else(|| Stream::Attribute(kind - FIRST_INPUT));
            let Some(items) = item_count(stream, copy)? else {
                budget.changed |= slot.take().is_some();
                continue;
            };
            let (words, is_lines) = (stream.words(stream.attribute(drawn)), kind == LINES);
            let was_shown = slot.as_ref().map_or(self.ready && !is_lines, |own| own.upload.is_whole());
            slot.take_if(|own| (own.items, own.words) != (items, words));
            if slot.is_none() && (was_shown || budget.bytes_left > 0) {
                let buffer = budget.allocate(stream.target(), items * words * 4);
                *slot = Some(OwnBuffer { buffer, upload: Upload::anew(was_shown), items, words });
            }
            if let Some(OwnBuffer { buffer, upload, .. }) = slot {
                let mut writer = Writer::new(buffer);
                let has_arrived = upload.advance(stream, copy, 0..items, &mut writer, budget)?;
                writer.flush();
                budget.changed |= has_arrived && is_lines;
            }
            budget.unfinished |= slot.is_none();
            is_ready &= is_lines || slot.as_ref().is_some_and(|own| own.upload.is_whole());
        }
        budget.changed |= std::mem::replace(&mut self.ready, is_ready) != is_ready;
        self.is_replaced &= !is_ready;
        budget.is_replacing |= self.is_replaced;
        Ok(())
    }
}

/// None where the mesh needs no such buffer.
fn item_count(stream: Stream, MeshCopy { drawn, edges, .. }: MeshCopy) -> Result<Option<usize>> {
    let triangles = drawn.mesh.triangle_count();
    Ok(match stream {
        // Points and lines have only positions and colours.
        Stream::Triangles | Stream::Attribute(1..) if drawn.mesh.primitive().is_thin() => None,
        Stream::Triangles => drawn.indices().map(|_| triangles),
        Stream::Lines if edges == Edges::All => Some(triangles),
        Stream::Lines => drawn.creases(edges)?.map(|lines| lines.len().div_ceil(3)),
        Stream::Attribute(_) => stream.attribute(drawn).map(|_| drawn.vertex_count()),
        _ => Some(drawn.vertex_count()),
    })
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

    pub fn update(&mut self, placed: Placed, edges: Edges, budget: &mut UploadBudget) -> Result<&mut GpuShape> {
        let serial = placed.shape_serial;
        let at = self.slot_of(serial).unwrap_or_else(|at| at);
        if self.shapes.get(at).is_none_or(|shape| shape.serial != serial) {
            self.shapes.make_room(1)?;
            let material_runs = material_runs::of(placed.shape.mesh().material_numbers().unwrap_or_default())?;
            self.shapes.insert(at, GpuShape { serial, material_runs, ..GpuShape::default() });
        }
        self.shapes[at].update(DrawnMesh::of(placed.shape), edges, budget)?;
        Ok(&mut self.shapes[at])
    }

    fn slot_of(&self, serial: u32) -> std::result::Result<usize, usize> {
        self.shapes.binary_search_by_key(&serial, |shape| shape.serial)
    }
}
