use raypick::error::Code;

use crate::support::*;

const VERTICES: &str = "v 0 0 0\nv 2 0 0\nv 3 1 0\nv 1 2 0\nv -1 1 0\n";

fn with_vertices(statements: &str) -> String {
    format!("{VERTICES}{statements}")
}

#[test]
fn polygons_count_faces_but_not_lines() {
    let part = read_part(with_vertices("l 1 2\nf 1 2 3 4 5\np 1\nf 5 2 1\n"));
    assert_eq!(triangles(&part), [[0, 1, 2], [0, 2, 3], [0, 3, 4], [4, 1, 0]]);
    assert_eq!(polygons(&part), Some(vec![0, 0, 0, 1]));
    let part = read_part(with_vertices("f 1 2 3\nf 1 1 1\nf 1 2 3 4\nf 1 2 3\n"));
    assert_eq!(polygons(&part), Some(vec![0, 1, 2, 2, 3]));
    assert_eq!(polygons(&read_part(with_vertices("f 1 2 3\n"))), None);
}

#[test]
fn a_short_face_keeps_its_number_and_gives_a_warning() {
    let model = read(with_vertices("f 1 2 3\nf 1 2\nf 1 2 3\n"));
    assert_eq!((polygons(&model.meshes[0]), model.warnings.len()), (Some(vec![0, 2]), 1));
}

#[test]
fn vertices_keep_their_numbers() {
    let part = read_part(with_vertices("f -1 -2/1 -3//9\nf 6/1/1 2/-1/-1 +3/\nv 7 8 9 0.5\nf -1 1 2"));
    assert_eq!(triangles(&part), [[4, 3, 2], [5, 1, 2], [5, 0, 1]]);
    assert_eq!(positions(&part)[15..], [7.0, 8.0, 9.0]);
}

#[test]
fn comments_and_continued_lines_change_nothing() {
    let noisy =
        "# C:\\models\\\nv 0 0 0#a\nv 2 \\\n 0 0 # b\nv 3 1\\\r\n0\ncurv 0 1 \\\n 1 2\n\u{feff}f 1 \\ \n2\\\n3 # 4";
    assert_eq!(read(noisy), read("v 0 0 0\nv 2 0 0\nv 3 1 0\nf 1 2 3"));
}

#[test]
fn objects_and_groups_are_consecutive_ranges() {
    let part = read_part(with_vertices(
        "f 1 2 3\no MeshSource#1 # note\nf 1 2 3 4\ng empty\ng left door\nf 1 2 3\ng\nf 1 2 3\no\nf 1 2 3\n",
    ));
    assert_eq!(groups(&part), [("MeshSource#1", 1, 2), ("left door", 3, 1), ("MeshSource#1", 4, 1)]);
}

#[test]
fn colours_are_fractions_or_bytes() {
    let colors = |text| colors(&read_part(text)).unwrap();
    assert_eq!(colors("v 0 0 0\nv 1 0 0 1 0.5 0\nv 0 1 0\nf 1 2 3"), [200, 200, 200, 255, 128, 0, 200, 200, 200]);
    assert_eq!(colors("v 0 0 0 255 1 0 255\nf 1 1 1"), [255, 1, 0]);
}

#[test]
fn faults_are_refused_with_their_line() {
    for face in ["f 1 2 6", "f 1 2 -6", "f 0 1 2", "f 1 2 4294967297", "f 1 2 18446744073709551617", "f 1 2 3.5"] {
        assert_refused(with_vertices(&format!("{face}\nf 1 2 3\n")), Code::BadFile, "line 6: ");
    }
    assert_refused("v 0 0\nv 1 1 1\n", Code::BadFile, "line 1: expected three coordinates");
    assert_refused(with_vertices("f 1 2 3\nf 1 2"), Code::BadFile, "cut off");
    assert_refused(with_vertices("curv 0 1 1 2 3\n"), Code::NoTriangles, "no triangles");
}

/// OBJ has no count and no closing word, so a cut between statements leaves a sound file.
#[test]
fn a_cut_file_is_refused_or_gives_the_first_triangles() {
    let text = with_vertices("f 1/1 2/2 3/3\nf 1 3 4 5\n");
    let whole = triangles(&read_part(&text));
    for end in 0..text.len() {
        match try_read(&text[..end]) {
            Ok(model) if model.meshes[0].primitive.is_thin() => assert!(!text[..end].contains('f'), "cut at {end}"),
            Ok(model) => assert!(whole.starts_with(&triangles(&model.meshes[0])), "cut at {end}"),
            Err(error) => assert!(matches!(error.code, Code::BadFile | Code::NoTriangles), "cut at {end}"),
        }
    }
}
