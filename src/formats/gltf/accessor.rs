//! Typed arrays in buffer views: interleaved, quantised or sparse.

use super::buffers::Buffers;
use super::document::{Item, ViewItem};
use super::json::Value;
use super::schema;
use crate::error::Result;
use crate::formats::scalar::{Scalar, u32_at, whole};
use crate::memory;

#[derive(Clone, Copy)]
pub struct Accessor<'a> {
    pub item: Item<'a, schema::Accessor<'a>>,
    pub count: usize,
    pub is_normalized: bool,
    scalar: Scalar,
    components: usize,
}

/// Evenly spaced elements that lie within the declared length of their view.
#[derive(Clone, Copy)]
pub struct Run<'a> {
    pub view: ViewItem<'a>,
    pub count: usize,
    offset: usize,
    stride: usize,
    scalar: Scalar,
}

impl<'a> Accessor<'a> {
    /// The accessor that one of `owner`'s members names, if any. Its elements have at least `width` components.
    pub fn named<T>(owner: Item<'a, T>, index: Value, width: usize) -> Result<Option<Self>> {
        owner.follow(index)?.map(|item| Self::new(item, width)).transpose()
    }

    fn new(item: Item<'a, schema::Accessor<'a>>, width: usize) -> Result<Self> {
        let components = match (item.json.kind.keyword(), width) {
            ("SCALAR", 1) => 1,
            ("VEC2", 2) => 2,
            ("VEC3", 3) => 3,
            ("VEC4", 3 | 4) => 4,
            ("MAT4", 16) => 16,
            _ => return Err(item.invalid("type")),
        };
        let (count, scalar) = (item.integer(item.json.count, "count")?, scalar(item, item.json.component_type)?);
        Ok(Self { item, count, is_normalized: item.json.normalized.boolean() == Some(true), scalar, components })
    }

    pub fn components(&self) -> usize {
        self.components
    }

    pub fn has_view(&self) -> bool {
        !self.item.json.buffer_view.is_absent()
    }

    /// Whether it has this many elements, and they lie within their views.
    pub fn check(&self, elements: usize) -> Result<()> {
        if self.count < elements {
            return Err(self.item.error("it has too few elements"));
        }
        self.dense().and(self.sparse()).map(drop)
    }

    /// The views that hold its data.
    pub fn views(&self) -> Result<impl Iterator<Item = ViewItem<'a>> + use<'a>> {
        Ok(self.dense()?.into_iter().chain(self.sparse()?.into_iter().flatten()).map(|run| run.view))
    }

    /// An optional view may be missing.
    pub fn is_loaded(&self, buffers: &Buffers) -> bool {
        self.views().is_ok_and(|mut views| views.all(|view| buffers.has(view)))
    }

    /// `None` stands for zeros.
    pub fn dense(&self) -> Result<Option<Run<'a>>> {
        let json = self.item.json;
        self.has_view()
            .then(|| self.run(json.buffer_view, json.byte_offset, self.count, self.scalar, self.components))
            .transpose()
    }

    /// Which elements are replaced, and by what.
    pub fn sparse(&self) -> Result<Option<[Run<'a>; 2]>> {
        let Some(schema::Sparse { count, indices, values }) = self.item.json.sparse.as_deref() else { return Ok(None) };
        let count = self.item.integer(*count, "count")?;
        if count > self.count {
            return Err(self.item.invalid("sparse.count"));
        }
        let values = self.run(values.buffer_view, values.byte_offset, count, self.scalar, self.components)?;
        let index_type = scalar(self.item, indices.component_type)?;
        Ok(Some([self.run(indices.buffer_view, indices.byte_offset, count, index_type, 1)?, values]))
    }

    fn run(&self, view: Value, offset: Value, count: usize, scalar: Scalar, components: usize) -> Result<Run<'a>> {
        let view: ViewItem = self.item.resolve(view)?;
        let (offset, size) = (self.item.integer_or(offset, "byteOffset", 0)?, components * scalar.size());
        let stride = match view.integer_or(view.json.byte_stride, "byteStride", 0)? {
            0 => size,
            stride if stride < size => return Err(view.invalid("byteStride")),
            stride => stride,
        };
        let end = offset as u64 + (count as u64).checked_sub(1).map_or(0, |last| last * stride as u64 + size as u64);
        if end > view.integer(view.json.byte_length, "byteLength")? as u64 {
            return Err(self.item.error("it reaches past the end of its buffer view"));
        }
        Ok(Run { view, count, offset, stride, scalar })
    }

    /// The first `width` components of each element, with room for one number more.
    pub fn floats(&self, buffers: &Buffers, width: usize) -> Result<Vec<f32>> {
        let (scalar, is_normalized) = (self.scalar, self.is_normalized);
        self.read(buffers, width, |bytes| match scalar {
            Scalar::F32 => f32::from_bits(u32_at(bytes, 0)),
            _ => float(scalar, bytes, is_normalized),
        })
    }

    pub fn indices(&self, buffers: &Buffers) -> Result<Vec<u32>> {
        let scalar = self.scalar;
        self.read(buffers, 1, |bytes| index(scalar, bytes))
    }

    fn read<T: Copy + Default>(&self, buffers: &Buffers, width: usize, convert: impl Fn(&[u8]) -> T) -> Result<Vec<T>> {
        let size = self.scalar.size();
        let mut values = memory::filled(T::default(), self.count * width + 1)?;
        values.pop();
        if let Some(run) = self.dense()? {
            let bytes = run.bytes(buffers);
            for element in 0..self.count {
                for component in 0..width {
                    values[element * width + component] = convert(&bytes[element * run.stride + component * size..]);
                }
            }
        }
        if let Some([targets, run]) = self.sparse()? {
            let (target_bytes, bytes) = (targets.bytes(buffers), run.bytes(buffers));
            for element in 0..run.count {
                let at = index(targets.scalar, &target_bytes[element * targets.stride..]) as usize;
                if at >= self.count {
                    return Err(self.item.error("a sparse index is out of range"));
                }
                for component in 0..width {
                    values[at * width + component] = convert(&bytes[element * run.stride + component * size..]);
                }
            }
        }
        Ok(values)
    }
}

impl Run<'_> {
    fn bytes<'b>(&self, buffers: &'b Buffers) -> &'b [u8] {
        &buffers.view(self.view)[self.offset..]
    }
}

fn scalar<T>(item: Item<T>, component_type: Value) -> Result<Scalar> {
    Ok(match item.integer(component_type, "componentType")? {
        5120 => Scalar::I8,
        5121 => Scalar::U8,
        5122 => Scalar::I16,
        5123 => Scalar::U16,
        5124 => Scalar::I32,
        5125 => Scalar::U32,
        5126 => Scalar::F32,
        _ => return Err(item.invalid("componentType")),
    })
}

/// A normalised integer is a fraction of the largest that its type holds.
pub fn float(scalar: Scalar, bytes: &[u8], is_normalized: bool) -> f32 {
    let value = scalar.read(bytes, false);
    let largest = match scalar {
        Scalar::I8 if is_normalized => 127.0,
        Scalar::U8 if is_normalized => 255.0,
        Scalar::I16 if is_normalized => 32_767.0,
        Scalar::U16 if is_normalized => 65_535.0,
        _ => return value as f32,
    };
    (value.max(-largest) / largest) as f32
}

/// What is not an index becomes one that is out of any range.
fn index(scalar: Scalar, bytes: &[u8]) -> u32 {
    match scalar {
        Scalar::U32 => u32_at(bytes, 0),
        _ => whole(scalar.read(bytes, false)).unwrap_or(u32::MAX),
    }
}
