//! The ways that one text can be saved, and its numbers.

use raypick::error::Code;
use raypick::formats::MAX_NAME_BYTES;

use crate::support::*;

const STL: &str = "solid 1\nfacet normal 0 0 1\nouter loop\nvertex 0.5 0 0\nvertex 1 -2.5e-1 0\nvertex 0 1 0\n\
    endloop\nendfacet\nendsolid 1\n";
const OBJ: &str = "# note\ng 1\nv 0.5 0 0\nv 1 -2.5e-1 0\nv 0 1 0\nf 1 2 3\n";
const PLY: &str = "ply\nformat ascii 1.0\ncomment note\nelement vertex 3\nproperty float x\nproperty float y\n\
    property float z\nelement face 1\nproperty list uchar int vertex_indices\nend_header\n\
    0.5 0 0\n1 -2.5e-1 0\n0 1 0\n3 0 1 2\n";

fn utf16(text: &str) -> [Vec<u8>; 2] {
    [u16::to_le_bytes, u16::to_be_bytes].map(|bytes_of| text.encode_utf16().flat_map(bytes_of).collect())
}

fn latin1(text: &str) -> Vec<u8> {
    text.chars().map(|character| character as u8).collect()
}

fn encodings(text: &str) -> Vec<Vec<u8>> {
    let marked = format!("\u{feff}{text}");
    [utf16(text), utf16(&marked), [text.into(), marked.into()]].concat()
}

#[test]
fn every_way_of_saving_gives_the_same_model() {
    for plain in [STL, OBJ, PLY] {
        let expected = read(plain);
        assert_eq!(positions(&expected.meshes[0]), [0.5, 0.0, 0.0, 1.0, -0.25, 0.0, 0.0, 1.0, 0.0]);
        for text in [
            plain.replace('\n', "\r\n"),
            plain.replace('\n', "\r"),
            plain.replace('\n', " \n\n\t"),
            plain.replace(' ', "\t "),
            plain.replace('.', ","),
            plain.replace("note", "Größe"),
            plain.to_uppercase(),
            plain.trim_end().to_owned(),
            format!("\n\n{plain}"),
        ] {
            for bytes in encodings(&text).into_iter().chain([latin1(&text)]) {
                assert_eq!(read(bytes), expected, "{text}");
            }
        }
    }
}

#[test]
fn names_are_decoded_and_shortened() {
    for bytes in encodings(&OBJ.replace("g 1", "g Tür")) {
        assert_eq!(read_part(bytes).groups[0].name, "Tür");
    }
    let long = read_part(OBJ.replace("g 1", &format!("g {}", "月".repeat(200))));
    assert_eq!(long.groups[0].name, "月".repeat(MAX_NAME_BYTES / 3));
}

#[test]
fn stray_bytes_in_a_name_change_no_number() {
    for name in ["Tür", "\u{a0}", "\u{85}x", "é", &"ÿ".repeat(300)] {
        for plain in [OBJ.replace("g 1", "g NAME"), STL.replace("solid 1", "solid NAME")] {
            let (clean, mut found) = (read_part(&plain), read_part(latin1(&plain.replace("NAME", name))));
            let read_name = std::mem::replace(&mut found.groups[0].name, "NAME".into());
            assert!(read_name.contains('\u{fffd}') && read_name.len() <= MAX_NAME_BYTES, "{read_name}");
            assert_eq!(found, clean);
        }
    }
}

#[test]
fn lines_are_counted_with_any_ending() {
    for ending in ["\n", "\r\n", "\r"] {
        assert_refused(OBJ.replace("0 1 0", "0 1 z").replace('\n', ending), Code::BadFile, "line 5: ");
    }
}

#[test]
fn a_no_break_space_does_not_hide_a_statement() {
    assert_refused(OBJ.replace("v 1", "v\u{a0}1"), Code::BadFile, "line 4: expected an ordinary blank");
    assert_refused(PLY.replace("t face", "t\u{a0}face"), Code::BadFile, "line 8: expected an ordinary blank");
}

#[test]
fn commas_that_may_not_be_decimal_are_refused_by_name() {
    for vertex in ["1,2,3", "1, 2, 3", "1,234.5 0 0", "0.5 1,234 0", "1,234 0.5 0"] {
        assert_refused(format!("v {vertex}\nf 1 1 1"), Code::BadFile, "decimal commas");
    }
}

fn parse_all(numbers: &[String]) -> Vec<f64> {
    let vertices: String = numbers.iter().map(|number| format!("v {number} 0 0\n")).collect();
    positions(&read_part(vertices + "f 1 1 1")).into_iter().step_by(3).collect()
}

#[test]
fn numbers_equal_the_standard_parsers() {
    let mut numbers: Vec<_> = "-0 +1 .5 5. 1E+003 1e999 -1e-999 0e999 1e23 9007199254740993 1.7976931348623157e308 \
        5e-324 000000000000000000000001.5 0.00000000000000000000000000123 123456789012345678901234567890 inf -Infinity"
        .split(' ')
        .map(String::from)
        .collect();
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..50_000 {
        let (near, any) = ((random.f64() - 0.5) * 10f64.powi(random.i32(-8..9)), f64::from_bits(random.u64(..)));
        let single = f64::from(near as f32);
        numbers.extend([format!("{near}"), format!("{near:.6}"), format!("{near:.16e}"), format!("{single:.40}")]);
        numbers.extend(any.is_normal().then(|| format!("{any:e}")));
    }
    for (text, value) in numbers.iter().zip(parse_all(&numbers)) {
        assert_eq!(value.to_bits(), text.parse::<f64>().unwrap().to_bits(), "{text}");
    }
}

#[test]
fn corners_that_are_not_numbers_load() {
    let values = parse_all(&["nan", "-NaN(ind)", "1.#QNAN", "-1.#IND00"].map(String::from));
    assert!(values.iter().all(|value| value.is_nan()));
    assert_eq!(parse_all(&["-1.#INF".into()]), [f64::NEG_INFINITY]);
}

#[test]
fn malformed_numbers_are_refused() {
    for number in ["-", ".", "1e", "1e+", "1.2.3", "0x10", "1-2", "1f"] {
        assert_refused(format!("v {number} 0 0\nf 1 1 1"), Code::BadFile, "line 1: expected a number");
    }
}
