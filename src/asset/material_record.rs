//! A material in the stream. Its name and its extras go in the text before it.

use bytemuck::{Pod, Zeroable};

use crate::material::{AlphaMode, Material, Sampler, Texture, Wrap};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct MaterialRecord {
    pub name_bytes: u32,
    pub extras_bytes: u32,
    color: [f32; 4],
    emissive: [f32; 3],
    cutoff: f32,
    metallic: f32,
    roughness: f32,
    transmission: f32,
    textures: [TextureRecord; 3],
    has_name: u8,
    is_masked: u8,
    is_blended: u8,
    unlit: u8,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct TextureRecord {
    transform: [[f32; 3]; 2],
    /// One more than the source, or zero for no texture.
    number: u32,
    wrap: [u8; 2],
    nearest: u8,
    second_uv: u8,
}

impl MaterialRecord {
    pub fn of(material: &Material) -> Self {
        let cutoff = if let AlphaMode::Mask(cutoff) = material.alpha_mode { Some(cutoff) } else { None };
        Self {
            name_bytes: material.name.as_ref().map_or(0, String::len) as u32,
            extras_bytes: material.extras.len() as u32,
            color: material.color,
            emissive: material.emissive,
            cutoff: cutoff.unwrap_or_default(),
            metallic: material.metallic,
            roughness: material.roughness,
            transmission: material.transmission,
            textures: [&material.color_texture, &material.alpha_texture, &material.emissive_texture]
                .map(|texture| texture.as_ref().map_or(TextureRecord::zeroed(), TextureRecord::of)),
            has_name: material.name.is_some().into(),
            is_masked: cutoff.is_some().into(),
            is_blended: (material.alpha_mode == AlphaMode::Blend).into(),
            unlit: material.unlit.into(),
        }
    }

    pub fn read(&self, name: String, extras: String) -> Material {
        Material {
            name: (self.has_name != 0).then_some(name),
            extras,
            color: self.color,
            color_texture: self.textures[0].read(),
            alpha_texture: self.textures[1].read(),
            alpha_mode: match (self.is_masked, self.is_blended) {
                (0, 0) => AlphaMode::Opaque,
                (0, _) => AlphaMode::Blend,
                _ => AlphaMode::Mask(self.cutoff),
            },
            emissive: self.emissive,
            emissive_texture: self.textures[2].read(),
            unlit: self.unlit != 0,
            metallic: self.metallic,
            roughness: self.roughness,
            transmission: self.transmission,
            host: None,
        }
    }
}

impl TextureRecord {
    fn of(texture: &Texture) -> Self {
        Self {
            transform: texture.transform,
            number: texture.source + 1,
            wrap: texture.sampler.wrap.map(|wrap| wrap as u8),
            nearest: texture.sampler.nearest.into(),
            second_uv: texture.second_uv.into(),
        }
    }

    #[inline(never)]
    fn read(&self) -> Option<Texture> {
        let wrap = self.wrap.map(|wrap| [Wrap::Repeat, Wrap::Clamp, Wrap::Mirror][usize::from(wrap)]);
        Some(Texture {
            source: self.number.checked_sub(1)?,
            image: None,
            sampler: Sampler { wrap, nearest: self.nearest != 0 },
            second_uv: self.second_uv != 0,
            transform: self.transform,
        })
    }
}
