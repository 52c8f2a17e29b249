//! Finds a glTF's JSON and its binary chunk.

use std::borrow::Cow;

use crate::error::{Code, Error, Result};
use crate::formats::scalar::u32_at;
use crate::formats::{bad_file, text};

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
        const CHUNK_HEADER_BYTES: usize = 8;
        let cut_off = || bad_file(format!("byte {}: the GLB is cut off", bytes.len()));
        let header = bytes.get(..HEADER_BYTES).ok_or_else(cut_off)?;
        if u32_at(header, 4) != 2 {
            return Err(other_version());
        }
        let length = u32_at(header, 8) as usize;
        if length > bytes.len() {
            return Err(cut_off());
        }
        let (mut json, mut binary_chunk) = (None, None);
        let mut at = HEADER_BYTES;
        while at + CHUNK_HEADER_BYTES <= length {
            let start = at + CHUNK_HEADER_BYTES;
            let chunk = bytes[start..].get(..u32_at(bytes, at) as usize).ok_or_else(cut_off)?;
            match &bytes[at + 4..start] {
                b"JSON" if json.is_none() => json = Some((chunk, start)),
                b"BIN\0" if binary_chunk.is_none() => binary_chunk = Some(chunk),
                _ => {}
            }
            at = start + chunk.len();
        }
        let (json, json_offset) = json.ok_or_else(|| bad_file("byte 12: the GLB has no JSON chunk"))?;
        Self::new(json, json_offset, binary_chunk)
    }
}

pub fn other_version() -> Error {
    Error::new(Code::Unsupported, "the file is glTF 1 or another version than 2; convert it to glTF 2")
}
