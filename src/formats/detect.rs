//! Tells the format from the first few kilobytes and the length.

use super::text::{self, Cursor};
use super::{Format, MAX_BYTES, bad_file, limits, stl};
use crate::error::{Code, Error, Result};

pub enum Content {
    BinaryStl,
    Glb,
    /// Starts as text; a PLY may go on in binary.
    Text(Format),
}

const HEAD_BYTES: usize = 8192;

const OTHER_FORMATS: [(&[u8], &str); 15] = [
    (b"PK\x03\x04", "a 3MF or another ZIP archive"),
    (b"\x1f\x8b\x08", "compressed with gzip"),
    (b"ISO-10303-21", "STEP or IFC"),
    (b"Kaydara FBX", "FBX"),
    (b"; FBX", "FBX"),
    (b"DRACO\x02", "Draco outside a glTF"),
    (b"BLENDER-v", "a Blender project"),
    (b"PXR-USDC", "USD"),
    (b"#usda", "USD"),
    (b"#VRML", "VRML"),
    (b"# vtk", "VTK"),
    (b"OFF\n", "OFF"),
    (b"OFF\r", "OFF"),
    (b"3D Geometry File", "Rhino 3DM"),
    (b"b3dm", "a 3D Tiles tile"),
];

const OTHER_XML_FORMATS: [(&[u8], &str); 3] = [(b"<COLLADA", "COLLADA"), (b"<amf", "AMF"), (b"<X3D", "X3D")];

pub fn content(bytes: &[u8], hint: Option<Format>) -> Result<Content> {
    limits::check(bytes.len() as u64, MAX_BYTES, "bytes")?;
    // A binary STL's header may say anything, but no other format matches its length by chance.
    let stl_length = stl::declared_length(bytes);
    if stl_length == Some(bytes.len() as u64) {
        return Ok(Content::BinaryStl);
    }
    let head = text::decode(&bytes[..bytes.len().min(HEAD_BYTES)])?;
    let start = head.trim_ascii_start();
    if let Some((_, name)) = OTHER_FORMATS.iter().find(|(magic, _)| start.starts_with(magic)) {
        return Err(unsupported(name));
    }
    // A GLB's version, unlike an STL's title, has zero bytes.
    if bytes.starts_with(b"glTF") && bytes.get(5).is_none_or(|&byte| byte == 0) {
        return Ok(Content::Glb);
    }
    let mut cursor = Cursor::new(start);
    if cursor.keyword(b"ply") && cursor.at_line_end() {
        return Ok(Content::Text(Format::Ply));
    }
    let is_binary = start.iter().take(512).any(|&byte| byte < b'\t');
    let is_solid = starts_with_ignoring_case(start, b"solid") || starts_with_ignoring_case(start, b"facet");
    if is_solid && (!is_binary || contains(start, b"endloop")) {
        return Ok(Content::Text(Format::Stl));
    }
    let stl_fits = stl_length.is_some_and(|length| length <= bytes.len() as u64);
    if start.starts_with(b"{") && !is_binary {
        Ok(Content::Text(Format::Gltf))
    } else if start.starts_with(b"<") && !is_binary {
        Err(match OTHER_XML_FORMATS.iter().find(|(tag, _)| contains(start, tag)) {
            Some((_, name)) => unsupported(name),
            None => bad_file("the file is an HTML or XML page, not a model; it may be a server's error page"),
        })
    } else if is_binary && (stl_fits || !has_line(start, &[b"v"])) {
        Ok(Content::BinaryStl)
    } else if start.starts_with(b"#") || has_line(start, &[b"v", b"vn", b"vt", b"f", b"o", b"g", b"mtllib"]) {
        Ok(Content::Text(Format::Obj))
    } else if start.starts_with(b"version https://git-lfs") {
        Err(bad_file("the file is a Git LFS pointer, not the model itself"))
    } else if start.is_empty() && bytes.len() <= HEAD_BYTES {
        Err(bad_file("the file is empty"))
    } else {
        hint.map(Content::Text).ok_or_else(|| bad_file("the file is not STL, OBJ, PLY or glTF, or is cut off"))
    }
}

fn unsupported(name: &str) -> Error {
    Error::new(Code::Unsupported, format!("the file is {name}; only STL, OBJ, PLY and glTF 2 are read"))
}

fn starts_with_ignoring_case(bytes: &[u8], prefix: &[u8]) -> bool {
    bytes.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix))
}

fn contains(bytes: &[u8], part: &[u8]) -> bool {
    (0..bytes.len()).any(|at| starts_with_ignoring_case(&bytes[at..], part))
}

/// Whether some line is one of these keywords and a blank, with no binary data in it.
fn has_line(bytes: &[u8], keywords: &[&[u8]]) -> bool {
    bytes.split(|&byte| byte == b'\n' || byte == b'\r').any(|line| {
        let mut cursor = Cursor::new(line);
        let word = cursor.word_on_line();
        keywords.iter().any(|keyword| keyword.eq_ignore_ascii_case(word))
            && !cursor.at_line_end()
            && line.iter().all(|&byte| byte >= b'\t')
    })
}
