//! Primitives under `KHR_draco_mesh_compression`. The decoder is in the build only with the `draco` feature.

use super::buffers::Buffers;
use super::document::{Item, ViewItem};
use super::schema;
use crate::error::Result;
pub use decoder::Decoded;

pub struct Draco<'a> {
    pub view: ViewItem<'a>,
    json: &'a schema::Draco<'a>,
}

/// What a primitive's accessors say of its stream.
#[derive(Clone, Copy)]
pub struct Declared {
    pub triangles: usize,
    pub vertices: usize,
    pub is_indexed: bool,
}

impl<'a> Draco<'a> {
    pub fn of(primitive: Item<'a, schema::Primitive<'a>>) -> Result<Option<Self>> {
        let Some(json) = primitive.json.extensions.draco.as_deref() else { return Ok(None) };
        Ok(Some(Self { view: primitive.resolve(json.buffer_view)?, json }))
    }
}

#[cfg(not(feature = "draco"))]
mod decoder {
    use super::*;
    use crate::error::{Code, Error};

    pub struct Decoded<'a>(&'a std::convert::Infallible);

    impl Draco<'_> {
        pub fn decode(&self, _: Declared, _: &Buffers) -> Result<Decoded<'_>> {
            Err(Error::new(Code::Unsupported, "the glTF is compressed with Draco, which this build does not read"))
        }
    }

    impl Decoded<'_> {
        pub fn indices(&self) -> Result<Vec<u32>> {
            match *self.0 {}
        }

        pub fn floats(&self, _: &str, _: usize, _: bool) -> Result<Option<Vec<f32>>> {
            match *self.0 {}
        }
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

    pub struct Decoded<'a> {
        draco: &'a Draco<'a>,
        mesh: Mesh,
    }

    impl Draco<'_> {
        /// The plan checked only what the accessors declare, so the stream is held to that. Encoders split
        /// and merge vertices without always updating the accessors, hence the margins.
        pub fn decode(&self, declared: Declared, buffers: &Buffers) -> Result<Decoded<'_>> {
            let stream = buffers.view(self.view);
            let faces = declared.triangles as u64 * if declared.is_indexed { 2 } else { 8 };
            let points = declared.vertices as u64 + 3 * faces;
            let bytes = (points * BYTES_PER_VERTEX).min(crate::formats::MAX_BYTES as u64);
            let limits =
                DecodeLimits::default().with_max_faces(faces).with_max_points(points).with_max_decoded_bytes(bytes);
            let mut mesh = Mesh::new();
            match MeshDecoder::new().decode(&mut DecoderBuffer::new(stream).with_limits(limits), &mut mesh) {
                Ok(()) if mesh.num_faces() > 0 && mesh.num_points() as u64 <= points => {
                    Ok(Decoded { draco: self, mesh })
                }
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

        fn damaged(&self) -> Error {
            self.view.error("its Draco data is damaged or cut off")
        }
    }

    impl Decoded<'_> {
        pub fn indices(&self) -> Result<Vec<u32>> {
            let faces = self.mesh.faces().iter().map(|face| face.map(|point| point.0));
            Ok(memory::collected(faces)?.into_flattened())
        }

        /// The first `width` components for each point, with room for one number more. None where the stream has no such attribute.
        pub fn floats(&self, name: &str, width: usize, is_normalized: bool) -> Result<Option<Vec<f32>>> {
            let (Self { draco, mesh }, id) = (self, self.draco.json.attributes.get(name));
            if id.is_absent() {
                return Ok(None);
            }
            let attribute = mesh.attribute_by_unique_id(draco.view.integer(id, name)? as u32);
            let attribute = attribute
                .filter(|found| usize::from(found.num_components()) >= width)
                .ok_or_else(|| draco.damaged())?;
            let scalar = match attribute.data_type() {
                DataType::Int8 => Scalar::I8,
                DataType::Uint8 => Scalar::U8,
                DataType::Int16 => Scalar::I16,
                DataType::Uint16 => Scalar::U16,
                DataType::Int32 => Scalar::I32,
                DataType::Uint32 => Scalar::U32,
                DataType::Float32 => Scalar::F32,
                _ => return Err(draco.damaged()),
            };
            let (data, stride) = (attribute.buffer().data(), attribute.byte_stride() as usize);
            let mut values = memory::with_capacity(mesh.num_points().saturating_mul(width).saturating_add(1))?;
            for point in 0..mesh.num_points() as u32 {
                let start = (attribute.mapped_index(PointIndex(point)).0 as usize).saturating_mul(stride);
                let bytes =
                    data.get(start..start.saturating_add(width * scalar.size())).ok_or_else(|| draco.damaged())?;
                values.extend(bytes.chunks(scalar.size()).map(|bytes| accessor::float(scalar, bytes, is_normalized)));
            }
            Ok(Some(values))
        }
    }
}
