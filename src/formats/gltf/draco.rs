//! Primitives under `KHR_draco_mesh_compression`. The decoder is in the build only with the `draco` feature.

use super::buffers::Buffers;
use super::document::Item;
use super::primitive::{Arrays, Primitive};
use crate::error::Result;

pub struct Draco<'a> {
    pub view: Item<'a>,
    /// Maps glTF's attribute names to the ids in the stream.
    #[cfg(feature = "draco")]
    attributes: Item<'a>,
}

impl<'a> Draco<'a> {
    pub fn of(primitive: Item<'a>) -> Result<Option<Self>> {
        let Some(extension) = primitive.extension("KHR_draco_mesh_compression") else { return Ok(None) };
        Ok(Some(Self {
            view: extension.resolve(extension.get("bufferView"), "bufferViews")?,
            #[cfg(feature = "draco")]
            attributes: extension.child("attributes"),
        }))
    }

    #[cfg(not(feature = "draco"))]
    pub fn decode(&self, _: &Primitive, _: &Buffers) -> Result<Arrays> {
        use crate::error::{Code, Error};
        Err(Error::new(Code::Unsupported, "the glTF is compressed with Draco, which this build does not read"))
    }
}

#[cfg(feature = "draco")]
mod decoder {
    use draco_core::{DataType, DecodeLimits, DecoderBuffer, ErrorKind, Mesh, MeshDecoder, PointIndex};

    use super::super::accessor;
    use super::*;
    use crate::error::{Code, Error};
    use crate::formats::scalar::Scalar;
    use crate::memory;

    /// Room for every attribute that a vertex may have, of which few are kept.
    const BYTES_PER_VERTEX: u64 = 512;

    impl Draco<'_> {
        pub fn decode(&self, primitive: &Primitive, buffers: &Buffers) -> Result<Arrays> {
            let mesh = self.decode_mesh(primitive, buffers.view(self.view))?;
            let mut indices = memory::with_capacity(mesh.num_faces() * 3)?;
            for face in mesh.faces() {
                indices.extend_from_slice(&[face[0].0, face[1].0, face[2].0]);
            }
            let positions = self.attribute(&mesh, "POSITION", primitive.positions.is_normalized)?;
            let has_colors = !self.attributes.get("COLOR_0").is_null();
            let colors = has_colors.then(|| self.attribute(&mesh, "COLOR_0", true)).transpose()?;
            Ok(Arrays { positions, indices: Some(indices), colors })
        }

        /// The plan checked only what the accessors declare, so the stream is held to that. Encoders split
        /// and merge vertices without always updating the accessors, hence the margins.
        fn decode_mesh(&self, primitive: &Primitive, stream: &[u8]) -> Result<Mesh> {
            let faces = primitive.triangles as u64 * if primitive.indices.is_some() { 2 } else { 8 };
            let points = primitive.positions.count as u64 + 3 * faces;
            let bytes = (points * BYTES_PER_VERTEX).min(crate::formats::MAX_BYTES as u64);
            let limits =
                DecodeLimits::default().with_max_faces(faces).with_max_points(points).with_max_decoded_bytes(bytes);
            let mut mesh = Mesh::new();
            match MeshDecoder::new().decode(&mut DecoderBuffer::new(stream).with_limits(limits), &mut mesh) {
                Ok(()) if mesh.num_faces() > 0 && mesh.num_points() as u64 <= points => Ok(mesh),
                Err(error) if error.kind() == ErrorKind::LimitExceeded => Err(Error::new(
                    Code::TooLarge,
                    &self.view.error("its Draco data is far larger than declared").message,
                )),
                Err(error) if matches!(error.kind(), ErrorKind::BitstreamVersionUnsupported) => {
                    Err(Error::new(Code::Unsupported, &self.view.error("its Draco version is not read").message))
                }
                _ => Err(self.damaged()),
            }
        }

        /// Three components for each point, with room for one number more.
        fn attribute(&self, mesh: &Mesh, name: &str, is_normalized: bool) -> Result<Vec<f32>> {
            let attribute = mesh.attribute_by_unique_id(self.attributes.integer(name)? as u32);
            let attribute = attribute.filter(|found| found.num_components() >= 3).ok_or_else(|| self.damaged())?;
            let scalar = match attribute.data_type() {
                DataType::Int8 => Scalar::I8,
                DataType::Uint8 => Scalar::U8,
                DataType::Int16 => Scalar::I16,
                DataType::Uint16 => Scalar::U16,
                DataType::Int32 => Scalar::I32,
                DataType::Uint32 => Scalar::U32,
                DataType::Float32 => Scalar::F32,
                _ => return Err(self.damaged()),
            };
            let (data, stride) = (attribute.buffer().data(), attribute.byte_stride() as usize);
            let mut values = memory::with_capacity(mesh.num_points().saturating_mul(3).saturating_add(1))?;
            for point in 0..mesh.num_points() as u32 {
                let start = (attribute.mapped_index(PointIndex(point)).0 as usize).saturating_mul(stride);
                let bytes = data.get(start..start.saturating_add(3 * scalar.size())).ok_or_else(|| self.damaged())?;
                values.extend(bytes.chunks(scalar.size()).map(|bytes| accessor::float(scalar, bytes, is_normalized)));
            }
            Ok(values)
        }

        fn damaged(&self) -> Error {
            self.view.error("its Draco data is damaged or cut off")
        }
    }
}
