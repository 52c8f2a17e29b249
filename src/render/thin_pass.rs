//! Draws points as discs and segments as capsules, with a size in pixels. Each object takes a call of its own.

use std::cell::Cell;
use std::ops::Range;

use glam::DVec2;
use web_sys::WebGlUniformLocation;

use super::anchor::Anchor;
use super::attributes::{COLOR, VertexFormat};
use super::eye_dome::EyeDome;
use super::gl::{self, Buffer, Gl, Program};
use super::materials::push_planes;
use super::mesh_pass::{MeshPass, VERTICES_PER_DRAW};
use super::mesh_program::{LABELS_UNIT, eye_planes, eye_projection};
use super::model::Model;
use super::paint::Paint;
use super::records::record_of;
use super::shapes;
use super::thin_paint::ThinPatch;
use crate::error::Result;
use crate::material::AlphaMode;
use crate::mesh::{Primitive, Semantic};
use crate::picture::{Color, Picture};
use crate::scene::Placed;

/// In pixels. A disc of this radius holds a pixel's centre wherever it lies.
const LEAST_RADIUS: f64 = 0.71;
/// While the camera moves, about this many points are drawn at most.
const MOST_MOVING: usize = 3_000_000;
/// An object with no more points than this is always whole.
const NEVER_SAMPLED: usize = 4096;
/// A sample is taken by the stride of the attributes, which WebGL keeps to 255 bytes.
const LONGEST_STEP: usize = 255 / 12;
/// As `thin.vert` takes them. They also cover the viewport.
const CORNERS: [f32; 16] = [-2., -1., -2., 1., -1., -1., -1., 1., 1., -1., 1., 1., 2., -1., 2., 1.];
const PAINTED_UNIT: u32 = 8;
/// The stencil's bit for the samples that show a point. Caps are done with it by then.
const POINT: u32 = 1;

struct ThinProgram {
    program: Program,
    /// Those that change by the object.
    uniforms: [Option<WebGlUniformLocation>; 5],
}

/// A scene without points and lines has none.
pub struct ThinPass {
    /// For sprites and for capsules, once they are needed.
    programs: [Option<ThinProgram>; 2],
    corners: Buffer,
    /// In pixels. Larger points are drawn as capsules.
    largest_sprite: f64,
    pub eye_dome: Option<EyeDome>,
    has_points: bool,
    /// Whether the last object of this pass took capsules, so that the next may keep its program and inputs.
    last_kind: Cell<Option<bool>>,
    /// Of a large cloud, one point in so many is drawn.
    pub step: usize,
}

fn in_view<'a>(picture: &Picture<'a>, model: &Model, slot: usize) -> Option<Placed<'a>> {
    picture.scene.drawn_at(slot as u32).filter(|_| model.layout.entries[slot].is_in_view)
}

fn radius_of(placed: Placed, picture: &Picture) -> f64 {
    (placed.object.size * picture.density / 2.0).max(LEAST_RADIUS)
}

/// What a material makes of the object's colours, unlit. It is linear.
fn tint_of(placed: Placed, material: u32) -> Color {
    let mut tint = [1.0, 1.0, 1.0, placed.object.opacity as f32];
    if let Some(material) = placed.object.material(material) {
        if placed.shape.mesh().attribute(Semantic::TriangleColor).is_none() {
            tint[..3].copy_from_slice(&material.color[..3]);
        }
        tint[3] *= if material.alpha_mode == AlphaMode::Blend { material.color[3] } else { 1.0 };
    }
    tint
}

impl ThinPass {
    pub fn new(gl: &Gl) -> Self {
        let corners = Buffer::new(gl, Gl::ARRAY_BUFFER);
        corners.replace(&CORNERS);
        let sizes = gl.get_parameter(Gl::ALIASED_POINT_SIZE_RANGE).unwrap_or_default();
        let largest_sprite = js_sys::Reflect::get(&sizes, &"1".into()).ok().and_then(|it| it.as_f64()).unwrap_or(1.0);
        Self {
            programs: [None, None],
            corners,
            largest_sprite,
            eye_dome: None,
            has_points: false,
            last_kind: Cell::new(None),
            step: 1,
        }
    }

    fn takes_capsules(&self, placed: Placed, picture: &Picture) -> bool {
        placed.shape.mesh().primitive() == Primitive::Lines
            || radius_of(placed, picture) * 2.0 + 1.0 > self.largest_sprite
    }

    /// Call it before the model is drawn, once that is placed.
    pub fn prepare(&mut self, gl: &Gl, picture: &Picture, model: &Model, is_moving: bool) -> Result<()> {
        let mut points = 0usize;
        for placed in model.layout.thin.iter().filter_map(|&slot| in_view(picture, model, slot)) {
            let (mesh, is_capsule) = (placed.shape.mesh(), self.takes_capsules(placed, picture));
            if mesh.primitive() == Primitive::Points {
                points = points.saturating_add(mesh.triangle_count());
            }
            if let vacant @ None = &mut self.programs[usize::from(is_capsule)] {
                let (vertex, fragment) =
                    (include_str!("../../shaders/thin.vert"), include_str!("../../shaders/thin.frag"));
                let program = Program::new(gl, if is_capsule { "#define CAPSULES" } else { "" }, vertex, fragment)?;
                let uniforms = ["object", "screen", "counts", "ownPlanes", "run"].map(|name| program.uniform(name));
                *vacant = Some(ThinProgram { program, uniforms });
            }
        }
        self.has_points = points > 0;
        self.step = if is_moving { points.div_ceil(MOST_MOVING).clamp(1, LONGEST_STEP) } else { 1 };
        let (viewport, size) = (picture.view.viewport, picture.view.viewport.size().to_array().map(|side| side as i32));
        self.eye_dome.take_if(|eye_dome| eye_dome.size != size);
        if self.has_points && self.eye_dome.is_none() {
            self.eye_dome = Some(EyeDome::new(gl, size)?);
        }

        let shown = picture.host_viewport.map_or(viewport, |host| host.intersection(viewport));
        let sides = [shown.min, shown.max].map(|corner| (corner / viewport.size() * 2.0 - DVec2::ONE).as_vec2());
        let planes = eye_planes(picture).map(|plane| plane.as_vec4());
        for ThinProgram { program, .. } in self.programs.iter().flatten() {
            program.activate();
            program.set_matrix("projection", &eye_projection(picture));
            gl.uniform4fv_with_f32_array(program.uniform("sides").as_ref(), bytemuck::cast_slice(&sides));
            gl.uniform4fv_with_f32_array(program.uniform("clipPlanes").as_ref(), bytemuck::cast_slice(&planes));
            gl.uniform1i(program.uniform("labels").as_ref(), LABELS_UNIT as i32);
            gl.uniform1i(program.uniform("painted").as_ref(), PAINTED_UNIT as i32);
        }
        Ok(())
    }

    /// After the solid surfaces. Objects come by ascending id, so that the first of coincident ones wins as in a pick.
    pub fn draw_model(&self, pass: &MeshPass) {
        let draw = |is_solid: bool| {
            self.last_kind.set(None);
            for &slot in &pass.model.layout.thin {
                let Some(placed) = in_view(pass.picture, pass.model, slot) else { continue };
                let (mesh, mut first) = (placed.shape.mesh(), 0);
                let numbers = mesh.material_numbers();
                for same in numbers.unwrap_or(&[0]).chunk_by(|a, b| a == b) {
                    let end = first + numbers.map_or(mesh.triangle_count(), |_| same.len()) as u32;
                    let (run, tint) = (std::mem::replace(&mut first, end)..end, tint_of(placed, same[0]));
                    if (tint[3] >= 1.0) == is_solid {
                        self.draw_object(pass, slot, &[run], tint, None);
                    }
                }
            }
        };
        self.shaded(pass, true, &|| draw(true));
        pass.gl.enable(Gl::BLEND);
        pass.gl.depth_mask(false);
        draw(false);
    }

    /// With a share of each paint's alpha.
    pub fn draw_paints(&self, pass: &MeshPass, paints: &[Paint], strength: f32) {
        self.last_kind.set(None);
        for Paint { thin, color: [red, green, blue, alpha], .. } in paints {
            gl::bind_texture_at(pass.gl, PAINTED_UNIT, thin.texture());
            for patch in &thin.patches {
                let Some(slot) = pass.picture.scene.slot_of(patch.object) else { continue };
                self.draw_object(pass, slot, &patch.runs, [*red, *green, *blue, alpha * strength], Some(patch));
            }
        }
    }

    /// Shades the points that `draw` draws. `writes_depth` says that it draws the model.
    pub fn shaded(&self, pass: &MeshPass, writes_depth: bool, draw: &dyn Fn()) {
        let Some(eye_dome) = self.eye_dome.as_ref().filter(|_| self.has_points) else { return draw() };
        let gl = pass.gl;
        gl.enable(Gl::STENCIL_TEST);
        gl.stencil_mask(POINT);
        gl.clear(Gl::STENCIL_BUFFER_BIT);
        gl.stencil_op_separate(Gl::FRONT_AND_BACK, Gl::KEEP, Gl::KEEP, Gl::REPLACE);
        draw();
        if writes_depth {
            eye_dome.copy_depths(gl);
        }
        gl.stencil_func(Gl::EQUAL, POINT as i32, POINT);
        eye_dome.shade(gl, &eye_projection(pass.picture), pass.picture.density, &|| {
            self.point_at_corners(gl);
            gl.draw_arrays_instanced(Gl::TRIANGLE_STRIP, 2, 4, 1);
        });
        gl.disable(Gl::STENCIL_TEST);
    }

    fn point_at_corners(&self, gl: &Gl) {
        gl::use_attributes(gl, 0);
        self.corners.bind().vertex_attrib_pointer_with_f64(0, 2, Gl::FLOAT, false, 0, 0.0);
    }

    /// None where it is out of view, or its buffers are not there yet.
    fn draw_object(
        &self,
        &MeshPass { gl, picture, model, .. }: &MeshPass,
        slot: usize,
        runs: &[Range<u32>],
        color: Color,
        patch: Option<&ThinPatch>,
    ) -> Option<()> {
        let placed @ Placed { object, shape, .. } = in_view(picture, model, slot)?;
        let (buffers, is_capsule) = (model.shapes.ready(placed.shape_serial)?, self.takes_capsules(placed, picture));
        let ThinProgram { program, uniforms } = self.programs[usize::from(is_capsule)].as_ref()?;
        let [object_at, screen_at, counts_at, planes_at, run_at] = uniforms.each_ref().map(Option::as_ref);
        let (positions, ends) = (buffers.buffer(shapes::POSITIONS)?, shape.mesh().primitive().corners());
        let colors = buffers.buffer(shapes::FIRST_INPUT).zip(COLOR.attribute_of(shape).map(VertexFormat::of));
        if self.last_kind.replace(Some(is_capsule)) != Some(is_capsule) {
            program.activate();
            self.point_at_corners(gl);
            gl.disable(Gl::POLYGON_OFFSET_FILL);
            (2..6).for_each(|location| gl.vertex_attrib_divisor(location, 1));
        }
        gl.stencil_func(Gl::ALWAYS, (ends == 1).into(), POINT);

        let [x, y, z, pivot] = Some(record_of(placed, &Anchor::at(picture))).filter(|record| record[3][3] != 0.0)?;
        gl.uniform4fv_with_f32_array(object_at, [x, y, z, pivot, color].as_flattened());
        let (half, is_hosted) = (picture.view.viewport.size().as_vec2() / 2.0, picture.host_viewport.is_some());
        gl.uniform4fv_with_f32_array(screen_at, &[half.x, half.y, radius_of(placed, picture) as f32, is_hosted.into()]);
        let (mut plane_count, mut pieces) = (0, 0..=0);
        if let Some(clip) = object.clip() {
            let mut planes = Vec::new();
            push_planes(clip, shape, &mut planes).ok()?;
            gl.uniform4fv_with_f32_array(planes_at, planes.as_flattened());
            (plane_count, pieces) = (clip.planes.len() as i32, if clip.is_union { 1..=ends as i32 } else { 0..=0 });
        }
        let first_labels = model.labels.as_ref().map_or(-1, |_| model.layout.entries[slot].first_labels as i32);
        let is_sampled =
            ends == 1 && shape.mesh().triangle_count() > NEVER_SAMPLED && !patch.is_some_and(|it| it.is_few);
        let step = if is_sampled { self.step } else { 1 };

        let draw_from = |first: usize, count: usize| {
            let inputs = [Some((positions, VertexFormat::POSITION)), colors];
            for location in if is_capsule { 2..6 } else { 0..2 } {
                let vertex = first * ends + if location < 4 { 0 } else { ends - 1 };
                match inputs[location as usize % 2] {
                    Some((buffer, format)) => {
                        format.point(buffer.bind(), location, format.stride * ends * step, format.stride * vertex)
                    }
                    None => {
                        gl.disable_vertex_attrib_array(location);
                        gl.vertex_attrib3f(location, 1.0, 1.0, 1.0);
                    }
                }
            }
            gl.uniform4i(run_at, first as i32, step as i32, patch.is_some().into(), patch.map_or(0, |it| it.shift));
            for piece in pieces.clone() {
                gl.uniform4i(counts_at, picture.clip.len() as i32, plane_count, piece, first_labels);
                match is_capsule {
                    true => gl.draw_arrays_instanced(Gl::TRIANGLE_STRIP, 0, 8, count as i32),
                    false => gl.draw_arrays_instanced(Gl::POINTS, 0, count as i32, 1),
                }
            }
        };
        for run in runs {
            let (mut first, end) = ((run.start as usize).next_multiple_of(step), run.end as usize);
            while first < end {
                let count = (end - first).div_ceil(step).min(VERTICES_PER_DRAW / 8);
                draw_from(first, count);
                first += count * step;
            }
        }
        Some(())
    }
}
