//! One placement of a shape.

use glam::{DAffine3, DMat4, DVec4};

use super::Shape;
use crate::error::{Error, Result};
use crate::geom::{Bounds, Clipping, Frame, MAX_OWN_PLANES, Plane};
use crate::labels::{ObjectLabels, Styles};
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
    pub size: Option<f64>,
    /// With their images bound. `asset::AssetImport` gives those of a placement.
    pub materials: Option<Materials>,
    /// The object's own planes, in the world. An empty list takes them away.
    pub clip: Option<Vec<Plane>>,
    /// As `Clipping::is_union`. It goes when the planes do.
    pub clip_is_union: Option<bool>,
}

impl Change {
    pub fn own_planes(planes: Vec<Plane>) -> Result<Vec<Plane>> {
        if planes.len() > MAX_OWN_PLANES {
            Err(Error::invalid(format!("an object has {} clip planes; the limit is {MAX_OWN_PLANES}", planes.len())))
        } else if !planes.iter().all(|plane| plane.normal.is_finite() && plane.offset.is_finite()) {
            Err(Error::invalid("a clip plane holds a NaN or an infinity"))
        } else {
            Ok(planes)
        }
    }

    /// Whether other points of the world may be on the object afterwards.
    pub(super) fn moves_or_clips(&self) -> bool {
        self.transform.is_some() || self.clip.is_some() || self.clip_is_union.is_some()
    }

    pub(super) fn restyles(&self) -> bool {
        let Self { color, opacity, side, size, clip, .. } = self;
        color.is_some() || opacity.is_some() || side.is_some() || size.is_some() || clip.is_some()
    }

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
pub(super) struct OwnClip {
    world: Clipping,
    stored: Clipping,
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
    /// A point's diameter or a line's width, in pixels.
    pub size: f64,
    /// The side that is drawn and hit.
    pub side: Side,
    /// Its materials' `HostRules` say which side of each triangle is hit.
    pub sides_differ: bool,
    pub materials: Option<Materials>,
    pub(super) clip: Option<Box<OwnClip>>,
    /// None until one is given.
    pub labels: Option<Box<ObjectLabels>>,
    pub transform: DAffine3,
    pub bounds: Bounds,
}

impl Object {
    /// The scripts refuse a larger `size`.
    pub const MAX_SIZE: f64 = 64.0;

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
            size: 3.0,
            side: Side::Both,
            sides_differ: false,
            materials: None,
            clip: None,
            labels: None,
            transform: DAffine3::IDENTITY,
            bounds: Bounds::EMPTY,
        }
    }

    pub(super) fn apply(&mut self, change: Change) {
        self.transform = change.transform.unwrap_or(self.transform);
        self.visible = change.visible.unwrap_or(self.visible);
        self.pickable = change.pickable.unwrap_or(self.pickable);
        self.opacity = change.opacity.unwrap_or(self.opacity);
        self.size = change.size.unwrap_or(self.size);
        self.side = change.side.unwrap_or(self.side);
        self.materials = change.materials.or(self.materials.take());
        if let Some(name) = change.name {
            self.name = name;
        }
        if let Some(color) = change.color {
            self.color = color;
        }
        if let Some(planes) = change.clip {
            let world = Clipping { planes, is_union: self.clip().is_some_and(|old| old.is_union) };
            self.clip = (!world.planes.is_empty()).then(|| Box::new(OwnClip { stored: world.clone(), world }));
        }
        if let Some((clip, is_union)) = self.clip.as_mut().zip(change.clip_is_union) {
            clip.world.is_union = is_union;
        }
    }

    /// Its own planes, in its shape's stored coordinates. What they cut away is not drawn or found, and hides nothing.
    #[inline]
    pub fn clip(&self) -> Option<&Clipping> {
        self.clip.as_ref().map(|clip| &clip.stored)
    }

    #[inline]
    pub fn label_at(&self, triangle: u32) -> u16 {
        self.labels.as_ref().map_or(0, |labels| labels.values()[triangle as usize])
    }

    /// Whether a triangle's label is hidden.
    #[inline(never)]
    pub fn hides(&self, styles: &Styles, triangle: u32) -> bool {
        styles.get(self.label_at(triangle)).is_hidden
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
        if let Some(clip) = &mut self.clip {
            clip.stored = clip.world.to_local(&to_world, &self.bounds);
        }
    }
}
