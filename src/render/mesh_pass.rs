//! Draws surfaces, paint and edges with the mesh shaders.

use std::ops::Range;

use web_sys::WebGlTexture;

use super::attributes::{
    COLOR, NORMAL, POOLED_COLOR, POOLED_NORMAL, POOLED_UV, POOLED_VERTEX_WORDS, SHADER_INPUTS, ShaderInput, UVS,
    VertexFormat, is_drawn_by_material,
};
use super::draw_list::{Batch, DrawList, Source};
use super::gl::{self, Buffer, Gl};
use super::lines::Lines;
use super::material_runs::MaterialRun;
use super::materials::MATERIAL;
use super::mesh_program::{LABELS_UNIT, MATERIALS_UNIT, MeshProgram, Stage};
use super::model::Model;
use super::paint::Paint;
use super::{pool, shapes};
use crate::picture::{Color, Edges, Picture};
use crate::scene::Stored;

/// Firefox refuses a draw of over 30M vertices, instances included, and a long draw can trip a GPU's watchdog.
/// A multiple of 2 and of 3.
pub const VERTICES_PER_DRAW: usize = 6 << 20;
const RUNS_PER_DRAW: usize = 4096;
/// The location of the record's number in `mesh.vert`.
const RECORD: u32 = gl::FIRST_INSTANCE_ATTRIBUTE;
const OWN_COLOR: Color = [0.0, 0.0, 0.0, -1.0];
const EDGE_COLOR: Color = [0.08, 0.09, 0.12, 0.25];
const CREASE_COLOR: Color = [0.08, 0.09, 0.12, 1.0];
const TANGENT_COLOR: Color = [0.08, 0.09, 0.12, 0.35];
/// The share of its alpha that hidden paint keeps with `xray`.
const XRAY: f32 = 0.3;

/// Draws some triangles of a batch, or all of it.
type DrawPart<'a> = &'a dyn Fn(Option<&Range<u32>>);

pub struct MeshPass<'a> {
    pub gl: &'a Gl,
    pub program: &'a MeshProgram,
    pub picture: &'a Picture<'a>,
    pub model: &'a Model,
}

impl MeshPass<'_> {
    pub fn draw_surfaces(&self) {
        self.begin(Stage::Solids);
        self.draw(Stage::Solids, OWN_COLOR, &self.model.draw_list, None);
    }

    /// Those between two depths.
    pub fn draw_translucent(&self, draw_list: &DrawList, slab: [Option<&WebGlTexture>; 2]) {
        self.begin(Stage::Translucent);
        self.gl.disable(Gl::POLYGON_OFFSET_FILL);
        self.program.set_slab(self.gl, slab);
        self.draw(Stage::Translucent, OWN_COLOR, draw_list, None);
    }

    pub fn draw_edges(&self) {
        self.begin_lines();
        if let Some(smooth) = &self.model.smooth_lines {
            self.draw_lines(&smooth.tangents, TANGENT_COLOR);
            self.draw_lines(&smooth.silhouettes, CREASE_COLOR);
        }
        let color = if self.picture.edges == Edges::All { EDGE_COLOR } else { CREASE_COLOR };
        self.draw(Stage::Lines, color, &self.model.draw_list, None);
    }

    pub fn begin_lines(&self) {
        self.begin(Stage::Lines);
        // The offset is for triangles only, but SwiftShader gives it to lines too.
        self.gl.disable(Gl::POLYGON_OFFSET_FILL);
    }

    pub fn draw_lines(&self, lines: &Lines, color: Color) {
        if let Some(buffer) = &lines.buffer {
            self.gl.uniform4fv_with_f32_array(self.program.paint.as_ref(), &color);
            self.point_at_placed(buffer, false);
            self.draw_run(Gl::LINES, false, 0..lines.vertex_count, 1);
        }
    }

    /// With `xray`, has `draw` show what is behind the model, with a share of its alpha. It comes first in a layer.
    pub fn show_hidden(&self, draw: &dyn Fn(f32)) {
        if self.picture.xray {
            // However many painted surfaces lie behind each other, they are as faint as one.
            self.gl.blend_equation(Gl::MAX);
            self.gl.depth_func(Gl::GREATER);
            draw(XRAY);
            self.gl.blend_equation(Gl::FUNC_ADD);
            self.gl.depth_func(Gl::LEQUAL);
        }
    }

    pub fn begin_paints(&self) {
        self.begin(Stage::Paint);
    }

    pub fn draw_paint(&self, paint: &Paint, strength: f32) {
        let [red, green, blue, alpha] = paint.color;
        self.draw(Stage::Paint, [red, green, blue, alpha * strength], &paint.draw_list, Some(paint));
    }

    /// Those that the program has.
    fn inputs(&self) -> &[ShaderInput] {
        if self.program.needs & MATERIAL == 0 { &SHADER_INPUTS[..1] } else { &SHADER_INPUTS }
    }

    fn begin(&self, stage: Stage) {
        let gl = self.gl;
        self.program.begin(gl, stage);
        gl::use_attributes(gl, 1);
        if let Some((records, _)) = &self.model.records {
            records.bind(gl);
        }
        if let Some(materials) = &self.model.materials.records {
            gl::bind_texture_at(gl, MATERIALS_UNIT, materials.texture());
        }
        if let Some(labels) = &self.model.labels {
            gl::bind_texture_at(gl, LABELS_UNIT, labels.texture());
        }
        for &ShaderInput { location, fallback, .. } in self.inputs() {
            gl.vertex_attrib3f(location, fallback, fallback, fallback);
        }
        // Surfaces step back from their edges. Without edges they stay exactly where picks find them.
        let offset = if self.picture.has_lines { 1.0 } else { 0.0 };
        gl.enable(Gl::POLYGON_OFFSET_FILL);
        gl.polygon_offset(offset, offset * 2.0);
    }

    fn draw(&self, stage: Stage, color: Color, draw_list: &DrawList, paint: Option<&Paint>) {
        self.gl.uniform4fv_with_f32_array(self.program.paint.as_ref(), &color);

        for batch in &draw_list.batches {
            let painted = paint.zip(batch.paint).map(|(paint, index)| paint.buffer(index));
            self.draw_batch(stage, draw_list, batch, painted);
        }
    }

    /// None where its buffers are not there yet.
    fn draw_batch(&self, stage: Stage, draw_list: &DrawList, batch: &Batch, painted: Option<&Buffer>) -> Option<()> {
        let (gl, runs, is_edges) = (self.gl, &draw_list.runs[batch.runs.clone()], stage == Stage::Lines);
        let mode = if is_edges { Gl::LINES } else { Gl::TRIANGLES };
        let (mut line_items, mut by_material) = (None, None);
        let indices = match batch.source {
            Source::Pool(number, maps_of) => {
                let buffers = &self.model.layout.pools.0[number as usize].buffers;
                self.point_at_placed(buffers[pool::VERTICES].as_ref()?, true);
                if let Some(normals) = buffers[pool::NORMALS].as_ref().filter(|_| self.program.needs & MATERIAL != 0) {
                    POOLED_NORMAL.point(normals.bind(), NORMAL.location, 0, 0);
                }
                if let Some(slot) = maps_of {
                    let Stored { object, shape, .. } = self.picture.scene.stored_at(slot as usize)?;
                    self.program.set_material(gl, object.material(0), None, shape.mesh(), &self.model.textures)?;
                    let uvs = buffers[pool::UVS].as_ref()?.bind();
                    (0..2).for_each(|set| POOLED_UV.point(uvs, UVS[set].location, 16, set * 8));
                }
                Some(painted.or(buffers[if is_edges { pool::LINES } else { pool::TRIANGLES }].as_ref())?)
            }
            Source::Corners => {
                self.point_at_placed(painted?, false);
                None
            }
            Source::Shape(slot) => {
                let stored = self.picture.scene.stored_at(slot as usize)?;
                let shape = self.model.shapes.ready(stored.shape_serial)?;
                shape.buffer(shapes::POSITIONS)?.bind().vertex_attrib_pointer_with_f64(0, 3, Gl::FLOAT, false, 0, 0.0);
                for (index, input) in self.inputs().iter().enumerate() {
                    match shape.buffer(shapes::FIRST_INPUT + index).zip(input.attribute_of(stored.shape)) {
                        Some((buffer, attribute)) => {
                            VertexFormat::of(attribute).point(buffer.bind(), input.location, 0, 0)
                        }
                        None => gl.disable_vertex_attrib_array(input.location),
                    }
                }
                self.program.set_are_copies(gl, false);
                by_material = is_drawn_by_material(stored.shape).then_some((stored, &shape.material_runs[..]));
                draw_list.instances.as_ref()?.bind().vertex_attrib_divisor(RECORD, 1);
                if is_edges {
                    line_items = Some(0..shape.item_count(shapes::LINES) as u32);
                    Some(shape.buffer(shapes::LINES)?)
                } else {
                    painted.or(shape.buffer(shapes::TRIANGLES))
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
            let vertices = vertices_of(line_items.as_ref().unwrap_or(&runs[0]));
            let draw = |part: Option<&Range<u32>>| {
                let vertices = part.map_or(vertices.clone(), vertices_of);
                let per_draw = (VERTICES_PER_DRAW / vertices.len().max(1)).max(1);
                for first in batch.instances.clone().step_by(per_draw) {
                    gl::point_at_instance(gl, &[1], first);
                    self.draw_run(mode, is_indexed, vertices.clone(), per_draw.min(batch.instances.end - first));
                }
            };
            match by_material {
                Some((stored, _)) if !stored.shape.is_textured => {
                    match self.model.materials.records_of(stored.object.material_list()) {
                        Some(records) => self.program.set_list(gl, records),
                        None => self.program.unset_material(gl),
                    }
                    draw(None);
                }
                Some((stored, _)) if matches!(stage, Stage::Paint | Stage::Lines) => {
                    self.draw_round_holes(stored, &draw)
                }
                Some((stored, runs)) => self.draw_materials(stage, stored, runs, &draw),
                None => {
                    self.program.unset_material(gl);
                    draw(None);
                }
            }
        }
        Some(())
    }

    fn draw_materials(&self, stage: Stage, stored: Stored, runs: &[MaterialRun], draw: DrawPart) {
        let (Stored { object, shape, users, .. }, gl) = (stored, self.gl);
        let whole = [MaterialRun { material: 0, triangles: 0..shape.mesh().triangle_count() as u32 }];
        for runs in (if runs.is_empty() { &whole } else { runs }).chunk_by(|a, b| a.material == b.material) {
            let (number, material) = (runs[0].material, object.material(runs[0].material));
            // Another instance may have another opacity.
            let is_solid = users == 1
                && object.opacity == 1.0
                && !material.is_some_and(|material| material.may_be_translucent(stored.shape.has_vertex_alpha()));
            if !(is_solid && stage == Stage::Translucent)
                && self
                    .program
                    .set_material(gl, material, Some(number..=number), shape.mesh(), &self.model.textures)
                    .is_some()
            {
                runs.iter().for_each(|run| draw(Some(&run.triangles)));
            }
        }
    }

    /// Paint and edges are in no order of materials. So all is drawn for each that has holes, and for each run of others.
    fn draw_round_holes(&self, stored: Stored, draw: DrawPart) {
        let (materials, mut first) = (stored.object.material_list(), 0);
        let may_cut =
            |at: usize| materials.get(at).filter(|material| material.may_cut(stored.shape.has_vertex_alpha()));
        for end in 1..=materials.len().max(1) {
            let is_last = end >= materials.len();
            if is_last || may_cut(first).is_some() || may_cut(end).is_some() {
                let numbers = first as u32..=if is_last { u32::MAX } else { end as u32 - 1 };
                let (mesh, textures) = (stored.shape.mesh(), &self.model.textures);
                if self.program.set_material(self.gl, may_cut(first), Some(numbers), mesh, textures).is_some() {
                    draw(None);
                }
                first = end;
            }
        }
    }

    /// Points at vertices that each have their record. Those of a pool have a colour too.
    pub fn point_at_placed(&self, vertices: &Buffer, is_pool: bool) {
        let (gl, stride) = (vertices.bind(), if is_pool { POOLED_VERTEX_WORDS * 4 } else { 16 });
        gl.vertex_attrib_pointer_with_f64(0, 3, Gl::FLOAT, false, stride as i32, 0.0);
        gl.vertex_attrib_pointer_with_f64(RECORD, 1, Gl::FLOAT, false, stride as i32, 12.0);
        gl.vertex_attrib_divisor(RECORD, 0);
        self.program.unset_material(gl);
        self.program.set_are_copies(gl, !is_pool);
        self.inputs()[usize::from(is_pool)..].iter().for_each(|input| gl.disable_vertex_attrib_array(input.location));
        if is_pool {
            POOLED_COLOR.point(gl, COLOR.location, stride, 16);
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
