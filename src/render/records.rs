//! Each object's matrix and colour, in a texture that the vertex shader reads.

use glam::{DAffine3, DMat3};
use web_sys::WebGlTexture;

use super::frustum::Frustum;
use super::gl::{self, Gl, Owned};
use super::layout::Layout;
use crate::error::Result;
use crate::memory;
use crate::mesh::Semantic;
use crate::picture::Picture;
use crate::scene::Placed;

/// As in `mesh.vert`. Each takes four texels, which makes the 2048 that WebGL2 guarantees.
const PER_ROW: usize = 512;

/// Three rows of the matrix, then the pivot and the colour, which is negative where only caps show it.
/// All zero for an object that is not to be seen.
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

    /// Writes the records of some slots or of all, and notes which are in view. Returns whether that has changed.
    pub fn write(
        &self,
        gl: &Gl,
        picture: &Picture,
        layout: &mut Layout,
        slots: Option<&mut dyn Iterator<Item = usize>>,
    ) -> Result<bool> {
        let record_count = layout.record_count;
        let (frustum, linear, mut has_changed) = (Frustum::of(picture), eye_linear(picture), false);
        let mut look_at = |slot: usize| {
            let placed = picture.scene.drawn_at(slot as u32).filter(|placed| frustum.meets(&placed.object.bounds));
            let entry = &mut layout.entries[slot];
            has_changed |= std::mem::replace(&mut entry.is_in_view, placed.is_some()) != entry.is_in_view;
            (entry.record as usize, placed.map(|placed| record_of(placed, picture, &linear)))
        };
        self.bind(gl);
        if let Some(slots) = slots {
            for slot in slots {
                let (number, record) = look_at(slot);
                write_from(gl, number, &[record.unwrap_or_default()]);
            }
        } else {
            let mut all = blank(record_count)?;
            for slot in 0..picture.scene.slot_count() {
                if let (number, Some(record)) = look_at(slot) {
                    all[number] = record;
                }
            }
            write_from(gl, 0, &all);
        }
        Ok(has_changed)
    }
}

/// Zeroed records for `write_from`, at least this many.
pub fn blank(count: usize) -> Result<Vec<Record>> {
    memory::zeroed(if count > PER_ROW { count.next_multiple_of(PER_ROW) } else { count })
}

/// Takes part of one row, or whole rows, for the bound texture.
pub fn write_from(gl: &Gl, first: usize, records: &[Record]) {
    let size = [records.len().min(PER_ROW) * 4, records.len().div_ceil(PER_ROW)];
    gl::write_texels(gl, [first % PER_ROW * 4, first / PER_ROW], size, bytemuck::cast_slice(records));
}

/// Combines the object's matrix with the camera's in f64, and only then narrows it.
fn record_of(placed: Placed, picture: &Picture, eye_from_world: &DMat3) -> Record {
    let (DAffine3 { matrix3, translation }, bounds) = (placed.frame.to_world, placed.shape.tree().bounds().widen());
    let eye = picture.camera.position;
    let pivot = placed.frame.point_to_local(eye).max(bounds.min).min(bounds.max).as_vec3();
    let shift = *eye_from_world * (matrix3 * pivot.as_dvec3() + (translation - eye));
    let linear = (*eye_from_world * matrix3).transpose();
    let [red, green, blue] = placed.object.color.rgb;
    let color = i32::from_le_bytes([red, green, blue, 0]) + 1;
    let color = if placed.shape.mesh().attribute(Semantic::TriangleColor).is_some() { -color } else { color };
    [
        linear.x_axis.extend(shift.x).as_vec4().to_array(),
        linear.y_axis.extend(shift.y).as_vec4().to_array(),
        linear.z_axis.extend(shift.z).as_vec4().to_array(),
        pivot.extend(color as f32).to_array(),
    ]
}

/// The shaders' eye space counts in camera distances, so that f32 serves a model of any size.
pub fn eye_linear(picture: &Picture) -> DMat3 {
    DMat3::from_mat4(picture.view.eye_from_world) / picture.camera.distance()
}
