use raypick::error::Code;
use raypick::mesh::{Coordinates, Domain, Semantic};

use crate::support::*;

const FORMATS: [&str; 3] = ["ascii", "binary_little_endian", "binary_big_endian"];
const XYZ: &str = "property float x\nproperty float y\nproperty float z\n";
const POINTS: [&str; 4] = ["f0 f0 f0", "f1 f0 f0", "f1 f1 f0", "f0 f1 f0.5"];

/// Each value of a record starts with its type: byte, short, int, long, float or double.
fn ply(format: &str, header: &str, records: &[&str]) -> Vec<u8> {
    let mut bytes = format!("ply\nformat {format} 1.0\n{header}end_header\n").into_bytes();
    for record in records {
        if format == "ascii" {
            bytes.extend(record.replace(char::is_alphabetic, "").bytes().chain([b'\n']));
            continue;
        }
        for (kind, number) in record.split(' ').map(|value| value.split_at(1)) {
            let number: f64 = number.parse().unwrap();
            let mut value = match kind {
                "b" => vec![number as u8],
                "s" => (number as u16).to_le_bytes().to_vec(),
                "i" => (number as i32).to_le_bytes().to_vec(),
                "l" => (number as i64).to_le_bytes().to_vec(),
                "f" => (number as f32).to_le_bytes().to_vec(),
                _ => number.to_le_bytes().to_vec(),
            };
            if format == "binary_big_endian" {
                value.reverse();
            }
            bytes.extend(value);
        }
    }
    bytes
}

fn usual(format: &str, faces: &[&str]) -> Vec<u8> {
    let header =
        format!("element vertex 4\n{XYZ}element face {}\nproperty list uchar int vertex_indices\n", faces.len());
    ply(format, &header, &[&POINTS, faces].concat())
}

#[test]
fn faces_are_numbered_alike_in_every_encoding() {
    for format in FORMATS {
        let part = read_part(usual(format, &["b3 i2 i1 i0", "b4 i0 i1 i2 i3", "b0", "b3 i3 i3 i3", "b3 i1 i2 i3"]));
        assert_eq!(triangles(&part), [[2, 1, 0], [0, 1, 2], [0, 2, 3], [3, 3, 3], [1, 2, 3]]);
        assert_eq!(polygons(&part), Some(vec![0, 1, 1, 3, 4]));
        assert_eq!(positions(&part)[9..], [0.0, 1.0, 0.5]);
        assert_eq!(matches!(part.positions, Coordinates::Double(_)), format == "ascii");
    }
}

#[test]
fn elements_and_properties_come_in_any_order_and_type() {
    let header = "element face 1\nproperty list uint8 float32 uv\nproperty list ushort short vertex_index\n\
        property uchar flag\nelement nothing 1000000\nelement edge 1\nproperty list int int ends\nelement vertex 1\n\
        property double z\nproperty ushort blue\nproperty int x\nproperty list uchar uchar tags\n\
        property ushort red\nproperty ushort green\nproperty float y\n";
    let records = ["b2 f0 f1 s3 s0 s0 s0 b9", "i2 i0 i0", "d5000000.001 s65535 i-3 b1 b7 s0 s32896 f0.25"];
    for format in FORMATS {
        let part = read_part(ply(format, header, &records));
        assert_eq!(positions(&part), [-3.0, 0.25, 5_000_000.001]);
        assert_eq!((triangles(&part), colors(&part)), (vec![[0; 3]], Some(vec![0, 128, 255])));
    }
}

#[test]
fn long_runs_of_usual_records_are_read_whole() {
    let header = format!(
        "element vertex 600\nproperty uchar id\n{XYZ}property uchar red\nproperty uchar green\nproperty uchar blue\n\
        element face 600\nproperty list uchar uint vertex_indices\nproperty short flags\n"
    );
    let vertices = (0..600).map(|at| format!("b0 f{at} f1 f2 b{} b1 b0", at % 256));
    let records: Vec<_> = vertices.chain((0..600).map(|at| format!("b3 i{at} i0 i1 s3"))).collect();
    let records: Vec<_> = records.iter().map(String::as_str).collect();
    for format in FORMATS {
        let part = read_part(ply(format, &header, &records));
        assert!(triangles(&part).into_iter().eq((0..600).map(|at| [at, 0, 1])));
        assert!(positions(&part).into_iter().eq((0..600).flat_map(|at| [at.into(), 1.0, 2.0])));
        assert!(colors(&part).unwrap().into_iter().eq((0..600).flat_map(|at| [at as u8, 1, 0])));
    }
}

#[test]
fn strips_alternate_as_in_gltf() {
    let header = format!("element vertex 4\n{XYZ}element tristrips 1\nproperty list int int vertex_indices\n");
    for format in FORMATS {
        let part = read_part(ply(format, &header, &[&POINTS[..], &["i8 i0 i1 i2 i3 i-1 i3 i2 i1"]].concat()));
        assert_eq!((triangles(&part), polygons(&part)), (vec![[0, 1, 2], [1, 3, 2], [3, 2, 1]], None));
    }
}

#[test]
fn faults_are_refused_with_their_place() {
    for format in FORMATS {
        let place = if format == "ascii" { "line 14: " } else { "byte " };
        assert_refused(usual(format, &["b3 i0 i1 i4"]), Code::BadFile, place);
        assert_refused(usual(format, &["b3 i0 i1 i-1"]), Code::BadFile, "out of the range of the 4 vertices");
        assert_refused(usual(format, &["b2 i0 i1"]), Code::NoTriangles, "no triangles");
        assert_refused(ply(format, &format!("element vertex 4000000000\n{XYZ}"), &POINTS), Code::BadFile, "cut off");
        assert_refused(ply(format, "element nothing 99999999999999999999999\n", &[]), Code::TooLarge, "limit");
    }
    assert_refused(usual("ascii", &["3 0 1", "3 0 1 2"]), Code::BadFile, "line 15: expected the line to end");
    assert_refused(usual("binary", &[]), Code::BadFile, "line 2: expected a PLY format");
    assert_refused(ply("ascii", "element vertex -1\n", &[]), Code::BadFile, "line 3: expected the element's count");
    assert_refused(ply("ascii", "element vertex 1\nproperty real x\n", &[]), Code::BadFile, "line 4: expected a PLY");
}

#[test]
fn every_cut_is_refused() {
    for format in FORMATS {
        let bytes = usual(format, &["b4 i0 i1 i2 i3", "b3 i0 i1 i2"]);
        assert_cuts_refused(&bytes, bytes.len() - usize::from(format == "ascii"));
    }
}

#[test]
fn undeclared_values_at_the_end_of_a_row_give_a_warning() {
    let header = format!(
        "element vertex 2\n{XYZ}property uchar red\nproperty uchar green\nproperty uchar blue\n\
        element face 1\nproperty list uchar int vertex_indices\n"
    );
    for (rows, has_colors, warnings) in [
        (["1 2 3 0 1 9 9 9", "4 5 6 1 1 9 9 9", "3 0 1 1"], false, 1),
        (["1 2 3 9 9 9", "4 5 6 9 9 9", "3 0 1 1 255 0 0"], true, 1),
        (["1 2 3\n9 9 9", "4\n5\n6 9 9 9", "3\n0 1 1"], true, 0),
    ] {
        let model = read(ply("ascii", &header, &rows));
        let part = &model.meshes[0];
        assert_eq!((positions(part), triangles(part)), (vec![1.0, 2.0, 3.0, 4.0, 5.0, 6.0], vec![[0, 1, 1]]));
        assert_eq!((colors(part), model.warnings.len()), (has_colors.then(|| vec![9; 6]), warnings));
    }
}

#[test]
fn types_beyond_the_standards_are_passed_over_or_read() {
    let header = format!(
        "element vertex 1\nproperty int64 id\nproperty half quality\nproperty bool seen\n{XYZ}\
        element face 1\nproperty list uchar float16 uv\nproperty list uint64 int64 vertex_indices\n"
    );
    for format in FORMATS {
        let part = read_part(ply(format, &header, &["l-7 s9 b1 f1 f2 f3", "b2 s1 s1 l3 l0 l0 l0"]));
        assert_eq!((positions(&part), triangles(&part)), (vec![1.0, 2.0, 3.0], vec![[0; 3]]));
    }
    let header = format!(
        "element vertex 1\n{}element face 1\nproperty list uchar int vertex_indices\n",
        XYZ.replace("float", "half")
    );
    let part = read_part(ply("binary_big_endian", &header, &["s15360 s49408 s1", "b3 i0 i0 i0"]));
    assert_eq!(positions(&part), [1.0, -2.5, 0.5f64.powi(24)]);
}

const INDICES: &str = "property list uchar int vertex_indices\n";
const RGB: &str = "property uchar red\nproperty uchar green\nproperty uchar blue\n";

#[test]
fn a_faces_colour_goes_to_each_of_its_triangles() {
    let header = format!("element vertex 4\n{XYZ}element face 4\n{INDICES}property short flags\n{RGB}");
    let faces =
        ["b3 i0 i1 i2 s9 b1 b2 b3", "b4 i0 i1 i2 i3 s9 b4 b5 b6", "b1 i0 s9 b0 b0 b0", "b3 i1 i2 i3 s9 b7 b8 b255"];
    for format in FORMATS {
        let part = read_part(ply(format, &header, &[POINTS, faces].concat()));
        assert_eq!(domain(&part, Semantic::Color), Some(Domain::Triangle));
        assert_eq!(colors(&part).unwrap(), [1, 2, 3, 4, 5, 6, 4, 5, 6, 7, 8, 255]);
    }
}

#[test]
fn of_both_kinds_of_colour_the_one_that_varies_counts() {
    let header = format!("element vertex 3\n{XYZ}{RGB}element face 2\n{INDICES}{RGB}");
    for (vertex, face, expected) in [(1, 2, Domain::Triangle), (2, 1, Domain::Vertex), (2, 2, Domain::Vertex)] {
        let (last, second) = (format!("f0 f1 f0 b1 b1 b{vertex}"), format!("b3 i2 i1 i0 b1 b1 b{face}"));
        let records = ["f0 f0 f0 b1 b1 b1", "f1 f0 f0 b1 b1 b1", &last, "b3 i0 i1 i2 b1 b1 b1", &second];
        assert_eq!(domain(&read_part(ply("ascii", &header, &records)), Semantic::Color), Some(expected));
    }
}

#[test]
fn vertices_have_normals_and_texture_coordinates() {
    let records = ["f0 f0 f0 f0 f0 f1 f0 f1", "f1 f0 f0 f-2 f0 f0 f0.5 f0", "f0 f1 f0 f0 f0 f0 f2 f3", "b3 i0 i1 i2"];
    for (format, [u, v]) in FORMATS.into_iter().zip([["s", "t"], ["u", "v"], ["texture_u", "texture_v"]]) {
        let more: String = ["nx", "ny", "nz", u, v].map(|name| format!("property float {name}\n")).concat();
        let header =
            format!("comment TextureFile maps\\a b.png\r\nelement vertex 3\n{XYZ}{more}element face 1\n{INDICES}");
        let model = read(ply(format, &header, &records));
        assert_eq!(normals(&model.meshes[0]), [[0, 0, 127], [-127, 0, 0], [0; 3]]);
        assert_eq!(uvs(&model.meshes[0]), [[0.0, 1.0], [0.5, 0.0], [2.0, 3.0]]);
        assert_eq!((images(&model), model.placements[0].color), (vec![(0, "maps/a b.png")], Some([255; 3])));
    }
}

#[test]
fn faces_have_texture_coordinates_and_choose_their_image() {
    let header = format!(
        "comment TextureFile a.png\ncomment TextureFile b.png\nelement vertex 4\n{XYZ}element face 2\n\
        property list uchar float texcoord\n{INDICES}property int texnumber\n"
    );
    let faces = ["b8 f1 f2 f3 f4 f5 f6 f7 f8 b4 i0 i1 i2 i3 i1", "b2 f9 f9 b3 i0 i1 i2 i0"];
    for format in FORMATS {
        let model = read(ply(format, &header, &[&POINTS[..], &faces].concat()));
        let part = &model.meshes[0];
        assert!(uvs(part).iter().map(|[u, _]| *u as u8).eq([1, 3, 5, 1, 5, 7, 0, 0, 0]));
        assert_eq!(at_corners::<u32>(part, Semantic::Material), [1, 1, 1, 1, 1, 1, 0, 0, 0]);
        assert_eq!(images(&model), [(0, "a.png"), (1, "b.png")]);
        assert_eq!(numbering(&model), numbering(&read(usual(format, &["b4 i0 i1 i2 i3", "b3 i0 i1 i2"]))));
    }
}

#[test]
fn no_word_in_the_look_refuses_a_text_or_changes_its_numbering() {
    let sound = include_str!("../../fuzz/seeds/ply/looks.ply");
    let (header, body) = sound.split_at(sound.find("end_header\n").unwrap() + 11);
    for word in ["nan", "-1.#IND", "1e999", "-7", "0,5", "x", "1.2.3", "99999999999"] {
        let spoil = |line: &str| {
            let kept = if line.starts_with('3') { 5 } else { 3 };
            let words = line.split(' ').enumerate().map(|(at, own)| if at < kept { own } else { word });
            words.collect::<Vec<_>>().join(" ") + "\n"
        };
        let text = [header, &body.lines().map(spoil).collect::<String>()].concat();
        assert_eq!(numbering(&read(text)), numbering(&read(sound)), "{word}");
    }
}
