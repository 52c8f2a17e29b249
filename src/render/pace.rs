//! Spreads uploads over frames, so that the page stays responsive.

use web_sys::WebGlSync;

use super::gl::{self, Buffer, Gl, Owned};
use crate::error::Result;

/// About 10 ms of copying on a slow machine.
const BYTES_PER_FRAME: usize = 10 << 20;

/// One frame's uploads.
pub struct Round<'a> {
    gl: &'a Gl,
    /// In bytes.
    pub budget: usize,
    is_gpu_busy: bool,
    has_allocated: bool,
    /// Something more can be drawn.
    pub changed: bool,
    pub unfinished: bool,
}

impl Round<'_> {
    pub fn allocate(&mut self, target: u32, bytes: usize) -> Buffer {
        let buffer = Buffer::new(self.gl, target);
        buffer.allocate(bytes);
        self.has_allocated = true;
        // The GPU process clears a new buffer, and a write would wait for that.
        if bytes > BYTES_PER_FRAME {
            self.budget = 0;
        }
        buffer
    }

    pub fn note_texture(&mut self, bytes: usize) {
        (self.has_allocated, self.changed) = (true, true);
        self.spend(bytes);
    }

    pub fn spend(&mut self, bytes: usize) {
        self.budget = self.budget.saturating_sub(bytes);
    }
}

#[derive(Default)]
pub struct Pace {
    /// Uploading while the GPU is still busy with the last slices would block the page.
    fence: Option<Owned<WebGlSync>>,
    has_unchecked_buffers: bool,
}

impl Pace {
    pub fn begin<'a>(&self, gl: &'a Gl) -> Round<'a> {
        let is_pending = |fence| gl.get_sync_parameter(fence, Gl::SYNC_STATUS) == Gl::UNSIGNALED;
        let is_gpu_busy = self.fence.as_ref().and_then(Owned::raw).is_some_and(is_pending);
        let budget = if is_gpu_busy { 0 } else { BYTES_PER_FRAME };
        Round { gl, budget, is_gpu_busy, has_allocated: false, changed: false, unfinished: false }
    }

    pub fn end(&mut self, round: &Round) -> Result<()> {
        self.has_unchecked_buffers |= round.has_allocated;
        if !round.unfinished && std::mem::take(&mut self.has_unchecked_buffers) {
            gl::check_allocations(round.gl, "the model")?;
        }
        if !round.is_gpu_busy {
            let fence = |gl: &Gl| gl.fence_sync(Gl::SYNC_GPU_COMMANDS_COMPLETE, 0);
            self.fence = round.unfinished.then(|| Owned::new(round.gl, fence, Gl::delete_sync));
            round.gl.flush();
        }
        Ok(())
    }
}
