//! One placement of a shape.

use glam::{DAffine3, DMat4, DVec4};

use super::Shape;
use crate::error::{Error, Result};
use crate::geom::{Bounds, Frame};

/// The fields to set; the others stay.
#[derive(Clone, Copy, Debug, Default)]
pub struct Change {
    pub transform: Option<DAffine3>,
    pub visible: Option<bool>,
    pub pickable: Option<bool>,
    pub color: Option<[u8; 3]>,
}

impl Change {
    pub fn affine(matrix: DMat4) -> Result<DAffine3> {
        if !matrix.is_finite() {
            Err(Error::invalid("the transform holds a NaN or an infinity"))
        } else if !matrix.row(3).abs_diff_eq(DVec4::W, 1e-6) {
            // The tolerance admits matrices that were inverted in f32.
            Err(Error::invalid(
                "the transform must be affine and column-major: elements 3, 7, 11, 15 must be 0, 0, 0, 1",
            ))
        } else {
            Ok(DAffine3::from_mat4(matrix))
        }
    }
}

#[derive(Clone, Debug)]
pub struct Object {
    pub id: u32,
    /// Which of the scene's shapes it shows. None once it is removed.
    pub(super) shape: Option<usize>,
    /// From the shape's stored offsets to the world. None where the transform is singular.
    pub frame: Option<Frame>,
    pub visible: bool,
    pub pickable: bool,
    /// The object tree does not know where it is now.
    pub(super) loose: bool,
    pub color: [u8; 3],
    pub transform: DAffine3,
    pub bounds: Bounds,
}

impl Object {
    pub(super) fn new(id: u32, shape: usize) -> Self {
        Self {
            id,
            shape: Some(shape),
            frame: None,
            visible: true,
            pickable: true,
            loose: false,
            color: [255; 3],
            transform: DAffine3::IDENTITY,
            bounds: Bounds::EMPTY,
        }
    }

    pub(super) fn apply(&mut self, change: &Change) {
        self.transform = change.transform.unwrap_or(self.transform);
        self.visible = change.visible.unwrap_or(self.visible);
        self.pickable = change.pickable.unwrap_or(self.pickable);
        self.color = change.color.unwrap_or(self.color);
    }

    /// From the shape's stored offsets to the world, singular or not.
    pub fn to_world(&self, shape: &Shape) -> DAffine3 {
        DAffine3 { translation: self.transform.transform_point3(shape.mesh().vertices().origin), ..self.transform }
    }

    pub(super) fn place(&mut self, shape: &Shape) {
        let to_world = self.to_world(shape);
        self.bounds = shape.tree().bounds().widen().transformed(&to_world);
        self.frame = Frame::new(to_world).filter(|_| self.bounds.half_size().is_finite());
    }
}
