use raypick::error::Code;
use raypick::formats::{self, Format, MAX_BYTES, Needs};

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
    assert_refused("Not Found", Code::BadFile, "not STL, OBJ, PLY or glTF");
    assert_refused("# A heading\nSome prose.\n", Code::BadFile, "not a model");
    assert_refused(r#"{"error": "denied"}"#, Code::BadFile, "not glTF");
    assert_refused("version https://git-lfs.github.com/spec/v1\n", Code::BadFile, "Git LFS");
    let mut random = fastrand::Rng::with_seed(1);
    assert_refused((0..5000).map(|_| random.u8(..)).collect::<Vec<_>>(), Code::BadFile, "not a model");
}

#[test]
fn a_file_past_the_byte_limit_is_too_large() {
    // Zeroed pages are never touched, so this takes no memory.
    assert_refused(vec![0; MAX_BYTES + 1], Code::TooLarge, "bytes");
}

#[test]
fn the_hint_counts_only_where_the_content_does_not_tell() {
    let read_as = |text: &str, hint| formats::read(text.as_bytes(), Some(hint), &[], &mut |_| {});
    let obj = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
    assert_eq!(read_as(obj, Format::Stl), Ok(read(obj)));
    let late = "unknown statement\n".repeat(1000) + obj;
    assert_refused(&late, Code::BadFile, "not STL");
    assert_eq!(read_as(&late, Format::Obj), Ok(read(obj)));
    assert_eq!(formats::needs(obj.as_bytes(), Some(Format::Gltf)), Ok(Needs::default()));
}

#[test]
fn progress_rises_to_one() {
    let obj = "v 0 0 0\n".to_owned() + &"f 1 1 1\n".repeat(1_500_000);
    let mut fractions = Vec::new();
    formats::read(obj.as_bytes(), None, &[], &mut |fraction| fractions.push(fraction)).unwrap();
    assert!((3..10).contains(&fractions.len()) && fractions.is_sorted() && fractions[0] > 0.0, "{fractions:?}");
    assert_eq!(fractions.last(), Some(&1.0));
}
