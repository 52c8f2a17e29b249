//! One mesh primitive as a list of triangles.

use super::accessor::Accessor;
use super::buffers::Buffers;
use super::document::Item;
use super::draco::Draco;
use crate::error::Result;
use crate::formats::color;
use crate::memory;
use crate::mesh::{Coordinates, MeshSource};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    Triangles,
    Strip,
    Fan,
}

pub struct Primitive<'a> {
    pub positions: Accessor<'a>,
    pub indices: Option<Accessor<'a>>,
    pub colors: Option<Accessor<'a>>,
    pub draco: Option<Draco<'a>>,
    /// As the accessors declare.
    pub triangles: usize,
    pub color: Option<[u8; 3]>,
    mesh: Item<'a>,
    mode: Mode,
}

/// A primitive's arrays, before strips and fans are unrolled and the indices checked.
pub struct Arrays {
    pub positions: Vec<f32>,
    pub indices: Option<Vec<u32>>,
    /// Linear.
    pub colors: Option<Vec<f32>>,
}

impl<'a> Primitive<'a> {
    /// `None` if it has no triangles.
    pub fn new(item: Item<'a>) -> Result<Option<Self>> {
        let mode = match item.integer_or("mode", 4)? {
            0..=3 => return Ok(None),
            4 => Mode::Triangles,
            5 => Mode::Strip,
            6 => Mode::Fan,
            _ => return Err(item.invalid("mode")),
        };
        let attributes = item.child("attributes");
        let Some(positions) = Accessor::named(attributes, "POSITION", 3)? else { return Ok(None) };
        let indices = Accessor::named(item, "indices", 1)?;
        // Integer colours are fractions even where a writer forgets to say so.
        let mut colors = Accessor::named(attributes, "COLOR_0", 3)?;
        if let Some(colors) = &mut colors {
            colors.is_normalized = true;
            if colors.count != positions.count {
                return Err(item.error("COLOR_0 and POSITION differ in count"));
            }
        }
        // Where a file has both, the plain data spares the download of the decoder.
        let is_plain = |accessor: Accessor| !accessor.item.get("bufferView").is_null();
        let draco = if is_plain(positions) && indices.is_none_or(is_plain) { None } else { Draco::of(item)? };
        let corners = indices.unwrap_or(positions).count;
        let triangles = if mode == Mode::Triangles { corners / 3 } else { corners.saturating_sub(2) };
        let color = base_color(item)?;
        Ok((triangles > 0).then_some(Self { positions, indices, colors, draco, triangles, color, mesh: item, mode }))
    }

    pub fn read(&self, buffers: &Buffers) -> Result<MeshSource> {
        let arrays = match &self.draco {
            Some(draco) => draco.decode(self, buffers)?,
            None => self.read_plain(buffers)?,
        };
        let vertices = arrays.positions.len() / 3;
        if let Some(index) = arrays.indices.iter().flatten().find(|&&index| index as usize >= vertices) {
            return Err(self.mesh.error(&format!("index {index} is out of the range of the {vertices} vertices")));
        }
        let mut colors = None;
        if let Some(linear) = &arrays.colors {
            let bytes = colors.insert(memory::with_capacity(vertices * 3)?);
            bytes.extend(linear[..vertices * 3].iter().map(|&channel| color::from_linear(channel)));
        }
        Ok(MeshSource {
            positions: Coordinates::Single(arrays.positions),
            indices: arrays.indices,
            colors,
            polygons: None,
        })
    }

    fn read_plain(&self, buffers: &Buffers) -> Result<Arrays> {
        let mut positions = self.positions.floats(buffers, 3)?;
        let mut indices = self.indices.map(|indices| indices.indices(buffers)).transpose()?;
        // As in WebGL, corners that are left over draw nothing.
        match (self.mode, &mut indices) {
            (Mode::Triangles, Some(indices)) => indices.truncate(self.triangles * 3),
            (Mode::Triangles, None) => positions.truncate(self.triangles * 9),
            _ => indices = Some(self.unroll(indices.as_deref())?),
        }
        Ok(Arrays { positions, indices, colors: self.colors.map(|colors| colors.floats(buffers, 3)).transpose()? })
    }

    /// With the corners in the order that the glTF standard gives.
    fn unroll(&self, indices: Option<&[u32]>) -> Result<Vec<u32>> {
        let mut list = memory::with_capacity(self.triangles * 3)?;
        for at in 0..self.triangles {
            let corners =
                if self.mode == Mode::Fan { [at + 1, at + 2, 0] } else { [at, at + 1 + at % 2, at + 2 - at % 2] };
            for corner in corners {
                list.push(indices.map_or(corner as u32, |indices| indices[corner]));
            }
        }
        Ok(list)
    }
}

fn base_color(primitive: Item) -> Result<Option<[u8; 3]>> {
    let Some(material) = primitive.follow("material", "materials")? else { return Ok(None) };
    let mut factor = [0.0; 3];
    let is_given = material.child("pbrMetallicRoughness").read_numbers("baseColorFactor", &mut factor)?
        || (material.child("extensions").child("KHR_materials_pbrSpecularGlossiness"))
            .read_numbers("diffuseFactor", &mut factor)?;
    Ok(is_given.then(|| factor.map(|channel| color::from_linear(channel as f32))))
}
