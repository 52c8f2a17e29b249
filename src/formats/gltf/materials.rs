//! Materials, as far as they make a model recognisable. A value of the wrong type counts as absent.

use super::document::Item;
use super::json::Value;
use super::schema;
use super::textures::{Textures, uv_set};
use crate::asset::Treatment;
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

/// The base colour's set, and the emissive texture's or else the transmission's if that is another.
pub fn uv_sets(json: &schema::Material) -> (usize, Option<usize>) {
    let first = color_texture(json).map_or(0, uv_set);
    let others = [json.emissive_texture.as_deref(), transmission_texture(json)];
    (first, others.into_iter().flatten().map(uv_set).find(|&set| set != first))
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
        color_texture: textures.read(item, color_texture(json), None)?,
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
    read_transmission(item, textures, &mut material)?;
    // Beside a texture, which is not read, the factors are only upper bounds.
    if older.is_none() && surface.metallic_roughness_texture.is_none() {
        (material.metallic, material.roughness) =
            (share(surface.metallic_factor, 1.0), share(surface.roughness_factor, 1.0));
    }
    material.emissive = [0, 1, 2].map(|channel| nth(&json.emissive_factor, channel, 0.0) * strength as f32);
    if material.emissive != [0.0; 3] && json.emissive_texture.is_some() {
        material.emissive_texture = textures.read(item, json.emissive_texture.as_deref(), None)?;
        match &mut material.emissive_texture {
            Some(texture) => texture.second_uv = json.emissive_texture.as_deref().map(uv_set) == uv_sets(json).1,
            // The factor alone would make all of it glow.
            None => material.emissive = [0.0; 3],
        }
    }
    Ok(material)
}

/// Light passes only through what is not metal. Where a texture says how much, it becomes an alpha map.
fn read_transmission<'a>(
    item: Item<'a, schema::Material<'a>>,
    textures: &mut Textures<'a, '_>,
    material: &mut Material,
) -> Result<()> {
    let (json, surface) = (item.json, &item.json.pbr_metallic_roughness);
    let (factor, metallic) = (share(json.extensions.transmission.factor, 0.0), share(surface.metallic_factor, 1.0));
    let has_metal_map = surface.metallic_roughness_texture.is_some();
    let usual = if has_metal_map { factor } else { factor * (1.0 - metallic) };
    let (channel, range) = match json.extensions.transmission.texture {
        Some(_) => (0, [0.0, usual]),
        None => (2, [factor, factor * (1.0 - metallic)]),
    };
    let Some(info) = transmission_texture(json).filter(|_| range[0] != range[1]) else {
        material.transmission = range[1];
        return Ok(());
    };
    let (set, (first, second)) = (uv_set(info), uv_sets(json));
    if material.alpha_mode == AlphaMode::Opaque && (set == first || Some(set) == second) {
        let range = range.map(|transmission| Material { transmission, ..Material::PLAIN }.opacity_by_transmission());
        let treatment = Treatment::Opacity { channel, range: range.map(|opacity| (opacity * 255.0 + 0.5) as u8) };
        material.alpha_texture = textures.read(item, Some(info), Some(treatment))?;
    }
    match &mut material.alpha_texture {
        Some(texture) => {
            (texture.second_uv, material.alpha_mode, material.color[3]) = (set != first, AlphaMode::Blend, 1.0);
        }
        // As if the texture were black.
        None => material.transmission = range[0],
    }
    Ok(())
}

fn transmission_texture<'a, 'j>(json: &'j schema::Material<'a>) -> Option<&'j schema::TextureInfo<'a>> {
    let (own, metal) = (&json.extensions.transmission, &json.pbr_metallic_roughness.metallic_roughness_texture);
    own.texture.as_deref().or(metal.as_deref()).filter(|_| share(own.factor, 0.0) > 0.0)
}

fn color_texture<'a, 'j>(json: &'j schema::Material<'a>) -> Option<&'j schema::TextureInfo<'a>> {
    let older = json.extensions.specular_glossiness.as_deref().and_then(|older| older.diffuse_texture.as_deref());
    json.pbr_metallic_roughness.base_color_texture.as_deref().or(older)
}

fn share(value: Value, default: f32) -> f32 {
    value.number().map_or(default, |number| number.clamp(0.0, 1.0) as f32)
}
