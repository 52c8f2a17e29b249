//! Which of a mesh's attributes the shaders take, and how they lie on the GPU.

use super::gl::Gl;
use crate::mesh::{Attribute, ComponentType, Semantic};
use crate::scene::Shape;

/// An input of `mesh.vert`.
pub struct ShaderInput {
    /// It takes the first of these that a mesh has. All have the same number of components.
    semantics: &'static [Semantic],
    pub location: u32,
    /// Each component, for a mesh without it.
    pub fallback: f32,
}

/// Those after the first are only in the programs for materials.
pub const SHADER_INPUTS: [ShaderInput; 6] = [
    ShaderInput { semantics: &[Semantic::TriangleColor, Semantic::Color], location: 1, fallback: 1.0 },
    ShaderInput { semantics: &[Semantic::Normal], location: 5, fallback: 0.0 },
    ShaderInput { semantics: &[Semantic::Uv], location: 6, fallback: 0.0 },
    ShaderInput { semantics: &[Semantic::SecondUv], location: 7, fallback: 0.0 },
    ShaderInput { semantics: &[Semantic::Alpha], location: 8, fallback: 1.0 },
    ShaderInput { semantics: &[Semantic::Material], location: 9, fallback: 0.0 },
];
pub const COLOR: &ShaderInput = &SHADER_INPUTS[0];
pub const NORMAL: &ShaderInput = &SHADER_INPUTS[1];
pub const UVS: [&ShaderInput; 2] = [&SHADER_INPUTS[2], &SHADER_INPUTS[3]];

/// The position, the record and the colour. Normals and texture coordinates have buffers of their own, in the pools
/// that need them.
pub const POOLED_VERTEX_WORDS: usize = 5;
pub const POOLED_COLOR: VertexFormat = VertexFormat::new(Semantic::Color, ComponentType::U8);
pub const POOLED_NORMAL: VertexFormat = VertexFormat::new(Semantic::Normal, ComponentType::F32);
pub const POOLED_UV: VertexFormat = VertexFormat::new(Semantic::Uv, ComponentType::F32);

impl ShaderInput {
    #[inline(never)]
    pub fn attribute_of<'a>(&self, shape: &'a Shape) -> Option<&'a Attribute> {
        let is_of_use = shape.is_textured || !matches!(self.semantics, [Semantic::Uv | Semantic::SecondUv]);
        self.semantics.iter().find_map(|&semantic| shape.mesh().attribute(semantic)).filter(|_| is_of_use)
    }
}

/// Whether a pool can hold all that the shaders take of a shape.
pub fn can_pool(shape: &Shape) -> bool {
    let fits = |attribute: &Attribute| match attribute.semantic {
        Semantic::Color | Semantic::TriangleColor => attribute.descriptor().component_type == ComponentType::U8,
        Semantic::Alpha | Semantic::Material => false,
        Semantic::Polygon | Semantic::Face | Semantic::Normal | Semantic::Uv | Semantic::SecondUv => true,
        Semantic::Hidden => true,
    };
    !shape.mesh().primitive().is_thin() && shape.mesh().attributes().iter().all(fits)
}

/// Whether a call must be told its materials. Otherwise the object's record in the material table says all.
pub fn is_drawn_by_material(shape: &Shape) -> bool {
    shape.is_textured || shape.mesh().material_numbers().is_some()
}

/// One vertex's value in a buffer.
#[derive(Clone, Copy)]
pub struct VertexFormat {
    /// On the GPU: a multiple of 4, since the Metal and Direct3D back ends convert any other on the CPU.
    pub stride: usize,
    component_type: ComponentType,
    is_signed: bool,
}

impl VertexFormat {
    pub const POSITION: Self = Self { stride: 12, component_type: ComponentType::F32, is_signed: true };

    pub fn of(attribute: &Attribute) -> Self {
        Self::new(attribute.semantic, attribute.descriptor().component_type)
    }

    const fn new(semantic: Semantic, component_type: ComponentType) -> Self {
        let bytes = semantic.components() * component_type.size();
        Self { stride: bytes.next_multiple_of(4), component_type, is_signed: matches!(semantic, Semantic::Normal) }
    }

    /// Points an input at the bound buffer. Bytes are fractions of the largest.
    pub fn point(self, gl: &Gl, location: u32, stride: usize, offset: usize) {
        let (gl_type, is_normalized) = match self.component_type {
            ComponentType::U8 => (if self.is_signed { Gl::BYTE } else { Gl::UNSIGNED_BYTE }, true),
            ComponentType::U32 => (Gl::UNSIGNED_INT, false),
            ComponentType::F32 => (Gl::FLOAT, false),
        };
        let components = (self.stride / self.component_type.size()) as i32;
        gl.vertex_attrib_pointer_with_f64(location, components, gl_type, is_normalized, stride as i32, offset as f64);
        gl.enable_vertex_attrib_array(location);
    }
}
