//! Each object's matrix and colour, in a texture that the vertex shader reads.

use glam::DAffine3;
use web_sys::WebGlTexture;

use super::anchor::Anchor;
use super::gl::{self, Gl, Owned};
use crate::error::Result;
use crate::memory;
use crate::mesh::Semantic;
use crate::scene::Placed;

/// As in `mesh.vert`. Each takes four texels, which makes the 2048 that WebGL2 guarantees.
const PER_ROW: usize = 512;

/// Three rows of the matrix, then the pivot and the colour, which is negative where only caps show it.
/// All zero for an object that is not drawn.
pub type Record = [[f32; 4]; 4];

pub struct Records {
    texture: Owned<WebGlTexture>,
    pub capacity: usize,
}

impl Records {
    pub fn new(gl: &Gl, count: usize) -> Result<Self> {
        let rows = (count + count / 4) / PER_ROW + 1;
        let texture = gl::unfiltered_texture(gl, Gl::RGBA32F, [PER_ROW as i32 * 4, rows as i32]);
        gl::check_allocations(gl, "so many objects")?;
        Ok(Self { texture, capacity: rows * PER_ROW })
    }

    pub fn texture(&self) -> Option<&WebGlTexture> {
        self.texture.raw()
    }

    pub fn bind(&self, gl: &Gl) {
        gl.bind_texture(Gl::TEXTURE_2D, self.texture.raw());
    }

    /// Takes part of one row, or from the start what `blank` gave.
    pub fn write(&self, gl: &Gl, first: u32, records: &[Record]) {
        let (first, size) = (first as usize, [records.len().min(PER_ROW) * 4, records.len().div_ceil(PER_ROW)]);
        self.bind(gl);
        gl::write_texels(gl, [first % PER_ROW * 4, first / PER_ROW], size, bytemuck::cast_slice(records));
    }
}

/// Zeroed records in whole rows where they fill one, at least this many.
pub fn blank(count: usize) -> Result<Vec<Record>> {
    memory::zeroed(if count > PER_ROW { count.next_multiple_of(PER_ROW) } else { count })
}

/// Combines the object's matrix with the anchor's in f64, and only then narrows it.
pub fn record_of(placed: Placed, anchor: &Anchor) -> Record {
    let (DAffine3 { matrix3, translation }, bounds) = (placed.frame.to_world, placed.shape.tree().bounds().widen());
    let (eye, to_anchor) = (anchor.eye, anchor.linear());
    let pivot = placed.frame.point_to_local(eye).max(bounds.min).min(bounds.max).as_vec3();
    let shift = to_anchor * (matrix3 * pivot.as_dvec3() + (translation - eye));
    let linear = (to_anchor * matrix3).transpose();
    let [red, green, blue] = placed.object.color.rgb;
    let color = i32::from_le_bytes([red, green, blue, 0]) + 1;
    let color = if placed.shape.mesh().attribute(Semantic::TriangleColor).is_some() { -color } else { color };
    let rows = [linear.x_axis.extend(shift.x), linear.y_axis.extend(shift.y), linear.z_axis.extend(shift.z)];
    let [x, y, z] = [rows[0].as_vec4(), rows[1].as_vec4(), rows[2].as_vec4()];
    // What is too far off for f32 is out of view, but may lie between runs that have been merged.
    if (x + y + z).is_finite() { bytemuck::must_cast([x, y, z, pivot.extend(color as f32)]) } else { Record::default() }
}
