//! Which of a mesh's attributes the shaders take, and how they lie on the GPU.

use super::gl::Gl;
use crate::mesh::{Attribute, ComponentType, Mesh, Semantic};

/// An input of `mesh.vert`.
pub struct ShaderInput {
    /// It takes the first of these that a mesh has. All have the same number of components.
    semantics: &'static [Semantic],
    pub location: u32,
    /// For a mesh without it.
    pub fallback: [f32; 3],
    /// All meshes in a pool have it in this type.
    pooled_type: ComponentType,
    /// `fallback` in that type.
    pub pooled_fallback: &'static [u8],
}

pub const SHADER_INPUTS: [ShaderInput; 1] = [ShaderInput {
    semantics: &[Semantic::TriangleColor, Semantic::Color],
    location: 1,
    fallback: [1.0; 3],
    pooled_type: ComponentType::U8,
    pooled_fallback: &[255; 3],
}];

/// The position, the record and then each input.
pub const POOLED_VERTEX_WORDS: usize = {
    let (mut words, mut input) = (4, 0);
    while input < SHADER_INPUTS.len() {
        words += SHADER_INPUTS[input].pooled_format().stride / 4;
        input += 1;
    }
    words
};

impl ShaderInput {
    pub fn attribute_of<'a>(&self, mesh: &'a Mesh) -> Option<&'a Attribute> {
        self.semantics.iter().find_map(|&semantic| mesh.attribute(semantic))
    }

    pub const fn pooled_format(&self) -> VertexFormat {
        VertexFormat::new(self.semantics[0], self.pooled_type)
    }

    pub fn can_pool(&self, mesh: &Mesh) -> bool {
        self.attribute_of(mesh).is_none_or(|attribute| attribute.descriptor().component_type == self.pooled_type)
    }
}

/// One vertex's value in a buffer.
#[derive(Clone, Copy)]
pub struct VertexFormat {
    /// On the GPU: a multiple of 4, since the Metal and Direct3D back ends convert any other on the CPU.
    pub stride: usize,
    component_type: ComponentType,
}

impl VertexFormat {
    pub fn of(attribute: &Attribute) -> Self {
        Self::new(attribute.semantic, attribute.descriptor().component_type)
    }

    const fn new(semantic: Semantic, component_type: ComponentType) -> Self {
        let bytes = semantic.components() * component_type.size();
        Self { stride: bytes.next_multiple_of(4), component_type }
    }

    /// Points an input at the bound buffer. Bytes are fractions of 255.
    pub fn point(self, gl: &Gl, location: u32, stride: usize, offset: usize) {
        let (gl_type, is_normalized) = match self.component_type {
            ComponentType::U8 => (Gl::UNSIGNED_BYTE, true),
            ComponentType::U32 => (Gl::UNSIGNED_INT, false),
            ComponentType::F32 => (Gl::FLOAT, false),
        };
        let components = (self.stride / self.component_type.size()) as i32;
        gl.vertex_attrib_pointer_with_f64(location, components, gl_type, is_normalized, stride as i32, offset as f64);
        gl.enable_vertex_attrib_array(location);
    }
}
