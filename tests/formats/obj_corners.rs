//! What an OBJ's corners have beside their vertices.

use glam::Vec3;
use raypick::mesh::{Domain, Semantic};

use crate::support::*;

const SQUARE: &str = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n";

#[test]
fn values_are_stored_by_vertex_unless_its_corners_differ() {
    let values = "vt 0 0\nvt 1 0 9\nvt 1 1\nvt 0.5\nvt 1 1\n";
    let [a, b, c, d] = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.5, 0.0]];
    for (faces, by, expected) in [
        ("f 1/1 2/2 3/3 4/4", Domain::Vertex, [a, b, c, a, c, d]),
        ("f 1/4 2/2 3/3\nf 1/-2 3/-1 4/1", Domain::Vertex, [d, b, c, d, c, a]),
        ("f 1/1 2/2 3/3\nf 1/2 3/3 4/4", Domain::Corner, [a, b, c, b, c, d]),
        ("f 1 2 3\nf 1/2 3/3 4/9", Domain::Corner, [a, a, a, b, c, a]),
    ] {
        let part = read_part([SQUARE, values, faces].concat());
        assert_eq!((domain(&part, Semantic::Uv), uvs(&part)), (Some(by), expected.into()), "{faces}");
        assert_eq!((positions(&part).len(), triangles(&part)), (12, vec![[0, 1, 2], [0, 2, 3]]));
    }
    assert!(read_part([SQUARE, values, "vn 0 1 1\nf 1 2 3"].concat()).attributes.is_empty());
    assert!(read_part([SQUARE, "f 1/1/1 2/3/2 3/2/2"].concat()).attributes.is_empty());
}

#[test]
fn corners_keep_their_values_however_polygons_are_cut() {
    let mut rng = fastrand::Rng::with_seed(3);
    for _ in 0..100 {
        let (corners, mut text) = (rng.u32(3..12), String::new());
        for corner in 0..corners {
            let (sin, cos) = (corner as f32 / corners as f32 * std::f32::consts::TAU).sin_cos();
            let radius = 0.2 + rng.f32();
            text += &format!("v {} {} 0\nvt {corner} 0\nvn {corner} 127 0\n", radius * cos, radius * sin);
        }
        let shifts = [(); 3].map(|()| rng.u32(..2));
        for shift in shifts {
            let word = |at: u32| format!(" {}/{1}/{1}", at + 1, (at + shift) % corners + 1);
            text += &format!("f{}\n", (0..corners).map(word).collect::<String>());
        }
        let (part, each) = (read_part(&text), 3 * (corners as usize - 2));
        let (uvs, normals) = (uvs(&part), normals(&part));
        for (corner, vertex) in triangles(&part).as_flattened().iter().enumerate() {
            let number = (vertex + shifts[corner / each]) % corners;
            assert_eq!((uvs[corner][0], normals[corner][0]), (number as f32, number as i8), "{text}");
        }
    }
}

#[test]
fn normals_keep_their_directions_and_flat_ones_are_not_stored() {
    let mut rng = fastrand::Rng::with_seed(5);
    for _ in 0..1000 {
        let given = Vec3::from_array([(); 3].map(|()| rng.f32() - 0.5)) * 10f32.powi(rng.i32(-6..6));
        let Vec3 { x, y, z } = given;
        let part = read_part(format!("{SQUARE}vn {x} {y} {z}\nvn 1 0 0\nf 1//1 2//2 3//1"));
        assert!(Vec3::from_array(normals(&part)[0].map(f32::from)).angle_between(given).to_degrees() < 0.34);
    }
    assert!(normals(&read_part([SQUARE, "vn 0 0 2\nf 1//1 2//1 3//1 4//1"].concat())).is_empty());
    let part = read_part([SQUARE, "vn 0 0 0\nvn nan nan nan\nvn -1 0 0\nf 1//1 2//2 3//3"].concat());
    assert_eq!(normals(&part), [[0; 3], [0; 3], [-127, 0, 0]]);
}

#[test]
fn zbrush_paints_the_vertices_in_order() {
    let part = read_part([SQUARE, "#MRGB ffff0000ff00FF00\r\n#MRGB 000102ff\n# End of MRGB block\nf 1 2 3"].concat());
    assert_eq!(colors(&part).unwrap(), [255, 0, 0, 0, 255, 0, 1, 2, 255, 200, 200, 200]);
    assert_eq!(colors(&read_part([SQUARE, "#MRGB is a comment\nf 1 2 3"].concat())), None);
}

#[test]
fn no_damage_to_the_look_refuses_a_file_or_changes_its_numbering() {
    let mut rng = fastrand::Rng::with_seed(6);
    let words = ["1", "0.5", "0,5", "-", "nan", "1e999", "\\", "#", "x", "é", "/", "\"", "a.mtl", "ffffffffff"];
    let indices = ["", "0", "1", "2", "-1", "-9", "77", "4294967296", "99999999999999999999999", "-", "1/1", "1-1"];
    let lines = ["v 0 0 0", "v 2 0 0", "f 1 2 3", "g a", "v 1 0.5 0", "v 1 2 0", "f 4 1 2 3", "f 4 3 2"];
    let expected = numbering(&read(lines.join("\n")));
    for _ in 0..3000 {
        let mut text = String::new();
        for line in lines {
            text += rng.choice(["vt", "vn", "usemtl", "mtllib", "#MRGB"]).unwrap();
            for _ in 0..rng.usize(..4) {
                text += &format!(" {}", rng.choice(words).unwrap());
            }
            text += "\n";
            for word in line.split(' ') {
                text += word;
                for _ in 0..if line.starts_with('f') && word != "f" { rng.usize(..3) } else { 0 } {
                    text += &format!("/{}", rng.choice(indices).unwrap());
                }
                text += " ";
            }
            text += "\n";
        }
        assert_eq!(try_read(&text).as_ref().map(numbering).as_ref(), Ok(&expected), "{text}");
    }
}
