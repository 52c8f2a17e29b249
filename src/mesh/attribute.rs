//! The values that a mesh carries beside its positions. Validation, transport and upload go by the descriptor alone.

use bytemuck::{CheckedBitPattern, NoUninit, cast_slice};

use crate::error::Result;
use crate::memory;

/// What the values mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, NoUninit, CheckedBitPattern)]
#[repr(u8)]
pub enum Semantic {
    /// sRGB red, green and blue, by vertex, corner or triangle.
    Color,
    /// The number of the file's polygon, where some polygon was not a triangle.
    Polygon,
    /// As `Color`, in place of all other colours.
    TriangleColor,
    /// By vertex or corner, for shading: F32, or from a file U8, whose bytes are signed. Of any length; where it is zero
    /// or not finite, the triangle's own counts.
    Normal,
    /// F32, by vertex or corner, as the file gives them. It is the base colour's set, and a hit's `uv`.
    Uv,
    /// As `Uv`, where another texture goes by another set.
    SecondUv,
    /// U32, by triangle: which of its object's materials it has. One past their end counts as the last.
    Material,
    /// U8, by vertex or corner: a factor of the material's alpha.
    Alpha,
    /// U32, by triangle: a CAD kernel's number for its face.
    Face,
    /// U8, by triangle: not zero for one that keeps its number, but is neither drawn nor found.
    Hidden,
}

impl Semantic {
    pub const fn components(self) -> usize {
        match self {
            Self::Color | Self::TriangleColor | Self::Normal => 3,
            Self::Uv | Self::SecondUv => 2,
            Self::Polygon | Self::Material | Self::Alpha | Self::Face | Self::Hidden => 1,
        }
    }

    /// As messages call it.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Color => "colors",
            Self::Polygon => "polygons",
            Self::TriangleColor => "triangleColors",
            Self::Normal => "normals",
            Self::Uv | Self::SecondUv => "uvs",
            Self::Material => "materials",
            Self::Alpha => "alphas",
            Self::Face => "faces",
            Self::Hidden => "hidden",
        }
    }
}

/// What there is one element for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, NoUninit, CheckedBitPattern)]
#[repr(u8)]
pub enum Domain {
    Vertex,
    /// Three for each triangle.
    Corner,
    Triangle,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, NoUninit, CheckedBitPattern)]
#[repr(u8)]
pub enum ComponentType {
    U8,
    U32,
    F32,
}

impl ComponentType {
    pub const fn size(self) -> usize {
        match self {
            Self::U8 => 1,
            Self::U32 | Self::F32 => 4,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, NoUninit, CheckedBitPattern)]
#[repr(C)]
pub struct Descriptor {
    pub semantic: Semantic,
    pub domain: Domain,
    pub component_type: ComponentType,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Values {
    U8(Vec<u8>),
    U32(Vec<u32>),
    F32(Vec<f32>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Attribute {
    pub semantic: Semantic,
    pub domain: Domain,
    pub values: Values,
}

impl Attribute {
    pub fn vertex_colors(bytes: Vec<u8>) -> Self {
        Self { semantic: Semantic::Color, domain: Domain::Vertex, values: Values::U8(bytes) }
    }

    pub fn polygons(numbers: Vec<u32>) -> Self {
        Self { semantic: Semantic::Polygon, domain: Domain::Triangle, values: Values::U32(numbers) }
    }

    pub fn hidden(flags: Vec<u8>) -> Self {
        Self { semantic: Semantic::Hidden, domain: Domain::Triangle, values: Values::U8(flags) }
    }

    /// Empty, with room for this many components.
    pub fn with_capacity(Descriptor { semantic, domain, component_type }: Descriptor, count: usize) -> Result<Self> {
        let values = match component_type {
            ComponentType::U8 => Values::U8(memory::with_capacity(count)?),
            ComponentType::U32 => Values::U32(memory::with_capacity(count)?),
            ComponentType::F32 => Values::F32(memory::with_capacity(count)?),
        };
        Ok(Self { semantic, domain, values })
    }

    pub fn descriptor(&self) -> Descriptor {
        let component_type = match self.values {
            Values::U8(_) => ComponentType::U8,
            Values::U32(_) => ComponentType::U32,
            Values::F32(_) => ComponentType::F32,
        };
        Descriptor { semantic: self.semantic, domain: self.domain, component_type }
    }

    pub fn bytes(&self) -> &[u8] {
        match &self.values {
            Values::U8(values) => values,
            Values::U32(values) => cast_slice(values),
            Values::F32(values) => cast_slice(values),
        }
    }

    /// Of one element.
    pub fn element_bytes(&self) -> usize {
        self.semantic.components() * self.descriptor().component_type.size()
    }

    /// What is wrong with its length, for a mesh of this size.
    pub(super) fn fault(&self, vertices: usize, triangles: usize) -> Option<String> {
        let (elements, noun) = match self.domain {
            Domain::Vertex => (vertices, "vertices"),
            Domain::Corner => (triangles * 3, "corners"),
            Domain::Triangle => (triangles, "triangles"),
        };
        let (size, each) = (self.descriptor().component_type.size(), self.semantic.components());
        let (found, unit) = (self.bytes().len() / size, if size == 1 { "bytes" } else { "numbers" });
        (found != elements * each)
            .then(|| format!("{} has {found} {unit}, but {elements} {noun} need {each} each", self.semantic.name()))
    }
}

/// The first attribute with a meaning.
pub fn find_attribute(attributes: &[Attribute], semantic: Semantic) -> Option<&Attribute> {
    attributes.iter().find(|attribute| attribute.semantic == semantic)
}
