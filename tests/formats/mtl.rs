use raypick::asset::Asset;
use raypick::formats;
use raypick::material::{AlphaMode, Material, Wrap};
use raypick::mesh::Semantic;

use crate::support::*;

const START: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 1\n";
const FACE: &str = "f 1/1 2/1 3/1\n";

/// An F in `statements` stands for a face. Each library that it names has the same text.
fn with_library(statements: &str, library: impl AsRef<[u8]>) -> Asset {
    let mut model = read([START, &statements.replace('F', FACE)].concat());
    let files: Vec<_> = model.appearance.libraries.iter().map(|uri| (uri.clone(), library.as_ref().to_vec())).collect();
    formats::apply_libraries(&mut model, &files).unwrap();
    crate::promises::assert_kept(&model);
    model
}

fn with_material(definition: &str) -> Asset {
    with_library("mtllib a.mtl\nusemtl a\nF", ["newmtl a\n", definition].concat())
}

fn only(model: &Asset) -> &Material {
    &model.appearance.lists[0][0]
}

#[test]
fn materials_change_from_face_to_face_in_one_object() {
    let library = "newmtl unused\nmap_Kd no.png\nnewmtl deep  red\nKd 0.5 0 0\nnewmtl blue\nKd 0 0 1\n";
    let model = with_library("Fusemtl blue\nusemtl deep red\nFFusemtl blue\nFusemtl deep red\nFmtllib a.mtl", library);
    assert_eq!((model.placements.len(), model.placements[0].color, images(&model)), (1, Some([255; 3]), vec![]));
    let numbers = at_corners::<u32>(&model.meshes[0], Semantic::Material);
    assert!(numbers.iter().step_by(3).eq(&[0, 1, 1, 2, 1]));
    let [_, red, blue] = &model.appearance.lists[0][..] else { panic!("it has three materials") };
    assert!((red.color[0] - 0.214).abs() < 1e-3 && blue.color == [0.0, 0.0, 1.0, 1.0] && model.warnings.is_empty());
}

#[test]
fn an_only_materials_colour_is_its_objects() {
    for (line, color) in [("Kd 1 0.2 0", [255, 51, 0]), ("Kd 0,4", [102; 3]), ("Ks 1 0 0", [185, 194, 207])] {
        let model = with_material(line);
        assert_eq!((model.placements[0].color, only(&model).color), (Some(color), [1.0; 4]));
        assert_eq!((only(&model).name.as_deref(), domain(&model.meshes[0], Semantic::Material)), (Some("a"), None));
    }
    assert_eq!(with_material("Kd 255 128 1").placements[0].color, Some([255, 128, 1]));
    assert_eq!(with_material("Kd 0 0 0\nmap_Kd a.png").placements[0].color, Some([255; 3]));
}

#[test]
fn opacity_comes_from_d_or_else_tr() {
    for (lines, opacity) in
        [("d 0.25", 0.25), ("Tr 0.25", 0.75), ("d -halo 0.5\nTr 0.1", 0.5), ("Tr 1", 1.0), ("d 7", 1.0), ("d 0", 1.0)]
    {
        let model = with_material(lines);
        let mode = if opacity < 1.0 { AlphaMode::Blend } else { AlphaMode::Opaque };
        assert_eq!((only(&model).color[3], only(&model).alpha_mode), (opacity, mode), "{lines}");
        assert_eq!(model.warnings.len(), usize::from(lines == "d 0"));
    }
    let model = with_library("mtllib a.mtl\nusemtl a\nFusemtl b\nF", "newmtl a\nd 0\nnewmtl b\n");
    assert_eq!((only(&model).color[3], model.warnings.len()), (0.0, 0));
}

#[test]
fn a_map_has_its_scale_and_offset_and_v_goes_up() {
    let model = with_material("map_Kd -bm 1 -s 2 3 1 -clamp on -o 0.5 0.25 -mm 0 1 2 by 4.png\nmap_d holes.png");
    let Material { color_texture: Some(color), alpha_texture: Some(alpha), alpha_mode: AlphaMode::Blend, .. } =
        only(&model)
    else {
        panic!("a map is missing");
    };
    assert_eq!((color.transform, color.sampler.wrap), ([[2.0, 0.0, 0.5], [0.0, -3.0, 0.75]], [Wrap::Clamp; 2]));
    assert_eq!(images(&model), [(alpha.source, "holes.png"), (color.source, "2 by 4.png")]);
    assert_eq!(uvs(&model.meshes[0]), [[0.0, 1.0]; 3]);

    let model = with_material("map_Kd leaf.png\nmap_d leaf.png");
    assert_eq!((images(&model), only(&model).alpha_mode), (vec![(0, "leaf.png")], AlphaMode::Blend));
    assert_eq!(images(&with_library("mtllib a.mtl\nusemtl a\nf 1 2 3", "newmtl a\nmap_Kd a.png")), []);
}

#[test]
fn paths_have_blanks_and_backslashes_and_go_from_their_library() {
    for (line, expected) in [
        ("my chair.mtl", &["my chair.mtl"][..]),
        ("a.mtl\tb c.MTL a.mtl #old", &["a.mtl", "b c.MTL"]),
        (r#"".\in\a b.mtl""#, &["in/a b.mtl"]),
        ("", &[]),
    ] {
        assert_eq!(read(format!("mtllib {line}\n{START}usemtl a\n{FACE}")).appearance.libraries, expected);
    }
    for (path, expected) in [
        (r"maps\old wood.png ", "in/maps/old wood.png"),
        (r".\\maps\\#1.png # new", "in/maps/#1.png"),
        (r"C:\maps\a.png", "C:/maps/a.png"),
        (r"\\server\share\a.png", "in/a.png"),
        ("https://example.com/a.png", "https://example.com/a.png"),
    ] {
        let model = with_library("mtllib in/a.mtl\nusemtl a\nF", format!("newmtl a\nmap_Kd {path}"));
        assert_eq!(images(&model), [(0, expected)]);
    }
}

#[test]
fn a_library_reads_the_same_however_it_was_saved() {
    let clean = "newmtl größe\nKd 0.5 0.25 1\nd 0.5\nmap_Kd -s 2.5 2 -clamp on bär.png\n";
    let read = |library: &[u8]| with_library("mtllib a.mtl\nusemtl größe\nF", library);
    let expected = read(clean.as_bytes());
    assert_eq!(images(&expected), [(0, "bär.png")]);
    for saved in [
        clean.replace('\n', " \r\n\r\n\t").replace(' ', "\t ").into_bytes(),
        clean.replace('\n', " # a note\r").into_bytes(),
        clean.replace("newmtl", "NEWMTL").replace("Kd", "KD").replace("-s", "-S").replace("on", "ON").into_bytes(),
        clean.replace("0.", "0,").replace("2.", "2,").into_bytes(),
        ["\u{feff}", clean.trim_end()].concat().into_bytes(),
        ["newmtl other\n\u{feff}", clean].concat().into_bytes(),
        ["\u{feff}", clean].concat().encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ] {
        assert_eq!(read(&saved), expected, "{}", String::from_utf8_lossy(&saved));
    }
}

#[test]
fn materials_whose_names_are_not_utf8_stay_apart() {
    let obj = b"mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl \xba\xec\nf 1 2 3\nusemtl \xc0\xb6\nf 3 2 1\n";
    let (mut model, library) = (read(obj), b"newmtl \xc0\xb6\nKd 0 0 1\nnewmtl \xba\xec\nKd 1 0 0\n");
    raypick::formats::apply_libraries(&mut model, &[("a.mtl".into(), library.to_vec())]).unwrap();
    let colors: Vec<_> = model.appearance.lists[0].iter().map(|material| material.color).collect();
    assert_eq!((colors, model.warnings), (vec![[1.0, 0.0, 0.0, 1.0], [0.0, 0.0, 1.0, 1.0]], vec![]));
}

#[test]
fn a_faulty_library_gives_a_warning() {
    let two = "mtllib a.mtl\nusemtl a\nFusemtl b\nF";
    assert_warns(&with_material("Ka 1\nKd 1 red\nd 0.5"), "\"a.mtl\" is damaged: line 3");
    assert_warns(&with_material("Kd 0.5,0.25,1"), "is damaged: line 2");
    assert_warns(&with_library(two, "newmtl a\n"), "no material library defines \"b\"");
    let model = with_library(two, "<!doctype html>\n<p>Not found");
    assert_warns(&model, "has no materials");
    assert_eq!((model.placements[0].materials, domain(&model.meshes[0], Semantic::Material)), (None, None));
}

#[test]
fn no_damage_to_a_library_refuses_its_model() {
    let (sound, mut rng) = (include_bytes!("../../fuzz/seeds/mtl/maps.mtl"), fastrand::Rng::with_seed(7));
    let read = |library: &[u8]| with_library("mtllib a.mtl\nusemtl a\nFusemtl b c\nF", library);
    let expected = read(sound);
    assert_eq!((images(&expected).len(), expected.warnings.len()), (3, 0));
    for _ in 0..3000 {
        let mut library = sound[..rng.usize(1..=sound.len())].to_vec();
        for _ in 0..rng.usize(..8) {
            let at = rng.usize(..library.len());
            library[at] = if rng.bool() { rng.u8(..) } else { sound[rng.usize(..sound.len())] };
        }
        assert_eq!(numbering(&read(&library)), numbering(&expected));
    }
}
