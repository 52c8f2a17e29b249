use std::io::Cursor;

use laz::{LasZipCompressor, LazVlr, LazVlrBuilder};
use raypick::error::Code;
use raypick::mesh::{Semantic, find_attribute};

use crate::support::*;

/// Twelve points each, of which the fourth and the eleventh are withheld.
const FILES: [&[u8]; 2] =
    [include_bytes!("../../fuzz/seeds/las/format-3.las"), include_bytes!("../../fuzz/seeds/las/format-7.las")];

/// In chunks of five points, or else of one, two, three and so on.
fn compressed(plain: &[u8], is_variable: bool) -> Vec<u8> {
    let (header, points) = plain.split_at(usize::from(u16::from_le_bytes([plain[96], plain[97]])));
    let builder = LazVlrBuilder::default().with_point_format(plain[104], 0).unwrap();
    let description =
        if is_variable { builder.with_variable_chunk_size() } else { builder.with_fixed_chunk_size(5) }.build();
    let mut file =
        [header, &[0; 2], LazVlr::USER_ID.as_bytes(), &[0; 2], &LazVlr::RECORD_ID.to_le_bytes(), &[0; 34]].concat();
    description.write_to(&mut file).unwrap();
    let start = file.len();
    file[header.len() + 20] = (start - header.len() - 54) as u8;
    file[96..100].copy_from_slice(&(start as u32).to_le_bytes());
    (file[100], file[104]) = (1, plain[104] | 0x80);
    let mut output = Cursor::new(file);
    output.set_position(start as u64);
    let mut compressor = LasZipCompressor::new(output, description).unwrap();
    for (index, point) in points.chunks(plain[105].into()).enumerate() {
        if is_variable && [1, 3, 6, 10].contains(&index) {
            compressor.finish_current_chunk().unwrap();
        }
        compressor.compress_one(point).unwrap();
    }
    compressor.done().unwrap();
    compressor.into_inner().into_inner()
}

#[test]
fn withheld_points_keep_their_numbers_and_z_is_up() {
    for model in FILES.map(read) {
        let hidden = find_attribute(&model.meshes[0].attributes, Semantic::Hidden).unwrap();
        assert_eq!(hidden.bytes(), [0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 1, 0]);
        assert!(model.nodes.is_z_up && model.nodes.nodes.is_empty());
    }
}

#[test]
fn a_laz_gives_what_its_las_does_and_is_refused_if_cut() {
    for plain in FILES {
        for is_variable in [false, true] {
            let file = compressed(plain, is_variable);
            assert_eq!(read(&file), read(plain));
            // The coder pads the table of chunks.
            assert_cuts_refused(&file, file.len() - 4);
        }
    }
}

#[test]
fn false_counts_in_a_laz_allocate_nothing() {
    let file = compressed(FILES[1], false);
    let start = usize::from(u16::from_le_bytes([file[96], file[97]]));
    let table = usize::from(u16::from_le_bytes([file[start], file[start + 1]]));
    // The count of chunks, and the length of the first layer.
    for at in [table + 4, start + 8 + 36 + 4] {
        let mut file = file.clone();
        file[at..at + 4].fill(0xff);
        assert_refused(file, Code::BadFile, "damaged");
    }
}
