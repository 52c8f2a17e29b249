//! Buffer views under `EXT_meshopt_compression` or `KHR_meshopt_compression`.

use meshoptimizer_rs::{Limits, Workspace, codec};

use super::document::{Item, ViewItem};
use super::schema::Meshopt;
use crate::error::Result;
use crate::memory;

/// At best, one control byte stands for a block of 256 unchanged four-byte values.
const BEST_RATIO: u64 = 1024;

pub fn compression<'a>(view: ViewItem<'a>) -> Option<Item<'a, Meshopt<'a>>> {
    let extensions = &view.json.extensions;
    extensions.meshopt.as_deref().or(extensions.older_meshopt.as_deref()).map(|json| view.inner(json))
}

fn count_and_stride(compression: Item<Meshopt>) -> Result<(usize, usize)> {
    let Meshopt { count, byte_stride, .. } = *compression.json;
    Ok((compression.integer(count, "count")?, compression.integer(byte_stride, "byteStride")?))
}

pub fn expanded_bytes(compression: Item<Meshopt>) -> Result<u64> {
    count_and_stride(compression).map(|(count, stride)| count as u64 * stride as u64)
}

pub fn decode(compression: Item<Meshopt>, source: &[u8]) -> Result<Vec<u8>> {
    let damaged = || compression.error("its meshopt data is damaged or cut off");
    let length = expanded_bytes(compression)?;
    if length > source.len() as u64 * BEST_RATIO {
        return Err(damaged());
    }
    let (count, stride) = count_and_stride(compression)?;
    let mut bytes = memory::filled(0, length as usize)?;
    // The plan has applied this crate's own limits.
    let workspace = &mut Workspace::new(Limits { max_bytes: usize::MAX, max_work: u64::MAX });
    match compression.json.mode.keyword() {
        "ATTRIBUTES" => codec::decode_vertex_buffer_into(&mut bytes, count, stride, source, workspace),
        "TRIANGLES" => codec::decode_index_buffer_into(&mut bytes, count, stride, source, workspace),
        "INDICES" => codec::decode_index_sequence_into(&mut bytes, count, stride, source, workspace),
        _ => return Err(compression.invalid("the meshopt mode")),
    }
    .map_err(|_| damaged())?;
    match compression.json.filter.keyword() {
        "" | "NONE" => Ok(()),
        "OCTAHEDRAL" => codec::decode_filter_oct(&mut bytes, count, stride, workspace),
        "QUATERNION" => codec::decode_filter_quat(&mut bytes, count, stride, workspace),
        "EXPONENTIAL" => codec::decode_filter_exp(&mut bytes, count, stride, workspace),
        "COLOR" => codec::decode_filter_color(&mut bytes, count, stride, workspace),
        _ => return Err(compression.invalid("the meshopt filter")),
    }
    .map_err(|_| damaged())?;
    Ok(bytes)
}
