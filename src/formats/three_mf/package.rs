//! The ZIP archive and its parts. It is checked against the limit by its directory, and no part may outgrow its entry.

use std::borrow::Cow;
use std::collections::HashMap;

use miniz_oxide::inflate::TINFLStatus;
use miniz_oxide::inflate::core::inflate_flags::{TINFL_FLAG_HAS_MORE_INPUT, TINFL_FLAG_USING_NON_WRAPPING_OUTPUT_BUF};
use miniz_oxide::inflate::core::{DecompressorOxide, decompress};
use rawzip::{CompressionMethod, Crc32, ZipArchive, ZipFileHeaderRecord, ZipSliceArchive};

use super::xml::{self, Part};
use crate::error::{Code, Error, Result};
use crate::formats::{MAX_BYTES, bad_file, limits, text};
use crate::memory::{self, TryGrow};

/// Deflate cannot expand further.
const MOST_EXPANSION: u64 = 1032;
/// Of the input to one call.
const STEP_BYTES: usize = 1 << 16;

pub struct Package<'a> {
    archive: ZipSliceArchive<&'a [u8]>,
    entries: Vec<Entry>,
    by_name: HashMap<Vec<u8>, usize>,
    model_bytes: usize,
}

struct Entry {
    name: String,
    place: rawzip::ZipArchiveEntryWayfinder,
    method: CompressionMethod,
    is_encrypted: bool,
}

impl<'a> Package<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self> {
        let damaged = |_| bad_file("the 3MF's ZIP archive is cut off or damaged: its directory cannot be read");
        let archive = ZipArchive::from_slice(bytes).map_err(damaged)?;
        let (mut entries, mut by_name) = (Vec::new(), HashMap::new());
        let (mut expanded, mut model_bytes) = (0u64, 0);
        for record in archive.entries() {
            let record = record.map_err(damaged)?;
            expanded = expanded.saturating_add(record.uncompressed_size_hint());
            limits::check(expanded, MAX_BYTES, "bytes after decompression")?;
            let key = key_of(record.file_path().as_bytes())?;
            if key.ends_with(b".model") {
                model_bytes += record.uncompressed_size_hint() as usize;
            }
            by_name.try_reserve(1).map_err(|_| memory::out_of_memory())?;
            by_name.insert(key, entries.len());
            entries.try_push(Entry::new(&record)?)?;
        }
        Ok(Self { archive, entries, by_name, model_bytes })
    }

    /// Of all the model parts, expanded.
    pub fn model_bytes(&self) -> usize {
        self.model_bytes
    }

    pub fn part_count(&self) -> usize {
        self.entries.len()
    }

    pub fn name_of(&self, part: usize) -> &str {
        &self.entries[part].name
    }

    /// Expanded, as its entry claims.
    pub fn size_of(&self, part: usize) -> u64 {
        self.entries[part].place.uncompressed_size_hint()
    }

    pub fn find(&self, path: &str) -> Result<Option<usize>> {
        Ok(self.by_name.get(&key_of(path.as_bytes())?).copied())
    }

    /// The part that the package's relationships name as its model, or else the one with the usual name.
    pub fn root(&self) -> Result<usize> {
        let mut target = None;
        if let Some(relationships) = self.find("_rels/.rels")? {
            self.read(relationships)?.walk((), &mut |(), element| {
                let [kind, path] = element.attributes(["Type", "Target"])?;
                if target.is_none() && kind.text()?.ends_with("/3dmodel") {
                    target = Some(memory::string(&path.text()?)?);
                }
                Ok(Some(()))
            })?;
        }
        match (self.find(target.as_deref().unwrap_or("3D/3dmodel.model"))?, target) {
            (Some(root), _) => Ok(root),
            (None, Some(path)) => Err(missing_part(&path)),
            (None, None) => Err(Error::new(Code::Unsupported, "the file is a ZIP archive that holds no 3MF model")),
        }
    }

    pub fn read(&self, part: usize) -> Result<Part<'_>> {
        let Entry { name, place, method, is_encrypted } = &self.entries[part];
        if *is_encrypted || ![CompressionMethod::STORE, CompressionMethod::DEFLATE].contains(method) {
            let message = format!("{name}: it is encrypted, or compressed with another method than Deflate");
            return Err(Error::new(Code::Unsupported, message));
        }
        let damaged = || bad_file(format!("{name}: its data is damaged, or not of the size that the archive gives"));
        let entry = self.archive.get_entry(*place).map_err(|_| damaged())?;
        let (data, claim) = (entry.data(), entry.claim_verifier());
        if claim.uncompressed_size > data.len() as u64 * MOST_EXPANSION {
            return Err(damaged());
        }
        let bytes = if *method == CompressionMethod::STORE {
            Cow::Borrowed(data)
        } else {
            let mut bytes = memory::zeroed(claim.uncompressed_size as usize)?;
            inflate(data, &mut bytes).ok_or_else(damaged)?;
            Cow::Owned(bytes)
        };
        let mut crc = Crc32::new();
        bytes.chunks(STEP_BYTES).for_each(|chunk| add_to_checksum(&mut crc, chunk));
        if bytes.len() as u64 != claim.uncompressed_size || crc.checksum() != claim.crc {
            return Err(damaged());
        }
        Ok(Part { name, bytes })
    }
}

impl Entry {
    fn new(record: &ZipFileHeaderRecord) -> Result<Self> {
        Ok(Self {
            name: text::name(record.file_path().as_bytes())?,
            place: record.wayfinder(),
            method: record.compression_method(),
            is_encrypted: record.flags().is_encrypted(),
        })
    }
}

pub fn missing_part(path: &str) -> Error {
    bad_file(format!("the 3MF has no part {}", xml::quoted(path)))
}

/// Part names ignore case, and writers differ in whether they escape them and how they begin them.
fn key_of(path: &[u8]) -> Result<Vec<u8>> {
    let mut key = memory::with_capacity(path.len())?;
    let plain = percent_encoding::percent_decode(path.strip_prefix(b"./").unwrap_or(path));
    let plain = plain.map(|byte| if byte == b'\\' { b'/' } else { byte.to_ascii_lowercase() });
    key.extend(plain.skip_while(|&byte| byte == b'/'));
    Ok(key)
}

/// None unless the data fills `output` exactly.
fn inflate(mut data: &[u8], output: &mut [u8]) -> Option<()> {
    let (mut state, mut written) = (Box::<DecompressorOxide>::default(), 0);
    loop {
        let more = if data.len() > STEP_BYTES { TINFL_FLAG_HAS_MORE_INPUT } else { 0 };
        let (input, flags) = (&data[..data.len().min(STEP_BYTES)], TINFL_FLAG_USING_NON_WRAPPING_OUTPUT_BUF | more);
        let (status, taken, given) = decompress(&mut state, input, output, written, flags);
        (data, written) = (&data[taken..], written + given);
        match status {
            TINFLStatus::Done => return (written == output.len()).then_some(()),
            // The output may be full while the block's end is still to come.
            TINFLStatus::NeedsMoreInput | TINFLStatus::HasMoreOutput if taken > 0 => {}
            _ => return None,
        }
    }
}

#[inline(never)]
fn add_to_checksum(crc: &mut Crc32, bytes: &[u8]) {
    crc.update(bytes);
}
