//! Includes the GLSL in `shaders/`, leaving its comments and indentation out of the download.

/// The source of a file in `shaders/`.
macro_rules! shader {
    ($name:literal) => {{
        const SOURCE: &[u8] = include_bytes!(concat!("../../shaders/", $name));
        const LENGTH: usize = $crate::render::shaders::strip(SOURCE, &mut [0; SOURCE.len()]);
        const CODE: [u8; LENGTH] = {
            let mut code = [0; LENGTH];
            $crate::render::shaders::strip(SOURCE, &mut code);
            code
        };
        const {
            match str::from_utf8(&CODE) {
                Ok(text) => text,
                Err(_) => panic!("a shader is not UTF-8"),
            }
        }
    }};
}
pub(super) use shader;

/// Copies all but line comments, indentation and blank lines, and returns how many bytes that is.
pub(super) const fn strip(mut source: &[u8], code: &mut [u8]) -> usize {
    let (mut length, mut in_comment) = (0, false);
    while let [byte, rest @ ..] = source {
        in_comment = *byte != b'\n' && (in_comment || matches!(source, [b'/', b'/', ..]));
        let is_indentation = byte.is_ascii_whitespace() && (length == 0 || code[length - 1] == b'\n');
        if !in_comment && !is_indentation {
            code[length] = *byte;
            length += 1;
        }
        source = rest;
    }
    length
}
