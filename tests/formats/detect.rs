use raypick::error::Code;
use raypick::formats::{self, Format, MAX_BYTES, Needs, StlStream};

use crate::support::*;

#[test]
fn other_formats_are_refused_by_name() {
    assert_refused("ISO-10303-21;\nHEADER;", Code::Unsupported, "STEP");
    assert_refused([b"PK\x03\x04".as_slice(), &[0; 200]].concat(), Code::Unsupported, "3MF");
    assert_refused(b"Kaydara FBX Binary  \0\x1a\0", Code::Unsupported, "FBX");
    assert_refused("; FBX 7.4.0 project file", Code::Unsupported, "FBX");
    assert_refused("<?xml version=\"1.0\"?>\n<COLLADA>", Code::Unsupported, "COLLADA");
}

#[test]
fn what_is_no_model_is_a_bad_file() {
    assert_refused("", Code::BadFile, "empty");
    assert_refused("\u{feff} \r\n", Code::BadFile, "empty");
    assert_refused("\n<!DOCTYPE html><title>404</title>", Code::BadFile, "HTML");
    assert_refused(r#"{"error": "denied"}"#, Code::BadFile, "not glTF");
    assert_refused("version https://git-lfs.github.com/spec/v1\n", Code::BadFile, "Git LFS");
}

#[test]
fn a_file_past_the_byte_limit_is_too_large() {
    // Zeroed pages are never touched, so this takes no memory.
    assert_refused(vec![0; MAX_BYTES + 1], Code::TooLarge, "bytes");
}

#[test]
fn the_hint_counts_only_where_the_content_does_not_tell() {
    let read_as = |text: &str, hint| {
        formats::read(text.as_bytes(), formats::Options { hint: Some(hint), ..Default::default() }, &[], &mut |_| {})
    };
    let obj = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
    assert_eq!(read_as(obj, Format::Stl), Ok(read(obj)));
    let late = "unknown statement\n".repeat(1000) + obj;
    assert_refused(&late, Code::Unsupported, "unknown format");
    assert_eq!(read_as(&late, Format::Obj), Ok(read(obj)));
    assert_eq!(
        formats::needs(obj.as_bytes(), formats::Options { hint: Some(Format::Gltf), ..Default::default() }),
        Ok(Needs::default())
    );
}

#[test]
fn progress_rises_to_one() {
    let obj = "v 0 0 0\n".to_owned() + &"f 1 1 1\n".repeat(1_500_000);
    let mut fractions = Vec::new();
    formats::read(obj.as_bytes(), Default::default(), &[], &mut |fraction| fractions.push(fraction)).unwrap();
    assert!((3..10).contains(&fractions.len()) && fractions.is_sorted() && fractions[0] > 0.0, "{fractions:?}");
    assert_eq!(fractions.last(), Some(&1.0));
}

#[test]
fn other_bytes_are_not_an_stl_whatever_count_they_seem_to_have() {
    let mut random = fastrand::Rng::with_seed(1);
    let noise: Vec<_> = (0..5084).map(|_| random.u8(..)).collect();
    let integers: Vec<_> = (0..1271u32).flat_map(u32::to_le_bytes).collect();
    for (start, words) in [
        (&b"MM\xdc\x13\0\0\x02\0"[..], "3DS"),
        (b"\x89PNG\r\n\x1a\n", "PNG"),
        (b"\xff\xd8\xff\xe0", "JPEG"),
        (b"ASTM-E57", "E57"),
        (b"DRACO\x02\x02", "Draco"),
        (b"", "unknown format"),
    ] {
        for body in [&noise, &integers, &vec![0; 5084]] {
            // A count of 100 gives the very length, which only a signature can outweigh.
            for count in
                [0, 1, 7, 99, 100, 101, u32::MAX].into_iter().filter(|&count| count != 100 || !start.is_empty())
            {
                let mut file = body.clone();
                file[..start.len()].copy_from_slice(start);
                file[80..84].copy_from_slice(&count.to_le_bytes());
                assert_refused(&file, Code::Unsupported, words);
                assert!(StlStream::begin(&mut file, 5084).unwrap().is_none());
            }
        }
    }
}

#[test]
fn a_short_file_is_an_stl_only_if_it_has_a_title() {
    for length in [60, 90, 120] {
        let mut file = floats(&[0.0, 1.0, 0.0, 0.0, -1.0]).repeat(6);
        file.truncate(length);
        assert_refused(file, Code::Unsupported, "unknown format");
    }
}

#[test]
fn prose_is_not_called_a_cut_off_model() {
    for text in [
        "Not Found",
        "# A heading\nSome prose.\n",
        "Solid models\nare closed.",
        "Say\no no\nv is a letter",
        "# Blender\nnewmtl a\n",
    ] {
        assert_refused(text, Code::Unsupported, "text of an unknown format");
    }
}

#[test]
fn an_obj_may_begin_with_much_else_or_be_cut_off_in_it() {
    let start = "# Blender\nmtllib a.mtl\no Cube\nv 0 0 0\n";
    for end in 1..start.len() - 2 {
        assert_refused(&start[..end], Code::BadFile, "cut off");
    }
    read("# made by hand\n".to_owned() + &"unknown statement\n".repeat(1000) + "v 0 0 0\nf 1 1 1\n");
}
