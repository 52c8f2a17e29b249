//! The images that models name. Only their headers are read here; the browser decodes them.

use super::text;
use crate::asset::{ImageData, ImageFile};
use crate::error::Result;
use crate::material::Texture;

/// Longer than any system allows.
const MAX_PATH_BYTES: usize = 4096;

/// The width and height that a PNG, JPEG, WebP, AVIF, GIF or BMP declares.
pub fn image_size(bytes: &[u8]) -> Option<[u32; 2]> {
    if let [0xff, 0xd8, segments @ ..] = bytes {
        return jpeg_size(segments);
    }
    let size = imagesize::blob_size(bytes).ok()?;
    // A BMP whose rows go from the top has a negative height.
    Some([size.width, size.height].map(|side| (side as i32).unsigned_abs()))
}

/// `imagesize` stops at the fill bytes that T.81 allows before a marker. This finds the frame that libjpeg does.
fn jpeg_size(mut rest: &[u8]) -> Option<[u32; 2]> {
    let number = |high, low| u32::from(u16::from_be_bytes([high, low]));
    loop {
        rest = match *rest {
            [0xff, 0xd8..=0xda, ..] => return None,
            [0xff, marker @ 0xc0..=0xcf, _, _, _, a, b, c, d, ..] if !matches!(marker, 0xc4 | 0xc8 | 0xcc) => {
                return Some([number(c, d), number(a, b)]);
            }
            [0xff, 0x02..=0xcf | 0xdb..=0xfe, high, low, ..] => rest.get(2 + number(high, low).max(2) as usize..)?,
            _ => rest.get(1..)?,
        };
    }
}

/// A path as an OBJ, an MTL or a PLY writes it, as a reference from the model. `beside` is that of the file it is in.
pub fn reference(path: &[u8], beside: &str) -> String {
    let path = escaped(&path[..path.len().min(MAX_PATH_BYTES)]);
    let mut path = path.trim_matches('"');
    // As a URL, a Windows share would name a host.
    if path.starts_with(r"\\") {
        path = path.rsplit('\\').next().unwrap_or_default();
    }
    let is_absolute = path.starts_with(['/', '\\']) || path.contains(':');
    let mut joined = String::from(if is_absolute { "" } else { beside.trim_end_matches(|letter| letter != '/') });
    while let Some(rest) = path.strip_prefix("./").or(path.strip_prefix(".\\")) {
        path = rest;
    }
    for character in path.chars() {
        match character {
            '\\' if joined.ends_with('/') => {}
            '\\' => joined.push('/'),
            _ => joined.push(character),
        }
    }
    joined
}

/// Bytes that are not UTF-8 are kept as a URL keeps them.
fn escaped(path: &[u8]) -> String {
    let mut text = String::new();
    for chunk in path.utf8_chunks() {
        text.push_str(chunk.valid());
        for &byte in chunk.invalid() {
            let digit = |value: u8| b"0123456789ABCDEF"[usize::from(value)];
            for letter in [b'%', digit(byte >> 4), digit(byte & 15)] {
                text.push(letter.into());
            }
        }
    }
    text
}

pub fn external(source: u32, uri: String) -> Result<ImageFile> {
    Ok(ImageFile { source, name: text::name(uri.as_bytes())?, data: ImageData::External(uri, None), treatment: None })
}

/// For formats whose v goes up from the image's bottom.
pub fn upright_texture(source: u32, scale: [f32; 2], offset: [f32; 2]) -> Texture {
    Texture { transform: [[scale[0], 0.0, offset[0]], [0.0, -scale[1], 1.0 - offset[1]]], ..Texture::new(source) }
}
