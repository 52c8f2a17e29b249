//! One placement of a shape.

use glam::{DAffine3, DMat4, DVec4};

use super::Shape;
use crate::error::{Error, Result};
use crate::geom::{Bounds, Frame};
use crate::material::{Material, Materials, Side};
use crate::mesh::Semantic;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ObjectColor {
    /// sRGB.
    pub rgb: [u8; 3],
    /// As the caller wrote it.
    pub css: Option<String>,
    /// Neither a caller nor a file gave it, so it follows the mesh's own colours as they come and go.
    pub is_usual: bool,
}

impl ObjectColor {
    /// White leaves a mesh's own colours as they are.
    pub(super) fn usual_for(shape: &Shape) -> Self {
        let has = |semantic| shape.mesh().attribute(semantic).is_some();
        let has_own = has(Semantic::Color) || (shape.is_textured && has(Semantic::Uv));
        let rgb = if has_own { [255; 3] } else { [0xb9, 0xc2, 0xcf] };
        Self { rgb, css: None, is_usual: true }
    }
}

impl From<[u8; 3]> for ObjectColor {
    fn from(rgb: [u8; 3]) -> Self {
        Self { rgb, css: None, is_usual: false }
    }
}

/// The fields to set; the others stay.
#[derive(Clone, Debug, Default)]
pub struct Change {
    pub name: Option<String>,
    pub transform: Option<DAffine3>,
    pub visible: Option<bool>,
    pub pickable: Option<bool>,
    pub color: Option<ObjectColor>,
    pub opacity: Option<f64>,
    pub side: Option<Side>,
    /// With their images bound. `asset::AssetImport` gives those of a placement.
    pub materials: Option<Materials>,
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
    pub(super) unindexed: bool,
    pub name: String,
    pub color: ObjectColor,
    pub opacity: f64,
    /// The side that is drawn and hit.
    pub side: Side,
    pub materials: Option<Materials>,
    pub transform: DAffine3,
    pub bounds: Bounds,
}

impl Object {
    pub(super) fn new(id: u32, shape_slot: usize, shape: &Shape) -> Self {
        Self {
            id,
            shape: Some(shape_slot),
            frame: None,
            visible: true,
            pickable: true,
            unindexed: false,
            name: String::new(),
            color: ObjectColor::usual_for(shape),
            opacity: 1.0,
            side: Side::Both,
            materials: None,
            transform: DAffine3::IDENTITY,
            bounds: Bounds::EMPTY,
        }
    }

    pub(super) fn apply(&mut self, change: Change) {
        self.transform = change.transform.unwrap_or(self.transform);
        self.visible = change.visible.unwrap_or(self.visible);
        self.pickable = change.pickable.unwrap_or(self.pickable);
        self.opacity = change.opacity.unwrap_or(self.opacity);
        self.side = change.side.unwrap_or(self.side);
        self.materials = change.materials.or(self.materials.take());
        if let Some(name) = change.name {
            self.name = name;
        }
        if let Some(color) = change.color {
            self.color = color;
        }
    }

    /// Empty for an object without any.
    pub fn material_list(&self) -> &[Material] {
        self.materials.as_ref().map_or(&[], |list| list)
    }

    /// By a mesh's number for it.
    pub fn material(&self, number: u32) -> Option<&Material> {
        self.material_list().get(number as usize).or(self.material_list().last())
    }

    /// `shape` is its own.
    pub fn may_have_holes(&self, shape: &Shape) -> bool {
        self.material_list().iter().any(|material| material.may_cut(shape.has_vertex_alpha()))
    }

    pub fn is_drawn(&self) -> bool {
        self.visible && self.frame.is_some()
    }

    /// From the shape's stored offsets to the world, singular or not.
    pub fn to_world(&self, shape: &Shape) -> DAffine3 {
        DAffine3 { translation: self.transform.transform_point3(shape.mesh().vertices().origin), ..self.transform }
    }

    pub(super) fn update_frame(&mut self, shape: &Shape) {
        let to_world = self.to_world(shape);
        self.bounds = shape.tree().bounds().widen().transformed(&to_world);
        self.frame = Frame::new(to_world).filter(|_| self.bounds.half_size().is_finite());
    }
}
