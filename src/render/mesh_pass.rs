//! Draws surfaces, paint and edges with the mesh shaders.

use std::ops::Range;

use glam::{DMat4, DVec4};
use web_sys::WebGlUniformLocation;

use super::attributes::{POOLED_VERTEX_WORDS, SHADER_INPUTS, VertexFormat};
use super::gl::{self, Buffer, Gl, Program};
use super::glsl::glsl;
use super::model::Model;
use super::paint::Paint;
use super::plan::{Batch, Plan, Source};
use super::shapes::Stream;
use super::{pool, records};
use crate::error::Result;
use crate::picture::{Color, Edges, Picture};

/// Firefox refuses a draw of over 30M vertices, instances included, and a long draw can trip a GPU's watchdog.
/// A multiple of 2 and of 3.
const VERTICES_PER_DRAW: usize = 6 << 20;
const RUNS_PER_DRAW: usize = 4096;
/// The location of the record's number in `mesh.vert`.
const RECORD: u32 = gl::FIRST_INSTANCE_ATTRIBUTE;
const OWN_COLOR: Color = [0.0, 0.0, 0.0, -1.0];
const EDGE_COLOR: Color = [0.08, 0.09, 0.12, 0.25];
const CREASE_COLOR: Color = [0.08, 0.09, 0.12, 1.0];
/// Paint is shaded less than the model, so that its colour stays recognisable.
const PAINT_SHADING: f32 = 0.5;
/// A face that lies in a clip plane is kept, as it is in a query, in spite of the shader's f32.
const CLIP_SLACK: f64 = 2e-6;
pub const KEEPS_ALL: DVec4 = DVec4::W;

/// A `discard` turns off early depth testing, so clipping is a variant of its own.
pub struct MeshProgram {
    program: Program,
    pub clipped: bool,
    paint: Option<WebGlUniformLocation>,
    shading: Option<WebGlUniformLocation>,
    clip_planes: Option<WebGlUniformLocation>,
}

impl MeshProgram {
    pub fn new(gl: &Gl, clipped: bool) -> Result<Self> {
        let (vertex, fragment) = (glsl!("mesh.vert"), glsl!("mesh.frag"));
        let program = Program::new(gl, if clipped { "#define CLIPPED" } else { "" }, vertex, fragment)?;
        Ok(Self {
            paint: program.uniform("paint"),
            shading: program.uniform("shading"),
            clip_planes: program.uniform("clipPlanes"),
            program,
            clipped,
        })
    }

    pub fn set_camera(&self, gl: &Gl, picture: &Picture) {
        self.program.activate();
        let (camera, distance) = (picture.camera, picture.camera.distance());
        let DMat4 { x_axis, y_axis, z_axis, w_axis } = picture.view.projection;
        let scaled = DMat4 { x_axis, y_axis, z_axis, w_axis: w_axis / distance };
        let projection = (if camera.orthographic { scaled * distance } else { scaled }).as_mat4().to_cols_array();
        gl.uniform_matrix4fv_with_f32_array(self.program.uniform("projection").as_ref(), false, &projection);

        self.clip_by(gl, eye_planes(picture));
    }

    pub fn set_is_cap(&self, gl: &Gl, is_cap: bool) {
        gl.uniform1f(self.program.uniform("isCap").as_ref(), is_cap.into());
    }

    pub fn clip_by(&self, gl: &Gl, planes: [DVec4; 6]) {
        let planes = planes.map(|plane| plane.as_vec4());
        gl.uniform4fv_with_f32_array(self.clip_planes.as_ref(), bytemuck::cast_slice(&planes));
    }
}

/// The clip planes as the shader takes them.
pub fn eye_planes(picture: &Picture) -> [DVec4; 6] {
    let (camera, distance, mut planes) = (picture.camera, picture.camera.distance(), [KEEPS_ALL; 6]);
    for (eye, world) in planes.iter_mut().zip(picture.clip) {
        let size = world.normal.length();
        let normal = records::eye_turn(picture) * world.normal * (distance / size);
        *eye = normal.extend(world.height(camera.position) / size / distance + CLIP_SLACK);
    }
    planes
}

pub struct MeshPass<'a> {
    pub gl: &'a Gl,
    pub program: &'a MeshProgram,
    pub picture: &'a Picture<'a>,
    pub model: &'a Model,
}

impl MeshPass<'_> {
    pub fn draw_surfaces(&self) {
        self.begin(1.0);
        self.draw(Gl::TRIANGLES, OWN_COLOR, None);
    }

    pub fn draw_edges(&self) {
        self.begin(0.0);
        // The offset is for triangles only, but SwiftShader gives it to lines too.
        self.gl.disable(Gl::POLYGON_OFFSET_FILL);
        self.draw(Gl::LINES, if self.picture.edges == Edges::All { EDGE_COLOR } else { CREASE_COLOR }, None);
    }

    pub fn begin_paints(&self) {
        self.begin(PAINT_SHADING);
    }

    pub fn draw_paint(&self, paint: &Paint) {
        self.draw(Gl::TRIANGLES, paint.color, Some(paint));
    }

    fn begin(&self, shading: f32) {
        let gl = self.gl;
        self.program.program.activate();
        gl::use_attributes(gl, 1);
        if let Some(records) = &self.model.records {
            records.bind(gl);
        }
        for input in &SHADER_INPUTS {
            let [x, y, z] = input.fallback;
            gl.vertex_attrib3f(input.location, x, y, z);
        }
        gl.uniform1f(self.program.shading.as_ref(), shading);
        // Surfaces step back from their edges. Without edges they stay exactly where picks find them.
        let offset = if self.picture.edges == Edges::None { 0.0 } else { 1.0 };
        gl.enable(Gl::POLYGON_OFFSET_FILL);
        gl.polygon_offset(offset, offset * 2.0);
    }

    fn draw(&self, mode: u32, color: Color, paint: Option<&Paint>) {
        self.gl.uniform4fv_with_f32_array(self.program.paint.as_ref(), &color);
        let plan = paint.map_or(&self.model.plan, |paint| &paint.plan);
        for batch in &plan.batches {
            let painted = paint.zip(batch.paint).and_then(|(paint, index)| paint.buffer(index));
            self.draw_batch(mode, plan, batch, painted.map(|painted| &painted.buffer));
        }
    }

    /// None where its buffers are not there yet.
    fn draw_batch(&self, mode: u32, plan: &Plan, batch: &Batch, painted: Option<&Buffer>) -> Option<()> {
        let (gl, runs, is_edges) = (self.gl, &plan.runs[batch.runs.clone()], mode == Gl::LINES);
        let mut crease_count = None;
        let indices = match batch.source {
            Source::Pool(number) => {
                let buffers = &self.model.layout.pools.0[number as usize].buffers;
                self.point_at_placed(buffers[pool::VERTICES].as_ref()?, true);
                Some(painted.or(buffers[if is_edges { pool::EDGES } else { pool::TRIANGLES }].as_ref())?)
            }
            Source::Corners => {
                self.point_at_placed(painted?, false);
                None
            }
            Source::Shape(slot) => {
                let stored = self.picture.scene.stored_at(slot as usize)?;
                let shape = self.model.shapes.ready(stored.shape_serial)?;
                shape.buffer(Stream::Positions)?.bind().vertex_attrib_pointer_with_f64(0, 3, Gl::FLOAT, false, 0, 0.0);
                for (index, input) in SHADER_INPUTS.iter().enumerate() {
                    match shape.buffer(Stream::Attribute(index)).zip(input.attribute_of(stored.shape.mesh())) {
                        Some((buffer, attribute)) => {
                            VertexFormat::of(attribute).point(buffer.bind(), input.location, 0, 0)
                        }
                        None => gl.disable_vertex_attrib_array(input.location),
                    }
                }
                plan.instances.bind().vertex_attrib_divisor(RECORD, 1);
                match self.picture.edges {
                    _ if !is_edges => painted.or(shape.buffer(Stream::Indices)),
                    Edges::Creases => {
                        crease_count = Some(shape.item_count(Stream::Creases));
                        Some(shape.buffer(Stream::Creases)?)
                    }
                    _ => Some(shape.buffer(Stream::Edges)?),
                }
            }
        };
        let is_indexed = indices.map(Buffer::bind).is_some();
        let per_triangle = if is_edges { 6 } else { 3 };
        let vertices_of = |run: &Range<u32>| run.start as usize * per_triangle..run.end as usize * per_triangle;

        if let Some(multi_draw) = self.model.multi_draw.as_ref().filter(|_| is_indexed && runs.len() > 1) {
            let (mut counts, mut offsets) = (Vec::new(), Vec::new());
            for (at, vertices) in runs.iter().map(vertices_of).enumerate() {
                counts.push(vertices.len() as i32);
                offsets.push(vertices.start as i32 * 4);
                if counts.len() == RUNS_PER_DRAW || at + 1 == runs.len() {
                    multi_draw.draw_elements(mode, &counts, &offsets);
                    counts.clear();
                    offsets.clear();
                }
            }
        } else if batch.instances.is_empty() {
            runs.iter().for_each(|run| self.draw_run(mode, is_indexed, vertices_of(run), 1));
        } else {
            let vertices = crease_count.map_or(vertices_of(&runs[0]), |count| 0..count * 2);
            let per_draw = (VERTICES_PER_DRAW / vertices.len().max(1)).max(1);
            for first in batch.instances.clone().step_by(per_draw) {
                gl::point_at_instance(gl, &[1], first);
                self.draw_run(mode, is_indexed, vertices.clone(), per_draw.min(batch.instances.end - first));
            }
        }
        Some(())
    }

    /// Points at vertices that each have their record. Those of a pool have the other inputs too.
    pub fn point_at_placed(&self, vertices: &Buffer, is_pool: bool) {
        let (gl, stride) = (vertices.bind(), if is_pool { POOLED_VERTEX_WORDS * 4 } else { 16 });
        gl.vertex_attrib_pointer_with_f64(0, 3, Gl::FLOAT, false, stride as i32, 0.0);
        gl.vertex_attrib_pointer_with_f64(RECORD, 1, Gl::FLOAT, false, stride as i32, 12.0);
        gl.vertex_attrib_divisor(RECORD, 0);
        let mut offset = 16;
        for input in &SHADER_INPUTS {
            if is_pool {
                input.pooled_format().point(gl, input.location, stride, offset);
                offset += input.pooled_format().stride;
            } else {
                gl.disable_vertex_attrib_array(input.location);
            }
        }
    }

    pub fn draw_run(&self, mode: u32, is_indexed: bool, vertices: Range<usize>, instances: usize) {
        for first in vertices.clone().step_by(VERTICES_PER_DRAW) {
            let (count, instances) = (VERTICES_PER_DRAW.min(vertices.end - first) as i32, instances as i32);
            if is_indexed {
                self.gl.draw_elements_instanced_with_f64(mode, count, Gl::UNSIGNED_INT, first as f64 * 4.0, instances);
            } else {
                self.gl.draw_arrays_instanced(mode, first as i32, count, instances);
            }
        }
    }
}
