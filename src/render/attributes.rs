//! Which of a mesh's attributes the shaders take, and how they lie on the GPU.

use super::gl::Gl;
use crate::mesh::{Attribute, ComponentType, Domain, Mesh, Semantic};

/// An input of `mesh.vert`.
pub struct ShaderInput {
    semantic: Semantic,
    pub location: u32,
    /// For a mesh without it.
    pub fallback: [f32; 3],
}

pub const SHADER_INPUTS: [ShaderInput; 1] =
    [ShaderInput { semantic: Semantic::Color, location: 1, fallback: [1.0; 3] }];

impl ShaderInput {
    pub fn attribute_of<'a>(&self, mesh: &'a Mesh) -> Option<&'a Attribute> {
        mesh.attribute(self.semantic).filter(|attribute| attribute.domain == Domain::Vertex)
    }
}

/// One vertex's value in a buffer.
#[derive(Clone, Copy)]
pub struct VertexFormat {
    /// In the mesh.
    pub bytes: usize,
    /// On the GPU: a multiple of 4, since the Metal and Direct3D back ends convert any other on the CPU.
    pub stride: usize,
    component_type: ComponentType,
}

impl VertexFormat {
    pub fn of(attribute: &Attribute) -> Self {
        let component_type = attribute.descriptor().component_type;
        let bytes = attribute.semantic.components() * component_type.size();
        Self { bytes, stride: bytes.next_multiple_of(4), component_type }
    }

    /// Points an input at the bound buffer. Bytes are fractions of 255.
    pub fn point(self, gl: &Gl, location: u32) {
        let (gl_type, is_normalized) = match self.component_type {
            ComponentType::U8 => (Gl::UNSIGNED_BYTE, true),
            ComponentType::U32 => (Gl::UNSIGNED_INT, false),
            ComponentType::F32 => (Gl::FLOAT, false),
        };
        let components = (self.stride / self.component_type.size()) as i32;
        gl.vertex_attrib_pointer_with_f64(location, components, gl_type, is_normalized, 0, 0.0);
        gl.enable_vertex_attrib_array(location);
    }
}
