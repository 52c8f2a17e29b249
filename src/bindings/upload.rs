//! A caller's mesh on its way in, array by array and slice by slice.

use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;

use super::transfer::append;
use super::typed::{enumeration, record};
use crate::error::Result;
use crate::memory::{self, TryGrow};
use crate::mesh::{self, Attribute, Coordinates, Descriptor, MeshSource, Primitive, Values};

#[derive(Clone, Copy, Default)]
enum Target {
    #[default]
    Singles,
    Doubles,
    Indices,
    Attribute,
    /// These have no numbers. They say what the mesh is made of, and how it is wound.
    Lines,
    Points,
    Clockwise,
}

enumeration! {
    MeshArray for Target {
        Singles = "singles", Doubles = "doubles", Indices = "indices", Attribute = "attribute",
        Lines = "lines", Points = "points", Clockwise = "cw",
    }
}
enumeration! { Semantic for mesh::Semantic {
    Color = "color", Polygon = "polygon", TriangleColor = "triangle-color",
    Normal = "normal", Uv = "uv", SecondUv = "second-uv", Material = "material", Alpha = "alpha", Face = "face",
    Hidden = "hidden",
} }
enumeration! { Domain for mesh::Domain { Vertex = "vertex", Corner = "corner", Triangle = "triangle", } }
enumeration! { ComponentType for mesh::ComponentType { U8 = "u8", U32 = "u32", F32 = "f32", } }

record! {
    AttributeDescriptor "AttributeDescriptor" {
        semantic: Semantic,
        domain: Domain,
        component_type: ComponentType,
    }
}

#[wasm_bindgen]
#[derive(Default)]
pub struct MeshUpload {
    source: MeshSource,
    target: Target,
    has_positions: bool,
    #[cfg(feature = "widget")]
    removed: Vec<mesh::Semantic>,
}

#[wasm_bindgen]
impl MeshUpload {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Begins an array of `count` numbers. An attribute has a descriptor.
    pub fn begin(&mut self, array: MeshArray, count: u32, descriptor: Option<AttributeDescriptor>) -> Result<()> {
        let (source, count) = (&mut self.source, count as usize);
        self.target = array.into();
        self.has_positions |= matches!(self.target, Target::Singles | Target::Doubles);
        match self.target {
            Target::Singles => source.positions = Coordinates::Single(memory::with_capacity(count.saturating_add(1))?),
            Target::Doubles => source.positions = Coordinates::Double(memory::with_capacity(count)?),
            Target::Indices => source.indices = Some(memory::with_capacity(count)?),
            Target::Lines => source.primitive = Primitive::Lines,
            Target::Points => source.primitive = Primitive::Points,
            Target::Clockwise => source.is_clockwise = true,
            Target::Attribute => {
                let given = descriptor.expect("an attribute has a descriptor");
                let descriptor = Descriptor {
                    semantic: given.semantic().into(),
                    domain: given.domain().into(),
                    component_type: given.component_type().into(),
                };
                source.attributes.try_push(Attribute::with_capacity(descriptor, count)?)?;
            }
        }
        Ok(())
    }

    /// Adds to the array that was begun last.
    pub fn append(&mut self, bytes: &Uint8Array) -> Result<()> {
        let source = &mut self.source;
        match (self.target, &mut source.positions) {
            (Target::Singles | Target::Doubles, Coordinates::Single(values)) => append(values, bytes),
            (Target::Singles | Target::Doubles, Coordinates::Double(values)) => append(values, bytes),
            (Target::Lines | Target::Points | Target::Clockwise, _) => Ok(()),
            (Target::Indices, _) => append(source.indices.get_or_insert_default(), bytes),
            (Target::Attribute, _) => match &mut source.attributes.last_mut().expect("it was begun").values {
                Values::U8(values) => append(values, bytes),
                Values::U32(values) => append(values, bytes),
                Values::F32(values) => append(values, bytes),
            },
        }
    }
}

#[cfg(feature = "widget")]
#[wasm_bindgen]
impl MeshUpload {
    /// For an edit: the mesh is to lose this attribute.
    pub fn remove(&mut self, semantic: Semantic) {
        self.removed.push(semantic.into());
    }
}

impl MeshUpload {
    pub fn take_source(&mut self) -> MeshSource {
        std::mem::take(&mut self.source)
    }

    #[cfg(feature = "widget")]
    pub fn take_edit(&mut self) -> mesh::MeshEdit {
        let Self { source, has_positions, removed, .. } = std::mem::take(self);
        mesh::MeshEdit { positions: has_positions.then_some(source.positions), attributes: source.attributes, removed }
    }
}
