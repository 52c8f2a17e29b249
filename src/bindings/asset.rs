//! The page's side of a load.

use std::rc::Rc;

use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;

use super::image::ImageCore;
use super::records::StateRecord;
use super::scene::SceneCore;
use crate::asset::{AssetImport, Receiver};
use crate::error::Result;
use crate::material::Image;
use crate::memory::TryGrow;

#[wasm_bindgen]
#[derive(Default)]
pub struct AssetReceiver {
    receiver: Receiver,
    images: Vec<Option<Rc<Image>>>,
    import: Option<AssetImport>,
}

#[wasm_bindgen]
impl AssetReceiver {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn receive(&mut self, bytes: &Uint8Array) -> Result<()> {
        self.receiver.receive(bytes.length() as usize, &mut |offset, target| {
            bytes.subarray(offset as u32, (offset + target.len()) as u32).copy_to(target);
        })
    }

    pub fn add_image(&mut self, source: usize, image: ImageCore) -> Result<()> {
        while self.images.len() <= source {
            self.images.try_push(None)?;
        }
        self.images[source] = Some(image.into());
        Ok(())
    }

    pub fn take_warnings(&mut self) -> Vec<String> {
        self.receiver.take_warnings()
    }

    /// For when the stream has ended. `state` is that of a caller's own arrays.
    pub fn finish(&mut self, state: Option<StateRecord>, follows_sides: bool) -> Result<()> {
        let state = state.map(|state| state.read()).transpose()?;
        let import = self.import.insert(AssetImport::new(self.receiver.finish(), state)?);
        (import.images, import.follows_sides) = (std::mem::take(&mut self.images), follows_sides);
        Ok(())
    }

    /// Call it after `finish`, for as long as it returns true. It leaves the scene's objects as they are.
    pub fn step(&mut self, scene: &SceneCore) -> Result<bool> {
        self.import.as_mut().expect("the stream has ended").step(&mut scene.scene.borrow_mut())
    }

    /// Returns the first id and the one after the last.
    pub fn join(&mut self, scene: &SceneCore) -> Result<Vec<u32>> {
        let ids = self.import.take().expect("the stream has ended").join(&mut scene.scene.borrow_mut())?;
        Ok(vec![ids.start, ids.end])
    }
}
