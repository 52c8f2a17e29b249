//! What the text formats share: encodings, words, lines and numbers.

mod cursor;
pub mod decimal;

use std::borrow::Cow;

use super::MAX_NAME_BYTES;
use crate::error::Result;
use crate::memory;
pub use cursor::Cursor;

/// Drops a byte order mark, and turns UTF-16 into UTF-8. Every format begins in ASCII, which shows the byte order
/// where there is no mark. Anything else stays in place, since a PLY or a GLB goes on in binary.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, [u8]>> {
    let (pairs, unit): (_, fn([u8; 2]) -> u16) = match bytes {
        [0xff, 0xfe, rest @ ..] | rest @ [9..127, 0, 9..127, 0, ..] => (rest.as_chunks().0, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] | rest @ [0, 9..127, 0, 9..127, ..] => (rest.as_chunks().0, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => return Ok(Cow::Borrowed(rest)),
    };
    let units = memory::collected(pairs.iter().copied().map(unit))?;
    memory::check_room_for(units.len().saturating_mul(4))?;
    Ok(Cow::Owned(String::from_utf16_lossy(&units).into_bytes()))
}

/// Whether the text ends, without a line end, in a word that is shorter than the one before it.
pub fn ends_in_short_word(text: &[u8]) -> bool {
    let mut words = text.rsplit(|&byte| byte <= b' ').map(<[u8]>::len);
    let last = words.next().unwrap_or_default();
    last > 0 && words.find(|&length| length > 0).is_some_and(|before| last < before)
}

/// What is not UTF-8 becomes U+FFFD.
pub fn string(bytes: &[u8]) -> Result<Cow<'_, str>> {
    match str::from_utf8(bytes) {
        Ok(text) => Ok(Cow::Borrowed(text)),
        Err(_) => memory::check_room_for(bytes.len().saturating_mul(4)).map(|()| String::from_utf8_lossy(bytes)),
    }
}

/// As `string`, but shortened, since a name may be copied to a million objects or into a message.
pub fn name(bytes: &[u8]) -> Result<String> {
    let name = string(&bytes[..bytes.len().min(MAX_NAME_BYTES + 3)])?;
    memory::string((0..=name.len().min(MAX_NAME_BYTES)).rev().find_map(|end| name.get(..end)).unwrap_or_default())
}
