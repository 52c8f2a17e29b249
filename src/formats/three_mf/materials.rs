//! The materials of the meshes that are placed, and the images that those show.

use std::collections::HashMap;

use super::coloring::Coloring;
use super::package::Package;
use super::properties::Map;
use crate::asset::{Appearance, ImageData, ImageFile, Treatment};
use crate::error::Result;
use crate::formats::color::Rgb;
use crate::formats::{MAX_EMBEDDED_IMAGE_BYTES, MAX_IMAGES, images, limits};
use crate::material::{Material, Texture};
use crate::memory::{self, TryGrow};

/// An image is decoded once for each colour that it lies on. Past so many, it keeps the first.
const MOST_BACKDROPS: usize = 16;

/// An image's backdrop, and its source on that. That is None where the image is not to be had.
type Source = (Option<Rgb>, Option<u32>);

#[derive(Default)]
pub struct Materials {
    wants_images: bool,
    pub appearance: Appearance,
    pub warning: Option<String>,
    /// The lists that have only a name.
    named: HashMap<String, u32>,
    /// By part.
    sources: HashMap<usize, Vec<Source>>,
    image_bytes: u64,
}

impl Materials {
    pub fn new(wants_images: bool) -> Self {
        Self { wants_images, ..Self::default() }
    }

    /// The index of a mesh's list. As in a glTF, a material's colour is its object's.
    pub fn list_for(&mut self, package: &Package, coloring: &Coloring) -> Result<Option<u32>> {
        let (next, name) = (self.appearance.lists.len() as u32, &coloring.material);
        let mut maps = &coloring.maps[..];
        if maps.is_empty() {
            let Some(name) = name else { return Ok(None) };
            self.named.try_reserve(1).map_err(|_| memory::out_of_memory())?;
            match *self.named.entry(memory::string(name)?).or_insert(next) {
                known if known != next => return Ok(Some(known)),
                _ => maps = &[None],
            }
        }
        let mut list = memory::with_capacity(maps.len())?;
        for map in maps {
            memory::check_headroom()?;
            let color_texture = map.filter(|_| self.wants_images).map_or(Ok(None), |map| self.texture(package, map))?;
            list.push(Material { name: name.clone(), color_texture, ..Material::PLAIN });
        }
        self.appearance.lists.try_push(list).map(|()| Some(next))
    }

    fn texture(&mut self, package: &Package, Map { part, sampler, backdrop }: Map) -> Result<Option<Texture>> {
        self.sources.try_reserve(1).map_err(|_| memory::out_of_memory())?;
        let known = self.sources.entry(part).or_default();
        let first = known.first().filter(|first| known.len() == MOST_BACKDROPS || first.1.is_none());
        let source = match known.iter().find(|known| known.0 == backdrop).or(first) {
            Some(&(_, source)) => source,
            None => {
                let added = self.add_image(package, part, backdrop);
                if let Err(error) = &added {
                    self.warning.get_or_insert_with(|| format!("an image was left out: {}", error.message));
                }
                let source = added.ok();
                self.sources.entry(part).or_default().try_push((backdrop, source))?;
                source
            }
        };
        Ok(source.map(|source| Texture { sampler, ..images::upright_texture(source, [1.0; 2], [0.0; 2]) }))
    }

    fn add_image(&mut self, package: &Package, part: usize, backdrop: Option<Rgb>) -> Result<u32> {
        let source = self.appearance.images.len() as u32;
        limits::check(u64::from(source) + 1, MAX_IMAGES, "images")?;
        self.image_bytes += package.size_of(part);
        limits::check(self.image_bytes, MAX_EMBEDDED_IMAGE_BYTES, "bytes of embedded images")?;
        let file = package.read(part)?;
        let (name, data) = (memory::string(file.name)?, ImageData::Embedded(memory::copied(&file.bytes)?));
        let treatment = backdrop.map(Treatment::LayOn);
        self.appearance.images.try_push(ImageFile { source, name, data, treatment }).map(|()| source)
    }
}
