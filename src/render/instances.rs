//! One record for each drawn object, with those of one shape side by side so that they take one draw call.

use std::ops::Range;

use glam::{DAffine3, DMat3};

use super::gl::{Buffer, Gl};
use crate::error::Result;
use crate::memory::{self, TryGrow};
use crate::picture::Picture;

use crate::order;
use crate::scene::{Placed, Scene};

/// Three rows of the matrix, the pivot and the colour, as in `mesh.vert`.
pub const RECORD: [i32; 5] = [4, 4, 4, 3, 3];
const RECORD_FLOATS: usize = 18;

pub struct Instances {
    pub buffer: Buffer,
    /// The object of each record.
    ids: Vec<u32>,
    /// Each object and its record, ascending by object.
    records: Vec<(u32, usize)>,
    /// The records of each shape.
    batches: Vec<Range<usize>>,
}

impl Instances {
    pub fn new(gl: &Gl) -> Self {
        Self { buffer: Buffer::new(gl, Gl::ARRAY_BUFFER), ids: Vec::new(), records: Vec::new(), batches: Vec::new() }
    }

    pub fn arrange(&mut self, scene: &Scene) -> Result<()> {
        let mut drawn = Vec::new();
        scene.drawn().try_for_each(|placed| drawn.try_push((placed.shape_serial, placed.object.id)))?;
        self.batches.clear();
        self.ids = memory::with_capacity(drawn.len())?;
        self.records = memory::filled((0, 0), drawn.len())?;
        let mut last_serial = None;
        for (record, at) in order::ranked(drawn.len(), &|at| drawn[at].0.into())?.enumerate() {
            let (serial, id) = drawn[at];
            self.ids.push(id);
            self.records[at] = (id, record);
            match self.batches.last_mut().filter(|_| last_serial == Some(serial)) {
                Some(batch) => batch.end += 1,
                None => self.batches.try_push(record..record + 1)?,
            }
            last_serial = Some(serial);
        }
        Ok(())
    }

    /// Each shape's first object and its records.
    pub fn batches<'a>(&'a self, scene: &'a Scene) -> impl Iterator<Item = (Placed<'a>, Range<usize>)> {
        self.batches.iter().filter_map(|batch| Some((scene.drawn_by_id(self.ids[batch.start])?, batch.clone())))
    }

    pub fn record_of(&self, id: u32) -> Option<usize> {
        self.records.binary_search_by_key(&id, |record| record.0).ok().map(|at| self.records[at].1)
    }

    /// Combines each object's matrix with the camera's in f64, and only then narrows it.
    pub fn upload(&self, picture: &Picture) -> Result<()> {
        let eye_from_world = eye_turn(picture);
        let mut floats = memory::with_capacity(self.ids.len() * RECORD_FLOATS)?;
        for placed in self.ids.iter().filter_map(|&id| picture.scene.drawn_by_id(id)) {
            let (DAffine3 { matrix3, translation }, bounds) =
                (placed.frame.to_world, placed.shape.tree().bounds().widen());
            let eye = picture.camera.position;
            let pivot = placed.frame.point_to_local(eye).max(bounds.min).min(bounds.max).as_vec3();
            let shift = eye_from_world * (matrix3 * pivot.as_dvec3() + (translation - eye));
            let turn = eye_from_world * matrix3;
            for row in 0..3 {
                floats.extend_from_slice(&turn.row(row).extend(shift[row]).as_vec4().to_array());
            }
            floats.extend_from_slice(&pivot.to_array());
            floats.extend_from_slice(&placed.object.color.rgb.map(|channel| f32::from(channel) / 255.0));
        }
        self.buffer.replace(&floats);
        Ok(())
    }
}

/// The shaders' eye space counts in camera distances, so that f32 serves a model of any size.
pub fn eye_turn(picture: &Picture) -> DMat3 {
    DMat3::from_mat4(picture.view.eye_from_world) / picture.camera.distance()
}
