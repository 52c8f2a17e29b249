//! `data:` URIs (RFC 2397), in base64 of either alphabet or with percent escapes.

use base64::Engine;
use base64::alphabet::STANDARD;
use base64::engine::GeneralPurpose;
use base64::engine::general_purpose::NO_PAD;
use percent_encoding::percent_decode;

use crate::error::Result;
use crate::memory;

const BASE64: GeneralPurpose = GeneralPurpose::new(&STANDARD, NO_PAD.with_decode_allow_trailing_bits(true));

pub fn is_one(uri: &str) -> bool {
    uri.get(..5).is_some_and(|scheme| scheme.eq_ignore_ascii_case("data:"))
}

/// `None` if it is malformed.
pub fn decode(uri: &str) -> Result<Option<Vec<u8>>> {
    let Some((media_type, body)) = uri.split_once(',') else { return Ok(None) };
    let is_base64 = media_type.rsplit_once(';').is_some_and(|(_, last)| last.eq_ignore_ascii_case("base64"));
    let mut unescaped = memory::with_capacity(body.len())?;
    if !is_base64 {
        unescaped.extend(percent_decode(body.as_bytes()));
        return Ok(Some(unescaped));
    }
    unescaped.extend(percent_decode(body.as_bytes()).filter_map(|digit| match digit {
        b'-' => Some(b'+'),
        b'_' => Some(b'/'),
        ..=b' ' | b'=' => None,
        _ => Some(digit),
    }));
    let mut bytes = memory::with_capacity(base64::decoded_len_estimate(unescaped.len()))?;
    Ok(BASE64.decode_vec(unescaped, &mut bytes).ok().map(|()| bytes))
}
