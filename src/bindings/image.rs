//! An image on its way into a scene. `js/images.ts` makes it.

use std::rc::Rc;

use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;
use web_sys::ImageBitmap;

use super::records::array;
use crate::error::Result;
use crate::material::Image;
use crate::render::Bitmap;

/// A call that takes it by value frees it.
#[wasm_bindgen]
pub struct ImageCore(Rc<Image>);

#[wasm_bindgen]
impl ImageCore {
    /// Takes the bitmap over. `alpha` has a byte for each pixel, or none.
    #[wasm_bindgen(constructor)]
    pub fn new(bitmap: ImageBitmap, alpha: &Uint8Array) -> Result<ImageCore> {
        let (width, height, pixels) = (bitmap.width(), bitmap.height(), Box::new(Bitmap(bitmap)));
        Ok(Self(Rc::new(Image { width, height, alpha: array(alpha)?, pixels })))
    }
}

impl From<ImageCore> for Rc<Image> {
    fn from(image: ImageCore) -> Self {
        image.0
    }
}
