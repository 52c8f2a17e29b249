//! The stream is a run of sections: a header, then an array as it lies in memory. It is private to one build.

use bytemuck::{CheckedBitPattern, NoUninit, Pod, Zeroable};
use glam::{DMat4, DVec3};

use crate::mesh::{ComponentType, Descriptor, Domain, NumberType, Semantic};

#[derive(Clone, Copy, Debug, PartialEq, Eq, NoUninit, CheckedBitPattern)]
#[repr(u8)]
pub enum Content {
    /// How many meshes and placements will come, since growing a long list would hold the page, and whether z is up.
    Counts,
    Positions,
    Indices,
    Attribute,
    /// Its values. `PropertyRecord` follows, after its name.
    Property,
    PropertyRecord,
    Nodes,
    Order,
    /// The names of the groups, materials or placements that come next, end to end.
    Text,
    Groups,
    /// Ends a mesh.
    Summary,
    /// One list of them.
    Materials,
    Placements,
    PartNodes,
    PartText,
    Warning,
}

#[derive(Clone, Copy, Debug, NoUninit, CheckedBitPattern)]
#[repr(C)]
pub struct Header {
    pub bytes: u32,
    pub content: Content,
    /// Counts only for an attribute.
    pub descriptor: Descriptor,
}

impl Header {
    pub fn new(content: Content, bytes: usize) -> Self {
        let unused =
            Descriptor { semantic: Semantic::Color, domain: Domain::Vertex, component_type: ComponentType::U8 };
        Self { bytes: bytes as u32, content, descriptor: unused }
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct GroupRecord {
    pub name_bytes: u32,
    pub part_name_bytes: u32,
    pub start: u32,
    pub count: u32,
    pub part: u32,
}

#[derive(Clone, Copy, NoUninit, CheckedBitPattern)]
#[repr(C)]
pub struct PropertyRecord {
    pub is_per_triangle: bool,
    pub number_type: NumberType,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Summary {
    pub origin: DVec3,
    /// The least and the greatest corner of the tree.
    pub bounds: [[f32; 4]; 2],
    pub all_finite: u16,
    pub is_clockwise: u16,
    pub primitive: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct PlacementRecord {
    pub transform: DMat4,
    pub mesh: u32,
    pub name_bytes: u32,
    pub color: [u8; 3],
    pub has_color: u8,
    pub visible: u32,
    /// One more than the index of its list, or zero.
    pub materials: u32,
    pub single_sided: u32,
}
