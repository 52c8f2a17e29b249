//! Works out what has changed since the last frame, and draws that.

use web_sys::WebGlVertexArrayObject;

use super::cap_pass;
use super::emphasis::{self, Emphasis};
use super::gl::{self, Gl, Owned};
use super::layers::{Layer, Layers};
use super::mesh_pass::MeshPass;
use super::mesh_program::MeshProgram;
use super::model::Model;
use super::paint::Paint;
use super::peels::Peels;
use super::screen_pass::ScreenPass;
use super::thin_pass::ThinPass;
use crate::error::Result;
use crate::geom::Plane;
use crate::memory;
use crate::picture::{Color, Edges, Mark, Picture, SELECTION};
use crate::scene::Revisions;
use crate::view::{Camera, View};
use crate::work::Budget;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FrameStatus {
    Done,
    /// Another frame is needed to go on.
    Uploading,
}

/// What the canvas shows.
struct Shown {
    revisions: Revisions,
    camera: Camera,
    view: View,
    clip: Vec<Plane>,
    cap: bool,
    edges: Edges,
    has_lines: bool,
    xray: bool,
    paint_revision: u32,
    /// Its revision and its colour.
    hover: (u32, Color),
    background: Color,
    marks: Vec<Mark>,
    status: FrameStatus,
}

/// When this many objects come at once, each pass over them gets a frame of its own.
const BULK_ADD: usize = 1 << 15;

/// A cloud that is drawn in part is made whole after this many frames without a move. A drag has shorter pauses.
const FRAMES_TO_REST: u8 = 10;

/// Of paint. About 6 ms of work.
const WORDS_PER_FRAME: usize = 1 << 20;

/// The last picture stays while a large change of paint goes up.
#[derive(Clone, Copy)]
struct Hold {
    /// Those of the paint and of the tint.
    revisions: [u32; 2],
    /// It doubles with each further change, or paint that never rests would never show.
    words_per_frame: usize,
    has_model_changed: bool,
}

/// The last pass that has been made over so many new objects.
#[derive(Clone, Copy, PartialEq)]
enum BulkAdd {
    /// The widget's own: it has framed them.
    Seen,
    /// At this revision of the structure.
    Arranged(u32),
}

/// What has changed since the last frame.
struct Changes {
    structure: bool,
    /// The camera, the viewport or the clip planes, which decide what is in view.
    viewpoint: bool,
    /// The camera has not come to rest.
    is_moving: bool,
    model: bool,
    paint: bool,
    hover: bool,
    /// The painted ones.
    edges: bool,
}

/// Everything here lives on one context. When that is lost, drop the renderer and make a new one.
pub struct Renderer {
    gl: Gl,
    /// A vertex array keeps deleted buffers alive, so this one goes with the renderer.
    vertex_array: Owned<WebGlVertexArrayObject>,
    program: MeshProgram,
    screen: ScreenPass,
    layers: Option<Layers>,
    peels: Option<Peels>,
    thin: Option<ThinPass>,
    /// None until it is asked for, after each change of looks.
    is_all_grey: Option<bool>,
    /// Counts down from the last move.
    frames_to_rest: u8,
    model: Model,
    /// From bottom to top.
    paints: Vec<Paint>,
    hover: [Paint; 1],
    shown: Option<Shown>,
    /// What the canvas shows instead, while the picture has only marks.
    only_marks: Option<Vec<Mark>>,
    bulk_add: Option<BulkAdd>,
    hold: Option<Hold>,
    may_sample: bool,
}

impl Renderer {
    pub fn new(gl: Gl, may_sample: bool, is_clipped: bool) -> Result<Self> {
        // Errors from before are not this renderer's.
        gl::check_allocations(&gl, "").ok();
        Ok(Self {
            vertex_array: Owned::new(&gl, Gl::create_vertex_array, Gl::delete_vertex_array),
            program: MeshProgram::new(&gl, is_clipped, 0)?,
            screen: ScreenPass::new(&gl)?,
            layers: None,
            peels: None,
            thin: None,
            is_all_grey: None,
            frames_to_rest: 0,
            model: Model::new(&gl),
            paints: Vec::new(),
            hover: Default::default(),
            shown: None,
            only_marks: None,
            bulk_add: None,
            hold: None,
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
        (self.layers, self.peels, self.model.records) = (None, None, None);
        self.thin.iter_mut().for_each(|thin| thin.eye_dome = None);
    }

    /// For when something has cleared the canvas.
    pub fn invalidate(&mut self) {
        (self.shown, self.only_marks) = (None, None);
    }

    /// Makes no draw call where the picture is the one on the canvas. After a failure, drop the renderer.
    pub fn draw(&mut self, picture: &Picture) -> Result<FrameStatus> {
        let (gl, scene) = (&self.gl, picture.scene);
        gl.bind_vertex_array(self.vertex_array.raw());
        if picture.has_only_marks() {
            if self.only_marks.as_deref() != Some(picture.marks) {
                self.screen.draw(gl, None, picture)?;
                self.only_marks = Some(memory::copied(picture.marks)?);
            }
            return Ok(FrameStatus::Done);
        }
        let shown = self.shown.take();
        let differs = |same: &dyn Fn(&Shown) -> bool| !shown.as_ref().is_some_and(same);

        let revisions = scene.revisions();
        let scene_changed = differs(&|old| {
            (old.revisions, old.edges) == (revisions, picture.edges)
                && [old.cap, old.has_lines, old.xray] == [picture.cap, picture.has_lines, picture.xray]
        });
        let restructured = differs(&|old| old.revisions.structure == revisions.structure);
        let bulk_add = self.bulk_add.take();
        let is_bulk_add = scene.slot_count() > self.model.layout.entries.len() + BULK_ADD;
        let is_arranged = bulk_add == Some(BulkAdd::Arranged(revisions.structure));
        if restructured && !is_arranged && (!is_bulk_add || bulk_add.is_some()) {
            self.model.arrange(scene)?;
        }
        if is_bulk_add {
            self.bulk_add = Some(bulk_add.map_or(BulkAdd::Seen, |_| BulkAdd::Arranged(revisions.structure)));
            self.shown = shown;
            return Ok(FrameStatus::Uploading);
        }
        let reshaped = restructured || differs(&|old| old.revisions.vertices == revisions.vertices);
        let colors_of = |it: Revisions| [it.structure, it.attributes, it.looks];
        self.is_all_grey.take_if(|_| differs(&|old| colors_of(old.revisions) == colors_of(revisions)));
        let (mut has_grown, mut unfinished) = (false, is_arranged);
        let is_uploaded = |old: &Shown| {
            old.status == FrameStatus::Done
                && (old.edges, old.revisions.attributes) == (picture.edges, revisions.attributes)
        };
        if !is_arranged && (reshaped || differs(&is_uploaded)) {
            let budget = self.model.upload(gl, picture)?;
            if budget.is_replacing {
                self.shown = shown;
                return Ok(FrameStatus::Uploading);
            }
            (has_grown, unfinished) = (budget.changed, budget.unfinished);
        }
        let status = if unfinished { FrameStatus::Uploading } else { FrameStatus::Done };

        let viewpoint = differs(&|old| {
            let sides = |view: &View| (view.viewport, view.projection.row(0), view.projection.row(1));
            old.camera == *picture.camera && sides(&old.view) == sides(picture.view) && old.clip == picture.clip
        });
        let was_partial = self.is_partial();
        self.frames_to_rest = match viewpoint {
            true if shown.is_some() => FRAMES_TO_REST,
            false if was_partial => self.frames_to_rest.saturating_sub(1),
            _ => 0,
        };
        let is_moving = self.frames_to_rest > 0;
        let mut changes = Changes {
            structure: restructured,
            viewpoint,
            is_moving,
            model: scene_changed
                || (was_partial && !is_moving)
                || has_grown
                || viewpoint
                || differs(&|old| old.view == *picture.view),
            paint: differs(&|old| old.paint_revision == picture.paint_revision),
            hover: differs(&|old| old.hover == (picture.hover.revision, picture.hover.color)),
            edges: false,
        };
        // Painted edges are left out on the CPU where their triangles are hidden.
        let reshaped = reshaped || (picture.has_lines && differs(&|old| old.revisions.hidden == revisions.hidden));
        let is_held = self.hold.is_some();
        if changes.paint || reshaped || is_held {
            self.update_paints(picture, reshaped)?;
        }
        if changes.hover || reshaped || is_held {
            self.hover[0].update(&self.gl, &picture.hover, scene, &self.model.layout, reshaped)?;
        }
        if !self.upload_paints(picture, &mut changes)? {
            self.shown = shown.map(|shown| Shown { status: FrameStatus::Uploading, ..shown });
            return Ok(FrameStatus::Uploading);
        }
        let marks_changed = differs(&|old| old.background == picture.background && old.marks == picture.marks);
        let is_repainted = changes.paint || changes.hover || changes.edges;
        if changes.model || is_repainted || marks_changed || self.only_marks.is_some() {
            self.only_marks = None;
            self.draw_layers(picture, &changes)?;
        }

        self.shown = Some(Shown {
            revisions,
            camera: *picture.camera,
            view: picture.view.clone(),
            clip: picture.clip.to_vec(),
            cap: picture.cap,
            edges: picture.edges,
            has_lines: picture.has_lines,
            xray: picture.xray,
            paint_revision: picture.paint_revision,
            hover: (picture.hover.revision, picture.hover.color),
            background: picture.background,
            marks: memory::copied(picture.marks)?,
            status,
        });
        let awaits_edges = self.paints.iter().chain(&self.hover).any(|paint| paint.awaits_edges);
        Ok(if self.is_partial() || awaits_edges { FrameStatus::Uploading } else { status })
    }

    /// Whether the picture has only a sample of some cloud.
    fn is_partial(&self) -> bool {
        self.thin.as_ref().is_some_and(|thin| thin.step > 1)
    }

    fn update_paints(&mut self, picture: &Picture, is_reshaped: bool) -> Result<()> {
        let (mut old, mut paints) = (std::mem::take(&mut self.paints), memory::with_capacity(picture.paint.len())?);
        old.reverse();
        for layer in picture.paint.iter().filter(|layer| !layer.set.is_empty()) {
            let kept = old.iter().rposition(|paint| paint.name == layer.name).map(|at| old.remove(at));
            let mut paint = kept.unwrap_or_default();
            paint.update(&self.gl, layer, picture.scene, &self.model.layout, is_reshaped)?;
            paints.push(paint);
        }
        self.paints = paints;
        Ok(())
    }

    /// Returns whether they can be drawn. Edges that take long to find come later.
    fn upload_paints(&mut self, picture: &Picture, changes: &mut Changes) -> Result<bool> {
        let revisions = [picture.paint_revision, picture.hover.revision];
        let mut words_per_frame = WORDS_PER_FRAME;
        if let Some(hold) = self.hold.take() {
            words_per_frame = hold.words_per_frame.saturating_mul(if hold.revisions == revisions { 1 } else { 2 });
            (changes.model, changes.paint, changes.hover) = (changes.model || hold.has_model_changed, true, true);
        }
        let (mut words_left, mut is_whole, budget) = (words_per_frame, true, &mut Budget::frame(js_sys::Date::now));
        let layers = picture.paint.iter().filter(|layer| !layer.set.is_empty());
        for (paint, layer) in self.paints.iter_mut().zip(layers).chain([(&mut self.hover[0], &picture.hover)]) {
            is_whole &= paint.upload(&self.gl, picture.scene, &mut words_left)?;
            changes.edges |= paint.find_edges(&self.gl, layer, picture.scene, &self.model.layout, budget)?;
        }
        self.hold = (!is_whole).then_some(Hold { revisions, words_per_frame, has_model_changed: changes.model });
        Ok(is_whole)
    }

    fn draw_layers(&mut self, picture: &Picture, changes: &Changes) -> Result<()> {
        let gl = &self.gl;
        let size = picture.view.viewport.size().to_array().map(|side| side as i32);
        let sampled = self.may_sample && Layers::is_worth_sampling(size, picture.density);
        self.layers.take_if(|layers| (layers.size, layers.sampled) != (size, sampled));
        let model = changes.model || self.layers.is_none();
        let layers = match &mut self.layers {
            Some(layers) => layers,
            vacant => vacant.insert(Layers::new(gl, size, sampled)?),
        };
        gl.viewport(0, 0, size[0], size[1]);
        gl.enable(Gl::BLEND);
        gl.blend_func(Gl::ONE, Gl::ONE_MINUS_SRC_ALPHA);
        let mut is_culled_anew = false;
        if model {
            let is_clipped = !picture.clip.is_empty();
            self.model.cut(gl, picture)?;
            is_culled_anew = self.model.place(gl, picture, changes.viewpoint, changes.structure)?;
            if (self.program.clipped, self.program.needs) != (is_clipped, self.model.needs()) {
                self.program = MeshProgram::new(gl, is_clipped, self.model.needs())?;
            }
            self.model.records.as_ref().inspect(|(_, anchor)| self.program.set_camera(gl, picture, anchor));
            self.thin.take_if(|_| self.model.layout.thin.is_empty());
            if !self.model.layout.thin.is_empty() {
                self.thin.get_or_insert_with(|| ThinPass::new(gl)).prepare(
                    gl,
                    picture,
                    &self.model,
                    changes.is_moving,
                )?;
            }
        }
        let peers = self.paints.len();
        for paint in self.paints.iter_mut().chain(&mut self.hover) {
            paint.make_draw_list(gl, &self.model, is_culled_anew, peers)?;
        }

        // Making a texture or a program waits for all that the GPU has been given, so it comes before any drawing.
        let has_content = |paint: &Paint| {
            !paint.draw_list.batches.is_empty() || (self.thin.is_some() && !paint.thin.patches.is_empty())
        };
        let highlight_count = self.paints.iter().take_while(|paint| paint.name < SELECTION).count();
        let (highlights, selection) = self.paints.split_at(highlight_count);
        layers.show([
            true,
            has_content(&self.hover[0]),
            highlights.iter().any(has_content),
            selection.iter().any(has_content),
            picture.edges != Edges::None,
            self.hover.iter().chain(&self.paints).any(|paint| paint.edges.buffer.is_some()),
        ])?;
        let painted = self.hover.iter().chain(&self.paints).filter(|paint| has_content(paint));
        let emphasis = if painted.clone().next().is_none() {
            Emphasis::None
        } else if !self.model.textures.is_empty() {
            Emphasis::Outline
        } else if picture.host_viewport.is_none()
            && self.model.labels.is_none()
            && (highlights.is_empty() || selection.is_empty())
            && painted.clone().all(|paint| emphasis::is_colorful(paint.color))
            && *self.is_all_grey.get_or_insert_with(|| emphasis::is_all_grey(picture.scene))
        {
            Emphasis::None
        } else {
            Emphasis::Contrast
        };
        self.screen.prepare(gl, layers, picture, emphasis)?;

        let pass = MeshPass { gl, program: &self.program, picture, model: &self.model };
        let caps = self.model.caps.as_ref();
        if model {
            self.peels.take_if(|peels| peels.size != size || self.model.translucent.is_none());
            let translucent = self.model.translucent.as_ref().filter(|draw_list| !draw_list.batches.is_empty());
            let is_hosted = picture.host_viewport.is_some();
            if let Some(draw_list) = translucent.filter(|_| !is_hosted) {
                self.peels.get_or_insert_with(|| Peels::new(gl, size)).peel(&pass, draw_list)?;
            }
            layers.redraw(Layer::Model, &mut || {
                // Over a host, a surface without a label is clear, and must still cover the labels behind it.
                gl.disable(Gl::BLEND);
                pass.draw_surfaces();
                caps.inspect(|caps| cap_pass::fill(&pass, caps, None));
                self.thin.as_ref().inspect(|thin| thin.draw_model(&pass));
                gl.enable(Gl::BLEND);
                if let Some(draw_list) = translucent.filter(|_| !is_hosted || self.model.labels.is_some()) {
                    gl.depth_mask(false);
                    cap_pass::behind(&pass, &|| match &self.peels {
                        Some(peels) => peels.blend(&pass, draw_list),
                        None => pass.draw_translucent(draw_list, [None; 2]),
                    });
                }
            });
            layers.redraw(Layer::Edges, &mut || {
                cap_pass::behind(&pass, &|| pass.draw_edges());
                caps.inspect(|caps| cap_pass::outline(&pass, caps));
            });
        }
        for (layer, paints, changed) in [
            (Layer::Highlights, highlights, changes.paint),
            (Layer::Selection, selection, changes.paint),
            (Layer::Hover, &self.hover, changes.hover),
        ] {
            if model || changed {
                let thin = self.thin.as_ref().filter(|_| paints.iter().any(|paint| !paint.thin.patches.is_empty()));
                layers.redraw(layer, &mut || {
                    thin.inspect(|thin| pass.show_hidden(&|strength| thin.draw_paints(&pass, paints, strength)));
                    pass.begin_paints();
                    pass.show_hidden(&|strength| paints.iter().for_each(|paint| pass.draw_paint(paint, strength)));
                    for paint in paints {
                        cap_pass::behind(&pass, &|| pass.draw_paint(paint, 1.0));
                        caps.inspect(|caps| cap_pass::fill(&pass, caps, Some(&paint.covered)));
                    }
                    thin.inspect(|thin| match layer {
                        Layer::Hover => thin.draw_paints(&pass, paints, 1.0),
                        _ => thin.shaded(&pass, false, &|| thin.draw_paints(&pass, paints, 1.0)),
                    });
                });
            }
        }
        if model || changes.paint || changes.hover || changes.edges {
            let draw = |strength: f32| {
                for (place, paint) in self.hover.iter().chain(&self.paints).enumerate() {
                    pass.draw_lines(&paint.edges, line_color(paint.color, place == 0, strength));
                }
            };
            layers.redraw(Layer::PaintedEdges, &mut || {
                pass.begin_lines();
                pass.show_hidden(&draw);
                cap_pass::behind(&pass, &|| draw(1.0));
            });
        }
        self.screen.draw(gl, Some(layers), picture)
    }
}

/// A line is too thin to show a translucent or a pale colour, so it is more opaque than paint, and a tint is deepened.
fn line_color([red, green, blue, alpha]: Color, is_tint: bool, strength: f32) -> Color {
    let deepened = |value: f32| if is_tint { value * value * value * value } else { value };
    [deepened(red), deepened(green), deepened(blue), (alpha * 2.0).min(1.0) * strength]
}

impl Drop for Renderer {
    fn drop(&mut self) {
        // A program in use would outlive its deletion.
        self.gl.use_program(None);
    }
}
