//! The materials of another renderer, as far as they decide what is there to pick.

use std::rc::Rc;

use wasm_bindgen::prelude::*;

use super::image::ImageCore;
use super::records::{Side, planes};
use super::scene::SceneCore;
use crate::error::Result;
use crate::material::{AlphaMode, HostRules, Material, Materials, Sampler, Texture, Wrap};
use crate::memory::TryGrow;

/// It is filled first, and then given to objects.
#[wasm_bindgen]
#[derive(Default)]
pub struct HostMaterials(Materials);

#[wasm_bindgen]
impl HostMaterials {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn push(
        &mut self,
        side: Side,
        cutoff: f32,
        opacity: f32,
        has_vertex_alpha: bool,
        clip: &[f64],
        clip_intersection: &[f64],
    ) -> Result<()> {
        let (clip, clip_intersection) = (planes(clip), planes(clip_intersection));
        let rules = HostRules { side: side.into(), second_alpha: None, has_vertex_alpha, clip, clip_intersection };
        let (color, alpha_mode) = ([1.0, 1.0, 1.0, opacity], AlphaMode::Mask(cutoff));
        self.list().try_push(Material { color, alpha_mode, host: Some(Box::new(rules)), ..Material::PLAIN })
    }

    /// Gives the last material a factor of its alpha, of two at most. It takes the image over.
    pub fn add_alpha(
        &mut self,
        image: ImageCore,
        rows: &[f32],
        across: usize,
        down: usize,
        nearest: bool,
        second_uv: bool,
    ) {
        let wrap = |number| [Wrap::Repeat, Wrap::Clamp, Wrap::Mirror].get(number).copied().unwrap_or(Wrap::Clamp);
        let (sampler, rows) = (Sampler { wrap: [wrap(across), wrap(down)], nearest }, rows.as_chunks().0);
        let texture =
            Texture { source: 0, image: Some(image.into()), sampler, second_uv, transform: [rows[0], rows[1]] };
        if let Some(Material { alpha_texture, host: Some(rules), .. }) = self.list().last_mut() {
            *(if alpha_texture.is_none() { alpha_texture } else { &mut rules.second_alpha }) = Some(texture);
        }
    }

    fn list(&mut self) -> &mut Vec<Material> {
        Rc::get_mut(&mut self.0).expect("no object has it yet")
    }
}

#[wasm_bindgen]
impl SceneCore {
    /// An empty list takes the object's away.
    pub fn set_materials(&self, object: u32, list: &HostMaterials) -> Result<()> {
        self.scene.borrow_mut().set_materials(object, (!list.0.is_empty()).then(|| list.0.clone()))
    }
}
