//! The page's side of a load.

use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;

use super::records::StateRecord;
use super::scene::SceneCore;
use crate::asset::Receiver;
use crate::error::Result;

#[wasm_bindgen]
#[derive(Default)]
pub struct AssetReceiver(Receiver);

#[wasm_bindgen]
impl AssetReceiver {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn receive(&mut self, bytes: &Uint8Array) -> Result<()> {
        self.0.receive(bytes.length() as usize, &mut |offset, target| {
            bytes.subarray(offset as u32, (offset + target.len()) as u32).copy_to(target);
        })
    }

    pub fn take_warnings(&mut self) -> Vec<String> {
        self.0.take_warnings()
    }

    /// Returns the first id and the one after the last. `state` is that of a caller's own arrays.
    pub fn add_to(&mut self, scene: &SceneCore, state: Option<StateRecord>) -> Result<Vec<u32>> {
        let state = state.map(|state| state.read()).transpose()?;
        let ids = self.0.finish().add_to(&mut scene.scene.borrow_mut(), state)?;
        Ok(vec![ids.start, ids.end])
    }
}
