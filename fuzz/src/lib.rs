//! Any bytes must give an error or a sound model, without a panic, a long wait or a huge allocation.

#[path = "../../tests/formats/promises.rs"]
mod promises;
#[path = "../../tests/formats/zip.rs"]
mod zip;

use raypick::asset::ImageData;
use raypick::formats::{self, Format, StlStream};

pub fn check(bytes: &[u8], hint: Format) {
    let options =
        formats::Options { hint: Some(hint), all_primitives: bytes.len().is_multiple_of(2), skips_images: false };
    let needs = formats::needs(bytes, options);
    // The input stands in for each file that it refers to.
    let uris = needs.iter().flat_map(|needs| needs.uris.iter().chain(&needs.optional_uris));
    let files: Vec<_> = uris.map(|uri| (uri.clone(), bytes.to_vec())).collect();
    if let Ok(mut model) = formats::read(bytes, options, &files, &mut |_| {}) {
        assert!(needs.is_ok());
        let libraries: Vec<_> = model.appearance.libraries.iter().map(|uri| (uri.clone(), bytes.to_vec())).collect();
        formats::apply_libraries(&mut model, &libraries).unwrap();
        promises::assert_kept(&model);
        for image in &model.appearance.images {
            if let ImageData::Embedded(bytes) = &image.data {
                formats::image_size(bytes);
            }
        }
    }
}

/// No material library may refuse its model, or change the triangles. It may as well be an image, so that is tried too.
pub fn check_library(bytes: &[u8]) {
    const START: &str = "mtllib in/a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 1\nusemtl a\nf 1/1 2/1 3/1\n";
    for rest in ["", "usemtl b c\nf 3/1 2/1 1/1\n"] {
        let mut model = formats::read([START, rest].concat().as_bytes(), Default::default(), &[], &mut |_| {}).unwrap();
        let indices = model.meshes[0].indices.clone();
        formats::apply_libraries(&mut model, &[("in/a.mtl".into(), bytes.to_vec())]).unwrap();
        assert_eq!(model.meshes[0].indices, indices);
        promises::assert_kept(&model);
    }
    formats::image_size(bytes);
}

/// Feeds the bytes in pieces as a binary STL that is said to be as long as its header says, whatever its true length.
pub fn check_stl_stream(bytes: &[u8]) {
    let Some((header @ [step, .., low, high, 0, 0], rest)) = bytes.split_first_chunk::<84>() else { return };
    let (mut pending, count) = (header.to_vec(), usize::from(u16::from_le_bytes([*low, *high])));
    let Ok(Some(mut stream)) = StlStream::begin(&mut pending, 84 + 50 * count) else { return };
    for piece in rest.chunks(usize::from(*step) + 1) {
        pending.extend_from_slice(piece);
        stream.take(&mut pending).unwrap();
    }
    let model = stream.finish(&pending);
    assert_eq!(model.is_ok(), rest.len() >= 50 * count);
    model.iter().for_each(promises::assert_kept);
}

/// A changed archive fails its checksums, so bytes that are no archive are packed as the parts of one.
pub fn check_3mf(bytes: &[u8]) {
    if bytes.starts_with(b"PK") {
        check(bytes, Format::ThreeMf);
    } else {
        check(&zip::three_mf(bytes), Format::ThreeMf);
    }
}
