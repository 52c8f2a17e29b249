//! Coloured triangle sets as a second index buffer over the model's own vertices.

use std::ops::Range;

use super::gl::{Buffer, Gl};
use super::shapes::drawable_vertices;
use crate::error::Result;
use crate::memory::{self, TryGrow};
use crate::picture::Color;
use crate::scene::{Scene, TriangleSet};

const INDICES_PER_SLICE: usize = 3 << 15;

pub struct Patch {
    pub object: u32,
    pub indices: Range<usize>,
    pub color: Color,
}

pub struct Paint {
    pub buffer: Buffer,
    pub patches: Vec<Patch>,
}

impl Paint {
    pub fn new(gl: &Gl) -> Self {
        Self { buffer: Buffer::new(gl, Gl::ELEMENT_ARRAY_BUFFER), patches: Vec::new() }
    }

    pub fn replace(&mut self, scene: &Scene, sets: &[(&TriangleSet, Color)]) -> Result<()> {
        self.patches.clear();
        let entries = || sets.iter().flat_map(|(set, color)| set.entries().iter().map(move |entry| (entry, *color)));
        let total: usize = entries().map(|(entry, _)| entry.triangles.len() * 3).sum();
        let mut slice = memory::with_capacity::<u32>(total.min(INDICES_PER_SLICE))?;
        self.buffer.allocate(total.saturating_mul(4));
        let mut written = 0;
        for (entry, color) in entries() {
            let (mesh, start) = (scene.get(entry.object)?.1.mesh(), written + slice.len());
            for &triangle in &entry.triangles {
                slice.extend_from_slice(&drawable_vertices(mesh, triangle));
                if slice.len() == INDICES_PER_SLICE || written + slice.len() == total {
                    self.buffer.write(written * 4, bytemuck::cast_slice(&slice));
                    written += slice.len();
                    slice.clear();
                }
            }
            self.patches.try_push(Patch { object: entry.object, indices: start..written + slice.len(), color })?;
        }
        Ok(())
    }
}
