//! The worker's side of a load: a file's bytes in, an asset's stream out.

use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;

use super::transfer::append;
use super::typed::{enumeration, record};
use crate::asset::{self, Asset, ImageData, ImageFile, Treatment};
use crate::error::Result;
use crate::formats::{self, Format, Module, Needs, Options, StlStream};
use crate::material::AlphaMode;
use crate::memory::{self, TryGrow};

/// Whether this module reads STL, OBJ, PLY and XYZ. Where it does not, the linker leaves them out.
const PLAIN: bool = cfg!(feature = "readers");
/// Whether it reads glTF or 3MF, which alone state a unit or have images treated.
const HAS_PARTS: bool = cfg!(any(feature = "gltf", feature = "3mf"));

enumeration! { FileFormat for Format { Stl = "stl", Obj = "obj", Ply = "ply", Gltf = "gltf", ThreeMf = "3mf", Las = "las", Xyz = "xyz", } }
enumeration! { ReaderModule for Module { Plain = "plain", Gltf = "gltf", Draco = "draco", ThreeMf = "3mf", Las = "las", } }

record! {
    /// What must be fetched before the model can be read.
    NeedsRecord "NeedsRecord" from NeedsFields {
        module: ReaderModule,
        uris: Vec<String>,
        optional_uris: Vec<String>,
    }
}

record! {
    /// An image to decode. Of several for one source, the first that can be counts.
    ImageRecord "ImageRecord" from ImageFields {
        source: u32,
        name: String,
        /// Either its bytes or the file that has them, and then where in it, unless that is the whole.
        bytes: Option<Uint8Array>,
        uri: Option<String>,
        start: Option<f64>,
        end: Option<f64>,
        /// The red, green and blue that it is laid on.
        backdrop: Option<Uint8Array>,
        /// For an alpha map: a channel, and the opacities where that is 0 and 255.
        ramp: Option<Uint8Array>,
    }
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(
        typescript_type = "{ parsed(share: number): void; built(share: number): void; write(bytes: Uint8Array): void }"
    )]
    pub type AssetSink;
    #[wasm_bindgen(method)]
    fn parsed(this: &AssetSink, share: f64);
    #[wasm_bindgen(method)]
    fn built(this: &AssetSink, share: f64);
    /// The bytes are valid only during the call.
    #[wasm_bindgen(method)]
    fn write(this: &AssetSink, bytes: &[u8]);
}

#[wasm_bindgen]
#[derive(Default)]
pub struct Reader {
    options: Options,
    /// The model, then each file that it refers to.
    files: Vec<(String, Vec<u8>)>,
    /// The sum of their lengths.
    length: usize,
    /// How long the model is said to be, until its first bytes have come.
    expected: Option<usize>,
    /// Where this is reading the model, `files` has only what it has left.
    stream: Option<StlStream>,
    /// From when it is read until it is sent.
    asset: Option<Asset>,
}

#[wasm_bindgen]
impl Reader {
    #[wasm_bindgen(constructor)]
    pub fn new(hint: Option<FileFormat>, images: bool, all_primitives: bool) -> Self {
        let options = Options { hint: hint.map(Format::from), skips_images: !images, all_primitives };
        Self { options, ..Self::default() }
    }

    /// `expected` may be wrong: it only saves moving the bytes as they grow, and untouched room costs no real memory.
    pub fn begin_file(&mut self, uri: String, expected: f64) -> Result<()> {
        self.check_size(expected as usize)?;
        self.expected = (self.files.is_empty() && self.asset.is_none()).then_some(expected as usize);
        self.files.try_push((uri, memory::with_capacity(expected as usize).unwrap_or_default()))
    }

    pub fn append(&mut self, bytes: &Uint8Array) -> Result<()> {
        self.check_size(bytes.length() as usize)?;
        let Some((_, file)) = self.files.last_mut() else { return Ok(()) };
        let others = self.length - file.len();
        append(file, bytes)?;
        if PLAIN && let Some(expected) = self.expected.take() {
            self.stream = StlStream::begin(file, expected)?;
        }
        if PLAIN && let Some(stream) = &mut self.stream {
            stream.take(file)?;
        }
        self.length = others + file.len();
        Ok(())
    }

    /// A copy of the model's own bytes.
    pub fn model_bytes(&self) -> Uint8Array {
        Uint8Array::from(&self.files[0].1[..])
    }

    pub fn needs(&self) -> Result<NeedsRecord> {
        let Needs { module, uris, optional_uris } =
            if self.stream.is_some() { Needs::default() } else { formats::needs(&self.files[0].1, self.options)? };
        Ok(NeedsFields { module: module.into(), uris, optional_uris }.into())
    }

    /// Reads the files and lets them go. Returns the material libraries that the model names.
    pub fn read(&mut self, sink: &AssetSink) -> Result<Vec<String>> {
        let files = self.take_files();
        let asset = match self.stream.take() {
            Some(stream) if PLAIN => stream.finish(&files[0].1)?,
            _ => formats::read(&files[0].1, self.options, &files[1..], &mut |share| sink.parsed(share))?,
        };
        Ok(self.asset.insert(asset).appearance.libraries.clone())
    }

    /// Takes the files that have come since `read` as those libraries.
    pub fn apply_libraries(&mut self) -> Result<()> {
        let files = self.take_files();
        if PLAIN { formats::apply_libraries(self.asset(), &files) } else { Ok(()) }
    }

    /// Where the model states one.
    pub fn unit(&mut self) -> Option<String> {
        if HAS_PARTS { self.asset().unit.clone() } else { None }
    }

    pub fn scale(&mut self, factor: f64) -> Result<()> {
        if HAS_PARTS { self.asset().scale(factor) } else { Ok(()) }
    }

    /// The last of the images that are left.
    pub fn pop_image(&mut self) -> Option<ImageRecord> {
        let ImageFile { source, name, data, treatment } = self.asset().appearance.images.pop()?;
        let (bytes, uri, range) = match data {
            ImageData::Embedded(bytes) => (Some(Uint8Array::from(&bytes[..])), None, None),
            ImageData::External(uri, range) => (None, Some(uri), range),
        };
        let (start, end) = range.map(|range| (range.start as f64, range.end as f64)).unzip();
        let (backdrop, ramp) = match treatment.filter(|_| HAS_PARTS) {
            Some(Treatment::LayOn(color)) => (Some(Uint8Array::from(&color[..])), None),
            Some(Treatment::Opacity { channel, range: [from, to] }) => {
                (None, Some(Uint8Array::from(&[channel, from, to][..])))
            }
            None => (None, None),
        };
        Some(ImageFields { source, name, bytes, uri, start, end, backdrop, ramp }.into())
    }

    /// The sources of the alpha maps, or else of the colour textures whose alpha counts.
    pub fn alpha_sources(&mut self, are_maps: bool) -> Result<Vec<u32>> {
        let mut sources = Vec::new();
        for material in self.asset().appearance.lists.iter().flatten() {
            let texture = if are_maps { &material.alpha_texture } else { &material.color_texture };
            if let Some(texture) = texture.as_ref().filter(|_| material.alpha_mode != AlphaMode::Opaque) {
                sources.try_push(texture.source)?;
            }
        }
        Ok(sources)
    }

    pub fn send(&mut self, sink: &AssetSink) -> Result<()> {
        send_asset(self.asset.take().expect("the model has been read"), sink)
    }
}

/// How many pixels an image's header declares along each side. Undefined for a kind that browsers do not decode.
#[wasm_bindgen]
pub fn image_size(bytes: &Uint8Array) -> Result<Option<Vec<u32>>> {
    let mut copy = Vec::new();
    append(&mut copy, bytes)?;
    Ok(formats::image_size(&copy).map(Vec::from))
}

/// Sends a caller's arrays as an asset.
#[cfg(feature = "readers")]
#[wasm_bindgen]
pub fn send_upload(upload: &mut super::upload::MeshUpload, sink: &AssetSink) -> Result<()> {
    send_asset(Asset::single(upload.take_source(), Vec::new()), sink)
}

fn send_asset(asset: Asset, sink: &AssetSink) -> Result<()> {
    sink.parsed(1.0);
    asset::send(asset, &mut |bytes| sink.write(bytes), &mut |share| sink.built(share))
}

impl Reader {
    fn asset(&mut self) -> &mut Asset {
        self.asset.as_mut().expect("the model has been read")
    }

    fn take_files(&mut self) -> Vec<(String, Vec<u8>)> {
        self.length = 0;
        std::mem::take(&mut self.files)
    }

    fn check_size(&self, more: usize) -> Result<()> {
        formats::check_length(self.length.saturating_add(more))
    }
}
