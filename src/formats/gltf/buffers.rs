//! The bytes of the buffer views that a plan lists, from the GLB, from data URIs or from other files.

use std::borrow::Cow;
use std::ops::Range;

use super::document::{Document, Item, ViewItem};
use super::{data_uri, meshopt, schema};
use crate::error::{Code, Error, Result};
use crate::formats::{MAX_EXTERNAL_BUFFERS, limits, text};
use crate::memory::{self, TryGrow};

pub struct Buffers<'a> {
    /// The file's buffers, and after them one for each decompressed view.
    stores: Vec<Option<Cow<'a, [u8]>>>,
    /// Each loaded view's store and range, which has the view's declared length.
    views: Vec<(usize, Range<usize>)>,
}

impl<'a> Buffers<'a> {
    pub fn load(document: &'a Document<'a>, views: &[ViewItem<'a>], files: &'a [(String, Vec<u8>)]) -> Result<Self> {
        let mut stores = memory::filled(None, document.root.buffers.len())?;
        let mut ranges = memory::filled((0, 0..0), document.root.buffer_views.len())?;
        for &view in views {
            let compression = meshopt::compression(view);
            let (offset, length) = match compression {
                Some(stored) => (stored.json.byte_offset, stored.json.byte_length),
                None => (view.json.byte_offset, view.json.byte_length),
            };
            let buffer = buffer_of(view)?;
            let bytes = match &mut stores[buffer.index] {
                Some(bytes) => bytes,
                empty => empty.insert(load_buffer(document, buffer, files)?),
            };
            let start = view.integer_or(offset, "byteOffset", 0)?;
            let range = start..start.saturating_add(view.integer(length, "byteLength")?);
            let Some(bytes) = bytes.get(range.clone()) else {
                return Err(view.error(&format!("byte {}: its buffer is cut off or too short", bytes.len())));
            };
            ranges[view.index] = (buffer.index, range);
            if let Some(compression) = compression {
                let (decoded, length) =
                    (meshopt::decode(compression, bytes)?, view.integer(view.json.byte_length, "byteLength")?);
                if decoded.len() < length {
                    return Err(view.invalid("byteLength"));
                }
                ranges[view.index] = (stores.len(), 0..length);
                stores.try_push(Some(Cow::Owned(decoded)))?;
            }
        }
        Ok(Self { stores, views: ranges })
    }

    /// `view` must be among those that were loaded.
    pub fn view(&self, view: ViewItem) -> &[u8] {
        let (store, range) = &self.views[view.index];
        &self.stores[*store].as_deref().unwrap_or_default()[range.clone()]
    }
}

pub fn external_uris(document: &Document, views: &[ViewItem]) -> Result<Vec<String>> {
    let mut is_seen = memory::filled(false, document.root.buffers.len())?;
    let (mut uris, mut count) = (Vec::new(), 0);
    for &view in views {
        let buffer = buffer_of(view)?;
        let uri = buffer.json.uri.keyword();
        if !std::mem::replace(&mut is_seen[buffer.index], true) && !uri.is_empty() && !data_uri::is_one(uri) {
            count += 1;
            limits::check(count, MAX_EXTERNAL_BUFFERS, "external buffers")?;
            let uri = memory::string(&buffer.json.uri.text()?)?;
            if !uris.contains(&uri) {
                uris.try_push(uri)?;
            }
        }
    }
    Ok(uris)
}

/// A compressed view's own buffer is only a fallback, and often holds nothing.
fn buffer_of<'a>(view: ViewItem<'a>) -> Result<Item<'a, schema::Buffer<'a>>> {
    view.resolve(meshopt::compression(view).map_or(view.json.buffer, |stored| stored.json.buffer))
}

fn load_buffer<'a>(
    document: &Document<'a>,
    buffer: Item<schema::Buffer>,
    files: &'a [(String, Vec<u8>)],
) -> Result<Cow<'a, [u8]>> {
    let uri = buffer.json.uri.text()?;
    if uri.is_empty() {
        let chunk = document.binary_chunk.map(Cow::Borrowed);
        return chunk.ok_or_else(|| buffer.error("it has no uri, and there is no GLB chunk for it"));
    }
    if data_uri::is_one(&uri) {
        return data_uri::decode(&uri)?.map(Cow::Owned).ok_or_else(|| buffer.error("its data URI is not valid"));
    }
    match files.iter().find(|(name, _)| *name == uri) {
        Some((_, bytes)) => Ok(Cow::Borrowed(bytes)),
        None => {
            let name = text::name(uri.as_bytes())?;
            Err(Error::new(Code::FetchFailed, format!("the glTF needs the file \"{name}\", which is missing")))
        }
    }
}
