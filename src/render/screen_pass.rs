//! Stacks the layers on the canvas and draws the marks over them.

use glam::DVec2;

use super::emphasis::Emphasis;
use super::gl::{self, Buffer, Gl, Program};
use super::layers::{COUNT, Layer, Layers};
use crate::error::Result;
use crate::memory;
use crate::picture::Picture;

/// The ends, the radii and the colour, as in `mark.vert`.
const MARK_RECORD: [i32; 3] = [4, 2, 4];
pub const SQUARE: &str = include_str!("../../shaders/layer.vert");
/// In pixels. Widening a line costs the square of its width.
const LEAST_WIDENED: f64 = 1.1;
const WIDEST: f64 = 5.0;
const STACK: [Layer; COUNT] =
    [Layer::Model, Layer::Hover, Layer::Highlights, Layer::Selection, Layer::Edges, Layer::PaintedEdges];

pub struct ScreenPass {
    layer_program: Program,
    /// For paint. It is a program apart, since software GL pays even for branches that are not taken.
    emphasised: Option<(Emphasis, Program)>,
    /// The program outlasts its use, which may come and go with each hover.
    is_emphasised: bool,
    /// For lines that are wider than a pixel.
    widening: Option<Program>,
    mark_program: Program,
    square: Buffer,
    marks: Buffer,
}

fn layer_program(gl: &Gl, emphasis: Emphasis) -> Result<Program> {
    let defines = ["", "#define CONTRAST", "#define CONTRAST\n#define OUTLINE"][emphasis as usize];
    Program::new(gl, defines, SQUARE, include_str!("../../shaders/layer.frag"))
}

/// The width of a layer's lines, where that is more than a pixel.
fn widened(layer: Layer, picture: &Picture) -> Option<f64> {
    let width = match layer {
        Layer::Edges => picture.density,
        // The extra pixel covers the soft sides of the dark line below.
        Layer::PaintedEdges => picture.density.max(1.0) + 1.0,
        _ => 0.0,
    };
    (width > LEAST_WIDENED).then_some(width.min(WIDEST))
}

impl ScreenPass {
    pub fn new(gl: &Gl) -> Result<Self> {
        let square = Buffer::new(gl, Gl::ARRAY_BUFFER);
        square.replace(&[-1.0, -1.0, 1.0, -1.0, -1.0, 1.0, 1.0, 1.0]);
        Ok(Self {
            layer_program: layer_program(gl, Emphasis::None)?,
            emphasised: None,
            is_emphasised: false,
            widening: None,
            mark_program: Program::new(
                gl,
                "",
                include_str!("../../shaders/mark.vert"),
                include_str!("../../shaders/mark.frag"),
            )?,
            square,
            marks: Buffer::new(gl, Gl::ARRAY_BUFFER),
        })
    }

    /// Makes the programs that these layers need.
    pub fn prepare(&mut self, gl: &Gl, layers: &Layers, picture: &Picture, emphasis: Emphasis) -> Result<()> {
        self.is_emphasised = emphasis != Emphasis::None;
        if self.is_emphasised && self.emphasised.as_ref().is_none_or(|made| made.0 != emphasis) {
            self.emphasised = Some((emphasis, layer_program(gl, emphasis)?));
        }
        for layer in STACK[1..].iter().copied().filter(|&layer| layers.shown(layer).is_some()) {
            if widened(layer, picture).is_some() && self.widening.is_none() {
                self.widening = Some(Program::new(gl, "", SQUARE, include_str!("../../shaders/lines.frag"))?);
            }
        }
        Ok(())
    }

    pub fn draw(&self, gl: &Gl, layers: Option<&Layers>, picture: &Picture) -> Result<()> {
        let size = picture.view.viewport.size().as_vec2();
        gl.bind_framebuffer(Gl::FRAMEBUFFER, None);
        gl.enable(Gl::BLEND);
        gl.blend_func(Gl::ONE, Gl::ONE_MINUS_SRC_ALPHA);
        gl.disable(Gl::DEPTH_TEST);
        let [red, green, blue, alpha] = picture.background;
        gl.clear_color(red * alpha, green * alpha, blue * alpha, alpha);
        gl.clear(Gl::COLOR_BUFFER_BIT);

        gl::use_attributes(gl, 0);
        self.square.bind().vertex_attrib_pointer_with_f64(0, 2, Gl::FLOAT, false, 0, 0.0);
        if let Some(layers) = layers {
            self.stack(gl, layers, picture);
        }
        if picture.marks.is_empty() {
            return Ok(());
        }

        let mut floats = memory::with_capacity(picture.marks.len() * 10)?;
        for mark in picture.marks {
            let shape = [mark.from.x, mark.from.y, mark.to.x, mark.to.y, mark.radius, mark.inner_radius];
            floats.extend_from_slice(&shape.map(|value| value as f32));
            floats.extend_from_slice(&mark.color);
        }
        self.marks.replace(&floats);
        gl::use_attributes(gl, MARK_RECORD.len());
        gl::point_at_instance(gl, &MARK_RECORD, 0);
        self.mark_program.activate();
        gl.viewport(0, 0, size.x as i32, size.y as i32);
        gl.uniform2f(self.mark_program.uniform("viewport").as_ref(), size.x, size.y);
        gl.draw_arrays_instanced(Gl::TRIANGLE_STRIP, 0, 4, picture.marks.len() as i32);
        Ok(())
    }

    fn stack(&self, gl: &Gl, layers: &Layers, picture: &Picture) {
        let is_hosted = picture.host_viewport.is_some();
        let shows_model = !is_hosted || picture.scene.shows_labels();
        if let Some(viewport) = picture.host_viewport.map(|host| host.intersection(picture.view.viewport).grown(0.5)) {
            let (corner, size) = (viewport.min.ceil(), (viewport.max.floor() - viewport.min.ceil()).max(DVec2::ZERO));
            gl.viewport(corner.x as i32, corner.y as i32, size.x as i32, size.y as i32);
        }
        for &layer in &STACK[usize::from(!shows_model)..] {
            let Some(texture) = layers.shown(layer) else { continue };
            if let Some((width, program)) = widened(layer, picture).zip(self.widening.as_ref()) {
                program.activate();
                gl.uniform1f(program.uniform("width").as_ref(), width as f32);
            } else if let Some((_, program)) =
                self.emphasised.as_ref().filter(|_| self.is_emphasised && layer.is_paint())
            {
                let highlights = layers.shown(Layer::Highlights).filter(|_| layer == Layer::Selection);
                program.activate();
                for (unit, name, under) in [(1, "model", layers.shown(Layer::Model)), (2, "highlights", highlights)] {
                    gl::bind_texture_at(gl, unit, under.or(Some(texture)));
                    gl.uniform1i(program.uniform(name).as_ref(), unit as i32);
                }
                gl.uniform2f(program.uniform("areShown").as_ref(), shows_model.into(), highlights.is_some().into());
                gl.uniform1f(program.uniform("isHosted").as_ref(), is_hosted.into());
                // The selection's stripes cross those of a highlight under it.
                let lean = if layer == Layer::Highlights { -1.0 } else { 1.0 };
                gl.uniform2f(program.uniform("stripes").as_ref(), (picture.density as f32).round().max(1.0), lean);
            } else {
                self.layer_program.activate();
            }
            gl.bind_texture(Gl::TEXTURE_2D, Some(texture));
            gl.draw_arrays_instanced(Gl::TRIANGLE_STRIP, 0, 4, 1);
        }
    }
}
