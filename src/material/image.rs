//! A decoded image. Its colours stay with the browser; only what a query needs is in this module's memory.

use std::any::Any;

#[derive(Debug)]
pub struct Image {
    pub width: u32,
    pub height: u32,
    /// A byte a pixel, from the top left. Empty where it is opaque, or no material asks.
    pub alpha: Vec<u8>,
    /// What the renderer uploads, also after a lost context: a `render::Bitmap`.
    pub pixels: Box<dyn Any>,
}

impl PartialEq for Image {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}
