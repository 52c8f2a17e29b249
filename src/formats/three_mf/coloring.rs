//! The colours, textures and material that properties give a mesh.

use std::collections::HashMap;

use super::properties::{Groups, Map, Property};
use crate::error::Result;
use crate::formats::color::{Rgb, UNCOLORED};
use crate::memory::{self, TryGrow};
use crate::mesh::{Attribute, Domain, Semantic, Values};

/// The properties of a mesh's triangles.
#[derive(Default)]
pub struct Properties {
    /// The object's.
    pub default: Option<Property>,
    /// A group and each corner's index, up to the last triangle that has its own.
    pub triangles: Vec<Option<(u32, [u32; 3])>>,
}

impl Properties {
    fn of(&self, triangle: usize) -> Option<(u32, [u32; 3])> {
        self.triangles.get(triangle).copied().flatten().or(self.default.map(|(group, index)| (group, [index; 3])))
    }
}

#[derive(Default)]
pub struct Coloring {
    /// Where the whole mesh has one.
    pub color: Option<Rgb>,
    pub attributes: Vec<Attribute>,
    /// The name of the base material that every triangle has.
    pub material: Option<String>,
    /// One for each value of `Semantic::Material`. Empty without textures.
    pub maps: Vec<Option<Map>>,
    /// Some property was left out.
    pub is_partial: bool,
}

impl Coloring {
    /// In the smallest form that holds them: for the object, by triangle or by corner.
    pub fn new(groups: &Groups, properties: &Properties, triangles: usize) -> Result<Self> {
        let default = properties.default.and_then(|property| groups.surface(property));
        // One triangle can stand for all that have the object's property.
        let is_uniform = properties.triangles.is_empty() && default.is_none_or(|surface| surface.map.is_none());
        let count = if is_uniform { triangles.min(1) } else { triangles };
        let material = material(groups, properties, count).map(memory::string).transpose()?;
        let mut coloring = Self { material, ..Self::default() };
        let plain = default.filter(|surface| surface.map.is_none()).map(|surface| surface.color);
        let (mut corners, mut has_color) = (memory::filled([plain.unwrap_or([UNCOLORED; 3]); 3], count)?, false);
        let mut mapping = Mapping::default();
        for (triangle, corners) in corners.iter_mut().enumerate() {
            let Some((group, indices)) = properties.of(triangle) else { continue };
            for (corner, index) in indices.into_iter().enumerate() {
                let surface = groups.surface((group, index));
                coloring.is_partial |= !surface.is_some_and(|surface| surface.is_whole);
                let Some(surface) = surface else { continue };
                (corners[corner], has_color) = (surface.color, true);
                if let Some((map, uv)) = surface.map {
                    mapping.set(triangle, corner, map, uv, count)?;
                }
            }
        }
        if !has_color {
            return Ok(Self { color: plain, ..coloring });
        }
        let first = corners[0][0];
        if corners.as_flattened().iter().all(|&color| color == first) {
            coloring.color = Some(first);
        } else if corners.iter().all(|[a, b, c]| a == b && b == c) {
            let by_triangle = memory::collected(corners.iter().map(|corners| corners[0]))?;
            coloring.attributes.push(colors(Domain::Triangle, by_triangle));
        } else {
            coloring.attributes.push(colors(Domain::Corner, corners.into_flattened()));
        }
        mapping.finish(&mut coloring).map(|()| coloring)
    }

    pub fn is_empty(&self) -> bool {
        self.color.is_none() && self.attributes.is_empty()
    }
}

pub fn colors(domain: Domain, colors: Vec<Rgb>) -> Attribute {
    Attribute { semantic: Semantic::Color, domain, values: Values::U8(colors.into_flattened()) }
}

fn material<'g>(groups: &'g Groups, properties: &Properties, triangles: usize) -> Option<&'g str> {
    let name_of = |triangle| properties.of(triangle).and_then(|(group, [index, ..])| groups.name((group, index)));
    let first = name_of(0)?;
    (1..triangles).all(|triangle| name_of(triangle) == Some(first)).then_some(first)
}

/// Empty until some corner has a texture.
#[derive(Default)]
struct Mapping {
    uvs: Vec<[[f32; 2]; 3]>,
    /// By triangle: one more than its map's index, or zero.
    numbers: Vec<u32>,
    maps: Vec<Option<Map>>,
    known: HashMap<Map, u32>,
}

impl Mapping {
    fn set(&mut self, triangle: usize, corner: usize, map: Map, uv: [f32; 2], triangles: usize) -> Result<()> {
        if self.uvs.is_empty() {
            (self.uvs, self.numbers) = (memory::zeroed(triangles)?, memory::zeroed(triangles)?);
        }
        self.uvs[triangle][corner] = uv;
        if self.numbers[triangle] == 0 {
            self.known.try_reserve(1).map_err(|_| memory::out_of_memory())?;
            let next = self.maps.len() as u32 + 1;
            self.numbers[triangle] = *self.known.entry(map).or_insert(next);
            if self.numbers[triangle] == next {
                self.maps.try_push(Some(map))?;
            }
        }
        Ok(())
    }

    fn finish(mut self, coloring: &mut Coloring) -> Result<()> {
        if self.maps.is_empty() {
            return Ok(());
        }
        let values = Values::F32(self.uvs.into_flattened().into_flattened());
        coloring.attributes.push(Attribute { semantic: Semantic::Uv, domain: Domain::Corner, values });
        if self.numbers.contains(&0) {
            self.maps.make_room(1)?;
            self.maps.insert(0, None);
        } else {
            self.numbers.iter_mut().for_each(|number| *number -= 1);
        }
        if self.maps.len() > 1 {
            let values = Values::U32(self.numbers);
            coloring.attributes.push(Attribute { semantic: Semantic::Material, domain: Domain::Triangle, values });
        }
        coloring.maps = self.maps;
        Ok(())
    }
}
