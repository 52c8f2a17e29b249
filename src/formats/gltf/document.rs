//! A glTF's JSON and binary chunk, and checked access to the items that refer to each other by index.

use super::json::Json;
use crate::error::{Code, Error, Result};
use crate::formats::bad_file;
use crate::formats::scalar::{u32_at, whole};

/// The beginnings of the names of extensions that are read, or that leave the geometry alone.
const HARMLESS_EXTENSIONS: &[&str] = &[
    "KHR_draco_mesh_compression",
    "EXT_meshopt_compression",
    "KHR_meshopt_compression",
    "KHR_mesh_quantization",
    "EXT_mesh_gpu_instancing",
    "KHR_materials_",
    "KHR_texture_",
    "EXT_texture_",
    "MSFT_texture_",
    "KHR_lights_",
    "EXT_lights_",
    "KHR_techniques_webgl",
    "KHR_animation_pointer",
    "KHR_xmp",
];

pub struct Document<'a> {
    root: Json<'a>,
    pub binary_chunk: Option<&'a [u8]>,
}

impl<'a> Document<'a> {
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        let document = match bytes {
            [b'g', b'l', b'T', b'F', ..] => Self::parse_glb(bytes)?,
            _ => Self { root: Json::parse(bytes, 0)?, binary_chunk: None },
        };
        match document.root.get("asset").get("version") {
            Json::String([b'2'] | [b'2', b'.', ..]) | Json::Number(2.0) => {}
            // glTF 1 need not state its version, but keeps its meshes by name.
            Json::Null if !matches!(document.root.get("meshes"), Json::Object(_)) => {
                return Err(bad_file("the file is JSON, but not glTF: it has no asset.version"));
            }
            _ => return Err(other_version()),
        }
        for extension in document.root.get("extensionsRequired").array() {
            if !HARMLESS_EXTENSIONS.iter().any(|known| extension.raw().starts_with(known.as_bytes())) {
                let message = format!("the glTF requires the extension {}, which is not read", extension.name()?);
                return Err(Error::new(Code::Unsupported, message));
            }
        }
        Ok(document)
    }

    fn parse_glb(bytes: &'a [u8]) -> Result<Self> {
        const HEADER_BYTES: usize = 12;
        const CHUNK_HEADER_BYTES: usize = 8;
        let cut_off = || bad_file(format!("byte {}: the GLB is cut off", bytes.len()));
        let header = bytes.get(..HEADER_BYTES).ok_or_else(cut_off)?;
        if u32_at(header, 4) != 2 {
            return Err(other_version());
        }
        let length = u32_at(header, 8) as usize;
        if length > bytes.len() {
            return Err(cut_off());
        }
        let (mut root, mut binary_chunk) = (None, None);
        let mut at = HEADER_BYTES;
        while at + CHUNK_HEADER_BYTES <= length {
            let start = at + CHUNK_HEADER_BYTES;
            let chunk = bytes[start..].get(..u32_at(bytes, at) as usize).ok_or_else(cut_off)?;
            match &bytes[at + 4..start] {
                b"JSON" if root.is_none() => root = Some(Json::parse(chunk, start)?),
                b"BIN\0" if binary_chunk.is_none() => binary_chunk = Some(chunk),
                _ => {}
            }
            at = start + chunk.len();
        }
        Ok(Self { root: root.ok_or_else(|| bad_file("byte 12: the GLB has no JSON chunk"))?, binary_chunk })
    }

    pub fn root(&'a self) -> Item<'a> {
        Item { document: self, json: &self.root, list: "", index: 0 }
    }

    pub fn count(&self, list: &str) -> usize {
        self.root.get(list).array().len()
    }
}

fn other_version() -> Error {
    Error::new(Code::Unsupported, "the file is glTF 1 or another version than 2; convert it to glTF 2")
}

/// An entry of one of the top-level lists, or something inside one. It knows its place, for messages.
#[derive(Clone, Copy)]
pub struct Item<'a> {
    document: &'a Document<'a>,
    pub json: &'a Json<'a>,
    list: &'static str,
    pub index: usize,
}

impl<'a> Item<'a> {
    pub fn get(&self, key: &str) -> &'a Json<'a> {
        self.json.get(key)
    }

    pub fn inner(&self, json: &'a Json<'a>) -> Self {
        Self { json, ..*self }
    }

    pub fn child(&self, key: &str) -> Self {
        self.inner(self.get(key))
    }

    pub fn extension(&self, name: &str) -> Option<Self> {
        Some(self.child("extensions").child(name)).filter(|extension| !extension.json.is_null())
    }

    pub fn integer(&self, key: &str) -> Result<usize> {
        integer(self.get(key)).ok_or_else(|| self.invalid(key))
    }

    pub fn integer_or(&self, key: &str, default: usize) -> Result<usize> {
        if self.get(key).is_null() { Ok(default) } else { self.integer(key) }
    }

    /// Overwrites `numbers` if the member is present, and tells whether it is.
    pub fn read_numbers(&self, key: &str, numbers: &mut [f64]) -> Result<bool> {
        let member = self.get(key);
        if member.is_null() {
            return Ok(false);
        }
        for (place, number) in numbers.iter_mut().enumerate() {
            let Some(Json::Number(value)) = member.array().get(place) else { return Err(self.invalid(key)) };
            *number = *value;
        }
        Ok(true)
    }

    /// The entry of `list` that `index` names.
    pub fn resolve(&self, index: &Json, list: &'static str) -> Result<Self> {
        let entry = integer(index).and_then(|index| self.entry(list, index));
        entry.ok_or_else(|| self.error(&format!("an index into {list} is missing or out of range")))
    }

    pub fn entry(&self, list: &'static str, index: usize) -> Option<Self> {
        Some(Self { document: self.document, json: self.document.root.get(list).array().get(index)?, list, index })
    }

    /// The entry of `list` that the member `key` names, if there is such a member.
    pub fn follow(&self, key: &str, list: &'static str) -> Result<Option<Self>> {
        let index = self.get(key);
        if index.is_null() { Ok(None) } else { self.resolve(index, list).map(Some) }
    }

    #[cold]
    pub fn invalid(&self, key: &str) -> Error {
        self.error(&format!("{key} is missing or not valid"))
    }

    #[cold]
    pub fn error(&self, message: &str) -> Error {
        bad_file(match self.list {
            "" => format!("glTF: {message}"),
            list => format!("glTF {list}[{}]: {message}", self.index),
        })
    }
}

fn integer(json: &Json) -> Option<usize> {
    let Json::Number(number) = json else { return None };
    Some(whole(*number)? as usize)
}
