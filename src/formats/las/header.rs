//! The public header block, and the variable-length records after it.

use glam::DVec3;

use crate::error::{Code, Error, Result};
use crate::formats::scalar::{first, u16_at, u32_at};
use crate::formats::{bad_file, cloud, no_triangles};
use crate::mesh::Primitive;

/// For each point format, the least length of a record and where it has its colour.
const FORMATS: [(usize, Option<usize>); 11] = [
    (20, None),
    (28, None),
    (26, Some(20)),
    (34, Some(28)),
    (57, None),
    (63, Some(28)),
    (30, None),
    (36, Some(30)),
    (38, Some(30)),
    (59, None),
    (67, Some(30)),
];
const LEAST_BYTES: usize = 227;
const BYTES_SINCE_1_4: usize = 375;
const RECORD_HEADER_BYTES: usize = 54;

pub struct Header {
    pub minor_version: u8,
    /// Point formats 6 to 10.
    pub is_extended: bool,
    pub is_compressed: bool,
    /// Of the points' data, within the file.
    pub start: usize,
    /// Unless they are compressed, the file is long enough for them.
    pub count: usize,
    pub record_bytes: usize,
    pub color_offset: Option<usize>,
    pub scale: DVec3,
    pub offset: DVec3,
    /// The least and the greatest corner. Some writers get them wrong.
    pub bounds: [DVec3; 2],
    own_bytes: usize,
}

impl Header {
    pub fn read(bytes: &[u8]) -> Result<Self> {
        let cut_off = |rest: &str| bad_file(format!("byte {}: the file is cut off{rest}", bytes.len()));
        if bytes.len() < LEAST_BYTES {
            return Err(cut_off(" in its LAS header"));
        }
        let (major, minor_version, format) = (bytes[24], bytes[25], usize::from(bytes[104] & 0x3f));
        if major != 1 || minor_version > 4 {
            let message = format!("the file is LAS {major}.{minor_version}; only 1.0 to 1.4 are read");
            return Err(Error::new(Code::Unsupported, message));
        }
        let (own_bytes, start) = (usize::from(u16_at(bytes, 94)), u32_at(bytes, 96) as usize);
        if own_bytes < LEAST_BYTES || start < own_bytes {
            return Err(bad_file("byte 94: the LAS header's length or its offset to the points is too small"));
        } else if start > bytes.len() {
            return Err(cut_off(" before its points"));
        }
        let record_bytes = usize::from(u16_at(bytes, 105));
        let Some(&(_, color_offset)) = FORMATS.get(format).filter(|layout| layout.0 <= record_bytes) else {
            return Err(bad_file(format!("byte 104: LAS has no point format {format} of {record_bytes} bytes")));
        };
        let count = match u32_at(bytes, 107) {
            0 if minor_version == 4 && own_bytes >= BYTES_SINCE_1_4 => u64::from_le_bytes(first(&bytes[247..])),
            count => count.into(),
        };
        let is_compressed = bytes[104] & 0xc0 != 0;
        if !is_compressed && count > ((bytes.len() - start) / record_bytes) as u64 {
            return Err(cut_off(&format!("; its header counts {count} points")));
        } else if count == 0 {
            return Err(no_triangles());
        }
        cloud::check_count(count, Primitive::Points)?;
        let vector = |at: usize, step: usize| {
            DVec3::from([0, 1, 2].map(|axis| f64::from_le_bytes(first(&bytes[at + axis * step..]))))
        };
        let (scale, offset) = (vector(131, 8), vector(155, 8));
        if !(scale.abs().cmpgt(DVec3::ZERO) & scale.abs().cmplt(DVec3::splat(1e20))).all() || !offset.is_finite() {
            return Err(bad_file("byte 131: the LAS header's scale or offset is zero or out of range"));
        }
        Ok(Self {
            minor_version,
            is_extended: format >= 6,
            is_compressed,
            start,
            count: count as usize,
            record_bytes,
            color_offset,
            scale,
            offset,
            bounds: [vector(187, 16), vector(179, 16)],
            own_bytes,
        })
    }

    /// The content of the variable-length record with these ids.
    pub fn find_record<'a>(&self, bytes: &'a [u8], user: &str, id: u16) -> Option<&'a [u8]> {
        let mut rest = &bytes[self.own_bytes..self.start];
        loop {
            let header = rest.split_off(..RECORD_HEADER_BYTES)?;
            let content = rest.split_off(..usize::from(u16_at(header, 20)))?;
            if header[2..].starts_with(user.as_bytes()) && u16_at(header, 18) == id {
                return Some(content);
            }
        }
    }
}
