//! An object together with its shape, as queries and the renderer see it.

use glam::DVec3;

use super::{Object, Shape};
use crate::geom::{Frame, Plane, kept_shares};
use crate::labels::Styles;

/// An object that is visible and not singular, with what a query or the renderer needs of it.
#[derive(Clone, Copy)]
pub struct Placed<'a> {
    pub object: &'a Object,
    pub frame: &'a Frame,
    pub shape: &'a Shape,
    /// The same for objects that share a shape, and for no others.
    pub shape_serial: u32,
    /// None where no label can hide any of it.
    pub hiding: Option<&'a Styles>,
}

impl Placed<'_> {
    /// What decides between equally near elements: the lowest object, then the lowest element.
    #[inline]
    pub fn rank_of(&self, element: u32) -> u64 {
        u64::from(self.object.id) << 32 | u64::from(element)
    }

    /// Whether a triangle of this object can be found. Rays, `closest` and screen queries ask here, and not the mesh,
    /// since a leaf of the tree may hold triangles that cannot.
    #[inline]
    pub fn takes_part(&self, triangle: u32) -> bool {
        self.shape.mesh().takes_part(triangle) && self.hiding.is_none_or(|styles| !self.object.hides(styles, triangle))
    }

    /// Whether every triangle does, and all of each.
    #[inline]
    pub fn is_all_there(&self) -> bool {
        self.shape.mesh().all_take_part() && self.object.clip().is_none() && self.hiding.is_none()
    }

    /// The stretches of a segment, or of a point, that the object's own planes and some others in stored coordinates keep,
    /// as shares of the way along it.
    pub fn for_each_stretch(&self, element: u32, planes: &[Plane], visit: &mut dyn FnMut([f64; 2])) {
        let [from, to, _] = self.shape.mesh().corners(element);
        let Some(kept) = kept_shares(from, to, planes, [0.0, 1.0]).filter(|_| self.takes_part(element)) else { return };
        match self.object.clip() {
            Some(clip) => clip.parts().filter_map(|part| kept_shares(from, to, part, kept)).for_each(visit),
            None => visit(kept),
        }
    }

    /// Whether the object's own planes keep a point of the world.
    pub fn keeps(&self, point: DVec3) -> bool {
        self.object.clip().is_none_or(|clip| clip.keeps(&[self.frame.point_to_local(point)]))
    }
}

/// An object, drawn or not.
#[derive(Clone, Copy)]
pub struct Stored<'a> {
    pub object: &'a Object,
    pub shape: &'a Shape,
    pub shape_serial: u32,
    /// How many objects have the shape.
    pub users: usize,
}
