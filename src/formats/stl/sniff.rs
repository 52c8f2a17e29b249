//! Whether bytes are a binary STL. It has no signature and its title may say anything, so the rest must tell.

use super::binary::{HEADER_BYTES, RECORD_BYTES, TITLE_BYTES, corners_of, declared_length};
use crate::formats::signatures;

const SAMPLE_RECORDS: usize = 1024;
/// Fewer than this may look like triangles by chance.
const TELLING_RECORDS: usize = 8;

/// The count gives the length, but for a few stray bytes.
pub fn is_whole(bytes: &[u8]) -> bool {
    let Some(stray) = declared_length(bytes).and_then(|declared| (bytes.len() as u64).checked_sub(declared)) else {
        return false;
    };
    if stray >= RECORD_BYTES as u64 {
        false
    } else if signatures::other_format(bytes).is_some() {
        has_triangles(bytes)
    } else {
        stray == 0 || if sample(bytes).is_empty() { has_title(bytes) } else { !is_noise(sample(bytes)) }
    }
}

/// For a file that is cut off, or whose count is wrong. Against a rival format, all that it counts must be there.
pub fn is_likely(bytes: &[u8], has_rival: bool) -> bool {
    let records = bytes.len().saturating_sub(HEADER_BYTES) / RECORD_BYTES;
    let is_cut_off = declared_length(bytes).is_none_or(|declared| declared > bytes.len() as u64);
    if is_cut_off && has_rival {
        false
    } else if records == 0 {
        has_title(bytes)
    } else {
        has_triangles(bytes) && (!is_cut_off || records >= TELLING_RECORDS || has_title(bytes))
    }
}

/// Zeros and text, in which some writers put a few bytes of colour.
fn has_title(bytes: &[u8]) -> bool {
    let written = bytes.iter().take(TITLE_BYTES).filter(|&&byte| byte != 0);
    written.clone().filter(|byte| !matches!(byte, b' '..=b'~')).count() * 4 <= written.count()
}

/// What a writer leaves that has no triangles and so never writes the count.
pub fn is_bare_title(bytes: &[u8]) -> bool {
    bytes.len() == TITLE_BYTES
        && matches!(bytes, [.., 0 | b' ', 0 | b' '])
        && bytes.iter().all(|&byte| byte == 0 || byte >= b' ')
        && !bytes.windows(5).any(|word| word.eq_ignore_ascii_case(b"facet"))
}

fn sample(bytes: &[u8]) -> &[[u8; RECORD_BYTES]] {
    let counted = declared_length(bytes).filter(|&declared| declared > HEADER_BYTES as u64).unwrap_or(u64::MAX);
    let records = bytes[HEADER_BYTES..counted.min(bytes.len() as u64) as usize].as_chunks().0;
    &records[..records.len().min(SAMPLE_RECORDS)]
}

fn has_triangles(bytes: &[u8]) -> bool {
    let is_triangle = |[a, b, c]: [[f32; 3]; 3]| a != b && b != c && c != a && a.iter().any(|value| value.is_finite());
    !is_noise(sample(bytes)) && sample(bytes).iter().map(corners_of).any(is_triangle)
}

/// Read as floats, small integers are subnormal, and most other bytes mix huge numbers with far smaller ones.
fn is_noise(records: &[[u8; RECORD_BYTES]]) -> bool {
    let is_wild = |record: &&[u8; RECORD_BYTES]| {
        let (mut least, mut most) = (f32::INFINITY, 0.0f32);
        for value in corners_of(record).as_flattened().iter().filter(|value| value.is_finite() && **value != 0.0) {
            (least, most) = (least.min(value.abs()), most.max(value.abs()));
        }
        least.is_subnormal() || (most > 1e12 && least < most * 1e-20)
    };
    records.iter().filter(is_wild).count() * 4 > records.len()
}
