//! A parsed glTF, and checked access to the items that refer to each other by index.

use super::container::{Container, other_version};
use super::extensions;
use super::json::{self, Value};
use super::schema::{self, Root};
use crate::error::{Error, Result};
use crate::formats::bad_file;

pub struct Document<'a> {
    pub root: Root<'a>,
    pub binary_chunk: Option<&'a [u8]>,
}

impl<'a> Document<'a> {
    pub fn parse(container: &'a Container) -> Result<Self> {
        let root: Root = json::parse(&container.json, container.json_offset)?;
        let version = root.asset.version;
        // glTF 1 need not state its version, but keeps its meshes by name.
        if version.is_absent() && !json::parse::<schema::Outline>(&container.json, 0)?.meshes.0.starts_with('{') {
            return Err(bad_file("the file is JSON, but not glTF: it has no asset.version"));
        }
        if version.keyword().split('.').next() != Some("2") && version.number() != Some(2.0) {
            return Err(other_version());
        }
        extensions::check_required(&root)?;
        Ok(Self { root, binary_chunk: container.binary_chunk })
    }

    pub fn top(&'a self) -> Item<'a, Root<'a>> {
        Item { root: &self.root, json: &self.root, list: "", index: 0 }
    }
}

/// What one of the top-level lists holds.
pub trait Listed<'a>: Sized {
    const LIST: &'static str;
    fn all(root: &'a Root<'a>) -> &'a [Self];
}

macro_rules! listed {
    ($($type:ident in $field:ident as $name:literal,)*) => {$(
        impl<'a> Listed<'a> for schema::$type<'a> {
            const LIST: &'static str = $name;

            fn all(root: &'a Root<'a>) -> &'a [Self] {
                &root.$field
            }
        }
    )*};
}

listed! {
    Scene in scenes as "scenes",
    Node in nodes as "nodes",
    Mesh in meshes as "meshes",
    Skin in skins as "skins",
    Material in materials as "materials",
    Texture in textures as "textures",
    Image in images as "images",
    Sampler in samplers as "samplers",
    Accessor in accessors as "accessors",
    BufferView in buffer_views as "bufferViews",
    Buffer in buffers as "buffers",
}

/// An entry of one of the top-level lists, or something inside one. It knows which, for messages.
pub struct Item<'a, T> {
    root: &'a Root<'a>,
    pub json: &'a T,
    list: &'static str,
    pub index: usize,
}

impl<T> Clone for Item<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Item<'_, T> {}

impl<'a, T> Item<'a, T> {
    pub fn inner<U>(&self, json: &'a U) -> Item<'a, U> {
        Item { root: self.root, json, list: self.list, index: self.index }
    }

    pub fn integer(&self, value: Value, key: &str) -> Result<usize> {
        value.integer().ok_or_else(|| self.invalid(key))
    }

    pub fn integer_or(&self, value: Value, key: &str, default: usize) -> Result<usize> {
        if value.is_absent() { Ok(default) } else { self.integer(value, key) }
    }

    /// None where the member is absent.
    pub fn numbers<const N: usize>(&self, list: &Option<Vec<Value>>, key: &str) -> Result<Option<[f64; N]>> {
        let Some(list) = list else { return Ok(None) };
        let mut numbers = [0.0; N];
        for (index, number) in numbers.iter_mut().enumerate() {
            *number = list.get(index).and_then(|value| value.number()).ok_or_else(|| self.invalid(key))?;
        }
        Ok(Some(numbers))
    }

    pub fn entry<U: Listed<'a>>(&self, index: usize) -> Option<Item<'a, U>> {
        Some(Item { root: self.root, json: U::all(self.root).get(index)?, list: U::LIST, index })
    }

    /// The entry that `index` names.
    pub fn resolve<U: Listed<'a>>(&self, index: Value) -> Result<Item<'a, U>> {
        let entry = index.integer().and_then(|index| self.entry(index));
        entry.ok_or_else(|| self.error(&["an index into ", U::LIST, " is missing or out of range"].concat()))
    }

    /// As `resolve`, for a member that may be absent.
    pub fn follow<U: Listed<'a>>(&self, index: Value) -> Result<Option<Item<'a, U>>> {
        if index.is_absent() { Ok(None) } else { self.resolve(index).map(Some) }
    }

    pub fn invalid(&self, key: &str) -> Error {
        self.error(&[key, " is missing or not valid"].concat())
    }

    pub fn error(&self, message: &str) -> Error {
        error_in(self.list, self.index, message)
    }
}

#[cold]
fn error_in(list: &str, index: usize, message: &str) -> Error {
    bad_file(match list {
        "" => format!("glTF: {message}"),
        list => format!("glTF {list}[{index}]: {message}"),
    })
}

pub type ViewItem<'a> = Item<'a, schema::BufferView<'a>>;
pub type NodeItem<'a> = Item<'a, schema::Node<'a>>;
