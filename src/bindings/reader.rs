//! The worker's side of a load: bytes in, built shapes out.

use bytemuck::cast_slice;
use glam::DVec3;
use js_sys::{Array, Float64Array, Function, Uint8Array};
use wasm_bindgen::prelude::*;

use super::draft::{Draft, Field};
use super::transfer::append;
use crate::bvh::Tree;
use crate::error::{Code, Error, Result};
use crate::formats::{self, Format, Needs, Part, Placement, StlStream};
use crate::memory::{self, TryGrow};
use crate::mesh::Mesh;

#[wasm_bindgen]
#[derive(Default)]
pub struct Reader {
    hint: Option<Format>,
    /// The model, then each file that it refers to.
    files: Vec<(String, Vec<u8>)>,
    /// How long the model is said to be, until its first bytes have come.
    expected: Option<usize>,
    /// Where this is reading the model, `files` has only what it has left.
    stream: Option<StlStream>,
    /// The last part comes first.
    parts: Vec<Part>,
    placements: Vec<Placement>,
    current: Option<(Mesh, Tree)>,
}

#[wasm_bindgen]
impl Reader {
    /// `hint` is the place of a format in `js/load/protocol.ts`, or else -1.
    #[wasm_bindgen(constructor)]
    pub fn new(hint: i32) -> Self {
        let hint = [Format::Stl, Format::Obj, Format::Ply, Format::Gltf].get(hint as usize).copied();
        Self { hint, ..Self::default() }
    }

    /// `expected` may be wrong: it only saves moving the bytes as they grow, and untouched room costs no real memory.
    pub fn begin_file(&mut self, uri: String, expected: f64) -> Result<()> {
        self.check_size(expected as usize)?;
        self.expected = self.files.is_empty().then_some(expected as usize);
        self.files.try_push((uri, memory::with_capacity(expected as usize).unwrap_or_default()))
    }

    pub fn append(&mut self, bytes: &Uint8Array) -> Result<()> {
        self.check_size(bytes.length() as usize)?;
        let Some((_, file)) = self.files.last_mut() else { return Ok(()) };
        append(file, bytes)?;
        if let Some(expected) = self.expected.take() {
            self.stream = StlStream::begin(file, expected)?;
        }
        if let Some(stream) = &mut self.stream {
            stream.take(file);
        }
        Ok(())
    }

    /// A copy of the model's own bytes.
    pub fn model_bytes(&self) -> Uint8Array {
        Uint8Array::from(&self.files[0].1[..])
    }

    /// Whether the Draco decoder is needed, then the URI of each file that is.
    pub fn needs(&self) -> Result<Array> {
        let needs = if self.stream.is_some() { Needs::default() } else { formats::needs(&self.files[0].1, self.hint)? };
        Ok(std::iter::once(needs.draco.into()).chain(needs.uris.iter().map(|uri| JsValue::from_str(uri))).collect())
    }

    /// Returns the warnings.
    pub fn parse(&mut self, progress: &Function) -> Result<Array> {
        let files = std::mem::take(&mut self.files);
        let mut report = |fraction: f64| drop(progress.call1(&JsValue::NULL, &fraction.into()));
        let model = match self.stream.take() {
            Some(stream) => stream.finish(&files[0].1)?,
            None => formats::read(&files[0].1, self.hint, &files[1..], &mut report)?,
        };
        (self.parts, self.placements) = (model.parts, model.placements);
        self.parts.reverse();
        Ok(model.warnings.iter().map(|warning| JsValue::from_str(warning)).collect())
    }

    /// Takes a caller's arrays in place of a file.
    pub fn adopt(&mut self, draft: &mut Draft) {
        self.parts = vec![Part { source: draft.take_source(), groups: Vec::new() }];
    }

    pub fn parts_left(&self) -> usize {
        self.parts.len()
    }

    /// Validates the next part and makes it the current one. Returns each of its groups' name, start and count.
    pub fn next_part(&mut self) -> Result<Array> {
        self.current = None;
        let Part { source, groups } = self.parts.pop().expect("a part is left");
        let mesh = Mesh::new(source)?;
        let values = Array::new();
        for group in &groups {
            values.push(&Array::of3(&JsValue::from_str(&group.name), &group.start.into(), &group.count.into()));
        }
        self.current = Some((mesh, Tree::default()));
        Ok(values)
    }

    /// Builds the current part's tree. Returns the summary that `SceneCore::add_built` reads.
    pub fn build(&mut self) -> Result<Float64Array> {
        let (mesh, tree) = self.current.as_mut().expect("a part is current");
        *tree = Tree::build(mesh)?;
        let (vertices, bounds) = (mesh.vertices(), tree.bounds().widen());
        let summary = [vertices.origin, bounds.min, bounds.max, DVec3::splat(vertices.all_finite.into())];
        Ok(Float64Array::from(&cast_slice(&summary)[..10]))
    }

    /// The length in bytes of one of the current part's arrays, if it has that one.
    pub fn field_length(&self, field: usize) -> Option<usize> {
        self.field(field).map(<[u8]>::len)
    }

    pub fn copy_field(&self, field: usize, start: usize, into: &Uint8Array) {
        into.copy_from(&self.field(field).unwrap_or_default()[start..][..into.length() as usize]);
    }

    pub fn placement_count(&self) -> usize {
        self.placements.len()
    }

    /// The part, the name, the colour as 0xRRGGBB or else -1, and the transform.
    pub fn placement(&self, index: usize) -> Array {
        let Placement { part, name, transform, color } = &self.placements[index];
        let color = color.map_or(-1, |[red, green, blue]| i32::from_be_bytes([0, red, green, blue]));
        let transform = Float64Array::from(&transform.to_cols_array()[..]);
        Array::of4(&(*part as u32).into(), &JsValue::from_str(name), &color.into(), &transform)
    }
}

impl Reader {
    fn check_size(&self, more: usize) -> Result<()> {
        if self.files.iter().fold(more, |total, file| total.saturating_add(file.1.len())) > formats::MAX_BYTES {
            return Err(Error::new(
                Code::TooLarge,
                format!("the file is past the limit of {} bytes", formats::MAX_BYTES),
            ));
        }
        Ok(())
    }

    fn field(&self, field: usize) -> Option<&[u8]> {
        let (mesh, tree) = self.current.as_ref()?;
        match Field::from_number(field) {
            Field::Singles => Some(cast_slice(mesh.vertices().offsets())),
            Field::Doubles => None,
            Field::Indices => mesh.indices().map(cast_slice),
            Field::Colors => mesh.colors(),
            Field::Polygons => mesh.polygons().map(cast_slice),
            Field::Nodes => Some(cast_slice(tree.nodes())),
            Field::Order => Some(cast_slice(tree.order())),
        }
    }
}
