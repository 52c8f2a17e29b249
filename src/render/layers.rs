//! The textures that keep each part of the picture, and the multisampled buffers that they are drawn through.

use web_sys::{WebGlFramebuffer, WebGlRenderbuffer, WebGlTexture};

use super::gl::{self, Gl, Owned};
use crate::error::Result;

/// Samples cost 32 bytes a pixel. Above this many pixels, or to a CSS pixel, the screen is dense enough to do without.
const MOST_PIXELS_TO_SAMPLE: i32 = 5_000_000;
const MOST_DENSITY_TO_SAMPLE: f64 = 2.25;

/// From bottom to top. The tint is under the paint, so that a triangle turns red while the mouse is still on it.
#[derive(Clone, Copy, PartialEq)]
pub enum Layer {
    Model,
    Hover,
    Highlights,
    /// With what a stroke would add to it.
    Selection,
    Edges,
    /// Those of the tint and of the paint.
    PaintedEdges,
}

impl Layer {
    pub fn is_paint(self) -> bool {
        matches!(self, Self::Hover | Self::Highlights | Self::Selection)
    }
}

pub const COUNT: usize = Layer::PaintedEdges as usize + 1;

pub struct Layers {
    gl: Gl,
    pub size: [i32; 2],
    pub sampled: bool,
    /// One for each layer, over the same attachments. When one framebuffer is resolved twice in a row, ANGLE on Vulkan
    /// takes it for one render pass and loses the first result.
    targets: [Owned<WebGlFramebuffer>; COUNT],
    resolver: Owned<WebGlFramebuffer>,
    _attachments: [Owned<WebGlRenderbuffer>; 2],
    /// Each is made when it first has something to show.
    textures: [Option<Owned<WebGlTexture>>; COUNT],
    shown: [bool; COUNT],
}

impl Layers {
    pub fn is_worth_sampling(size: [i32; 2], density: f64) -> bool {
        size[0] * size[1] <= MOST_PIXELS_TO_SAMPLE && density <= MOST_DENSITY_TO_SAMPLE
    }

    pub fn new(gl: &Gl, size: [i32; 2], sampled: bool) -> Result<Self> {
        let framebuffer = || Owned::new(gl, Gl::create_framebuffer, Gl::delete_framebuffer);
        let (targets, resolver) = ([(); COUNT].map(|()| framebuffer()), framebuffer());
        let samples = gl::limit(gl, Gl::MAX_SAMPLES).filter(|_| sampled).map_or(0, |most| (most as i32).min(4));
        let attach = |format, attachment| {
            let buffer = Owned::new(gl, Gl::create_renderbuffer, Gl::delete_renderbuffer);
            gl.bind_renderbuffer(Gl::RENDERBUFFER, buffer.raw());
            gl.renderbuffer_storage_multisample(Gl::RENDERBUFFER, samples, format, size[0], size[1]);
            for target in &targets {
                gl.bind_framebuffer(Gl::FRAMEBUFFER, target.raw());
                gl.framebuffer_renderbuffer(Gl::FRAMEBUFFER, attachment, Gl::RENDERBUFFER, buffer.raw());
            }
            buffer
        };
        let _attachments =
            [attach(Gl::RGBA8, Gl::COLOR_ATTACHMENT0), attach(Gl::DEPTH24_STENCIL8, Gl::DEPTH_STENCIL_ATTACHMENT)];
        check_target(gl)?;
        Ok(Self {
            gl: gl.clone(),
            size,
            sampled,
            targets,
            resolver,
            _attachments,
            textures: Default::default(),
            shown: [false; COUNT],
        })
    }

    /// Says of each layer whether it has content.
    pub fn show(&mut self, shown: [bool; COUNT]) -> Result<()> {
        let gl = &self.gl;
        self.shown = shown;
        for (vacant, _) in
            self.textures.iter_mut().zip(shown).filter(|(texture, is_shown)| *is_shown && texture.is_none())
        {
            let texture = gl::unfiltered_texture(gl, Gl::RGBA8, self.size);
            gl.bind_framebuffer(Gl::FRAMEBUFFER, self.resolver.raw());
            gl.framebuffer_texture_2d(Gl::FRAMEBUFFER, Gl::COLOR_ATTACHMENT0, Gl::TEXTURE_2D, texture.raw(), 0);
            check_target(gl)?;
            *vacant = Some(texture);
        }
        Ok(())
    }

    /// Replaces a layer with what `draw` draws. The model writes the depth that the other layers are tested against.
    pub fn redraw(&self, layer: Layer, draw: &mut dyn FnMut()) {
        let texture @ Some(_) = self.shown(layer) else { return };
        let (gl, [width, height]) = (&self.gl, self.size);
        let is_model = matches!(layer, Layer::Model);
        gl.bind_framebuffer(Gl::FRAMEBUFFER, self.targets[layer as usize].raw());
        gl.enable(Gl::DEPTH_TEST);
        gl.depth_mask(is_model);
        // With LESS the first of coincident triangles wins, as it does in a pick.
        gl.depth_func(if is_model { Gl::LESS } else { Gl::LEQUAL });
        gl.clear_color(0.0, 0.0, 0.0, 0.0);
        gl.clear(if is_model { Gl::COLOR_BUFFER_BIT | Gl::DEPTH_BUFFER_BIT } else { Gl::COLOR_BUFFER_BIT });
        draw();

        gl.bind_framebuffer(Gl::DRAW_FRAMEBUFFER, self.resolver.raw());
        gl.framebuffer_texture_2d(Gl::DRAW_FRAMEBUFFER, Gl::COLOR_ATTACHMENT0, Gl::TEXTURE_2D, texture, 0);
        gl.blit_framebuffer(0, 0, width, height, 0, 0, width, height, Gl::COLOR_BUFFER_BIT, Gl::NEAREST);
    }

    /// None for a layer without content.
    pub fn shown(&self, layer: Layer) -> Option<&WebGlTexture> {
        self.textures[layer as usize].as_ref().filter(|_| self.shown[layer as usize])?.raw()
    }
}

fn check_target(gl: &Gl) -> Result<()> {
    gl::check_allocations(gl, "a picture of this size")?;
    let is_complete = gl.check_framebuffer_status(Gl::FRAMEBUFFER) == Gl::FRAMEBUFFER_COMPLETE;
    if is_complete { Ok(()) } else { Err(gl::failure("it made no framebuffer of this size")) }
}
