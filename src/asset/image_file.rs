//! A model's images before they are decoded. They stay out of the stream, and reach the page as bitmaps.

use std::ops::Range;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ImageData {
    Embedded(Vec<u8>),
    /// As the model writes it, with the part of that file where it is not the whole.
    External(String, Option<Range<usize>>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ImageFile {
    /// The `Texture::source` that it is for. Of several for one, the first that can be decoded counts.
    pub source: u32,
    /// For messages.
    pub name: String,
    pub data: ImageData,
}
