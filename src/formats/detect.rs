//! Tells the format from the first few kilobytes and the length. Only a ZIP or a likely OBJ is searched further.

use super::stl::sniff;
use super::text::{self, Cursor};
use super::{Format, bad_file, limits, no_triangles, signatures, xyz};
use crate::error::{Code, Error, Result};

pub enum Content {
    BinaryStl,
    TextStl,
    Obj,
    Ply,
    /// As text or as a GLB.
    Gltf,
    ThreeMf,
    /// Or LAZ.
    Las,
    Xyz,
}

const HEAD_BYTES: usize = 8192;

const OBJ_KEYWORDS: &str = "v vn vt vp f l p o g s mtllib usemtl";

/// Root elements, and what they stand for.
const XML_FORMATS: [(&str, &str); 5] = [
    ("VTKFile", "VTK"),
    ("COLLADA", "COLLADA"),
    ("amf", "AMF"),
    ("X3D", "X3D"),
    ("model", "a 3MF's part without its archive"),
];

/// Markup whose first tag has one of these is taken for a server's answer.
const PAGE_WORDS: &str =
    "<htm <head <body <title <h1 <h2 <p> <pre <div <script <meta <center <br <b> error fault exception respon";

pub fn content(bytes: &[u8], hint: Option<Format>) -> Result<Content> {
    limits::check_length(bytes.len())?;
    if sniff::is_whole(bytes) {
        return Ok(Content::BinaryStl);
    }
    if is_3mf(bytes, hint) {
        return Ok(Content::ThreeMf);
    }
    if bytes.starts_with(b"LASF") {
        return Ok(Content::Las);
    }
    let head = text::decode(&bytes[..bytes.len().min(HEAD_BYTES)])?;
    let start = head.trim_ascii_start();
    if let Some(name) = signatures::other_format(start) {
        return Err(unsupported(name));
    }
    // A GLB's version, unlike an STL's title, has zero bytes.
    if bytes.starts_with(b"glTF") && bytes.get(5).is_none_or(|&byte| byte == 0) {
        return Ok(Content::Gltf);
    }
    let mut cursor = Cursor::new(start);
    if cursor.keyword(b"ply") && cursor.at_line_end() {
        return Ok(Content::Ply);
    }
    // VTK may go on in binary.
    let is_markup = start.starts_with(b"<?xml") || start.starts_with(b"<VTK");
    let is_binary = !is_markup && start.iter().take(512).any(|&byte| byte < b'\t');
    let is_solid = starts_with_ignoring_case(start, b"solid") || starts_with_ignoring_case(start, b"facet");
    if sniff::is_bare_title(bytes) && !start.starts_with(b"{") {
        return Err(no_triangles());
    }
    if is_solid && (contains(start, b"endloop") || !is_binary && goes_on_as_stl(start)) {
        return Ok(Content::TextStl);
    }
    let may_be_obj = if is_binary {
        has_line(start, &[b"v"])
    } else {
        hint == Some(Format::Obj)
            || start.starts_with(b"#")
            || has_line(start, &[b"v", b"vn", b"vt", b"f", b"o", b"g", b"mtllib"])
    };
    if start.starts_with(b"{") && !is_binary {
        Ok(Content::Gltf)
    } else if start.starts_with(b"<") && !is_binary {
        Err(refusal_of_markup(start))
    } else if is_binary && sniff::is_likely(bytes, may_be_obj && has_vertex(start)) {
        Ok(Content::BinaryStl)
    } else if may_be_obj
        && (has_vertex(start) || !is_binary && (is_all_obj(start) || has_vertex(&text::decode(bytes)?)))
    {
        Ok(Content::Obj)
    } else if start.starts_with(b"version https://git-lfs") {
        Err(bad_file("the file is a Git LFS pointer, not the model itself"))
    } else if start.is_empty() && bytes.len() <= HEAD_BYTES {
        Err(bad_file("the file is empty"))
    } else if let Some(format) = hint.filter(|&format| !is_binary && format != Format::Obj) {
        match format {
            Format::Ply => Ok(Content::Ply),
            Format::Gltf => Ok(Content::Gltf),
            Format::ThreeMf => Err(bad_file("the file is text, but a 3MF is a ZIP archive")),
            Format::Xyz => Ok(Content::Xyz),
            Format::Las if xyz::is_table(start) => Ok(Content::Xyz),
            Format::Las => Err(bad_file("the file is text, but a LAS is binary")),
            _ => Ok(Content::TextStl),
        }
    } else if !is_binary && xyz::is_table(start) {
        Ok(Content::Xyz)
    } else if ["solid", "ply", "glTF", "LASF", "v", "o", "mtllib"]
        .iter()
        .any(|word| starts_with_ignoring_case(word.as_bytes(), start.trim_ascii_end()))
    {
        Err(bad_file(format!("byte {}: the file is cut off", bytes.len())))
    } else {
        Err(unsupported(if is_binary { "binary data of an unknown format" } else { "text of an unknown format" }))
    }
}

fn refusal_of_markup(start: &[u8]) -> Error {
    let at = (1..start.len()).find(|&at| start[at - 1] == b'<' && start[at].is_ascii_alphabetic());
    let tag = at.map_or(&[][..], |at| Cursor::new(&start[at - 1..]).word());
    let tag = tag.split_inclusive(|&byte| byte == b'>').next().unwrap_or_default();
    let root = tag.get(1..).unwrap_or_default();
    match XML_FORMATS.iter().find(|(name, _)| root.starts_with(name.as_bytes())) {
        Some((_, name)) => unsupported(name),
        None if root.is_empty()
            || contains(start, b"<!doctype html")
            || PAGE_WORDS.split(' ').any(|word| contains(tag, word.as_bytes())) =>
        {
            bad_file("the file is an HTML or XML page, not a model; it may be a server's error page")
        }
        None => unsupported(
            &["XML of an unknown format, which begins with ", &text::name(tag).unwrap_or_default()].concat(),
        ),
    }
}

/// An archive's names are not compressed, so most of other kinds are told without the reader. The relationships
/// of a package may give its model any name.
fn is_3mf(bytes: &[u8], hint: Option<Format>) -> bool {
    // The directory and its closing record come last.
    let has = |part: &[u8]| bytes.windows(part.len()).rev().any(|window| window.eq_ignore_ascii_case(part));
    let is_cut_package = || !has(b"PK\x05\x06") && (has(b"[Content_Types].xml") || has(b"_rels/"));
    let has_model = || has(b".model") || has(b"_rels/.rels") || has(b"_rels\\.rels");
    bytes.starts_with(b"PK\x03\x04") && (hint == Some(Format::ThreeMf) || has_model() || is_cut_package())
}

/// Prose may begin with "Solid" too. The second line tells, as far as it is there.
fn goes_on_as_stl(start: &[u8]) -> bool {
    let mut cursor = Cursor::new(start);
    cursor.rest_of_line();
    let word = cursor.word();
    let is_begun =
        |keyword: &[u8]| starts_with_ignoring_case(word, keyword) || starts_with_ignoring_case(keyword, word);
    ["facet", "outer", "endsolid", "solid", "color"].iter().any(|keyword| is_begun(keyword.as_bytes()))
        || contains(start, b"facet normal")
}

/// Whether some line is `v` and a number, or goes on in the next.
fn has_vertex(bytes: &[u8]) -> bool {
    lines(bytes).any(|line| {
        let mut cursor = Cursor::new(line);
        cursor.keyword(b"v") && (cursor.clone().word() == b"\\" || cursor.required_number().is_ok())
    })
}

/// Whether there is nothing but comments and OBJ statements, of which the last may be cut off.
fn is_all_obj(start: &[u8]) -> bool {
    !start.is_empty()
        && lines(start).all(|line| {
            let word = Cursor::new(line).word();
            word.starts_with(b"#")
                || OBJ_KEYWORDS.split(' ').any(|keyword| starts_with_ignoring_case(keyword.as_bytes(), word))
        })
}

fn lines(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.split(|&byte| byte == b'\n' || byte == b'\r')
}

fn unsupported(name: &str) -> Error {
    Error::new(Code::Unsupported, format!("the file is {name}; only STL, OBJ, PLY, glTF 2, 3MF, LAS and XYZ are read"))
}

fn starts_with_ignoring_case(bytes: &[u8], prefix: &[u8]) -> bool {
    bytes.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix))
}

fn contains(bytes: &[u8], part: &[u8]) -> bool {
    (0..bytes.len()).any(|at| starts_with_ignoring_case(&bytes[at..], part))
}

/// Whether some line is one of these keywords and a blank, with no binary data in it.
fn has_line(bytes: &[u8], keywords: &[&[u8]]) -> bool {
    lines(bytes).any(|line| {
        let mut cursor = Cursor::new(line);
        let word = cursor.word_on_line();
        keywords.iter().any(|keyword| keyword.eq_ignore_ascii_case(word))
            && !cursor.at_line_end()
            && line.iter().all(|&byte| byte >= b'\t')
    })
}
