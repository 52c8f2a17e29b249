//! The points and segments of a coloured set, as a bit for each. They are drawn from the model's own buffers.

use std::ops::Range;

use web_sys::WebGlTexture;

use super::gl::{self, Gl, Owned};
use super::labels::{self, WIDTH};
use crate::error::Result;
use crate::memory::TryGrow;
use crate::scene::{Scene, SetEntry};

/// Up to this many of an object are drawn by themselves, and never as a sample.
const FEW: usize = 1024;
/// Among more, passing over a gap this wide costs less than another call.
const WIDEST_GAP: u32 = 1 << 14;

pub struct ThinPatch {
    pub object: u32,
    /// What is added to an element's number over 32 to give its word.
    pub shift: i32,
    pub is_few: bool,
    /// They hold all that is painted, and maybe more.
    pub runs: Vec<Range<u32>>,
}

#[derive(Default)]
pub struct ThinPaint {
    pub patches: Vec<ThinPatch>,
    /// With its number of rows.
    bits: Option<(Owned<WebGlTexture>, usize)>,
}

impl ThinPaint {
    pub fn texture(&self) -> Option<&WebGlTexture> {
        self.bits.as_ref()?.0.raw()
    }

    pub fn set_to(&mut self, gl: &Gl, entries: &[SetEntry], scene: &Scene) -> Result<()> {
        self.patches.clear();
        let mut words = Vec::<u32>::new();
        for entry in entries {
            let is_thin = scene
                .slot_of(entry.object)
                .and_then(|slot| scene.stored_at(slot))
                .is_some_and(|it| it.shape.mesh().primitive().is_thin());
            let elements = &entry.triangles[..];
            let Some((first, last)) = elements.first().zip(elements.last()).filter(|_| is_thin) else { continue };
            let (shift, count) = (words.len() as i32 - (first / 32) as i32, (last / 32 - first / 32) as usize + 1);
            let (count, is_few, mut runs) =
                (count.next_multiple_of(4), elements.len() <= FEW, Vec::<Range<u32>>::new());
            words.make_room(count)?;
            words.resize(words.len() + count, 0);
            for &element in elements {
                words[((element / 32) as i32 + shift) as usize] |= 1 << (element % 32);
                match runs.last_mut().filter(|run| element - run.end <= if is_few { 0 } else { WIDEST_GAP }) {
                    Some(run) => run.end = element + 1,
                    None => runs.try_push(element..element + 1)?,
                }
            }
            self.patches.try_push(ThinPatch { object: entry.object, shift, is_few, runs })?;
        }
        let rows = words.len().div_ceil(WIDTH * 4);
        if rows > self.bits.as_ref().map_or(0, |bits| bits.1) {
            self.bits = Some((gl::unfiltered_texture(gl, Gl::RGBA32UI, [WIDTH as i32, rows as i32 * 2]), rows * 2));
        }
        if rows > 0 {
            gl.bind_texture(Gl::TEXTURE_2D, self.texture());
            labels::write(gl, 0, words.as_chunks().0);
        }
        Ok(())
    }
}
