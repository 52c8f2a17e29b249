//! Finds a glTF's JSON and its binary chunk.

use std::borrow::Cow;

use crate::error::{Code, Error, Result};
use crate::formats::scalar::u32_at;
use crate::formats::{bad_file, text};

const CHUNK_HEADER_BYTES: usize = 8;
/// Writers count padding that they do not write, or write some that they do not count.
const PADDING_BYTES: usize = 4;

pub struct Container<'a> {
    pub json: Cow<'a, str>,
    /// Where the JSON lies in the file.
    pub json_offset: usize,
    pub binary_chunk: Option<&'a [u8]>,
}

impl<'a> Container<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self> {
        if bytes.starts_with(b"glTF") { Self::open_glb(bytes) } else { Self::new(bytes, 0, None) }
    }

    fn new(json: &'a [u8], json_offset: usize, binary_chunk: Option<&'a [u8]>) -> Result<Self> {
        // Some GLB writers pad the JSON with zeros, not blanks.
        let end = json.iter().rposition(|&byte| byte > b' ').map_or(0, |last| last + 1);
        Ok(Self { json: text::string(&json[..end])?, json_offset, binary_chunk })
    }

    fn open_glb(bytes: &'a [u8]) -> Result<Self> {
        const HEADER_BYTES: usize = 12;
        let cut_off = || bad_file(format!("byte {}: the GLB is cut off", bytes.len()));
        let header = bytes.get(..HEADER_BYTES).ok_or_else(cut_off)?;
        if u32_at(header, 4) != 2 {
            return Err(other_version());
        }
        let length = u32_at(header, 8) as usize;
        if length > bytes.len() + 2 * PADDING_BYTES {
            return Err(cut_off());
        }
        let (mut json, mut binary_chunk) = (None, None);
        let mut at = HEADER_BYTES;
        while at + CHUNK_HEADER_BYTES <= length.min(bytes.len()) {
            let start = at + CHUNK_HEADER_BYTES;
            // A chunk that does lack bytes is refused where they are used.
            let mut end = start.saturating_add(u32_at(bytes, at) as usize).min(bytes.len());
            if &bytes[at + 4..start] == b"JSON" {
                end = binary_chunk_near(bytes, end).unwrap_or(end).max(start);
            }
            let chunk = &bytes[start..end];
            match &bytes[at + 4..start] {
                b"JSON" if json.is_none() => json = Some((chunk, start)),
                b"BIN\0" if binary_chunk.is_none() => binary_chunk = Some(chunk),
                _ => {}
            }
            at = end;
        }
        let (json, json_offset) = json.ok_or_else(|| {
            if length > bytes.len() { cut_off() } else { bad_file("byte 12: the GLB has no JSON chunk") }
        })?;
        Self::new(json, json_offset, binary_chunk)
    }
}

fn binary_chunk_near(bytes: &[u8], at: usize) -> Option<usize> {
    (at - PADDING_BYTES..=at + PADDING_BYTES).find(|&at| bytes.get(at + 4..at + CHUNK_HEADER_BYTES) == Some(b"BIN\0"))
}

pub fn other_version() -> Error {
    Error::new(Code::Unsupported, "the file is glTF 1 or another version than 2; convert it to glTF 2")
}
