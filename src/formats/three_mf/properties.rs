//! Property groups, and how a surface looks with one of their entries.

use std::collections::HashMap;

use glam::Vec3;

use crate::error::Result;
use crate::formats::color::{self, Rgb};
use crate::material::Sampler;
use crate::memory::{self, TryGrow};

/// A group's id and an index into it.
pub type Property = (u32, u32);

pub enum Group {
    /// Each has a name, and a colour unless that is malformed.
    Materials(Vec<(String, Option<Rgb>)>),
    Colors(Vec<Option<[u8; 4]>>),
    /// An image's part, if the package has it.
    Texture(Option<usize>, Sampler),
    Coordinates {
        texture: u32,
        uvs: Vec<Option<[f32; 2]>>,
    },
    /// Each entry has a share of each of some base materials.
    Mixtures {
        materials: u32,
        indices: Vec<u32>,
        shares: Vec<Vec<f32>>,
    },
    /// Groups that are laid over each other, whether each multiplies those below, and each entry's indices into them.
    Layers {
        groups: Vec<(u32, bool)>,
        indices: Vec<Vec<u32>>,
    },
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Map {
    pub part: usize,
    pub sampler: Sampler,
    /// What shows where the image is transparent.
    pub backdrop: Option<Rgb>,
}

/// At one corner. The colour multiplies the map.
#[derive(Clone, Copy)]
pub struct Surface {
    pub color: Rgb,
    pub map: Option<(Map, [f32; 2])>,
    /// False where some layer is left out.
    pub is_whole: bool,
}

/// Those of one part.
#[derive(Default)]
pub struct Groups {
    list: Vec<Group>,
    by_id: HashMap<u32, usize>,
}

impl Groups {
    pub fn begin(&mut self, id: u32, group: Group) -> Result<()> {
        self.by_id.try_reserve(1).map_err(|_| memory::out_of_memory())?;
        self.by_id.insert(id, self.list.len());
        self.list.try_push(group)
    }

    pub fn last(&mut self) -> &mut Group {
        self.list.last_mut().expect("a group has begun")
    }

    /// That of a base material. Of several layers, only the first may be one.
    #[inline(never)]
    pub fn name(&self, (mut id, mut index): Property) -> Option<&str> {
        if let Group::Layers { groups, indices } = self.get(id)? {
            (id, index) = (groups.first()?.0, indices.get(index as usize)?.first().copied().unwrap_or(0));
        }
        let Group::Materials(materials) = self.get(id)? else { return None };
        Some(&materials.get(index as usize)?.0)
    }

    /// None for a faulty property.
    #[inline(never)]
    pub fn surface(&self, (id, index): Property) -> Option<Surface> {
        match self.get(id)? {
            Group::Layers { groups, indices } => self.blend(groups, indices.get(index as usize)?),
            _ => self.layer(id, index).map(|(surface, _)| surface),
        }
    }

    /// With its alpha.
    fn layer(&self, id: u32, index: u32) -> Option<(Surface, u8)> {
        let (color, alpha, map) = match self.get(id)? {
            Group::Materials(materials) => (materials.get(index as usize)?.1?, 255, None),
            Group::Colors(colors) => (*colors.get(index as usize)?).map(|[rgb @ .., alpha]| (rgb, alpha, None))?,
            Group::Mixtures { materials, indices, shares } => {
                (self.mixture(*materials, indices, shares.get(index as usize)?)?, 255, None)
            }
            Group::Coordinates { texture, uvs } => {
                let Group::Texture(Some(part), sampler) = *self.get(*texture)? else { return None };
                ([255; 3], 255, Some((Map { part, sampler, backdrop: None }, (*uvs.get(index as usize)?)?)))
            }
            Group::Texture(..) | Group::Layers { .. } => return None,
        };
        Some((Surface { color, map, is_whole: true }, alpha))
    }

    fn mixture(&self, materials: u32, indices: &[u32], shares: &[f32]) -> Option<Rgb> {
        let Group::Materials(materials) = self.get(materials)? else { return None };
        let are_equal = shares.iter().take(indices.len()).all(|&share| share == 0.0);
        let (mut sum, mut total) = (Vec3::ZERO, 0.0);
        for (at, &index) in indices.iter().enumerate() {
            let share = if are_equal { 1.0 } else { shares.get(at).copied().unwrap_or(0.0) };
            (sum, total) = (sum + linear(materials.get(index as usize)?.1?) * share, total + share);
        }
        (total > 0.0).then(|| encoded(sum / total))
    }

    /// As in chapter 5 of the materials extension: the layers above a material are blended first, and then laid on it.
    fn blend(&self, groups: &[(u32, bool)], indices: &[u32]) -> Option<Surface> {
        let (mut material, mut coat, mut map, mut is_whole) = (None::<Vec3>, None::<(Vec3, f32)>, None, true);
        let flat = |material: Option<Vec3>, coat: Option<(Vec3, f32)>| match (material, coat) {
            (Some(material), Some((color, alpha))) => Some(material.lerp(color, alpha)),
            _ => material.or(coat.map(|(color, _)| color)),
        };
        for (at, &(id, multiplies)) in groups.iter().enumerate() {
            let Some((layer, alpha)) = self.layer(id, indices.get(at).copied().unwrap_or(0)) else {
                is_whole = false;
                continue;
            };
            let (color, alpha) = (linear(layer.color), f32::from(alpha) / 255.0);
            if let Some((mut image, uv)) = layer.map {
                // A surface has one image.
                is_whole &= map.is_none();
                if !multiplies || coat.is_none() {
                    image.backdrop = flat(material, coat).map(encoded);
                    coat = Some((Vec3::ONE, 1.0));
                }
                map = Some((image, uv));
            } else if at == 0 && !matches!(self.get(id), Some(Group::Colors(_))) {
                material = Some(color);
            } else {
                map = map.filter(|_| multiplies || alpha < 1.0);
                coat = Some(match coat {
                    None => (color, alpha),
                    Some((below, cover)) if multiplies => (below * color, cover * alpha),
                    Some((below, cover)) => (below.lerp(color, alpha), alpha + cover * (1.0 - alpha)),
                });
            }
        }
        Some(Surface { color: encoded(flat(material, coat)?), map, is_whole })
    }

    fn get(&self, id: u32) -> Option<&Group> {
        Some(&self.list[*self.by_id.get(&id)?])
    }
}

fn linear(color: Rgb) -> Vec3 {
    color.map(|channel| color::to_linear(f32::from(channel) / 255.0)).into()
}

fn encoded(color: Vec3) -> Rgb {
    color.to_array().map(color::from_linear)
}
