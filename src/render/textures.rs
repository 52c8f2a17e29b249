//! The images on the GPU.

use std::rc::{Rc, Weak};

use wasm_bindgen::prelude::*;
use web_sys::WebGlTexture;

use super::Bitmap;
use super::attributes::UVS;
use super::gl::{self, Gl, Owned};
use super::upload_budget::UploadBudget;
use crate::error::Result;
use crate::material::{Image, Material, Texture, Wrap};
use crate::memory::{self, TryGrow};
use crate::scene::Stored;

/// Of `EXT_texture_filter_anisotropic`.
const MAX_ANISOTROPY: u32 = 0x84fe;
/// Its place in `Material::textures`.
const ALPHA_MAP: usize = 1;

#[wasm_bindgen]
extern "C" {
    type OffscreenCanvas;
    type Context2d;

    #[wasm_bindgen(constructor)]
    fn new(width: u32, height: u32) -> OffscreenCanvas;
    #[wasm_bindgen(method, js_name = getContext)]
    fn context(this: &OffscreenCanvas, kind: &str) -> Option<Context2d>;
    #[wasm_bindgen(method, setter = imageSmoothingQuality)]
    fn set_quality(this: &Context2d, quality: &str);
    #[wasm_bindgen(method, catch, js_name = drawImage)]
    fn draw(
        this: &Context2d,
        image: &JsValue,
        x: u32,
        y: u32,
        width: u32,
        height: u32,
    ) -> std::result::Result<(), JsValue>;
    #[wasm_bindgen(method, catch, js_name = getImageData)]
    fn pixels(this: &Context2d, x: u32, y: u32, width: u32, height: u32) -> std::result::Result<JsValue, JsValue>;
}

struct GpuImage {
    /// It keeps the address from being used again, but not the pixels alive.
    image: Weak<Image>,
    is_alpha: bool,
    is_anisotropic: bool,
    texture: Owned<WebGlTexture>,
}

/// Ascending by the images' addresses.
#[derive(Default)]
pub struct Textures(Vec<GpuImage>);

/// Those that have something to show, each in its place.
pub fn maps_of(material: &Material) -> [Option<(&Texture, &Rc<Image>)>; 3] {
    let mut maps = material.textures().map(|texture| texture.and_then(|it| Some((it, it.image.as_ref()?))));
    maps[ALPHA_MAP].take_if(|(_, image)| image.alpha.is_empty());
    maps
}

/// Whether two objects of one material each can share a call. All else about a material is in its object's record.
pub fn have_same_maps(one: Stored, other: Stored) -> bool {
    let [own, others] = [one, other].map(|it| it.object.material(0).map(Material::textures));
    own == others
        && UVS.iter().all(|set| set.attribute_of(one.shape).is_some() == set.attribute_of(other.shape).is_some())
}

impl Textures {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn drop_unused(&mut self) {
        self.0.retain(|held| held.image.strong_count() > 0);
    }

    /// Returns whether all their images are there.
    pub fn upload(
        &mut self,
        gl: &Gl,
        materials: &[Material],
        is_urgent: bool,
        budget: &mut UploadBudget,
    ) -> Result<bool> {
        for (place, map) in materials.iter().flat_map(|material| maps_of(material).into_iter().enumerate()) {
            let Some((_, image)) = map else { continue };
            let Err(at) = self.find(image, place) else { continue };
            if budget.bytes_left == 0 && !is_urgent {
                budget.unfinished = true;
                return Ok(false);
            }
            let is_alpha = place == ALPHA_MAP;
            // A mask must be filtered as a pick filters it.
            let is_anisotropic = image.alpha.is_empty()
                && gl.get_extension("EXT_texture_filter_anisotropic").is_ok_and(|it| it.is_some());
            self.0.make_room(1)?;
            self.0.insert(
                at,
                GpuImage {
                    image: Rc::downgrade(image),
                    is_alpha,
                    is_anisotropic,
                    texture: upload(gl, image, is_alpha)?,
                },
            );
            budget.note_texture((image.width as usize * image.height as usize).saturating_mul(4));
        }
        Ok(true)
    }

    /// Binds one of `maps_of` to a unit. None where it is not on the GPU yet.
    pub fn bind(&self, gl: &Gl, unit: u32, place: usize, (texture, image): (&Texture, &Rc<Image>)) -> Option<()> {
        let held = &self.0[self.find(image, place).ok()?];
        let wrap = |axis: usize| match texture.sampler.wrap[axis] {
            Wrap::Repeat => Gl::REPEAT,
            Wrap::Clamp => Gl::CLAMP_TO_EDGE,
            Wrap::Mirror => Gl::MIRRORED_REPEAT,
        };
        let filter = if texture.sampler.nearest { Gl::NEAREST } else { Gl::LINEAR };
        gl.active_texture(Gl::TEXTURE0 + unit);
        gl.bind_texture(Gl::TEXTURE_2D, held.texture.raw());
        for (name, value) in
            [(Gl::TEXTURE_WRAP_S, wrap(0)), (Gl::TEXTURE_WRAP_T, wrap(1)), (Gl::TEXTURE_MAG_FILTER, filter)]
        {
            gl.tex_parameteri(Gl::TEXTURE_2D, name, value as i32);
        }
        if held.is_anisotropic {
            // With more, some GPUs smooth whatever the filter says.
            gl.tex_parameteri(Gl::TEXTURE_2D, MAX_ANISOTROPY, if texture.sampler.nearest { 1 } else { 8 });
        }
        gl.active_texture(Gl::TEXTURE0);
        Some(())
    }

    fn find(&self, image: &Rc<Image>, place: usize) -> std::result::Result<usize, usize> {
        self.0
            .binary_search_by_key(&(Rc::as_ptr(image), place == ALPHA_MAP), |held| (held.image.as_ptr(), held.is_alpha))
    }
}

/// With mipmaps, and scaled down where the GPU takes none so large.
fn upload(gl: &Gl, image: &Image, is_alpha: bool) -> Result<Owned<WebGlTexture>> {
    let most = gl::limit(gl, Gl::MAX_TEXTURE_SIZE).map_or(1, |most| most as u32);
    let (width, height) = (image.width.min(most), image.height.min(most));
    let texture = Owned::new(gl, Gl::create_texture, Gl::delete_texture);
    gl.bind_texture(Gl::TEXTURE_2D, texture.raw());
    if is_alpha {
        // Rows begin at multiples of four bytes.
        let stride = width.next_multiple_of(4) as usize;
        let mut bytes = memory::zeroed::<u8>(stride * height as usize)?;
        let source = |at: usize, from: u32, to: u32| (at as u64 * u64::from(from) / u64::from(to)) as usize;
        for (y, row) in bytes.chunks_mut(stride).enumerate() {
            let from = &image.alpha[source(y, image.height, height) * image.width as usize..];
            for (x, byte) in row[..width as usize].iter_mut().enumerate() {
                *byte = from[source(x, image.width, width)];
            }
        }
        let (format, width, height) = (Gl::R8 as i32, width as i32, height as i32);
        _ = gl.tex_image_2d_with_i32_and_i32_and_i32_and_format_and_type_and_opt_u8_array(
            Gl::TEXTURE_2D,
            0,
            format,
            width,
            height,
            0,
            Gl::RED,
            Gl::UNSIGNED_BYTE,
            Some(&bytes),
        );
    } else if let Some(Bitmap(bitmap)) = image.pixels.downcast_ref() {
        let canvas = ((width, height) != (image.width, image.height)).then(|| OffscreenCanvas::new(width, height));
        // Its pixels, since Safari 16's WebGL refuses the canvas itself.
        let smaller = canvas.and_then(|canvas| canvas.context("2d")).and_then(|context| {
            context.set_quality("high");
            _ = context.draw(bitmap, 0, 0, width, height);
            context.pixels(0, 0, width, height).ok()
        });
        let source = smaller.as_ref().map_or(bitmap, JsCast::unchecked_ref);
        // The GPU then filters in linear light.
        let format = Gl::SRGB8_ALPHA8 as i32;
        _ = gl.tex_image_2d_with_u32_and_u32_and_image_bitmap(
            Gl::TEXTURE_2D,
            0,
            format,
            Gl::RGBA,
            Gl::UNSIGNED_BYTE,
            source,
        );
    }
    gl.generate_mipmap(Gl::TEXTURE_2D);
    gl.tex_parameteri(Gl::TEXTURE_2D, Gl::TEXTURE_MIN_FILTER, Gl::LINEAR_MIPMAP_LINEAR as i32);
    Ok(texture)
}
