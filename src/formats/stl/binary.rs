//! Binary STL, whole or as it arrives.

use super::colors::Spares;
use crate::asset::Asset;
use crate::error::{Error, Result};
use crate::formats::scalar::{BLOCK_RECORDS, point_at, u32_at};
use crate::formats::{Progress, bad_file, no_triangles, signatures};
use crate::memory;
use crate::mesh::{Coordinates, MeshSource};

pub const TITLE_BYTES: usize = 80;
/// The title and the triangle count.
pub const HEADER_BYTES: usize = TITLE_BYTES + 4;
/// A normal, three corners and two spare bytes.
pub const RECORD_BYTES: usize = 50;

/// How long the file would be as a binary STL.
pub fn declared_length(bytes: &[u8]) -> Option<u64> {
    let count = u32_at(bytes.get(..HEADER_BYTES)?, TITLE_BYTES);
    Some(HEADER_BYTES as u64 + RECORD_BYTES as u64 * u64::from(count))
}

pub fn read_binary(bytes: &[u8], report: &mut dyn FnMut(f64)) -> Result<Asset> {
    let declared = declared_length(bytes).unwrap_or(HEADER_BYTES as u64);
    let length = bytes.len();
    if declared > length as u64 {
        return Err(cut_off(length, declared));
    }
    let all = bytes[HEADER_BYTES..].as_chunks::<RECORD_BYTES>().0;
    let mut records = &all[..(declared as usize - HEADER_BYTES) / RECORD_BYTES];
    let mut warnings = Vec::new();
    // A writer that streams cannot go back to fill in the count.
    if records.is_empty() && !all.is_empty() {
        records = all;
        warnings.push("the STL header counts no triangles, so the file's length was used".into());
    } else if records.len() < all.len() {
        warnings.push(uncounted(declared));
    }
    if records.is_empty() {
        return Err(no_triangles());
    }
    let mut progress = Progress::new(report, length);
    let mut positions = memory::with_capacity(records.len() * 9 + 1)?;
    let mut spares = Spares::default();
    for block in records.chunks(BLOCK_RECORDS) {
        spares.add(block)?;
        append_corners(block, &mut positions);
        progress.advance_to(positions.len() / 9 * RECORD_BYTES);
    }
    asset_of(bytes, positions, spares, warnings)
}

/// Converts records as they arrive, so that the file is never in memory beside its corners.
pub struct StlStream {
    positions: Vec<f32>,
    spares: Spares,
    count: usize,
}

impl StlStream {
    /// None unless the header gives just the expected length, and has no other format's signature. `pending` is the
    /// start of the file; the room that it has for the rest is given up.
    pub fn begin(pending: &mut Vec<u8>, expected: usize) -> Result<Option<Self>> {
        if declared_length(pending) != Some(expected as u64)
            || expected == HEADER_BYTES
            || signatures::other_format(pending).is_some()
        {
            return Ok(None);
        }
        pending.shrink_to_fit();
        let count = (expected - HEADER_BYTES) / RECORD_BYTES;
        Ok(Some(Self { positions: memory::with_capacity(count * 9 + 1)?, spares: Spares::default(), count }))
    }

    /// Takes the whole records after the header out of `pending`.
    pub fn take(&mut self, pending: &mut Vec<u8>) -> Result<()> {
        let records = pending[HEADER_BYTES..].as_chunks::<RECORD_BYTES>().0;
        let taken = records.len().min(self.count - self.positions.len() / 9);
        for block in records[..taken].chunks(BLOCK_RECORDS) {
            self.spares.add(block)?;
            append_corners(block, &mut self.positions);
        }
        pending.copy_within(HEADER_BYTES + taken * RECORD_BYTES.., HEADER_BYTES);
        pending.truncate(pending.len() - taken * RECORD_BYTES);
        Ok(())
    }

    /// The file may have turned out shorter or longer than expected.
    pub fn finish(self, pending: &[u8]) -> Result<Asset> {
        let (taken, declared) = (self.positions.len() / 9, declared_length(pending).unwrap_or_default());
        if taken < self.count {
            return Err(cut_off(pending.len() + taken * RECORD_BYTES, declared));
        }
        let has_more = pending.len() >= HEADER_BYTES + RECORD_BYTES;
        asset_of(pending, self.positions, self.spares, if has_more { vec![uncounted(declared)] } else { Vec::new() })
    }
}

fn asset_of(header: &[u8], positions: Vec<f32>, spares: Spares, warnings: Vec<String>) -> Result<Asset> {
    let source = MeshSource { positions: Coordinates::Single(positions), ..MeshSource::default() };
    let mut asset = Asset::single(source, warnings);
    spares.color(&header[..TITLE_BYTES], &mut asset).map(|()| asset)
}

fn cut_off(length: usize, declared: u64) -> Error {
    bad_file(format!(
        "byte {length}: the file is cut off, or is not a model; as a binary STL it should have {declared} bytes"
    ))
}

fn uncounted(declared: u64) -> String {
    format!("the data after byte {declared} is not counted in the STL header and was not read")
}

#[inline(always)]
pub fn corners_of(record: &[u8; RECORD_BYTES]) -> [[f32; 3]; 3] {
    [point_at(record, 12), point_at(record, 24), point_at(record, 36)]
}

#[inline(never)]
fn append_corners(records: &[[u8; RECORD_BYTES]], positions: &mut Vec<f32>) {
    let mut block = [[[0.0; 3]; 3]; BLOCK_RECORDS];
    for (corners, record) in block.iter_mut().zip(records) {
        *corners = corners_of(record);
    }
    positions.extend_from_slice(block[..records.len()].as_flattened().as_flattened());
}
