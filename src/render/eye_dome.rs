//! Shades points by the depths around them, since they have no normals.

use glam::DMat4;
use wasm_bindgen::JsCast;
use web_sys::{WebGlFramebuffer, WebGlTexture};

use super::gl::{self, Gl, Owned, Program};
use super::screen_pass::SQUARE;
use crate::error::Result;

/// How far off a pixel's neighbours are, in CSS pixels.
const REACH: f64 = 2.0;

pub struct EyeDome {
    pub size: [i32; 2],
    program: Program,
    target: Owned<WebGlFramebuffer>,
    depths: Owned<WebGlTexture>,
}

impl EyeDome {
    pub fn new(gl: &Gl, size: [i32; 2]) -> Result<Self> {
        let program = Program::new(gl, "", SQUARE, include_str!("../../shaders/eye_dome.frag"))?;
        let target = Owned::new(gl, Gl::create_framebuffer, Gl::delete_framebuffer);
        let depths = gl::unfiltered_texture(gl, Gl::DEPTH24_STENCIL8, size);
        gl.bind_framebuffer(Gl::FRAMEBUFFER, target.raw());
        gl.framebuffer_texture_2d(Gl::FRAMEBUFFER, Gl::DEPTH_STENCIL_ATTACHMENT, Gl::TEXTURE_2D, depths.raw(), 0);
        gl::check_allocations(gl, "points at this size")?;
        Ok(Self { size, program, target, depths })
    }

    /// From the bound framebuffer, which stays bound.
    pub fn copy_depths(&self, gl: &Gl) {
        let (bound, [width, height]) = (gl.get_parameter(Gl::READ_FRAMEBUFFER_BINDING).unwrap_or_default(), self.size);
        gl.bind_framebuffer(Gl::DRAW_FRAMEBUFFER, self.target.raw());
        gl.blit_framebuffer(0, 0, width, height, 0, 0, width, height, Gl::DEPTH_BUFFER_BIT, Gl::NEAREST);
        gl.bind_framebuffer(Gl::DRAW_FRAMEBUFFER, Some(bound.unchecked_ref()));
    }

    /// Multiplies the colours where `cover` draws.
    pub fn shade(&self, gl: &Gl, projection: &DMat4, density: f64, cover: &dyn Fn()) {
        self.program.activate();
        self.program.set_matrix("unprojection", &projection.inverse());
        gl.uniform1f(self.program.uniform("reach").as_ref(), (REACH * density).max(1.0) as f32);
        gl.bind_texture(Gl::TEXTURE_2D, self.depths.raw());
        gl.disable(Gl::DEPTH_TEST);
        gl.enable(Gl::BLEND);
        gl.blend_func(Gl::ZERO, Gl::SRC_COLOR);
        cover();
        gl.blend_func(Gl::ONE, Gl::ONE_MINUS_SRC_ALPHA);
        gl.enable(Gl::DEPTH_TEST);
    }
}
