//! Works out what has changed since the last frame, and draws that.

use web_sys::WebGlVertexArrayObject;

use super::gl::{self, Gl, Owned};
use super::instances::Instances;
use super::layers::{Layer, Layers};
use super::mesh_pass::{MeshPass, MeshProgram};
use super::paint::Paint;
use super::screen_pass::ScreenPass;
use super::shapes::Shapes;
use crate::error::Result;
use crate::geom::Plane;
use crate::memory;
use crate::picture::{Color, Mark, Picture};
use crate::scene::{Revisions, TriangleSet};
use crate::view::View;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FrameStatus {
    Done,
    /// Another frame is needed to go on.
    Uploading,
}

/// What the canvas shows.
struct Shown {
    revisions: Revisions,
    view: View,
    clip: Vec<Plane>,
    edges: bool,
    paint_revision: u32,
    hover: Option<((u32, u32), Color)>,
    background: Color,
    marks: Vec<Mark>,
    status: FrameStatus,
}

/// Everything here lives on one context. When that is lost, drop the renderer and make a new one.
pub struct Renderer {
    gl: Gl,
    /// A vertex array keeps deleted buffers alive, so this one goes with the renderer.
    vertex_array: Owned<WebGlVertexArrayObject>,
    program: MeshProgram,
    screen: ScreenPass,
    layers: Option<Layers>,
    shapes: Shapes,
    instances: Instances,
    paint: Paint,
    hover: Paint,
    shown: Option<Shown>,
    may_sample: bool,
}

impl Renderer {
    pub fn new(gl: Gl, may_sample: bool, is_clipped: bool) -> Result<Self> {
        // Errors from before are not this renderer's.
        gl::check_allocations(&gl, "").ok();
        Ok(Self {
            vertex_array: Owned::new(&gl, Gl::create_vertex_array, Gl::delete_vertex_array),
            program: MeshProgram::new(&gl, is_clipped)?,
            screen: ScreenPass::new(&gl)?,
            layers: None,
            shapes: Shapes::default(),
            instances: Instances::new(&gl),
            paint: Paint::new(&gl),
            hover: Paint::new(&gl),
            shown: None,
            may_sample,
            gl,
        })
    }

    pub fn gl(&self) -> &Gl {
        &self.gl
    }

    pub fn has_program_for(&self, is_clipped: bool) -> bool {
        self.program.clipped == is_clipped
    }

    /// Frees the largest of its buffers. The canvas keeps its picture, and the next change draws all of it again.
    pub fn drop_layers(&mut self) {
        self.layers = None;
    }

    /// For when something has cleared the canvas.
    pub fn invalidate(&mut self) {
        self.shown = None;
    }

    /// Makes no draw call where the picture is the one on the canvas.
    pub fn draw(&mut self, picture: &Picture) -> Result<FrameStatus> {
        let (gl, scene) = (&self.gl, picture.scene);
        // Taken, so that after a failure everything is drawn anew.
        let shown = self.shown.take();
        let differs = |same: &dyn Fn(&Shown) -> bool| !shown.as_ref().is_some_and(same);
        gl.bind_vertex_array(self.vertex_array.raw());

        let revisions = scene.revisions();
        let scene_changed = differs(&|old| old.revisions == revisions && old.edges == picture.edges);
        let restructured = differs(&|old| old.revisions.structure == revisions.structure);
        if restructured {
            self.shapes.drop_removed(scene)?;
            self.instances.arrange(scene)?;
        }
        let mut uploaded = Default::default();
        let is_uploaded = |old: &Shown| {
            old.status == FrameStatus::Done
                && old.revisions.vertices == revisions.vertices
                && old.edges == picture.edges
        };
        if restructured || differs(&is_uploaded) {
            uploaded =
                self.shapes.upload(gl, &mut self.instances.batches(scene).map(|batch| batch.0), picture.edges)?;
        }
        let status = if uploaded.unfinished { FrameStatus::Uploading } else { FrameStatus::Done };

        let model_changed =
            scene_changed || uploaded.changed || differs(&|old| old.view == *picture.view && old.clip == picture.clip);
        let paint_changed = uploaded.reindexed || differs(&|old| old.paint_revision == picture.paint_revision);
        let hover_changed = differs(&|old| old.hover == picture.hover);
        let marks_changed = differs(&|old| old.background == picture.background && old.marks == picture.marks);
        if paint_changed {
            self.paint.replace(scene, picture.paint)?;
        }
        if hover_changed {
            let hover = picture.hover.map(|((object, triangle), color)| (TriangleSet::single(object, triangle), color));
            self.hover.replace(scene, hover.as_ref().map(|(set, color)| (set, *color)).as_slice())?;
        }
        if model_changed || paint_changed || hover_changed || marks_changed {
            self.draw_layers(picture, model_changed, paint_changed, hover_changed)?;
        }

        self.shown = Some(Shown {
            revisions,
            view: picture.view.clone(),
            clip: picture.clip.to_vec(),
            edges: picture.edges,
            paint_revision: picture.paint_revision,
            hover: picture.hover,
            background: picture.background,
            marks: memory::copied(picture.marks)?,
            status,
        });
        Ok(status)
    }

    fn draw_layers(&mut self, picture: &Picture, model: bool, paint: bool, hover: bool) -> Result<()> {
        let gl = &self.gl;
        let size = picture.view.viewport.size().to_array().map(|side| side as i32);
        let sampled = self.may_sample && Layers::is_worth_sampling(size, picture.density);
        self.layers.take_if(|layers| (layers.size, layers.sampled) != (size, sampled));
        let model = model || self.layers.is_none();
        let layers = match &mut self.layers {
            Some(layers) => layers,
            vacant => vacant.insert(Layers::new(gl, size, sampled)?),
        };
        gl.viewport(0, 0, size[0], size[1]);
        gl.enable(Gl::BLEND);
        gl.blend_func(Gl::ONE, Gl::ONE_MINUS_SRC_ALPHA);
        if model {
            if self.program.clipped == picture.clip.is_empty() {
                self.program = MeshProgram::new(gl, !picture.clip.is_empty())?;
            }
            self.program.set_camera(gl, picture);
            self.instances.upload(picture)?;
        }

        let pass = MeshPass { gl, program: &self.program, picture, shapes: &self.shapes, instances: &self.instances };
        if model {
            layers.redraw(Layer::Model, true, &mut || pass.draw_surfaces())?;
            layers.redraw(Layer::Edges, picture.edges, &mut || pass.draw_edges())?;
        }
        for (layer, paint, changed) in [(Layer::Paint, &self.paint, paint), (Layer::Hover, &self.hover, hover)] {
            if model || changed {
                layers.redraw(layer, !paint.patches.is_empty(), &mut || pass.draw_paint(paint))?;
            }
        }
        self.screen.draw(gl, layers, picture)
    }
}

impl Drop for Renderer {
    fn drop(&mut self) {
        // A program in use would outlive its deletion.
        self.gl.use_program(None);
    }
}
