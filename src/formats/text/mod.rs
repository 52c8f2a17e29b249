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
            other => push_character(&mut text, other)?,
        }
    }
    Ok(Cow::Owned(text))
}

pub fn push_character(text: &mut Vec<u8>, character: char) -> Result<()> {
    text.try_extend(character.encode_utf8(&mut [0; 4]).as_bytes())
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

/// Reads UTF-8, or Latin-1 where the bytes are not UTF-8.
pub fn string(bytes: &[u8]) -> Result<String> {
    let mut string = String::new();
    let utf8 = str::from_utf8(bytes);
    let length = if utf8.is_ok() { bytes.len() } else { bytes.len().saturating_mul(2) };
    string.try_reserve_exact(length).map_err(|_| memory::out_of_memory())?;
    match utf8 {
        Ok(utf8) => string.push_str(utf8),
        Err(_) => bytes.iter().for_each(|&byte| string.push(byte.into())),
    }
    Ok(string)
}

/// As `string`, but shortened, since a name may be copied to a million objects or into a message.
pub fn name(bytes: &[u8]) -> Result<String> {
    let mut end = bytes.len().min(MAX_NAME_BYTES);
    while end > MAX_NAME_BYTES - 3 && bytes.get(end).is_some_and(|byte| byte & 0xc0 == 0x80) {
        end -= 1;
    }
    string(&bytes[..end])
}
