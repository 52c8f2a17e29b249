//! A model's images before they are decoded. They stay out of the stream, and reach the page as bitmaps.

use std::ops::Range;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ImageData {
    Embedded(Vec<u8>),
    /// As the model writes it, with the part of that file where it is not the whole.
    External(String, Option<Range<usize>>),
}

/// What the decoder makes of an image that is not shown as it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Treatment {
    /// On an sRGB colour, which shows where it is transparent.
    LayOn([u8; 3]),
    /// For an alpha map: one channel gives the opacity, from the first of `range` at 0 to the second at 255.
    Opacity { channel: u8, range: [u8; 2] },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ImageFile {
    /// The `Texture::source` that it is for. Of several for one, the first that can be decoded counts.
    pub source: u32,
    /// For messages.
    pub name: String,
    pub data: ImageData,
    pub treatment: Option<Treatment>,
}
