//! Typed arrays in buffer views: interleaved, quantised or sparse.

use super::buffers::Buffers;
use super::document::Item;
use super::json::Json;
use crate::error::Result;
use crate::formats::scalar::{Scalar, u32_at, whole};
use crate::memory;

#[derive(Clone, Copy)]
pub struct Accessor<'a> {
    pub item: Item<'a>,
    pub count: usize,
    pub is_normalized: bool,
    scalar: Scalar,
    components: usize,
}

/// Evenly spaced elements that lie within the declared length of their view.
#[derive(Clone, Copy)]
pub struct Run<'a> {
    pub view: Item<'a>,
    pub count: usize,
    offset: usize,
    stride: usize,
    scalar: Scalar,
}

impl<'a> Accessor<'a> {
    /// The accessor that `owner`'s member `key` names, if any. Its elements have at least `width` components.
    pub fn named(owner: Item<'a>, key: &str, width: usize) -> Result<Option<Self>> {
        let Some(item) = owner.follow(key, "accessors")? else { return Ok(None) };
        let components = match (item.get("type").raw(), width) {
            (b"SCALAR", 1) => 1,
            (b"VEC3", 3) => 3,
            (b"VEC4", 3 | 4) => 4,
            _ => return Err(item.invalid("type")),
        };
        let is_normalized = matches!(item.get("normalized"), Json::Bool(true));
        Ok(Some(Self { item, count: item.integer("count")?, is_normalized, scalar: scalar(item)?, components }))
    }

    /// `None` stands for zeros.
    pub fn dense(&self) -> Result<Option<Run<'a>>> {
        if self.item.get("bufferView").is_null() {
            return Ok(None);
        }
        Run::new(self.item, self.count, self.scalar, self.components).map(Some)
    }

    /// Which elements are replaced, and by what.
    pub fn sparse(&self) -> Result<Option<[Run<'a>; 2]>> {
        let sparse = self.item.child("sparse");
        if sparse.json.is_null() {
            return Ok(None);
        }
        let (count, indices) = (sparse.integer("count")?, sparse.child("indices"));
        if count > self.count {
            return Err(sparse.invalid("sparse.count"));
        }
        let values = Run::new(sparse.child("values"), count, self.scalar, self.components)?;
        Ok(Some([Run::new(indices, count, scalar(indices)?, 1)?, values]))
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
        if let Some([places, run]) = self.sparse()? {
            let (place_bytes, bytes) = (places.bytes(buffers), run.bytes(buffers));
            for element in 0..run.count {
                let place = index(places.scalar, &place_bytes[element * places.stride..]) as usize;
                if place >= self.count {
                    return Err(self.item.error("a sparse index is out of range"));
                }
                for component in 0..width {
                    values[place * width + component] = convert(&bytes[element * run.stride + component * size..]);
                }
            }
        }
        Ok(values)
    }
}

impl<'a> Run<'a> {
    fn new(owner: Item<'a>, count: usize, scalar: Scalar, components: usize) -> Result<Self> {
        let view = owner.resolve(owner.get("bufferView"), "bufferViews")?;
        let (offset, size) = (owner.integer_or("byteOffset", 0)?, components * scalar.size());
        let stride = match view.integer_or("byteStride", 0)? {
            0 => size,
            stride if stride < size => return Err(view.invalid("byteStride")),
            stride => stride,
        };
        let end = offset as u64 + (count as u64).checked_sub(1).map_or(0, |last| last * stride as u64 + size as u64);
        if end > view.integer("byteLength")? as u64 {
            return Err(owner.error("it reaches past the end of its buffer view"));
        }
        Ok(Self { view, count, offset, stride, scalar })
    }

    fn bytes<'b>(&self, buffers: &'b Buffers) -> &'b [u8] {
        &buffers.view(self.view)[self.offset..]
    }
}

fn scalar(item: Item) -> Result<Scalar> {
    Ok(match item.integer("componentType")? {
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
#[inline(always)]
fn index(scalar: Scalar, bytes: &[u8]) -> u32 {
    match scalar {
        Scalar::U32 => u32_at(bytes, 0),
        _ => whole(scalar.read(bytes, false)).unwrap_or(u32::MAX),
    }
}
