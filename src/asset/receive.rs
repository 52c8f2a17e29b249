//! The page's side: takes the stream in pieces of any size, each byte straight into the array where it stays.

use std::mem::take;

use bytemuck::{Pod, cast_slice_mut, checked};

use super::material_record::MaterialRecord;
use super::section::{Content, GroupRecord, Header, PlacementRecord, PropertyRecord, Summary};
use super::{Appearance, Asset, Placement};
use crate::bvh::{Node, Tree};
use crate::error::Result;
use crate::geom::Aabb;
use crate::memory::{self, TryGrow};
use crate::mesh::{Attribute, Group, Mesh, Property, Values, Vertices};
use crate::scene::{NodeTree, Shape};

/// An array grows by this many bytes at a time, so that they are still in the cache when they are overwritten.
const WINDOW_BYTES: usize = 1 << 16;

#[derive(Default)]
pub struct Receiver {
    /// None while a header is coming.
    header: Option<Header>,
    header_bytes: [u8; size_of::<Header>()],
    /// How much of the header or the section has come.
    received: usize,

    positions: Vec<f32>,
    indices: Option<Vec<u32>>,
    attributes: Vec<Attribute>,
    groups: Vec<Group>,
    properties: Vec<Property>,
    /// The values of the next property.
    column: Vec<u8>,
    nodes: Vec<Node>,
    order: Vec<u32>,
    text: Vec<u8>,
    /// Of any other section, which is read once it is whole.
    records: Vec<u8>,

    shapes: Vec<Shape>,
    placements: Vec<Placement>,
    parts: NodeTree,
    appearance: Appearance,
    warnings: Vec<String>,
}

impl Receiver {
    /// Takes the next `length` bytes. `copy` fills its target with those from an offset on.
    pub fn receive(&mut self, length: usize, copy: &mut dyn FnMut(usize, &mut [u8])) -> Result<()> {
        let mut offset = 0;
        loop {
            let expected = self.header.map_or(size_of::<Header>(), |header| header.bytes as usize);
            if self.received == expected {
                self.received = 0;
                match self.header.take() {
                    Some(header) => self.end_section(header.content)?,
                    None => self.begin_section(checked::pod_read_unaligned(&self.header_bytes))?,
                }
            } else if offset == length {
                return Ok(());
            } else {
                let count = (expected - self.received).min(length - offset).min(WINDOW_BYTES);
                copy(offset, self.window(count));
                (offset, self.received) = (offset + count, self.received + count);
            }
        }
    }

    pub fn take_warnings(&mut self) -> Vec<String> {
        take(&mut self.warnings)
    }

    /// For when the stream has ended.
    pub fn finish(&mut self) -> Asset<Shape> {
        Asset {
            meshes: take(&mut self.shapes),
            placements: take(&mut self.placements),
            nodes: take(&mut self.parts),
            appearance: take(&mut self.appearance),
            unit: None,
            warnings: self.take_warnings(),
        }
    }

    fn begin_section(&mut self, header: Header) -> Result<()> {
        let bytes = header.bytes as usize;
        match header.content {
            // With room for the number that `Vertices` adds.
            Content::Positions => self.positions = memory::with_capacity(bytes / size_of::<f32>() + 1)?,
            Content::Indices => self.indices = Some(room_for(bytes)?),
            Content::Attribute => {
                let count = bytes / header.descriptor.component_type.size();
                self.attributes.try_push(Attribute::with_capacity(header.descriptor, count)?)?;
            }
            Content::Property => self.column = room_for(bytes)?,
            Content::Nodes => self.nodes = room_for(bytes)?,
            Content::Order => self.order = room_for(bytes)?,
            Content::PartNodes => self.parts.nodes = room_for(bytes)?,
            Content::PartText => self.parts.text = room_for(bytes)?,
            Content::Text => self.text = room_for(bytes)?,
            _ => {
                self.records.clear();
                self.records.make_room(bytes)?;
            }
        }
        self.header = Some(header);
        Ok(())
    }

    /// Where the next `count` bytes go.
    fn window(&mut self, count: usize) -> &mut [u8] {
        let (start, end) = (self.received, self.received + count);
        let Some(header) = self.header else { return &mut self.header_bytes[start..end] };
        let array = match header.content {
            Content::Positions => grown(&mut self.positions, end),
            Content::Indices => grown(self.indices.get_or_insert_default(), end),
            Content::Attribute => match &mut self.attributes.last_mut().expect("the section has begun").values {
                Values::U8(values) => grown(values, end),
                Values::U32(values) => grown(values, end),
                Values::F32(values) => grown(values, end),
            },
            Content::Property => grown(&mut self.column, end),
            Content::Nodes => grown(&mut self.nodes, end),
            Content::Order => grown(&mut self.order, end),
            Content::PartNodes => grown(&mut self.parts.nodes, end),
            Content::PartText => grown(&mut self.parts.text, end),
            Content::Text => grown(&mut self.text, end),
            _ => grown(&mut self.records, end),
        };
        &mut array[start..end]
    }

    fn end_section(&mut self, content: Content) -> Result<()> {
        let mut text = &self.text[..];
        let mut next_name = |bytes: u32| {
            let name = text.split_off(..bytes as usize).expect("the names have come");
            memory::string(&String::from_utf8_lossy(name))
        };
        match content {
            Content::Counts => {
                let [meshes, placements, is_z_up]: [u32; 3] = bytemuck::pod_read_unaligned(&self.records);
                self.parts.is_z_up = is_z_up != 0;
                self.shapes.make_room(meshes as usize)?;
                self.placements.make_room(placements as usize)?;
            }
            Content::Groups => {
                for GroupRecord { name_bytes, part_name_bytes, start, count, part } in records(&self.records) {
                    let (name, part_name) = (next_name(name_bytes)?, next_name(part_name_bytes)?);
                    self.groups.try_push(Group { name, start, count, part, part_name })?;
                }
            }
            Content::PropertyRecord => {
                let PropertyRecord { is_per_triangle, number_type } = checked::pod_read_unaligned(&self.records);
                let (name, bytes) = (next_name(self.text.len() as u32)?, take(&mut self.column));
                self.properties.try_push(Property { name, is_per_triangle, number_type, bytes })?;
            }
            Content::Materials => {
                let mut list = memory::with_capacity(self.records.len() / size_of::<MaterialRecord>())?;
                for record in records::<MaterialRecord>(&self.records) {
                    list.push(record.read(next_name(record.name_bytes)?, next_name(record.extras_bytes)?));
                }
                self.appearance.lists.try_push(list)?;
            }
            Content::Placements => {
                for record in records::<PlacementRecord>(&self.records) {
                    self.placements.try_push(Placement {
                        mesh: record.mesh as usize,
                        name: next_name(record.name_bytes)?,
                        transform: record.transform,
                        color: (record.has_color != 0).then_some(record.color),
                        visible: record.visible != 0,
                        materials: record.materials.checked_sub(1),
                        single_sided: record.single_sided != 0,
                    })?;
                }
            }
            Content::Warning => self.warnings.try_push(memory::string(&String::from_utf8_lossy(&self.records))?)?,
            Content::Summary => self.end_mesh(bytemuck::pod_read_unaligned(&self.records))?,
            _ => {}
        }
        Ok(())
    }

    fn end_mesh(&mut self, summary: Summary) -> Result<()> {
        let Summary { origin, bounds: [min, max], all_finite, is_clockwise, primitive } = summary;
        let vertices = Vertices::from_offsets(take(&mut self.positions), origin, all_finite != 0)?;
        let (primitive, indices) = (checked::cast(primitive as u8), self.indices.take());
        let mut mesh =
            Mesh::from_parts(primitive, vertices, indices, take(&mut self.attributes), take(&mut self.groups))?;
        (mesh.is_clockwise, mesh.properties) = (is_clockwise != 0, take(&mut self.properties));
        let bounds = Aabb { min: min.into(), max: max.into() };
        let tree = Tree::from_parts(take(&mut self.nodes), take(&mut self.order), bounds);
        self.shapes.try_push(Shape::from_parts(mesh, tree))
    }
}

fn room_for<T>(bytes: usize) -> Result<Vec<T>> {
    memory::with_capacity(bytes / size_of::<T>())
}

/// The array's bytes, lengthened to at least `end` within the room that it has.
fn grown<T: Pod>(values: &mut Vec<T>, end: usize) -> &mut [u8] {
    values.resize(end.div_ceil(size_of::<T>()), T::zeroed());
    cast_slice_mut(values)
}

fn records<T: Pod>(bytes: &[u8]) -> impl Iterator<Item = T> {
    bytes.chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned)
}
