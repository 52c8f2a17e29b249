//! Textures, and the images that they show. Only those that a placed material uses are looked at.

use super::buffers::Buffers;
use super::document::{Item, ViewItem};
use super::fault::Fault;
use super::json::Value;
use super::{data_uri, meshopt, schema};
use crate::asset::{ImageData, ImageFile, Treatment};
use crate::error::Result;
use crate::formats::names::Names;
use crate::formats::{MAX_EMBEDDED_IMAGE_BYTES, MAX_IMAGES, limits, text};
use crate::material::{Sampler, Texture, Wrap};
use crate::memory::{self, TryGrow};

pub struct Textures<'a, 'b> {
    buffers: &'b mut Buffers<'a>,
    fault: &'b mut Fault,
    /// By source, once it has been a texture's first choice: whether it or a fallback is among `files`.
    /// Empty where no image is wanted.
    outcomes: Vec<Option<bool>>,
    /// An image is its own source. One that is treated is a further source for each treatment, with a key here.
    treated: Names,
    embedded_bytes: u64,
    pub files: Vec<ImageFile>,
}

pub fn uv_set(info: &schema::TextureInfo) -> usize {
    info.extensions.transform.tex_coord.integer().or(info.tex_coord.integer()).unwrap_or(0)
}

impl<'a, 'b> Textures<'a, 'b> {
    /// `images` is how many the file has, or None if they are not wanted.
    pub fn new(images: Option<usize>, buffers: &'b mut Buffers<'a>, fault: &'b mut Fault) -> Result<Self> {
        let outcomes = memory::filled(None, images.map_or(0, |count| count + 1))?;
        Ok(Self { buffers, fault, outcomes, treated: Names::default(), embedded_bytes: 0, files: Vec::new() })
    }

    pub fn read(
        &mut self,
        material: Item<'a, schema::Material<'a>>,
        info: Option<&schema::TextureInfo>,
        treatment: Option<Treatment>,
    ) -> Result<Option<Texture>> {
        let Some(info) = info.filter(|_| !self.outcomes.is_empty()) else { return Ok(None) };
        let Some(texture) = self.fault.unless(material.resolve::<schema::Texture>(info.index)) else { return Ok(None) };
        let Some(source) = self.source(texture, treatment)? else { return Ok(None) };
        let sampler = self.fault.unless(texture.follow::<schema::Sampler>(texture.json.sampler)).flatten();
        let sampler = sampler.map_or(Sampler::default(), |sampler| sampler_of(sampler.json));
        Ok(Some(Texture { sampler, transform: transform_of(&info.extensions.transform), ..Texture::new(source) }))
    }

    /// The number of its first choice of image. Not every browser decodes that, so the others follow it in `files`.
    fn source(&mut self, texture: Item<'a, schema::Texture<'a>>, treatment: Option<Treatment>) -> Result<Option<u32>> {
        let schema::TextureExtensions { avif, webp, basisu } = &texture.json.extensions;
        let choices = [avif.get("source"), webp.get("source"), texture.json.source];
        let choices = choices.map(|index| self.fault.unless(texture.follow::<schema::Image>(index)).flatten());
        let Some(first) = choices.iter().flatten().next() else {
            let is_ktx = !basisu.get("source").is_absent();
            self.fault.note(texture.error(if is_ktx {
                "its image is KTX2, which is not decoded"
            } else {
                "it has no image"
            }));
            return Ok(None);
        };
        let mut source = first.index;
        if let Some(Treatment::Opacity { channel, range: [from, to] }) = treatment {
            let images = self.outcomes.len() - self.treated.list.len();
            let key = format!("{source} {channel} {from} {to}");
            source = images + self.treated.number(&key, usize::MAX)?.unwrap_or_default() as usize;
            if source == self.outcomes.len() {
                self.outcomes.try_push(None)?;
            }
        }
        if self.outcomes[source].is_none() {
            let before = self.files.len();
            for &image in choices.iter().flatten() {
                let file = self.file(source as u32, image);
                if let Some(file) = self.fault.unless(file) {
                    self.files.try_push(ImageFile { treatment, ..file })?;
                }
            }
            self.outcomes[source] = Some(self.files.len() > before);
        }
        Ok((self.outcomes[source] == Some(true)).then_some(source as u32))
    }

    fn file(&mut self, source: u32, image: Item<'a, schema::Image<'a>>) -> Result<ImageFile> {
        limits::check(self.files.len() as u64 + 1, MAX_IMAGES, "images")?;
        let (uri, own) = (image.json.uri.text()?, image.json.name.text()?);
        let mut name = if own.is_empty() { format!("images[{}]", image.index) } else { text::name(own.as_bytes())? };
        let data = if data_uri::is_one(&uri) {
            self.count_embedded(uri.len())?;
            ImageData::Embedded(data_uri::decode(&uri)?.ok_or_else(|| image.error("its data URI is not valid"))?)
        } else if uri.is_empty() {
            self.in_view(image.resolve(image.json.buffer_view)?)?
        } else {
            name = text::name(uri.as_bytes())?;
            ImageData::External(memory::string(&uri)?, None)
        };
        Ok(ImageFile { source, name, data, treatment: None })
    }

    fn in_view(&mut self, view: ViewItem<'a>) -> Result<ImageData> {
        if meshopt::compression(view).is_some() {
            return Err(view.error("an image cannot be compressed with meshopt"));
        }
        if let Some((uri, range)) = self.buffers.unfetched(view)? {
            return Ok(ImageData::External(uri, Some(range)));
        }
        self.buffers.add(view)?;
        self.count_embedded(self.buffers.view(view).len())?;
        memory::copied(self.buffers.view(view)).map(ImageData::Embedded)
    }

    /// Any number of images may name the same bytes.
    fn count_embedded(&mut self, bytes: usize) -> Result<()> {
        self.embedded_bytes += bytes as u64;
        limits::check(self.embedded_bytes, MAX_EMBEDDED_IMAGE_BYTES, "bytes of embedded images")
    }
}

fn sampler_of(json: &schema::Sampler) -> Sampler {
    let wrap = [json.wrap_s, json.wrap_t].map(|mode| match mode.integer() {
        Some(33_071) => Wrap::Clamp,
        Some(33_648) => Wrap::Mirror,
        _ => Wrap::Repeat,
    });
    Sampler { wrap, nearest: json.mag_filter.integer() == Some(9728) }
}

/// Scales, then turns, then moves.
fn transform_of(json: &schema::TextureTransform) -> [[f32; 3]; 2] {
    let number = |value: Option<&Value>, default| {
        value.and_then(|it| it.number()).filter(|it| it.abs() < 1e30).unwrap_or(default)
    };
    let [x, y] = [0, 1].map(|axis| number(json.offset.get(axis), 0.0));
    let [width, height] = [0, 1].map(|axis| number(json.scale.get(axis), 1.0));
    let (sin, cos) = number(Some(&json.rotation), 0.0).sin_cos();
    [[cos * width, sin * height, x], [-sin * width, cos * height, y]].map(|row| row.map(|value| value as f32))
}
