//! What the text formats share: encodings, words, lines and numbers.

mod cursor;
pub mod decimal;

use std::borrow::Cow;

use super::MAX_NAME_BYTES;
use crate::error::Result;
use crate::memory::{self, TryGrow};
pub use cursor::Cursor;

/// Drops a byte order mark and turns UTF-16 into UTF-8. Anything else stays in place, as keywords are ASCII.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, [u8]>> {
    let (units, big_endian) = match bytes {
        [0xef, 0xbb, 0xbf, rest @ ..] => return Ok(Cow::Borrowed(rest)),
        [0xff, 0xfe, rest @ ..] => (rest, false),
        [0xfe, 0xff, rest @ ..] => (rest, true),
        _ if looks_like_utf16(bytes, false) => (bytes, false),
        _ if looks_like_utf16(bytes, true) => (bytes, true),
        _ => return Ok(Cow::Borrowed(bytes)),
    };
    let mut text = memory::with_capacity(units.len() / 2)?;
    for character in char::decode_utf16(code_units(units, big_endian)) {
        match character.unwrap_or(char::REPLACEMENT_CHARACTER) {
            ascii @ '\0'..='\x7f' => text.try_push(ascii as u8)?,
            other => text.try_extend(other.encode_utf8(&mut [0; 4]).as_bytes())?,
        }
    }
    Ok(Cow::Owned(text))
}

fn code_units(bytes: &[u8], big_endian: bool) -> impl Iterator<Item = u16> {
    let pairs = bytes.as_chunks().0.iter();
    pairs.map(move |&pair| if big_endian { u16::from_be_bytes(pair) } else { u16::from_le_bytes(pair) })
}

fn looks_like_utf16(bytes: &[u8], big_endian: bool) -> bool {
    let head = &bytes[..bytes.len().min(1024)];
    let mut ascii = 0;
    for unit in code_units(head, big_endian) {
        match unit {
            0 => return false,
            9..127 => ascii += 1,
            _ => {}
        }
    }
    ascii > head.len() / 4
}

/// Reads UTF-8, and as Latin-1 any byte that is not.
pub fn string(bytes: &[u8]) -> Result<Cow<'_, str>> {
    if let Ok(utf8) = str::from_utf8(bytes) {
        return Ok(Cow::Borrowed(utf8));
    }
    let (mut string, strays) = (String::new(), bytes.utf8_chunks().map(|chunk| chunk.invalid().len()).sum::<usize>());
    string.try_reserve_exact(bytes.len() + strays).map_err(|_| memory::out_of_memory())?;
    for chunk in bytes.utf8_chunks() {
        string.push_str(chunk.valid());
        string.extend(chunk.invalid().iter().copied().map(char::from));
    }
    Ok(Cow::Owned(string))
}

/// As `string`, but shortened, since a name may be copied to a million objects or into a message.
pub fn name(bytes: &[u8]) -> Result<String> {
    let mut end = bytes.len().min(MAX_NAME_BYTES);
    while end > MAX_NAME_BYTES - 3 && bytes.get(end).is_some_and(|byte| byte & 0xc0 == 0x80) {
        end -= 1;
    }
    memory::string(&string(&bytes[..end])?)
}
