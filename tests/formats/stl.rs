use raypick::error::Code;
use raypick::formats::StlStream;
use raypick::mesh::Coordinates;

use crate::support::*;

const CORNERS: [f32; 9] = [0.1, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 2.0];
const FACET: &str = "facet normal 0 0 1\nouter loop\nvertex 0.1 0 0\nvertex 1 0 0\nvertex 0 1 2\nendloop\nendfacet\n";

fn binary(title: &str, declared: u32, records: usize) -> Vec<u8> {
    let record = [vec![0; 12], floats(&CORNERS), vec![0; 2]].concat();
    [format!("{title:80}").as_bytes(), &declared.to_le_bytes(), &record.repeat(records)].concat()
}

#[test]
fn binary_corners_are_kept_bit_for_bit_whatever_the_title() {
    for title in ["", "solid part", "ply", "glTF export", "{", "<part>", "# made by hand", "v 1.0"] {
        for stray in [b"".as_slice(), b"\r\n"].into_iter().filter(|stray| stray.is_empty() || title != "ply") {
            let source = read_part([&binary(title, 300, 300), stray].concat());
            assert_eq!((&source.positions, source.indices), (&Coordinates::Single(CORNERS.repeat(300)), None));
            assert!(matches!(source.positions, Coordinates::Single(values) if values.capacity() > values.len()));
        }
    }
}

#[test]
fn a_binary_count_that_is_too_low_gives_a_warning() {
    for (declared, expected) in [(0, 3), (1, 1)] {
        let model = read(binary("", declared, 3));
        assert_eq!((triangles(&model.meshes[0]).len(), model.warnings.len()), (expected, 1));
    }
}

#[test]
fn a_stream_gives_what_the_whole_file_gives_however_it_is_cut_and_ends() {
    let mut rng = fastrand::Rng::with_seed(4);
    for _ in 0..200 {
        let count = rng.usize(1..700);
        let mut file = binary("", count as u32, 0);
        let expected = file.len() + 50 * count;
        let length = [expected, expected + rng.usize(..200), rng.usize(85..expected)][rng.usize(..3)];
        // Below 64, so that no four bytes make a NaN, which would equal nothing.
        file.resize_with(length, || rng.u8(..64));

        let (first, rest) = file.split_at(rng.usize(84..=length));
        let mut pending = first.to_vec();
        assert!(StlStream::begin(&mut pending, expected + 1).unwrap().is_none());
        let mut stream = StlStream::begin(&mut pending, expected).unwrap().unwrap();
        for chunk in [&[][..]].into_iter().chain(rest.chunks(rng.usize(1..20_000))) {
            pending.extend_from_slice(chunk);
            stream.take(&mut pending).unwrap();
            assert!(pending.len() < 84 + 200);
        }
        assert_eq!(stream.finish(&pending), try_read(&file));
    }
}

#[test]
fn solids_are_groups_of_one_mesh() {
    let part = read_part(format!("solid a b\n{FACET}endsolid\nsolid none\nendsolid\nsolid\n{FACET}{FACET}end solid"));
    assert_eq!(groups(&part), [("a b", 0, 1), ("", 1, 2)]);
    assert_eq!(part.positions, Coordinates::Double([0.1, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 2.0].repeat(3)));
    assert_eq!(part.indices, None);
}

#[test]
fn dialects_read_alike() {
    let plain = format!("solid a\n{FACET}endsolid a\n");
    for (from, to) in [
        ("\n", " "),
        (" normal 0 0 1", ""),
        ("0 0 1\n", "-1.#IND nan nan\n"),
        ("outer loop", "outerloop"),
        ("endloop\nendfacet", "end loop\nend facet"),
        ("endsolid a\n", "endsolid a\n\0\0\x1a"),
        ("a\nfacet", "a\ncolor 1 0 0\nfacet"),
    ] {
        assert_eq!(read(plain.replace(from, to)), read(&plain), "{to}");
    }
}

#[test]
fn faults_are_refused_with_their_place() {
    let faulty = |from, to| format!("solid\n{}endsolid", FACET.replace(from, to));
    assert_refused(faulty("x 1 0 0", "x 1 x 0"), Code::BadFile, "line 5: expected a number, but found \"x\"");
    assert_refused(faulty("vertex 1 0 0\n", ""), Code::BadFile, "line 6: expected \"vertex\"");
    assert_refused(faulty("endloop", "vertex 1 1 1\nendloop"), Code::BadFile, "line 7: expected \"endloop\"");
    assert_refused(binary("solid", u32::MAX, 1), Code::BadFile, "byte 134: the file is cut off");
    assert_refused("solid\nendsolid", Code::NoTriangles, "no triangles");
    assert_refused(binary("", 0, 0), Code::NoTriangles, "no triangles");
}

#[test]
fn every_cut_is_refused() {
    let text = format!("solid a\n{FACET}{FACET}endsolid");
    assert_cuts_refused(text.as_bytes(), text.len());
    for bytes in [binary("solid", 3, 3), binary("", 3, 3)] {
        // A whole title with nothing after it is an empty STL.
        assert_cuts_refused(&bytes, 80);
        (81..bytes.len()).for_each(|end| assert_refused(&bytes[..end], Code::BadFile, "cut off"));
    }
}

#[test]
fn a_title_alone_has_no_triangles() {
    for title in [format!("{:80}", "solid link"), format!("{:\0<80}", "Exported"), "\0".repeat(80)] {
        assert_refused(title, Code::NoTriangles, "no triangles");
    }
}

#[test]
fn odd_binary_files_are_still_told_from_other_bytes() {
    for title in ["MM units", "LASF", "%PDF-like", "ply"] {
        assert_eq!(triangles(&read_part([binary(title, 3, 3), vec![b'\n']].concat())).len(), 3, "{title}");
    }
    for (declared, stray) in [(4, 1), (4, 500), (0, 0), (0, 2)] {
        for first in [[f32::NAN; 9], [0.0; 9], [1e30; 9]] {
            let mut file = [binary("", declared, 4), vec![0xa7; stray]].concat();
            file[96..132].copy_from_slice(&floats(&first));
            assert_eq!(triangles(&read_part(file)).len(), 4);
        }
    }
}

/// The object's colour and its facets', for these spare bytes.
fn colored(title: &[u8], words: &[u16]) -> (Option<[u8; 3]>, Option<Vec<u8>>) {
    let mut file = binary("", words.len() as u32, words.len());
    file[..title.len()].copy_from_slice(title);
    for (record, word) in file[84..].chunks_mut(50).zip(words) {
        record[48..].copy_from_slice(&word.to_le_bytes());
    }
    let model = read(file);
    (model.placements[0].color, colors(&model.meshes[0]))
}

#[test]
fn both_conventions_of_facet_colour_are_read() {
    let magics = b"COLOR=\x01\x02\x03\xff";
    assert_eq!(colored(magics, &[0x001f, 0x8000, 0x4000]), (None, Some(vec![255, 0, 0, 1, 2, 3, 0, 0, 132])));
    assert_eq!(colored(b"", &[0x801f, 0, 0xc000]), (None, Some(vec![0, 0, 255, 200, 200, 200, 132, 0, 0])));
    // As MeshLab writes the first.
    assert_eq!(colored(magics, &[0x801f, 0x83e0]), (None, Some(vec![255, 0, 0, 0, 255, 0])));
    assert_eq!(colored(magics, &[0x03e0; 3]), (Some([0, 255, 0]), None));
    assert_eq!(colored(magics, &[0; 3]), (Some([1, 2, 3]), None));
    assert_eq!(colored(b"", &[0xfc00; 3]), (Some([255, 0, 0]), None));
    assert_eq!(colored(b"", &[0x8000, 0xffff]), (None, Some(vec![0, 0, 0, 255, 255, 255])));
    let late = [vec![0x801f; 700], vec![0xfc00]].concat();
    assert_eq!(colored(b"", &late).1.unwrap(), [[0, 0, 255].repeat(700), vec![255, 0, 0]].concat());
}

#[test]
fn junk_in_the_spare_bytes_is_no_colour() {
    let mut rng = fastrand::Rng::with_seed(8);
    let uniform = [0, 2, 0x2020, 0x7fff, 0x8000, 0xcccc, 0xcdcd, 0xbaad, 0xffff].map(|word| vec![word; 12]);
    let varied = [(0..500).collect(), (0..500).map(|_| rng.u16(..)).collect(), vec![0, 0xffff], vec![0, 0xcccc, 0]];
    for words in uniform.iter().chain(&varied) {
        assert_eq!(colored(b"part", words), (None, None), "{words:x?}");
    }
}
