//! `data:` URIs (RFC 2397), in base64 of either alphabet or with percent escapes.

use crate::error::Result;
use crate::memory;

const NOT_A_DIGIT: u8 = 0xff;

const BASE64_DIGITS: [u8; 256] = {
    let mut digits = [NOT_A_DIGIT; 256];
    let mut byte = 0;
    while byte < 128 {
        digits[byte as usize] = match byte {
            b'A'..=b'Z' => byte - b'A',
            b'a'..=b'z' => byte - b'a' + 26,
            b'0'..=b'9' => byte - b'0' + 52,
            b'+' | b'-' => 62,
            b'/' | b'_' => 63,
            _ => NOT_A_DIGIT,
        };
        byte += 1;
    }
    digits
};

pub fn is_one(uri: &[u8]) -> bool {
    uri.get(..5).is_some_and(|scheme| scheme.eq_ignore_ascii_case(b"data:"))
}

/// `None` if it is malformed.
pub fn decode(uri: &[u8]) -> Result<Option<Vec<u8>>> {
    let Some(comma) = uri.iter().position(|&byte| byte == b',') else { return Ok(None) };
    let is_base64 = uri[comma.saturating_sub(7)..comma].eq_ignore_ascii_case(b";base64");
    let mut rest = &uri[comma + 1..];
    let mut bytes = memory::with_capacity(if is_base64 { rest.len() / 4 * 3 + 2 } else { rest.len() })?;
    let (mut bits, mut bit_count) = (0u32, 0);
    while let [byte, after @ ..] = rest {
        let mut byte = *byte;
        rest = after;
        if let (b'%', [high, low, after @ ..]) = (byte, rest)
            && let (Some(high), Some(low)) = (char::from(*high).to_digit(16), char::from(*low).to_digit(16))
        {
            (byte, rest) = ((high * 16 + low) as u8, after);
        }
        let digit = BASE64_DIGITS[usize::from(byte)];
        if !is_base64 {
            bytes.push(byte);
        } else if digit != NOT_A_DIGIT {
            (bits, bit_count) = (bits << 6 | u32::from(digit), bit_count + 6);
            if bit_count >= 8 {
                bit_count -= 8;
                bytes.push((bits >> bit_count) as u8);
            }
        } else if byte != b'=' && byte > b' ' {
            return Ok(None);
        }
    }
    Ok(Some(bytes))
}
