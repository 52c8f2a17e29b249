//! One mesh primitive as a list of triangles, segments or points.

use glam::DMat4;

use super::accessor::Accessor;
use super::buffers::Buffers;
use super::document::Item;
use super::draco::{Declared, Decoded, Draco};
use super::fault::Fault;
use super::pose::Deformation;
use super::shading::Shading;
use super::skin::Joint;
use super::{materials, schema};
use crate::error::{Code, Error, Result};
use crate::formats::{cloud, color, normals};
use crate::memory::{self, TryGrow};
use crate::mesh::{self, Attribute, Coordinates, MeshSource, Semantic, Values};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    Points,
    Lines,
    LineLoop,
    LineStrip,
    Triangles,
    Strip,
    Fan,
}

impl Mode {
    fn kind(self) -> mesh::Primitive {
        match self {
            Self::Points => mesh::Primitive::Points,
            Self::Lines | Self::LineLoop | Self::LineStrip => mesh::Primitive::Lines,
            _ => mesh::Primitive::Triangles,
        }
    }

    /// How many triangles, segments or points so many corners make.
    fn count(self, corners: usize) -> usize {
        match self {
            Self::Points | Self::Lines | Self::Triangles => corners / self.kind().corners(),
            Self::LineLoop if corners > 1 => corners,
            Self::LineLoop | Self::LineStrip => corners.saturating_sub(1),
            Self::Strip | Self::Fan => corners.saturating_sub(2),
        }
    }
}

pub struct Primitive<'a> {
    pub positions: Accessor<'a>,
    pub indices: Option<Accessor<'a>>,
    pub colors: Option<Accessor<'a>>,
    pub draco: Option<Draco<'a>>,
    /// As the accessors declare.
    pub triangles: usize,
    pub color: Option<[u8; 3]>,
    pub material: Option<Item<'a, schema::Material<'a>>>,
    pub shading: Shading<'a>,
    pub item: Item<'a, schema::Primitive<'a>>,
    mode: Mode,
}

/// A primitive's arrays, before strips and fans are unrolled and the indices checked.
struct Arrays {
    positions: Vec<f32>,
    indices: Option<Vec<u32>>,
    /// Linear.
    colors: Option<Vec<f32>>,
}

impl<'a> Primitive<'a> {
    /// `None` if it draws nothing, or if it is lines or points and `takes_thin` is false.
    pub fn new(
        item: Item<'a, schema::Primitive<'a>>,
        takes_thin: bool,
        appearance_fault: &mut Fault,
    ) -> Result<Option<Self>> {
        let mode = match item.integer_or(item.json.mode, "mode", 4)? {
            0..=3 if !takes_thin => return Ok(None),
            0 => Mode::Points,
            1 => Mode::Lines,
            2 => Mode::LineLoop,
            3 => Mode::LineStrip,
            4 => Mode::Triangles,
            5 => Mode::Strip,
            6 => Mode::Fan,
            _ => return Err(item.invalid("mode")),
        };
        let attributes = &item.json.attributes;
        let Some(positions) = Accessor::named(item, attributes.get("POSITION"), 3)? else { return Ok(None) };
        let indices = Accessor::named(item, item.json.indices, 1)?;
        // Integer colours are fractions even where a writer forgets to say so.
        let mut colors = Accessor::named(item, attributes.get("COLOR_0"), 3)?;
        if let Some(colors) = &mut colors {
            colors.is_normalized = true;
            if colors.count != positions.count {
                return Err(item.error("COLOR_0 and POSITION differ in count"));
            }
        }
        // Where a file has both, the plain data spares the download of the decoder.
        let draco = if positions.has_view() && indices.is_none_or(|indices| indices.has_view()) {
            None
        } else {
            Draco::of(item)?
        };
        if draco.is_some() && mode.kind().is_thin() {
            let reason = "its points or lines are compressed with Draco, which glTF allows only for triangles";
            return Err(Error::new(Code::Unsupported, &item.error(reason).message));
        }
        let triangles = mode.count(indices.unwrap_or(positions).count);
        let material = item.follow(item.json.material)?;
        let color = material.map_or(Ok(None), materials::base_color)?;
        let shading = Shading::new(item, positions.count, colors, appearance_fault)?;
        Ok((triangles > 0).then_some(Self {
            positions,
            indices,
            colors,
            draco,
            triangles,
            color,
            material,
            shading,
            item,
            mode,
        }))
    }

    pub fn is_thin(&self) -> bool {
        self.mode.kind().is_thin()
    }

    /// The mesh in its pose, and for a skinned one its transform to the world. `joints` are those of its skin.
    pub fn read(
        &self,
        deformation: &Deformation,
        joints: &[Option<Joint>],
        buffers: &Buffers,
        fault: &mut Fault,
        appearance_fault: &mut Fault,
    ) -> Result<(MeshSource, Option<DMat4>)> {
        let declared =
            Declared { triangles: self.triangles, vertices: self.positions.count, is_indexed: self.indices.is_some() };
        let decoded = self.draco.as_ref().map(|draco| draco.decode(declared, buffers)).transpose()?;
        let arrays = match &decoded {
            Some(decoded) => self.read_compressed(decoded)?,
            None => self.read_plain(buffers)?,
        };
        let vertices = arrays.positions.len() / 3;
        if let Some(index) = arrays.indices.iter().flatten().find(|&&index| index as usize >= vertices) {
            return Err(self.item.error(&format!("index {index} is out of the range of the {vertices} vertices")));
        }
        let mut attributes = self.shading.read(vertices, decoded.as_ref(), buffers, appearance_fault)?;
        if let Some(linear) = &arrays.colors {
            let bytes = linear[..vertices * 3].iter().map(|&channel| color::from_linear(channel));
            attributes.try_push(Attribute::vertex_colors(memory::collected(bytes)?))?;
        }
        let (positions, to_world) = if deformation.is_empty() {
            (Coordinates::Single(arrays.positions), None)
        } else {
            let normals = match &mut attributes[..] {
                [Attribute { semantic: Semantic::Normal, values: Values::F32(normals), .. }, ..] => &mut normals[..],
                _ => &mut [],
            };
            let posed = deformation.apply(&arrays.positions, normals, decoded.as_ref(), joints, buffers, fault)?;
            (Coordinates::Double(posed.positions), posed.to_world)
        };
        attributes.iter_mut().try_for_each(normals::pack_attribute)?;
        let (primitive, indices) = (self.mode.kind(), arrays.indices);
        let mut mesh = MeshSource { primitive, positions, indices, attributes, ..MeshSource::default() };
        if let Some(chosen) = mesh.indices.take_if(|_| self.mode == Mode::Points) {
            cloud::choose_vertices(&mut mesh, &chosen)?;
        }
        Ok((mesh, to_world))
    }

    fn read_compressed(&self, decoded: &Decoded) -> Result<Arrays> {
        let positions = decoded.floats("POSITION", 3, self.positions.is_normalized)?;
        let positions = positions.ok_or_else(|| self.item.invalid("POSITION"))?;
        Ok(Arrays { positions, indices: Some(decoded.indices()?), colors: decoded.floats("COLOR_0", 3, true)? })
    }

    fn read_plain(&self, buffers: &Buffers) -> Result<Arrays> {
        let mut positions = self.positions.floats(buffers, 3)?;
        let mut indices = self.indices.map(|indices| indices.indices(buffers)).transpose()?;
        // As in WebGL, corners that are left over draw nothing.
        let corners = self.triangles * self.mode.kind().corners();
        match (self.mode, &mut indices) {
            (Mode::Points | Mode::Lines | Mode::Triangles, Some(indices)) => indices.truncate(corners),
            (Mode::Points | Mode::Lines | Mode::Triangles, None) => positions.truncate(corners * 3),
            _ => indices = Some(self.unroll(indices.as_deref())?),
        }
        Ok(Arrays { positions, indices, colors: self.colors.map(|colors| colors.floats(buffers, 3)).transpose()? })
    }

    /// With the corners in the order that the glTF standard gives.
    fn unroll(&self, indices: Option<&[u32]>) -> Result<Vec<u32>> {
        let each = self.mode.kind().corners();
        let mut list = memory::with_capacity(self.triangles * each)?;
        for at in 0..self.triangles {
            let corners = match self.mode {
                Mode::Fan => [at + 1, at + 2, 0],
                Mode::Strip => [at, at + 1 + at % 2, at + 2 - at % 2],
                Mode::LineLoop => [at, (at + 1) % self.triangles, 0],
                _ => [at, at + 1, 0],
            };
            for &corner in &corners[..each] {
                list.push(indices.map_or(corner as u32, |indices| indices[corner]));
            }
        }
        Ok(list)
    }
}
