//! An image on its way into a scene.

use std::rc::{Rc, Weak};

use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;
use web_sys::ImageBitmap;

use super::scene::SceneCore;
use super::transfer::array;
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

    /// One that has no colours.
    pub fn of_alpha(width: u32, height: u32, alpha: &Uint8Array) -> Result<ImageCore> {
        Ok(Self(Rc::new(Image { width, height, alpha: array(alpha)?, pixels: Box::new(()) })))
    }

    pub fn downgrade(&self) -> WeakImage {
        WeakImage(Rc::downgrade(&self.0))
    }
}

impl From<ImageCore> for Rc<Image> {
    fn from(image: ImageCore) -> Self {
        image.0
    }
}

/// Finds an image again for as long as some object shows it.
#[wasm_bindgen]
pub struct WeakImage(Weak<Image>);

#[wasm_bindgen]
impl WeakImage {
    pub fn upgrade(&self) -> Option<ImageCore> {
        self.0.upgrade().map(ImageCore)
    }
}

#[wasm_bindgen]
impl SceneCore {
    pub fn set_texture(&self, object: u32, image: Option<ImageCore>) -> Result<()> {
        self.scene.borrow_mut().set_texture(object, image.map(Rc::from))
    }
}
