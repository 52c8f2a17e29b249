use raypick::asset::{Asset, ImageData};
use raypick::formats;
use raypick::material::{AlphaMode, Material, Sampler, Wrap};
use raypick::mesh::Semantic;
use serde_json::{Value, json};

use crate::gltf::Gltf;
use crate::support::*;

/// At the corners of the triangle, which takes vertices 2, 1 and 0.
const FIRST_UVS: [[f32; 2]; 3] = [[0.5, 2.0], [1.0, 0.0], [0.0, -1.0]];
const SECOND_UVS: [[f32; 2]; 3] = [[1.0, 1.0], [0.2, 0.0], [0.0, 0.4]];

/// Accessors and views 2 to 4 are its two sets of coordinates and its normals, and view 5 is its first image.
fn textured(material: Value) -> Gltf {
    let mut gltf = Gltf::new();
    gltf.accessor(&floats(&[0.0, -1.0, 1.0, 0.0, 0.5, 2.0, 0.0, 0.0, 0.0, 0.0]), 5126, "VEC2", 5);
    gltf.accessor(&[0, 102, 51, 0, 255, 255, 0, 0, 0, 0], 5121, "VEC2", 5);
    gltf.json["accessors"][3]["normalized"] = json!(true);
    gltf.accessor(&floats(&[0.0, 0.6, 0.8].repeat(5)), 5126, "VEC3", 5);
    let image = gltf.view(b"first");
    gltf.primitive()["attributes"] = json!({ "POSITION": 0, "TEXCOORD_0": 2, "TEXCOORD_1": 3, "NORMAL": 4 });
    gltf.primitive()["material"] = json!(0);
    gltf.json["materials"] = json!([material]);
    gltf.json["textures"] = json!([{ "source": 0, "sampler": 0 }, { "source": 1 }, { "source": 2 }]);
    gltf.json["samplers"] = json!([{ "wrapS": 33071, "wrapT": 33648, "magFilter": 9728 }]);
    gltf.json["images"] =
        json!([{ "bufferView": image }, { "uri": "data:image/png;base64,c2Vjb25k" }, { "uri": "a%20b/third.png" }]);
    gltf
}

fn colored_by(info: Value) -> Gltf {
    textured(json!({ "pbrMetallicRoughness": { "baseColorTexture": info } }))
}

fn material(model: &Asset) -> &Material {
    &model.appearance.lists[model.placements[0].materials.unwrap() as usize][0]
}

#[test]
fn a_texture_has_its_image_and_sampler_and_only_those_in_use_are_listed() {
    for (index, image) in [(0, "first"), (1, "second"), (2, "a%20b/third.png")] {
        let model = read(colored_by(json!({ "index": index })).glb());
        let texture = material(&model).color_texture.clone().unwrap();
        assert_eq!((images(&model), texture.source), (vec![(index, image)], index));
        let own = Sampler { wrap: [Wrap::Clamp, Wrap::Mirror], nearest: true };
        assert_eq!(texture.sampler, if index == 0 { own } else { Sampler::default() });
        assert_eq!((model.placements[0].color, &model.warnings[..]), (Some([255; 3]), &[][..]));
        assert_eq!((uvs(&model.meshes[0]), normals(&model.meshes[0])), (FIRST_UVS.into(), vec![[0, 95, 127]; 3]));
    }
}

#[test]
fn the_base_colours_set_is_the_meshs_own_and_the_emissive_may_have_another() {
    let moved = json!({ "index": 0, "texCoord": 0, "extensions": { "KHR_texture_transform": { "texCoord": 1 } } });
    for info in [json!({ "index": 0, "texCoord": 1 }), moved] {
        let mut gltf = colored_by(info);
        assert_eq!(domain(&read(gltf.glb()).meshes[0], Semantic::SecondUv), None);
        gltf.json["materials"][0]["emissiveFactor"] = json!([1, 0.5, 0]);
        gltf.json["materials"][0]["emissiveTexture"] = json!({ "index": 1 });
        let model = read(gltf.glb());
        assert_eq!(uvs(&model.meshes[0]), SECOND_UVS);
        assert_eq!(at_corners::<[f32; 2]>(&model.meshes[0], Semantic::SecondUv), FIRST_UVS);
        let Material { color_texture: Some(color), emissive_texture: Some(emissive), .. } = material(&model) else {
            panic!("a texture is missing");
        };
        assert_eq!((color.second_uv, emissive.second_uv), (false, true));
    }
}

#[test]
fn a_transform_scales_then_turns_then_moves() {
    let transform = json!({ "offset": [10, 20], "rotation": std::f64::consts::FRAC_PI_2, "scale": [2, 3] });
    let model = read(colored_by(json!({ "index": 0, "extensions": { "KHR_texture_transform": transform } })).glb());
    let rows = material(&model).color_texture.as_ref().unwrap().transform;
    assert_eq!(rows.map(|[u, v, shift]| (u + v + shift).round()), [13.0, 18.0]);
    assert_eq!(uvs(&model.meshes[0]), FIRST_UVS);
}

#[test]
fn factors_modes_names_and_extras_are_read() {
    let model = read(textured(json!({
        "name": "glass", "extras": { "price": [3] }, "alphaMode": "MASK", "alphaCutoff": 0.25, "doubleSided": true,
        "pbrMetallicRoughness": { "baseColorFactor": [1, 0, 0.5, 0.5], "metallicFactor": 0.25, "roughnessFactor": 7 },
        "emissiveFactor": [1, 0.5, 0],
        "extensions": {
            "KHR_materials_transmission": { "transmissionFactor": 0.75 },
            "KHR_materials_emissive_strength": { "emissiveStrength": 4 },
        },
    })).glb());
    let expected = Material {
        name: Some("glass".into()),
        extras: r#"{"price":[3]}"#.into(),
        color: [1.0, 1.0, 1.0, 0.5],
        alpha_mode: AlphaMode::Mask(0.25),
        emissive: [4.0, 2.0, 0.0],
        metallic: 0.25,
        transmission: 0.75 * (1.0 - 0.25),
        ..Material::PLAIN
    };
    assert_eq!((material(&model), model.placements[0].color), (&expected, Some([255, 0, 188])));
    assert!(!model.placements[0].single_sided);

    let model = read(textured(json!({ "alphaMode": "BLEND", "extensions": { "KHR_materials_unlit": {} } })).glb());
    assert_eq!((material(&model).unlit, material(&model).alpha_mode), (true, AlphaMode::Blend));
    assert!(normals(&model.meshes[0]).is_empty() && model.placements[0].single_sided);
    assert!(read(Gltf::new().glb()).placements[0].single_sided);

    let older = json!({ "KHR_materials_pbrSpecularGlossiness": { "diffuseTexture": { "index": 1 } } });
    assert_eq!(images(&read(textured(json!({ "extensions": older })).glb())), [(1, "second")]);
}

#[test]
fn the_alpha_of_vertices_is_kept_only_where_it_counts() {
    for (mode, expected) in [("OPAQUE", vec![]), ("BLEND", vec![11, 7, 3])] {
        let mut gltf = textured(json!({ "alphaMode": mode }));
        gltf.primitive()["attributes"]["COLOR_0"] = json!(gltf.accessor(&Vec::from_iter(0..20), 5121, "VEC4", 5));
        assert_eq!(at_corners::<u8>(&read(gltf.glb()).meshes[0], Semantic::Alpha), expected);
    }
}

#[test]
fn avif_and_webp_come_before_their_fallback_and_ktx2_gives_way_to_it() {
    let mut gltf = colored_by(json!({ "index": 0 }));
    let extensions = &mut gltf.json["textures"][0]["extensions"];
    *extensions = json!({ "EXT_texture_webp": { "source": 1 }, "EXT_texture_avif": { "source": 2 } });
    assert_eq!(images(&read(gltf.glb())), [(2, "a%20b/third.png"), (2, "second"), (2, "first")]);

    gltf.json["textures"][0]["extensions"] = json!({ "KHR_texture_basisu": { "source": 1 } });
    assert_eq!(images(&read(gltf.glb())), [(0, "first")]);
    gltf.json["textures"][0]["source"] = Value::Null;
    gltf.json["extensionsRequired"] = json!(["KHR_texture_basisu"]);
    assert_warns(&read(gltf.glb()), "textures[0]: its image is KTX2");
    let unasked =
        formats::read(&gltf.glb(), formats::Options { skips_images: true, ..Default::default() }, &[], &mut |_| {})
            .unwrap();
    assert!(unasked.warnings.is_empty() && uvs(&unasked.meshes[0]) == FIRST_UVS);
}

#[test]
fn buffers_that_hold_only_the_look_are_not_needed() {
    let mut gltf = colored_by(json!({ "index": 0 }));
    gltf.json["buffers"] = json!([{}, { "uri": "uvs.bin" }, { "uri": "images.bin" }]);
    (gltf.json["bufferViews"][2]["buffer"], gltf.json["bufferViews"][5]["buffer"]) = (json!(1), json!(2));
    let needs = formats::needs(&gltf.glb(), Default::default()).unwrap();
    assert_eq!((needs.uris, needs.optional_uris), (vec![], vec!["uvs.bin".into()]));
    assert_warns(&read(gltf.glb()), "\"uvs.bin\", which is missing");

    let model =
        formats::read(&gltf.glb(), Default::default(), &[("uvs.bin".into(), gltf.data.clone())], &mut |_| {}).unwrap();
    assert_eq!((uvs(&model.meshes[0]), model.warnings.len()), (FIRST_UVS.into(), 0));
    let range = gltf.data.len() - 5..gltf.data.len();
    assert_eq!(model.appearance.images[0].data, ImageData::External("images.bin".into(), Some(range)));
}

/// The first target moves positions by accessor 5, and normals by accessor 6.
fn morphed(material: Value) -> Gltf {
    let mut gltf = textured(material);
    let lift = gltf.accessor(&floats(&[0.0, 0.0, 2.0].repeat(5)), 5126, "VEC3", 5);
    let turn = gltf.accessor(&floats(&[0.0, -1.2, 0.0].repeat(5)), 5126, "VEC3", 5);
    gltf.primitive()["targets"] = json!([{ "POSITION": lift, "NORMAL": turn }]);
    gltf.json["meshes"][0]["weights"] = json!([0.5]);
    gltf
}

#[test]
fn normals_take_the_pose() {
    let mut gltf = morphed(json!({}));
    assert_eq!(normals(&read(gltf.glb()).meshes[0]), [[0, 0, 127]; 3]);
    let joints = gltf.accessor(&[0; 20], 5121, "VEC4", 5);
    let weights = gltf.accessor(&[255, 0, 0, 0].repeat(5), 5121, "VEC4", 5);
    gltf.primitive()["attributes"]["JOINTS_0"] = json!(joints);
    gltf.primitive()["attributes"]["WEIGHTS_0"] = json!(weights);
    gltf.json["skins"] = json!([{ "joints": [1] }]);
    let half = std::f64::consts::FRAC_1_SQRT_2;
    gltf.json["nodes"] = json!([{ "mesh": 0, "skin": 0 }, { "rotation": [0, half, 0, half], "scale": [3, 3, 3] }]);
    assert_eq!(normals(&read(gltf.glb()).meshes[0]), [[127, 0, 0]; 3]);
}

/// The JSON pointer of a value and of all within it.
fn pointers(value: &Value, path: String, all: &mut Vec<String>) {
    match value {
        Value::Object(members) => members.iter().for_each(|(key, it)| pointers(it, format!("{path}/{key}"), all)),
        Value::Array(items) => items.iter().enumerate().for_each(|(at, it)| pointers(it, format!("{path}/{at}"), all)),
        _ => {}
    }
    all.push(path);
}

#[test]
fn no_damage_to_the_look_refuses_a_file_or_changes_its_numbering() {
    let transform = json!({ "offset": [1, 2], "rotation": 1, "scale": [2, 3], "texCoord": 1 });
    let mut gltf = morphed(json!({
        "name": "a", "extras": {}, "alphaMode": "MASK", "alphaCutoff": 0.5, "doubleSided": true,
        "pbrMetallicRoughness": {
            "baseColorTexture": { "index": 0, "texCoord": 0, "extensions": { "KHR_texture_transform": transform } },
            "metallicFactor": 1, "roughnessFactor": 1,
        },
        "emissiveFactor": [1, 1, 1], "emissiveTexture": { "index": 1 },
        "extensions": {
            "KHR_materials_transmission": { "transmissionFactor": 1 },
            "KHR_materials_emissive_strength": { "emissiveStrength": 2 },
        },
    }));
    gltf.json["textures"][1]["extensions"] = json!({ "EXT_texture_webp": { "source": 2 } });
    let indices = json!({ "bufferView": 1, "byteOffset": 0, "componentType": 5121 });
    for accessor in [2, 4, 6] {
        gltf.json["accessors"][accessor]["sparse"] =
            json!({ "count": 1, "indices": indices, "values": { "bufferView": 4 } });
    }
    let (sound, expected, mut all) = (gltf.json.clone(), numbering(&read(gltf.glb())), Vec::new());
    let parts = "materials/0 textures images samplers accessors/2 accessors/3 accessors/4 accessors/6 bufferViews/2 \
        bufferViews/3 bufferViews/4 bufferViews/5 bufferViews/7 meshes/0/primitives/0/attributes/NORMAL \
        meshes/0/primitives/0/attributes/TEXCOORD_1 meshes/0/primitives/0/targets/0/NORMAL";
    parts
        .split(' ')
        .for_each(|part| pointers(sound.pointer(&format!("/{part}")).unwrap(), format!("/{part}"), &mut all));
    let wrong = json!([null, -1, 0, 1, 3, 5, 2.5, 4e9, 1e300, 5126, "", "VEC4", "data:;base64,*", true, [], [[]], {}]);
    assert!(all.len() > 100);
    for pointer in &all {
        for value in wrong.as_array().unwrap() {
            gltf.json = sound.clone();
            *gltf.json.pointer_mut(pointer).unwrap() = value.clone();
            let model = formats::needs(&gltf.glb(), Default::default()).and_then(|_| try_read(gltf.glb()));
            assert_eq!(model.as_ref().map(numbering).as_ref(), Ok(&expected), "{pointer} = {value}");
        }
    }
}

#[test]
fn a_fault_in_the_look_is_named() {
    for (pointer, value, words) in [
        ("/accessors/2/count", 4, "TEXCOORD_0 and POSITION differ in count"),
        ("/bufferViews/4/byteLength", 12, "accessors[4]: it reaches past the end"),
        ("/textures/0/source", 9, "textures[0]: an index into images"),
        ("/bufferViews/5/byteLength", 99, "bufferViews[5]: byte"),
    ] {
        let mut gltf = colored_by(json!({ "index": 0 }));
        *gltf.json.pointer_mut(pointer).unwrap() = json!(value);
        assert_warns(&read(gltf.glb()), words);
    }
}
