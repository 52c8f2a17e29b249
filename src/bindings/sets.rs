//! `Scene`'s calls on sets, and on points of triangles.

use js_sys::Float64Array;
use wasm_bindgen::prelude::*;

use super::jobs::AnchorRecord;
use super::records::{SetRecord, vector};
use super::scene::SceneCore;
use crate::error::{Code, Error, Result};
use crate::query::{self, Anchor};

#[wasm_bindgen]
extern "C" {
    /// A `Float64Array` whose making may fail.
    #[wasm_bindgen(extends = Float64Array, js_name = Float64Array)]
    type Doubles;
    #[wasm_bindgen(constructor, catch, js_class = "Float64Array")]
    fn new(length: u32) -> std::result::Result<Doubles, JsValue>;
}

#[wasm_bindgen]
impl SceneCore {
    pub fn union(&self, a: &SetRecord, b: &SetRecord) -> Result<SetRecord> {
        let scene = self.scene.borrow();
        Ok((&a.read(&scene)?.union(&b.read(&scene)?)?).into())
    }

    pub fn difference(&self, a: &SetRecord, b: &SetRecord) -> Result<SetRecord> {
        let scene = self.scene.borrow();
        Ok((&a.read(&scene)?.difference(&b.read(&scene)?)?).into())
    }

    pub fn intersection(&self, a: &SetRecord, b: &SetRecord) -> Result<SetRecord> {
        let scene = self.scene.borrow();
        Ok((&a.read(&scene)?.intersection(&b.read(&scene)?)?).into())
    }

    /// `rings` is whole, or infinite.
    pub fn expand(&self, set: &SetRecord, rings: f64) -> Result<SetRecord> {
        let scene = self.scene.borrow();
        Ok((&query::expand(&scene, &set.read(&scene)?, rings as i32)?).into())
    }

    pub fn corners(&self, set: &SetRecord) -> Result<Float64Array> {
        let scene = self.scene.borrow();
        let set = set.read(&scene)?;
        let length = (set.triangle_count() as u32).checked_mul(9);
        let Some(all) = length.and_then(|length| Doubles::new(length).ok()) else {
            return Err(Error::new(Code::TooLarge, "there is not enough memory for the corners of this set"));
        };
        let mut start = 0;
        query::corners(&scene, &set, &mut |batch| {
            let end = start + batch.len() as u32 * 9;
            all.subarray(std::mem::replace(&mut start, end), end).copy_from(bytemuck::cast_slice(batch));
        })?;
        Ok(all.into())
    }

    pub fn point_at(&self, anchor: &AnchorRecord) -> Result<Vec<f64>> {
        let Anchor { object, triangle, weights } = anchor.read();
        query::point_at(&self.scene.borrow(), object, triangle, weights).map(vector)
    }
}
