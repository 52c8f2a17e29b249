//! Draws surfaces, paint and edges with the mesh shaders.

use std::ops::Range;

use glam::{DMat4, DVec4};
use web_sys::WebGlUniformLocation;

use super::attributes::{SHADER_INPUTS, VertexFormat};
use super::gl::{self, Buffer, Gl, Program};
use super::instances::{self, Instances, RECORD};
use super::paint::Paint;
use super::shapes::{GpuShape, Shapes, Stream};
use crate::error::Result;
use crate::mesh::Mesh;
use crate::picture::{Color, Picture};

/// Firefox refuses a draw of over 30M vertices, instances included, and a long draw can trip a GPU's watchdog.
/// A multiple of 2 and of 3.
const VERTICES_PER_DRAW: usize = 6 << 20;
const OWN_COLOR: Color = [0.0, 0.0, 0.0, -1.0];
const EDGE_COLOR: Color = [0.08, 0.09, 0.12, 0.25];
/// Paint is shaded less than the model, so that its colour stays recognisable.
const PAINT_SHADING: f32 = 0.5;
/// A face that lies in a clip plane is kept, as it is in a query, in spite of the shader's f32.
const CLIP_SLACK: f64 = 2e-6;

/// A `discard` turns off early depth testing, so clipping is a variant of its own.
pub struct MeshProgram {
    program: Program,
    pub clipped: bool,
    paint: Option<WebGlUniformLocation>,
    shading: Option<WebGlUniformLocation>,
}

impl MeshProgram {
    pub fn new(gl: &Gl, clipped: bool) -> Result<Self> {
        let (vertex, fragment) = (include_str!("../../shaders/mesh.vert"), include_str!("../../shaders/mesh.frag"));
        let program = Program::new(gl, if clipped { "#define CLIPPED" } else { "" }, vertex, fragment)?;
        Ok(Self { paint: program.uniform("paint"), shading: program.uniform("shading"), program, clipped })
    }

    pub fn set_camera(&self, gl: &Gl, picture: &Picture) {
        self.program.activate();
        let (camera, distance) = (picture.camera, picture.camera.distance());
        let DMat4 { x_axis, y_axis, z_axis, w_axis } = picture.view.projection;
        let scaled = DMat4 { x_axis, y_axis, z_axis, w_axis: w_axis / distance };
        let projection = (if camera.orthographic { scaled * distance } else { scaled }).as_mat4().to_cols_array();
        gl.uniform_matrix4fv_with_f32_array(self.program.uniform("projection").as_ref(), false, &projection);

        let mut planes = [DVec4::W.as_vec4(); 6];
        for (eye, world) in planes.iter_mut().zip(picture.clip) {
            let size = world.normal.length();
            let normal = instances::eye_turn(picture) * world.normal * (distance / size);
            *eye = normal.extend(world.height(camera.position) / size / distance + CLIP_SLACK).as_vec4();
        }
        gl.uniform4fv_with_f32_array(self.program.uniform("clipPlanes").as_ref(), bytemuck::cast_slice(&planes));
    }
}

pub struct MeshPass<'a> {
    pub gl: &'a Gl,
    pub program: &'a MeshProgram,
    pub picture: &'a Picture<'a>,
    pub shapes: &'a Shapes,
    pub instances: &'a Instances,
}

impl MeshPass<'_> {
    pub fn draw_surfaces(&self) {
        self.begin(1.0);
        self.set_paint(OWN_COLOR);
        for (placed, records) in self.instances.batches(self.picture.scene) {
            if let Some(shape) = self.shapes.ready(placed.shape_serial) {
                let vertices = 0..placed.shape.mesh().triangle_count() * 3;
                self.draw(
                    Gl::TRIANGLES,
                    (shape, placed.shape.mesh()),
                    shape.buffer(Stream::Indices),
                    vertices,
                    records,
                );
            }
        }
    }

    pub fn draw_edges(&self) {
        self.begin(0.0);
        // The offset is for triangles only, but SwiftShader gives it to lines too.
        self.gl.disable(Gl::POLYGON_OFFSET_FILL);
        self.set_paint(EDGE_COLOR);
        for (placed, records) in self.instances.batches(self.picture.scene) {
            if let Some(shape) = self.shapes.ready(placed.shape_serial)
                && let Some(edges) = shape.buffer(Stream::Edges)
            {
                self.draw(
                    Gl::LINES,
                    (shape, placed.shape.mesh()),
                    Some(edges),
                    0..placed.shape.mesh().triangle_count() * 6,
                    records,
                );
            }
        }
    }

    pub fn draw_paint(&self, paint: &Paint) {
        self.begin(PAINT_SHADING);
        for patch in &paint.patches {
            if let Some(placed) = self.picture.scene.drawn_by_id(patch.object)
                && let Some(shape) = self.shapes.ready(placed.shape_serial)
                && let Some(record) = self.instances.record_of(patch.object)
            {
                self.set_paint(patch.color);
                self.draw(
                    Gl::TRIANGLES,
                    (shape, placed.shape.mesh()),
                    Some(&paint.buffer),
                    patch.indices.clone(),
                    record..record + 1,
                );
            }
        }
    }

    fn begin(&self, shading: f32) {
        let gl = self.gl;
        self.program.program.activate();
        gl::use_attributes(gl, RECORD.len());
        for input in &SHADER_INPUTS {
            let [x, y, z] = input.fallback;
            gl.vertex_attrib3f(input.location, x, y, z);
        }
        gl.uniform1f(self.program.shading.as_ref(), shading);
        // Surfaces step back from their edges. Without edges they stay exactly where picks find them.
        let offset = if self.picture.edges { 1.0 } else { 0.0 };
        gl.enable(Gl::POLYGON_OFFSET_FILL);
        gl.polygon_offset(offset, offset * 2.0);
    }

    fn set_paint(&self, color: Color) {
        self.gl.uniform4fv_with_f32_array(self.program.paint.as_ref(), &color);
    }

    fn draw(
        &self,
        mode: u32,
        (shape, mesh): (&GpuShape, &Mesh),
        indices: Option<&Buffer>,
        vertices: Range<usize>,
        records: Range<usize>,
    ) {
        let gl = self.gl;
        if let Some(positions) = shape.buffer(Stream::Positions) {
            positions.bind().vertex_attrib_pointer_with_f64(0, 3, Gl::FLOAT, false, 0, 0.0);
        }
        for (index, input) in SHADER_INPUTS.iter().enumerate() {
            match shape.buffer(Stream::Attribute(index)).zip(input.attribute_of(mesh)) {
                Some((buffer, attribute)) => VertexFormat::of(attribute).point(buffer.bind(), input.location),
                None => gl.disable_vertex_attrib_array(input.location),
            }
        }
        indices.map(Buffer::bind);
        self.instances.buffer.bind();

        let records_per_draw = (VERTICES_PER_DRAW / vertices.len().max(1)).max(1);
        for record in records.clone().step_by(records_per_draw) {
            gl::point_at_instance(gl, &RECORD, record);
            let instances = records_per_draw.min(records.end - record) as i32;
            for first in vertices.clone().step_by(VERTICES_PER_DRAW) {
                let count = VERTICES_PER_DRAW.min(vertices.end - first) as i32;
                if indices.is_some() {
                    gl.draw_elements_instanced_with_f64(mode, count, Gl::UNSIGNED_INT, first as f64 * 4.0, instances);
                } else {
                    gl.draw_arrays_instanced(mode, first as i32, count, instances);
                }
            }
        }
    }
}
