//! Spreads uploads over frames, so that the page stays responsive.

use web_sys::WebGlSync;

use super::gl::{self, Buffer, Gl, Owned};
use crate::error::Result;

/// About 10 ms of copying on a slow machine.
const BYTES_PER_FRAME: usize = 10 << 20;

/// One frame's uploads.
pub struct UploadBudget<'a> {
    gl: &'a Gl,
    pub bytes_left: usize,
    is_gpu_busy: bool,
    has_allocated: bool,
    /// Something more can be drawn.
    pub changed: bool,
    pub unfinished: bool,
    /// A mesh that was on screen is on its way in another form. Until it is there, the last picture must stay.
    pub is_replacing: bool,
}

impl UploadBudget<'_> {
    pub fn allocate(&mut self, target: u32, bytes: usize) -> Buffer {
        let buffer = Buffer::new(self.gl, target);
        buffer.allocate(bytes);
        self.has_allocated = true;
        // Many small buffers cost their calls and not their bytes.
        self.spend(1 << 13);
        // The GPU process clears a new buffer, and a write would wait for that.
        if bytes > BYTES_PER_FRAME {
            self.bytes_left = 0;
        }
        buffer
    }

    pub fn note_texture(&mut self, bytes: usize) {
        (self.has_allocated, self.changed) = (true, true);
        self.spend(bytes);
    }

    pub fn spend(&mut self, bytes: usize) {
        self.bytes_left = self.bytes_left.saturating_sub(bytes);
    }
}

#[derive(Default)]
pub struct UploadThrottle {
    /// Uploading while the GPU is still busy with the last slices would block the page.
    fence: Option<Owned<WebGlSync>>,
    has_unchecked_buffers: bool,
}

impl UploadThrottle {
    pub fn begin<'a>(&self, gl: &'a Gl) -> UploadBudget<'a> {
        let is_pending = |fence| gl.get_sync_parameter(fence, Gl::SYNC_STATUS) == Gl::UNSIGNALED;
        let is_gpu_busy = self.fence.as_ref().and_then(Owned::raw).is_some_and(is_pending);
        let bytes_left = if is_gpu_busy { 0 } else { BYTES_PER_FRAME };
        UploadBudget {
            gl,
            bytes_left,
            is_gpu_busy,
            has_allocated: false,
            changed: false,
            unfinished: false,
            is_replacing: false,
        }
    }

    pub fn end(&mut self, budget: &UploadBudget) -> Result<()> {
        self.has_unchecked_buffers |= budget.has_allocated;
        if !budget.unfinished && std::mem::take(&mut self.has_unchecked_buffers) {
            gl::check_allocations(budget.gl, "the model")?;
        }
        if !budget.is_gpu_busy {
            let fence = |gl: &Gl| gl.fence_sync(Gl::SYNC_GPU_COMMANDS_COMPLETE, 0);
            self.fence = budget.unfinished.then(|| Owned::new(budget.gl, fence, Gl::delete_sync));
            budget.gl.flush();
        }
        Ok(())
    }
}
