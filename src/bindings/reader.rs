//! The worker's side of a load: a file's bytes in, an asset's stream out.

use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;

use super::transfer::append;
use super::typed::{enumeration, record};
use super::upload::MeshUpload;
use crate::asset::{self, Asset};
use crate::error::{Code, Error, Result};
use crate::formats::{self, Format, Needs, StlStream};
use crate::memory::{self, TryGrow};

/// That flavour is given nothing else, so the linker can leave the other readers out of it.
const ONLY_3MF: bool = cfg!(feature = "3mf");

enumeration! { FileFormat for Format { Stl = "stl", Obj = "obj", Ply = "ply", Gltf = "gltf", ThreeMf = "3mf", } }

record! {
    /// What must be fetched before the model can be read.
    NeedsRecord "NeedsRecord" from NeedsFields {
        draco: bool,
        uris: Vec<String>,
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
    hint: Option<Format>,
    /// The model, then each file that it refers to.
    files: Vec<(String, Vec<u8>)>,
    /// How long the model is said to be, until its first bytes have come.
    expected: Option<usize>,
    /// Where this is reading the model, `files` has only what it has left.
    stream: Option<StlStream>,
}

#[wasm_bindgen]
impl Reader {
    #[wasm_bindgen(constructor)]
    pub fn new(hint: Option<FileFormat>) -> Self {
        Self { hint: hint.map(Format::from), ..Self::default() }
    }

    /// `expected` may be wrong: it only saves moving the bytes as they grow, and untouched room costs no real memory.
    pub fn begin_file(&mut self, uri: String, expected: f64) -> Result<()> {
        self.check_size(expected as usize)?;
        self.expected = self.files.is_empty().then_some(expected as usize);
        self.files.try_push((uri, memory::with_capacity(expected as usize).unwrap_or_default()))
    }

    pub fn append(&mut self, bytes: &Uint8Array) -> Result<()> {
        self.check_size(bytes.length() as usize)?;
        let Some((_, file)) = self.files.last_mut() else { return Ok(()) };
        append(file, bytes)?;
        if !ONLY_3MF && let Some(expected) = self.expected.take() {
            self.stream = StlStream::begin(file, expected)?;
        }
        if let Some(stream) = &mut self.stream {
            stream.take(file);
        }
        Ok(())
    }

    /// A copy of the model's own bytes.
    pub fn model_bytes(&self) -> Uint8Array {
        Uint8Array::from(&self.files[0].1[..])
    }

    /// Whether the model is for the flavour of the readers that has 3MF.
    pub fn is_3mf(&self) -> bool {
        self.stream.is_none() && formats::is_3mf(&self.files[0].1, self.hint)
    }

    pub fn needs(&self) -> Result<NeedsRecord> {
        let Needs { draco, uris } =
            if ONLY_3MF || self.stream.is_some() { Needs::default() } else { formats::needs(&self.files[0].1, self.hint)? };
        Ok(NeedsFields { draco, uris }.into())
    }

    /// Reads the files, and sends what they hold.
    pub fn send(&mut self, sink: &AssetSink) -> Result<()> {
        let files = std::mem::take(&mut self.files);
        let asset = match self.stream.take() {
            Some(stream) => stream.finish(&files[0].1)?,
            #[cfg(feature = "3mf")]
            None => formats::three_mf::read(&files[0].1, &mut |share| sink.parsed(share))?,
            #[cfg(not(feature = "3mf"))]
            None => formats::read(&files[0].1, self.hint, &files[1..], &mut |share| sink.parsed(share))?,
        };
        drop(files);
        send_asset(asset, sink)
    }
}

/// Sends a caller's arrays as an asset.
#[wasm_bindgen]
pub fn send_upload(upload: &mut MeshUpload, sink: &AssetSink) -> Result<()> {
    send_asset(Asset::single(upload.take_source(), Vec::new()), sink)
}

fn send_asset(asset: Asset, sink: &AssetSink) -> Result<()> {
    sink.parsed(1.0);
    asset::send(asset, &mut |bytes| sink.write(bytes), &mut |share| sink.built(share))
}

impl Reader {
    fn check_size(&self, more: usize) -> Result<()> {
        if self.files.iter().fold(more, |total, file| total.saturating_add(file.1.len())) > formats::MAX_BYTES {
            return Err(Error::new(
                Code::TooLarge,
                format!("the file is past the limit of {} bytes", formats::MAX_BYTES),
            ));
        }
        Ok(())
    }
}
