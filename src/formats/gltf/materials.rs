//! Materials, as far as they make a model recognisable. A value of the wrong type counts as absent.

use super::document::Item;
use super::json::Value;
use super::schema;
use super::textures::{Textures, uv_set};
use crate::error::Result;
use crate::formats::{color, text};
use crate::material::{AlphaMode, Material};
use crate::memory;

/// It is the object's colour. None leaves that to the scene.
pub fn base_color(material: Item<schema::Material>) -> Result<Option<[u8; 3]>> {
    let mut factor = material.numbers(&material.json.pbr_metallic_roughness.base_color_factor, "baseColorFactor")?;
    if let (None, Some(older)) = (factor, material.json.extensions.specular_glossiness.as_deref()) {
        factor = material.numbers(&older.diffuse_factor, "diffuseFactor")?;
    }
    let white = (color_texture(material.json).is_some() || is_unlit(material.json)).then_some([1.0; 3]);
    Ok(factor.or(white).map(|factor| factor.map(|channel| color::from_linear(channel as f32))))
}

/// The base colour's set, and the emissive texture's if that is another.
pub fn uv_sets(json: &schema::Material) -> (usize, Option<usize>) {
    let first = color_texture(json).map_or(0, uv_set);
    (first, json.emissive_texture.as_deref().map(uv_set).filter(|&set| set != first))
}

pub fn is_unlit(json: &schema::Material) -> bool {
    !json.extensions.unlit.is_absent()
}

pub fn has_alpha(json: &schema::Material) -> bool {
    matches!(json.alpha_mode.keyword(), "MASK" | "BLEND")
}

pub fn read<'a>(item: Item<'a, schema::Material<'a>>, textures: &mut Textures<'a, '_>) -> Result<Material> {
    let (json, extensions) = (item.json, &item.json.extensions);
    let (surface, older) = (&json.pbr_metallic_roughness, extensions.specular_glossiness.as_deref());
    let factor = surface.base_color_factor.as_deref().or_else(|| older?.diffuse_factor.as_deref()).unwrap_or_default();
    let nth = |list: &[Value], index: usize, default| share(list.get(index).copied().unwrap_or_default(), default);
    let strength = extensions.emissive_strength.get("emissiveStrength").number().map_or(1.0, |it| it.clamp(0.0, 1e6));
    let mut material = Material {
        name: Some(text::name(json.name.text()?.as_bytes())?),
        extras: memory::string(json.extras.0)?,
        color: [1.0, 1.0, 1.0, nth(factor, 3, 1.0)],
        color_texture: textures.read(item, color_texture(json))?,
        alpha_mode: match json.alpha_mode.keyword() {
            "MASK" => AlphaMode::Mask(json.alpha_cutoff.number().map_or(0.5, |it| it.clamp(0.0, 2.0) as f32)),
            "BLEND" => AlphaMode::Blend,
            _ => AlphaMode::Opaque,
        },
        unlit: is_unlit(json),
        ..Material::PLAIN
    };
    if material.unlit {
        return Ok(material);
    }
    material.transmission = share(extensions.transmission.get("transmissionFactor"), 0.0);
    // Beside a texture, which is not read, the factors are only upper bounds.
    if older.is_none() && surface.metallic_roughness_texture.is_absent() {
        (material.metallic, material.roughness) =
            (share(surface.metallic_factor, 1.0), share(surface.roughness_factor, 1.0));
    }
    material.emissive = [0, 1, 2].map(|channel| nth(&json.emissive_factor, channel, 0.0) * strength as f32);
    if material.emissive != [0.0; 3] && json.emissive_texture.is_some() {
        material.emissive_texture = textures.read(item, json.emissive_texture.as_deref())?;
        match &mut material.emissive_texture {
            Some(texture) => texture.second_uv = uv_sets(json).1.is_some(),
            // The factor alone would make all of it glow.
            None => material.emissive = [0.0; 3],
        }
    }
    Ok(material)
}

fn color_texture<'a, 'j>(json: &'j schema::Material<'a>) -> Option<&'j schema::TextureInfo<'a>> {
    let older = json.extensions.specular_glossiness.as_deref().and_then(|older| older.diffuse_texture.as_deref());
    json.pbr_metallic_roughness.base_color_texture.as_deref().or(older)
}

fn share(value: Value, default: f32) -> f32 {
    value.number().map_or(default, |number| number.clamp(0.0, 1.0) as f32)
}
