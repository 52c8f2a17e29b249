//! Property groups, and the colours and the material that they give a mesh.

use std::collections::HashMap;

use crate::error::Result;
use crate::formats::color::UNCOLORED;
use crate::memory::{self, TryGrow};
use crate::mesh::{Attribute, Domain, Semantic, Values};

/// sRGB.
type Rgb = [u8; 3];

/// A group's id and an index into it.
pub type Property = (u32, u32);

#[derive(Default)]
pub struct Group {
    /// None where one is malformed.
    pub colors: Vec<Option<Rgb>>,
    /// Of base materials.
    pub names: Vec<String>,
    /// Of multi-properties: the groups that are laid over each other, and each entry's indices into them.
    pub layers: Vec<u32>,
    pub layer_indices: Vec<Vec<u32>>,
}

/// The properties of a mesh's triangles.
#[derive(Default)]
pub struct Properties {
    /// The object's.
    pub default: Option<Property>,
    /// A group and each corner's index, up to the last triangle that has its own.
    pub triangles: Vec<Option<(u32, [u32; 3])>>,
}

#[derive(Default)]
pub struct Coloring {
    /// Where the whole mesh has one.
    pub color: Option<Rgb>,
    pub attribute: Option<Attribute>,
    /// Some property gave no colour.
    pub is_partial: bool,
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

    /// In the smallest form that holds them: for the object, by triangle or by corner.
    pub fn coloring(&self, properties: &Properties, triangles: usize) -> Result<Coloring> {
        let default = properties.default.and_then(|property| self.color(property));
        let mut is_partial = properties.default.is_some() && default.is_none();
        if properties.triangles.is_empty() {
            return Ok(Coloring { color: default, attribute: None, is_partial });
        }
        let mut corners = memory::filled([default.unwrap_or([UNCOLORED; 3]); 3], triangles)?;
        let mut has_color = default.is_some();
        for (corners, own) in corners.iter_mut().zip(&properties.triangles) {
            let Some((group, indices)) = *own else { continue };
            for (corner, index) in corners.iter_mut().zip(indices) {
                match self.color((group, index)) {
                    Some(color) => (*corner, has_color) = (color, true),
                    None => is_partial = true,
                }
            }
        }
        let first = corners[0][0];
        let (domain, colors) = if corners.as_flattened().iter().all(|&color| color == first) {
            return Ok(Coloring { color: has_color.then_some(first), attribute: None, is_partial });
        } else if corners.iter().all(|[a, b, c]| a == b && b == c) {
            (Domain::Triangle, memory::collected(corners.iter().map(|corners| corners[0]))?)
        } else {
            (Domain::Corner, corners.into_flattened())
        };
        let attribute = Attribute { semantic: Semantic::Color, domain, values: Values::U8(colors.into_flattened()) };
        Ok(Coloring { color: None, attribute: Some(attribute), is_partial })
    }

    /// The name of the base material that every triangle has.
    pub fn material(&self, properties: &Properties, triangles: usize) -> Option<&str> {
        let own =
            properties.triangles.iter().map(|own| own.map(|(id, [index, ..])| (id, index)).or(properties.default));
        let rest = (properties.triangles.len() < triangles).then_some(properties.default);
        let mut names = own.chain(rest).map(|property| self.name(property?));
        let first = names.next()??;
        names.all(|name| name == Some(first)).then_some(first)
    }

    /// Of several layers, only the first may be a base material.
    #[inline(never)]
    fn name(&self, (id, index): Property) -> Option<&str> {
        let (mut group, mut index) = (self.get(id)?, index);
        if let Some(indices) = group.layer_indices.get(index as usize) {
            (group, index) = (self.get(*group.layers.first()?)?, indices.first().copied().unwrap_or(0));
        }
        Some(group.names.get(index as usize)?)
    }

    /// Of several layers, the top one that has a colour counts.
    #[inline(never)]
    fn color(&self, (id, index): Property) -> Option<Rgb> {
        let plain = |id: u32, index: u32| *self.get(id)?.colors.get(index as usize)?;
        let group = self.get(id)?;
        let Some(indices) = group.layer_indices.get(index as usize) else { return *group.colors.get(index as usize)? };
        let mut layers = group.layers.iter().enumerate().rev();
        layers.find_map(|(layer, &id)| plain(id, indices.get(layer).copied().unwrap_or(0)))
    }

    fn get(&self, id: u32) -> Option<&Group> {
        Some(&self.list[*self.by_id.get(&id)?])
    }
}
