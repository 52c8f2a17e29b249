//! What one file may hold. The ceilings follow from the 4 GB that WebAssembly can address.

use crate::error::{Code, Error, Result};

/// Of the file, and of all that its compressed buffers or parts expand to.
pub const MAX_BYTES: usize = 2_000_000_000;
/// Or segments, or points. Shared geometry counts once per pose.
pub const MAX_TRIANGLES: usize = 50_000_000;
pub const MAX_VERTICES: usize = 3 * MAX_TRIANGLES;
/// Shared geometry counts once per placement.
pub const MAX_PLACED_TRIANGLES: usize = 4_000_000_000;
pub const MAX_OBJECTS: usize = 1_000_000;
/// A glTF node or 3MF component counts once per path that leads to it.
pub const MAX_NODES: usize = 2_000_000;
pub const MAX_NODE_DEPTH: usize = 10_000;
pub const MAX_EXTERNAL_BUFFERS: usize = 10_000;
/// Those past these limits are left out, with a warning.
pub const MAX_IMAGES: usize = 10_000;
pub const MAX_EMBEDDED_IMAGE_BYTES: usize = 1_000_000_000;
pub const MAX_LIBRARIES: usize = 1000;
pub const MAX_OBJ_MATERIALS: usize = 65_536;
/// The zeros that glTF accessors without a buffer view stand for. No bytes back them, so they get little room.
pub const MAX_IMPLIED_ELEMENTS: usize = 1_000_000;
/// The morph weights, displacements, joints and joint weights that are read to pose a glTF's meshes.
pub const MAX_POSE_ELEMENTS: usize = 500_000_000;
/// Splitting a concave polygon takes quadratic time.
pub const MAX_CONCAVE_CORNERS: usize = 16_384;
/// A LAZ's decoder makes its models anew for each chunk, and has some for each byte of a record.
pub const MAX_LAZ_CHUNKS: usize = 200_000;
pub const MAX_LAZ_RECORD_BYTES: usize = 1024;
/// Longer names are shortened, not refused.
pub const MAX_NAME_BYTES: usize = 256;

pub fn check_length(bytes: usize) -> Result<()> {
    check(bytes as u64, MAX_BYTES, "bytes")
}

pub(super) fn check(count: u64, limit: usize, what: &str) -> Result<()> {
    if count <= limit as u64 { Ok(()) } else { Err(exceeded(limit, what)) }
}

#[cold]
pub(super) fn exceeded(limit: usize, what: &str) -> Error {
    Error::new(Code::TooLarge, format!("the file is past the limit of {limit} {what}"))
}
