//! Shader sources, without their comments and indentation in the download.

/// The text of a file in `shaders/`.
macro_rules! glsl {
    ($name:literal) => {{
        const SOURCE: &[u8] = include_bytes!(concat!("../../shaders/", $name));
        const STRIPPED: ([u8; SOURCE.len()], usize) = super::glsl::strip(SOURCE);
        const BYTES: [u8; STRIPPED.1] = *STRIPPED.0.first_chunk().unwrap();
        const {
            match str::from_utf8(&BYTES) {
                Ok(text) => text,
                Err(_) => panic!("a shader is not UTF-8"),
            }
        }
    }};
}
pub(super) use glsl;

/// Returns what is left, and its length. Lines keep their numbers, for a driver's messages.
pub const fn strip<const N: usize>(source: &[u8]) -> ([u8; N], usize) {
    let (mut kept, mut length, mut rest) = ([0; N], 0, source);
    let (mut is_comment, mut is_indent) = (false, true);
    while let [byte, later @ ..] = rest {
        is_comment = *byte != b'\n' && (is_comment || matches!(rest, [b'/', b'/', ..]));
        is_indent &= *byte == b' ';
        if !is_comment && !is_indent {
            kept[length] = *byte;
            length += 1;
        }
        (is_indent, rest) = (is_indent || *byte == b'\n', later);
    }
    (kept, length)
}
