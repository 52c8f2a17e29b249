//! LAS 1.0 to 1.4, and its compressed form, LAZ.

mod compressed;
mod header;
mod points;

use super::Progress;
use crate::asset::Asset;
use crate::error::Result;
use header::Header;
use points::Points;

/// How many records are decoded or converted in one call.
const BLOCK_RECORDS: usize = 1024;

pub fn read(bytes: &[u8], report: &mut dyn FnMut(f64)) -> Result<Asset> {
    let header = Header::read(bytes)?;
    // Compressed points may take less than a byte each, but no room is made for more before they have come.
    let mut points = Points::new(&header, header.count.min(bytes.len()))?;
    const BYTES_PER_POINT: usize = 32;
    let mut progress = Progress::new(report, header.count * BYTES_PER_POINT);
    let mut take = |records: &[u8]| {
        progress.advance_to(points.count() * BYTES_PER_POINT);
        points.append(records)
    };
    if header.is_compressed {
        compressed::read(bytes, &header, &mut take)?;
    } else {
        let records = &bytes[header.start..][..header.count * header.record_bytes];
        records.chunks(BLOCK_RECORDS * header.record_bytes).try_for_each(take)?;
    }
    points.finish()
}
