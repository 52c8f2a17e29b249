//! Buffer views under `EXT_meshopt_compression` or `KHR_meshopt_compression`.

use meshoptimizer_rs::{Limits, Workspace, codec};

use super::document::Item;
use crate::error::Result;
use crate::memory;

/// At best, one control byte stands for a block of 256 unchanged four-byte values.
const BEST_RATIO: u64 = 1024;

pub fn compression(view: Item) -> Option<Item> {
    view.extension("KHR_meshopt_compression").or_else(|| view.extension("EXT_meshopt_compression"))
}

pub fn expanded_bytes(compression: Item) -> Result<u64> {
    Ok(compression.integer("count")? as u64 * compression.integer("byteStride")? as u64)
}

pub fn decode(compression: Item, source: &[u8]) -> Result<Vec<u8>> {
    let damaged = || compression.error("its meshopt data is damaged or cut off");
    let length = expanded_bytes(compression)?;
    if length > source.len() as u64 * BEST_RATIO {
        return Err(damaged());
    }
    let (count, stride) = (compression.integer("count")?, compression.integer("byteStride")?);
    let mut bytes = memory::filled(0, length as usize)?;
    // The plan has applied this crate's own limits.
    let workspace = &mut Workspace::new(Limits { max_bytes: usize::MAX, max_work: u64::MAX });
    match compression.get("mode").raw() {
        b"ATTRIBUTES" => codec::decode_vertex_buffer_into(&mut bytes, count, stride, source, workspace),
        b"TRIANGLES" => codec::decode_index_buffer_into(&mut bytes, count, stride, source, workspace),
        b"INDICES" => codec::decode_index_sequence_into(&mut bytes, count, stride, source, workspace),
        _ => return Err(compression.invalid("the meshopt mode")),
    }
    .map_err(|_| damaged())?;
    match compression.get("filter").raw() {
        b"" | b"NONE" => Ok(()),
        b"OCTAHEDRAL" => codec::decode_filter_oct(&mut bytes, count, stride, workspace),
        b"QUATERNION" => codec::decode_filter_quat(&mut bytes, count, stride, workspace),
        b"EXPONENTIAL" => codec::decode_filter_exp(&mut bytes, count, stride, workspace),
        b"COLOR" => codec::decode_filter_color(&mut bytes, count, stride, workspace),
        _ => return Err(compression.invalid("the meshopt filter")),
    }
    .map_err(|_| damaged())?;
    Ok(bytes)
}
