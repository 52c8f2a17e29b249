//! The bytes of the buffer views that a plan lists, from the GLB, from data URIs or from other files.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Range;

use super::document::{Document, Item, ViewItem};
use super::fault::Fault;
use super::{data_uri, meshopt, schema};
use crate::error::{Code, Error, Result};
use crate::formats::{MAX_EXTERNAL_BUFFERS, limits, text};
use crate::memory::{self, TryGrow};

/// By their URIs.
type Files<'a> = HashMap<Cow<'a, str>, &'a [u8]>;

pub struct Buffers<'a> {
    document: &'a Document<'a>,
    files: Files<'a>,
    /// The file's buffers, and after them one for each decompressed view.
    stores: Vec<Option<Cow<'a, [u8]>>>,
    /// Each loaded view's store and range, which has the view's declared length.
    views: Vec<Option<(usize, Range<usize>)>>,
}

impl<'a> Buffers<'a> {
    pub fn load(document: &'a Document<'a>, views: &[ViewItem<'a>], given: &'a [(String, Vec<u8>)]) -> Result<Self> {
        let mut files = Files::new();
        for (uri, bytes) in given {
            add_file(&mut files, Cow::Borrowed(uri), bytes)?;
        }
        let stores = memory::filled(None, document.root.buffers.len())?;
        let mut buffers =
            Self { document, files, stores, views: memory::filled(None, document.root.buffer_views.len())? };
        views.iter().try_for_each(|&view| buffers.add(view)).map(|()| buffers)
    }

    /// Those that cannot be had are left out.
    pub fn add_optional(&mut self, views: &[ViewItem<'a>], fault: &mut Fault) {
        for &view in views {
            fault.unless(self.add(view));
        }
    }

    pub fn add(&mut self, view: ViewItem<'a>) -> Result<()> {
        if self.has(view) {
            return Ok(());
        }
        let (buffer, range) = (buffer_of(view)?, stored_range(view)?);
        let bytes = match &mut self.stores[buffer.index] {
            Some(bytes) => bytes,
            // One that fails stays empty, so that it is not decoded again for each of its views.
            empty => {
                let store = empty.insert(Cow::Borrowed(&[]));
                *store = load_buffer(self.document, buffer, &self.files)?;
                store
            }
        };
        let Some(bytes) = bytes.get(range.clone()) else {
            return Err(view.error(&format!("byte {}: its buffer is cut off or too short", bytes.len())));
        };
        let mut place = (buffer.index, range);
        if let Some(compression) = meshopt::compression(view) {
            let (decoded, length) =
                (meshopt::decode(compression, bytes)?, view.integer(view.json.byte_length, "byteLength")?);
            if decoded.len() < length {
                return Err(view.invalid("byteLength"));
            }
            place = (self.stores.len(), 0..length);
            self.stores.try_push(Some(Cow::Owned(decoded)))?;
        }
        self.views[view.index] = Some(place);
        Ok(())
    }

    pub fn has(&self, view: ViewItem) -> bool {
        self.views[view.index].is_some()
    }

    /// `view` must be among those that were loaded.
    pub fn view(&self, view: ViewItem) -> &[u8] {
        let Some((store, range)) = &self.views[view.index] else { return &[] };
        &self.stores[*store].as_deref().unwrap_or_default()[range.clone()]
    }

    /// The file that holds a view and where in it, if that file has not been fetched.
    pub fn unfetched(&self, view: ViewItem<'a>) -> Result<Option<(String, Range<usize>)>> {
        let buffer = buffer_of(view)?.json;
        if !is_external(buffer) {
            return Ok(None);
        }
        let uri = buffer.uri.text()?;
        let is_fetched = self.files.contains_key(&*uri);
        (!is_fetched).then(|| Ok((memory::string(&uri)?, stored_range(view)?))).transpose()
    }
}

fn stored_range(view: ViewItem) -> Result<Range<usize>> {
    let (offset, length) = match meshopt::compression(view) {
        Some(stored) => (stored.json.byte_offset, stored.json.byte_length),
        None => (view.json.byte_offset, view.json.byte_length),
    };
    let start = view.integer_or(offset, "byteOffset", 0)?;
    Ok(start..start.saturating_add(view.integer(length, "byteLength")?))
}

pub fn is_external(buffer: &schema::Buffer) -> bool {
    !buffer.uri.keyword().is_empty() && !data_uri::is_one(buffer.uri.keyword())
}

/// Returns whether the URI is new.
fn add_file<'a>(files: &mut Files<'a>, uri: Cow<'a, str>, bytes: &'a [u8]) -> Result<bool> {
    files.try_reserve(1).map_err(|_| memory::out_of_memory())?;
    Ok(files.insert(uri, bytes).is_none())
}

/// Each once, and none of `known`.
pub fn external_uris(document: &Document, views: &[ViewItem], known: &[String]) -> Result<Vec<String>> {
    let mut is_seen = memory::filled(false, document.root.buffers.len())?;
    let (mut uris, mut listed, mut count) = (Vec::new(), Files::new(), 0);
    for uri in known {
        add_file(&mut listed, Cow::Borrowed(uri), &[])?;
    }
    for &view in views {
        let buffer = buffer_of(view)?;
        if !std::mem::replace(&mut is_seen[buffer.index], true) && is_external(buffer.json) {
            count += 1;
            limits::check(count, MAX_EXTERNAL_BUFFERS, "external buffers")?;
            let uri = buffer.json.uri.text()?;
            let copy = memory::string(&uri)?;
            if add_file(&mut listed, uri, &[])? {
                uris.try_push(copy)?;
            }
        }
    }
    Ok(uris)
}

/// A compressed view's own buffer is only a fallback, and often holds nothing.
pub fn buffer_of<'a>(view: ViewItem<'a>) -> Result<Item<'a, schema::Buffer<'a>>> {
    view.resolve(meshopt::compression(view).map_or(view.json.buffer, |stored| stored.json.buffer))
}

fn load_buffer<'a>(document: &Document<'a>, buffer: Item<schema::Buffer>, files: &Files<'a>) -> Result<Cow<'a, [u8]>> {
    let uri = buffer.json.uri.text()?;
    if uri.is_empty() {
        let chunk = document.binary_chunk.map(Cow::Borrowed);
        return chunk.ok_or_else(|| buffer.error("it has no uri, and there is no GLB chunk for it"));
    }
    if data_uri::is_one(&uri) {
        return data_uri::decode(&uri)?.map(Cow::Owned).ok_or_else(|| buffer.error("its data URI is not valid"));
    }
    match files.get(&*uri) {
        Some(&bytes) => Ok(Cow::Borrowed(bytes)),
        None => {
            let name = text::name(uri.as_bytes())?;
            Err(Error::new(Code::FetchFailed, format!("the glTF needs the file \"{name}\", which is missing")))
        }
    }
}
