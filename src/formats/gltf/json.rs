//! The part of a glTF's JSON that bears on geometry, as a tree that borrows its strings from the file.
//!
//! `hifijson` does the lexing: it adds 4 KB gzipped, where `serde_json` adds 20.

use std::borrow::Cow;

use hifijson::{Expect, Read, SliceLexer, escape::Lex as _, num::Lex as _, str::Lex as _, token::Lex as _};

use crate::error::{Error, Result};
use crate::formats::text::{self, decimal};
use crate::formats::{MAX_JSON_DEPTH, MAX_NAME_BYTES, bad_file, limits};
use crate::memory::{self, TryGrow};

/// Only these members are kept. That saves memory, and bounds the time of a look-up whatever the file holds.
#[rustfmt::skip]
const KEYS: &[&str] = &[
    "name", "bufferView", "byteOffset", "byteLength", "byteStride", "buffer", "count", "componentType", "type",
    "normalized", "sparse", "indices", "values", "mesh", "children", "matrix", "translation", "rotation", "scale",
    "skin", "primitives", "attributes", "POSITION", "COLOR_0", "mode", "material", "targets", "extensions", "filter",
    "uri", "asset", "version", "extensionsRequired", "scene", "scenes", "nodes", "meshes", "materials", "accessors",
    "bufferViews", "buffers", "pbrMetallicRoughness", "baseColorFactor", "diffuseFactor", "TRANSLATION", "ROTATION",
    "SCALE", "KHR_materials_pbrSpecularGlossiness", "KHR_draco_mesh_compression", "EXT_meshopt_compression",
    "KHR_meshopt_compression", "EXT_mesh_gpu_instancing", CUSTOM_ATTRIBUTE,
];

/// Stands for any key that begins with an underscore.
pub const CUSTOM_ATTRIBUTE: &str = "_";

pub enum Json<'a> {
    Null,
    Bool(bool),
    Number(f64),
    /// With its escapes.
    String(&'a [u8]),
    Array(Vec<Json<'a>>),
    Object(Vec<(&'static str, Json<'a>)>),
}

impl<'a> Json<'a> {
    /// `offset` is where `text` lies in the file.
    pub fn parse(text: &'a [u8], offset: usize) -> Result<Self> {
        let mut lexer = SliceLexer::new(text);
        let root = value(&mut lexer, 0, true);
        // Some GLB writers pad the JSON with zeros, not blanks.
        let is_finished = lexer.as_slice().iter().all(|&byte| byte <= b' ');
        let problem = match root {
            Ok(root) if is_finished => return Ok(root),
            Err(Failure::Other(error)) => return Err(error),
            _ if is_finished => "cut off",
            _ => "not valid",
        };
        Err(bad_file(format!("byte {}: the glTF's JSON is {problem}", offset + text.len() - lexer.as_slice().len())))
    }

    /// Null where there is no such member.
    pub fn get(&self, key: &str) -> &Self {
        static NULL: Json = Json::Null;
        debug_assert!(KEYS.contains(&key), "{key} is dropped in parsing");
        let Self::Object(members) = self else { return &NULL };
        members.iter().find(|(name, _)| *name == key).map_or(&NULL, |(_, value)| value)
    }

    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    /// Empty for anything but an array.
    pub fn array(&self) -> &[Self] {
        if let Self::Array(values) = self { values } else { &[] }
    }

    /// Empty for anything but a string. Enough for the strings that glTF defines, which are written without escapes.
    pub fn raw(&self) -> &'a [u8] {
        if let Self::String(raw) = self { raw } else { &[] }
    }

    pub fn name(&self) -> Result<String> {
        const LONGEST_ESCAPE: usize = r"\u0000".len();
        let raw = self.raw();
        text::name(&unescape(&raw[..raw.len().min(LONGEST_ESCAPE * MAX_NAME_BYTES)])?)
    }
}

pub fn unescape(raw: &[u8]) -> Result<Cow<'_, [u8]>> {
    if raw.iter().all(|&byte| byte != b'\\') {
        return Ok(Cow::Borrowed(raw));
    }
    let mut text = memory::with_capacity(raw.len())?;
    let mut lexer = SliceLexer::new(raw);
    while let Some(byte) = lexer.take_next() {
        if byte != b'\\' {
            text.try_push(byte)?;
        } else if let Some(kind) = lexer.take_next() {
            text::push_character(&mut text, lexer.escape(kind).unwrap_or(char::REPLACEMENT_CHARACTER))?;
        }
    }
    Ok(Cow::Owned(text))
}

enum Failure {
    Syntax,
    Other(Error),
}

impl From<Expect> for Failure {
    fn from(_: Expect) -> Self {
        Self::Syntax
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Other(error)
    }
}

/// Without `keep`, arrays and objects are checked and come back empty.
fn value<'a>(lexer: &mut SliceLexer<'a>, depth: u64, keep: bool) -> std::result::Result<Json<'a>, Failure> {
    limits::check(depth, MAX_JSON_DEPTH, "levels of JSON")?;
    Ok(match lexer.ws_peek().ok_or(Failure::Syntax)? {
        b'"' => Json::String(string(lexer).ok_or(Failure::Syntax)?),
        b'-' | b'0'..=b'9' => Json::Number(number(lexer).ok_or(Failure::Syntax)?),
        b'[' => {
            let mut values = Vec::new();
            lexer.discarded().seq(b']', SliceLexer::ws_peek, |_, lexer| {
                let value = value(lexer, depth + 1, keep)?;
                if keep {
                    values.try_push(value)?;
                }
                Ok::<_, Failure>(())
            })?;
            Json::Array(values)
        }
        b'{' => {
            let mut members = Vec::new();
            lexer.discarded().seq(b'}', SliceLexer::ws_peek, |_, lexer| {
                let key = string(lexer).ok_or(Failure::Syntax)?;
                lexer.expect(SliceLexer::ws_peek, b':').ok_or(Failure::Syntax)?;
                let key = if key.starts_with(b"_") { CUSTOM_ATTRIBUTE.as_bytes() } else { key };
                let key = KEYS.iter().find(|known| keep && known.as_bytes() == key);
                let value = value(lexer, depth + 1, key.is_some())?;
                if let Some(&key) = key {
                    match members.iter_mut().find(|(name, _)| *name == key) {
                        Some((_, earlier)) => *earlier = value,
                        None => members.try_push((key, value))?,
                    }
                }
                Ok::<_, Failure>(())
            })?;
            Json::Object(members)
        }
        _ => lexer.null_or_bool().ok_or(Failure::Syntax)?.map_or(Json::Null, Json::Bool),
    })
}

fn string<'a>(lexer: &mut SliceLexer<'a>) -> Option<&'a [u8]> {
    let start = lexer.as_slice().strip_prefix(b"\"")?;
    lexer.discarded().str_ignore().ok()?;
    Some(&start[..start.len() - lexer.as_slice().len() - 1])
}

fn number(lexer: &mut SliceLexer) -> Option<f64> {
    let start = lexer.as_slice();
    lexer.num_ignore().validate().ok()?;
    Some(decimal::parse(&start[..start.len() - lexer.as_slice().len()], 0)?.value)
}
