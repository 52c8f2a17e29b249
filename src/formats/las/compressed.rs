//! LAZ, chunk by chunk. The `laz` crate allocates by the counts and lengths in a file, so each is checked here first.

use std::io::Cursor;

use laz::laszip::ChunkTable;
use laz::record::{LayeredPointRecordDecompressor, RecordDecompressor, SequentialPointRecordDecompressor};
use laz::{LazItemType, LazVlr};

use super::BLOCK_RECORDS;
use super::header::Header;
use crate::error::{Error, Result};
use crate::formats::scalar::{first, u16_at, u32_at};
use crate::formats::{MAX_LAZ_CHUNKS, MAX_LAZ_RECORD_BYTES, bad_file, limits};
use crate::memory::{self, TryGrow};

/// The first LASzip's compressor, which writes no chunks.
const POINTWISE: u16 = 1;
/// More than the decoder's models take for a record of the greatest length.
const MODEL_BYTES: usize = 32 << 20;

struct Chunk<'a> {
    start: usize,
    bytes: &'a [u8],
    count: usize,
}

/// Gives `take` the plain records, some at a time.
pub fn read(bytes: &[u8], header: &Header, take: &mut dyn FnMut(&[u8]) -> Result<()>) -> Result<()> {
    limits::check(header.record_bytes as u64, MAX_LAZ_RECORD_BYTES, "bytes in a compressed point")?;
    let record = header.find_record(bytes, LazVlr::USER_ID, LazVlr::RECORD_ID).unwrap_or_default();
    let description = LazVlr::from_buffer(record).ok().filter(|description| fits(description, header));
    let description =
        description.ok_or_else(|| bad_file("the LAZ's record that describes its compression is missing or damaged"))?;
    let is_chunked = u16_at(record, 0) != POINTWISE;
    let chunks = if is_chunked {
        chunks(bytes, header, &description)?
    } else {
        vec![Chunk { start: header.start, bytes: &bytes[header.start..], count: header.count }]
    };
    memory::check_room_for(MODEL_BYTES + chunks.iter().map(|chunk| chunk.bytes.len()).max().unwrap_or_default())?;
    let mut block = memory::filled(0, BLOCK_RECORDS * header.record_bytes)?;
    for chunk in chunks {
        let source = Cursor::new(chunk.bytes);
        let mut decoder: Box<dyn RecordDecompressor<_>> = if !header.is_extended {
            Box::new(SequentialPointRecordDecompressor::new(source))
        } else if has_whole_layers(&chunk, header, &description) {
            Box::new(LayeredPointRecordDecompressor::new(source))
        } else {
            return Err(damaged(chunk.start));
        };
        if decoder.set_fields_from(description.items()).is_err() || decoder.record_size() != header.record_bytes {
            return Err(damaged(chunk.start));
        }
        for done in (0..chunk.count).step_by(BLOCK_RECORDS) {
            let records = &mut block[..(chunk.count - done).min(BLOCK_RECORDS) * header.record_bytes];
            decoder.decompress_many(records).map_err(|_| damaged(chunk.start))?;
            take(records)?;
        }
        // A decoder that has gone astray seldom ends where the chunk does.
        if is_chunked && decoder.get().position() != chunk.bytes.len() as u64 {
            return Err(damaged(chunk.start));
        }
    }
    Ok(())
}

#[cold]
fn damaged(at: usize) -> Error {
    bad_file(format!("byte {at}: the LAZ's compressed points are damaged or cut off"))
}

/// Whether the items make up the header's kind of record.
fn fits(description: &LazVlr, header: &Header) -> bool {
    let (items, point) =
        (description.items(), if header.is_extended { LazItemType::Point14 } else { LazItemType::Point10 });
    items.first().is_some_and(|item| item.item_type() == point)
        && items[1..].iter().all(|item| item.item_type() != point && item.size() > 0)
        && items.iter().map(|item| u64::from(item.size())).sum::<u64>() == header.record_bytes as u64
}

/// Those that hold the header's points. Each lies within the file.
fn chunks<'a>(bytes: &'a [u8], header: &Header, description: &LazVlr) -> Result<Vec<Chunk<'a>>> {
    let mut start = header.start + 8;
    let offset = match i64::from_le_bytes(first(&bytes[header.start..])) {
        // A writer that cannot seek puts the offset last.
        -1 => u64::from_le_bytes(first(&bytes[bytes.len() - 8..])),
        offset => offset as u64,
    };
    if !(start as u64..=bytes.len() as u64 - 8).contains(&offset) {
        return Err(bad_file(format!("byte {}: the file is cut off, or its table of chunks is lost", bytes.len())));
    }
    let (data, table) = bytes.split_at(offset as usize);
    // Each chunk begins with a plain record.
    if u32_at(table, 4) as usize > (data.len() - start) / header.record_bytes + 1 {
        return Err(damaged(data.len()));
    }
    limits::check(u32_at(table, 4).into(), MAX_LAZ_CHUNKS, "chunks")?;
    let is_variable = description.uses_variable_size_chunks();
    let table = ChunkTable::read(&mut Cursor::new(table), is_variable).map_err(|_| damaged(data.len()))?;
    let (mut chunks, mut left) = (Vec::new(), header.count);
    for entry in table.as_ref() {
        let count = if is_variable { entry.point_count } else { description.chunk_size().into() };
        let count = count.min(left as u64) as usize;
        let length = usize::try_from(entry.byte_count).ok();
        let bytes = length.and_then(|length| data[start..].get(..length)).ok_or_else(|| damaged(start))?;
        if count > 0 {
            chunks.try_push(Chunk { start, bytes, count })?;
        }
        (start, left) = (start + bytes.len(), left - count);
    }
    if left > 0 { Err(damaged(start)) } else { Ok(chunks) }
}

/// Such a chunk has a plain record, its count of points, the length of each layer, and the layers.
fn has_whole_layers(chunk: &Chunk, header: &Header, description: &LazVlr) -> bool {
    let layers = description.items().iter().map(|item| match item.item_type() {
        LazItemType::Point14 => 9,
        LazItemType::RGBNIR14 => 2,
        LazItemType::Byte14(count) => usize::from(count),
        _ => 1,
    });
    let end = header.record_bytes + 4 + 4 * layers.sum::<usize>();
    chunk.bytes.get(header.record_bytes..end).is_some_and(|numbers| {
        let lengths = numbers[4..].chunks(4).map(|length| u64::from(u32_at(length, 0)));
        u32_at(numbers, 0) as usize == chunk.count && lengths.sum::<u64>() <= (chunk.bytes.len() - end) as u64
    })
}
