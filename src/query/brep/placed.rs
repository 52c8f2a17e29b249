//! A shape's faces and edges as one of its objects shows them.

use std::rc::Rc;

use glam::{DAffine3, DMat3, DVec3};

use crate::error::Result;
use crate::scene::{Scene, Shape};
use crate::segment::Brep;
use crate::work::{Budget, finished};

/// A transform that is this near to keeping angles keeps them: it may have been worked out in f32.
const CONFORMAL: f64 = 1e-6;

/// An object's transform in two parts.
pub struct Placed<'a> {
    pub object: u32,
    pub shape: &'a Shape,
    /// The part that changes shapes, which faces are looked for under.
    pub distortion: Option<DMat3>,
    /// The part that keeps angles.
    to_world: DAffine3,
    pub scale: f64,
}

impl<'a> Placed<'a> {
    pub fn new(scene: &'a Scene, object: u32) -> Result<Self> {
        let (placement, shape) = scene.get(object)?;
        let mut to_world = placement.to_world(shape);
        let (matrix, square) = (to_world.matrix3, to_world.matrix3.x_axis.length_squared());
        let is_conformal =
            square > 0.0 && (matrix.transpose() * matrix).abs_diff_eq(DMat3::IDENTITY * square, square * CONFORMAL);
        let distortion = (!is_conformal).then(|| std::mem::replace(&mut to_world.matrix3, DMat3::IDENTITY));
        Ok(Self { object, shape, distortion, to_world, scale: to_world.matrix3.x_axis.length() })
    }

    pub fn step_toward_brep(&self, budget: &mut Budget) -> Result<Option<Rc<Brep>>> {
        self.shape.step_toward_brep(self.distortion, budget)
    }

    pub fn brep(&self) -> Result<Rc<Brep>> {
        finished(self.step_toward_brep(&mut Budget::unlimited()))
    }

    pub fn point(&self, point: DVec3) -> DVec3 {
        self.to_world.transform_point3(point)
    }

    pub fn direction(&self, direction: DVec3) -> DVec3 {
        self.to_world.transform_vector3(direction).normalize()
    }

    /// For an axis that points neither way: its largest part is positive.
    pub fn axis(&self, axis: DVec3) -> DVec3 {
        let axis = self.direction(axis);
        axis * axis[axis.abs().max_position()].signum()
    }
}
