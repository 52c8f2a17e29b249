//! Draws translucent surfaces from back to front at each pixel, whatever their shapes.
//!
//! The depths of the nearest few are peeled off into textures (Everitt 2001). Those part the view into slabs, which are
//! then drawn from the farthest on into the picture itself, with its samples and its depth. Only what lies behind the
//! last peel is blended in no order.

use web_sys::{WebGlFramebuffer, WebGlTexture};

use super::draw_list::DrawList;
use super::gl::{self, Gl, Owned};
use super::mesh_pass::MeshPass;
use crate::error::Result;

const MOST_PEELS: u64 = 5;
/// Each peel draws the translucent triangles twice more. There is one, and more for as long as that stays below this.
const TRIANGLE_BUDGET: u64 = 8_000_000;
/// Of four bytes, in all peels together.
const PIXEL_BUDGET: u64 = 25_000_000;

pub struct Peels {
    pub size: [i32; 2],
    target: Owned<WebGlFramebuffer>,
    depths: Vec<Owned<WebGlTexture>>,
    /// How many of them the last `peel` has filled.
    count: usize,
}

impl Peels {
    pub fn new(gl: &Gl, size: [i32; 2]) -> Self {
        Self {
            size,
            target: Owned::new(gl, Gl::create_framebuffer, Gl::delete_framebuffer),
            depths: Vec::new(),
            count: 0,
        }
    }

    pub fn peel(&mut self, pass: &MeshPass, draw_list: &DrawList) -> Result<()> {
        let (gl, pixels) = (pass.gl, self.size[0] as u64 * self.size[1] as u64);
        let affordable = (TRIANGLE_BUDGET / (2 * draw_list.triangle_count()).max(1)).min(PIXEL_BUDGET / pixels.max(1));
        self.count = affordable.clamp(1, MOST_PEELS) as usize;
        while self.depths.len() < self.count {
            self.depths.push(gl::unfiltered_texture(gl, Gl::DEPTH_COMPONENT24, self.size));
            gl::check_allocations(gl, "translucency at this size")?;
        }
        gl.bind_framebuffer(Gl::FRAMEBUFFER, self.target.raw());
        gl.enable(Gl::DEPTH_TEST);
        gl.depth_mask(true);
        gl.depth_func(Gl::LESS);
        for peel in 0..self.count {
            gl.framebuffer_texture_2d(Gl::FRAMEBUFFER, Gl::DEPTH_ATTACHMENT, Gl::TEXTURE_2D, self.depth(peel), 0);
            gl.clear(Gl::DEPTH_BUFFER_BIT);
            pass.draw_translucent(draw_list, [self.depth(peel.wrapping_sub(1)), None]);
        }
        Ok(())
    }

    /// Over the solid surfaces, in the bound framebuffer.
    pub fn blend(&self, pass: &MeshPass, draw_list: &DrawList) {
        pass.gl.depth_func(Gl::LEQUAL);
        for slab in (0..=self.count).rev() {
            pass.draw_translucent(draw_list, [self.depth(slab.wrapping_sub(1)), self.depth(slab)]);
        }
    }

    fn depth(&self, peel: usize) -> Option<&WebGlTexture> {
        self.depths[..self.count].get(peel)?.raw()
    }
}
