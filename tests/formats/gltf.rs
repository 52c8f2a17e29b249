use glam::DVec3;
use raypick::formats::{self, Module, Needs};
use serde_json::{Value, json};

use crate::support::*;

const POINTS: [f32; 15] = [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 1.0, 1.0, 0.0, 0.0, 2.0, 0.0];

/// Five vertices and one triangle, in the making.
pub struct Gltf {
    pub json: Value,
    pub data: Vec<u8>,
}

impl Gltf {
    pub fn new() -> Self {
        let json = json!({
            "asset": { "version": "2.0" }, "scenes": [{ "nodes": [0] }], "nodes": [{ "mesh": 0 }],
            "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "indices": 1 }] }],
            "accessors": [], "bufferViews": [], "buffers": [{}],
        });
        let mut gltf = Self { json, data: Vec::new() };
        gltf.accessor(&floats(&POINTS), 5126, "VEC3", 5);
        gltf.accessor(&[2, 1, 0], 5121, "SCALAR", 3);
        gltf
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let views = self.json["bufferViews"].as_array_mut().unwrap();
        views.push(json!({ "buffer": 0, "byteOffset": self.data.len(), "byteLength": bytes.len() }));
        self.data.extend(bytes);
        views.len() - 1
    }

    pub fn accessor(&mut self, bytes: &[u8], component: u32, kind: &str, count: usize) -> usize {
        let view = self.view(bytes);
        let accessors = self.json["accessors"].as_array_mut().unwrap();
        accessors.push(json!({ "bufferView": view, "componentType": component, "type": kind, "count": count }));
        accessors.len() - 1
    }

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    pub fn glb(&self) -> Vec<u8> {
        let chunk = |kind: &[u8], bytes: &[u8]| [&(bytes.len() as u32).to_le_bytes(), kind, bytes].concat();
        let chunks = [chunk(b"JSON", self.json.to_string().as_bytes()), chunk(b"BIN\0", &self.data)].concat();
        [b"glTF\x02\0\0\0".as_slice(), &(chunks.len() as u32 + 12).to_le_bytes(), &chunks].concat()
    }

    pub fn embedded(&self) -> String {
        let escaped: String = self.data.iter().map(|byte| format!("%{byte:02x}")).collect();
        let mut json = self.json.clone();
        json["buffers"][0]["uri"] = format!("data:application/octet-stream,{escaped}").into();
        json.to_string()
    }
}

#[test]
fn objects_go_depth_first_then_by_instance_then_by_primitive() {
    let mut gltf = Gltf::new();
    let offsets = gltf.accessor(&floats(&[1.0, 0.0, 0.0, 2.0, 0.0, 0.0]), 5126, "VEC3", 2);
    let (plain, lines) = (gltf.primitive().clone(), json!({ "attributes": { "POSITION": 0 }, "mode": 1 }));
    gltf.json["meshes"] = json!([{ "primitives": [plain], "name": "one" }, { "primitives": [plain, lines, plain] }]);
    gltf.json["scene"] = json!(1);
    gltf.json["scenes"] = json!([{ "nodes": [4] }, { "nodes": [3, 0] }]);
    gltf.json["nodes"] = json!([
        { "mesh": 0 },
        { "mesh": 0, "name": "\"leaf\"", "translation": [0, 0, 1] },
        { "mesh": 1, "extensions": { "EXT_mesh_gpu_instancing": { "attributes": { "TRANSLATION": offsets } } } },
        { "mesh": 0, "name": "top", "children": [2, 1], "scale": [10, 10, 10] },
        { "mesh": 1 },
    ]);
    let model = read(gltf.glb());
    let objects =
        model.placements.iter().map(|at| (at.mesh, at.name.as_str(), at.transform.w_axis.element_sum() - 1.0));
    let instances = [(1, "", 10.0), (2, "", 10.0), (1, "", 20.0), (2, "", 20.0)];
    let expected = [&[(0, "top", 0.0)], &instances[..], &[(0, "\"leaf\"", 10.0), (0, "one", 0.0)]].concat();
    assert_eq!((objects.collect::<Vec<_>>(), model.meshes.len()), (expected, 3));
}

#[test]
fn a_node_scales_then_rotates_then_moves() {
    let mut gltf = Gltf::new();
    let half = 0.5f64.sqrt();
    gltf.json["scenes"].take();
    gltf.json["nodes"] = json!([
        { "mesh": 0, "scale": [2, 1, 1], "rotation": [0, 0, half, half], "translation": [5e6, 0, 0] },
        { "children": [0], "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0.001, 1] },
    ]);
    assert!(world_triangles(&read(gltf.glb()))[0][1].abs_diff_eq(DVec3::new(5e6, 2.0, 0.001), 1e-9));
}

#[test]
fn strips_and_fans_follow_the_standards_corner_order() {
    let unrolled = |mode: u32| {
        let mut gltf = Gltf::new();
        *gltf.primitive() = json!({ "attributes": { "POSITION": 0 }, "mode": mode });
        triangles(&read_part(gltf.glb()))
    };
    assert_eq!(unrolled(4), [[0, 1, 2]]);
    assert_eq!(unrolled(5), [[0, 1, 2], [1, 3, 2], [2, 3, 4]]);
    assert_eq!(unrolled(6), [[1, 2, 0], [2, 3, 0], [3, 4, 0]]);
}

#[test]
fn accessors_may_be_interleaved_quantised_and_sparse() {
    let mut gltf = Gltf::new();
    let packed = gltf.accessor(&[9, 127, 0, 128, 9, 0, 129, 0, 9, 0, 0, 0], 5120, "VEC3", 3);
    gltf.primitive()["attributes"]["POSITION"] = packed.into();
    gltf.json["bufferViews"][packed]["byteStride"] = json!(4);
    let (places, values) = (gltf.view(&[2]), gltf.view(&[127; 3]));
    let accessor = &mut gltf.json["accessors"][packed];
    (accessor["byteOffset"], accessor["normalized"]) = (json!(1), json!(true));
    accessor["sparse"] = json!({ "count": 1, "indices": { "bufferView": places, "componentType": 5121 }, "values": { "bufferView": values } });
    assert_eq!(positions(&read_part(gltf.glb())), [1.0, 0.0, -1.0, 0.0, -1.0, 0.0, 1.0, 1.0, 1.0]);
    gltf.json["accessors"][packed]["bufferView"].take();
    assert_eq!(positions(&read_part(gltf.glb())), [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0, 1.0, 1.0]);
}

#[test]
fn linear_colours_become_srgb() {
    let mut gltf = Gltf::new();
    gltf.primitive()["attributes"]["COLOR_0"] = gltf.accessor(&[255, 55, 0, 9].repeat(5), 5121, "VEC4", 5).into();
    gltf.primitive()["material"] = json!(0);
    gltf.json["materials"] = json!([{ "pbrMetallicRoughness": { "baseColorFactor": [0.5, 0.002, 1, 0.3] } }]);
    let model = read(gltf.glb());
    assert_eq!(model.placements[0].color, Some([188, 7, 255]));
    assert_eq!(colors(&model.meshes[0]), Some([255, 128, 0].repeat(5)));
}

#[test]
fn skins_and_morphs_give_a_warning() {
    let (mut skinned, mut morphed) = (Gltf::new(), Gltf::new());
    (skinned.json["nodes"][0]["skin"], skinned.json["skins"]) = (json!(0), json!([{ "joints": [0] }]));
    morphed.primitive()["targets"] = json!([{ "POSITION": 0 }]);
    assert_eq!([Gltf::new(), skinned, morphed].map(|gltf| read(gltf.glb()).warnings.len()), [0, 1, 1]);
}

#[test]
fn only_buffers_with_geometry_are_needed() {
    let mut gltf = Gltf::new();
    let expected = read(gltf.glb());
    assert_eq!(read(format!("\u{feff}{}", gltf.embedded())), expected);
    assert_eq!(
        formats::needs(gltf.embedded().as_bytes(), Default::default()),
        Ok(Needs { module: Module::Gltf, ..Needs::default() })
    );
    gltf.json["buffers"] = json!([{ "uri": "a/b%20c.bin" }, { "uri": "animation.bin" }]);
    gltf.json["images"] = json!([{ "uri": "wood.png" }]);
    gltf.json["extensionsRequired"] = json!(["KHR_texture_basisu", "KHR_materials_unlit"]);
    let text = gltf.json.to_string().replace('/', "\\/");
    assert_eq!(formats::needs(text.as_bytes(), Default::default()).unwrap().uris, ["a/b%20c.bin"]);
    assert_eq!(
        formats::read(text.as_bytes(), Default::default(), &[("a/b%20c.bin".into(), gltf.data)], &mut |_| {}),
        Ok(expected)
    );
}

#[test]
fn draco_is_needed_only_without_plain_data() {
    let mut gltf = Gltf::new();
    gltf.primitive()["extensions"] = json!({ "KHR_draco_mesh_compression": { "bufferView": 0 } });
    assert_eq!(formats::needs(&gltf.glb(), Default::default()).unwrap().module, Module::Gltf);
    gltf.json["accessors"][0]["bufferView"].take();
    assert_eq!(formats::needs(&gltf.glb(), Default::default()).unwrap().module, Module::Draco);
    let code = crate::support::code_name(try_read(gltf.glb()).unwrap_err().code);
    assert_eq!(code, if cfg!(feature = "draco") { "bad-file" } else { "unsupported" });
}

#[test]
fn only_what_is_read_must_be_in_order() {
    let mut gltf = Gltf::new();
    let expected = world_triangles(&read(gltf.glb()));
    gltf.json["accessors"].as_array_mut().unwrap().extend([json!(7), json!({ "count": "many", "sparse": [] })]);
    gltf.json["materials"] = json!({ "not": "a list" });
    gltf.json["extras"] = (0..200).fold(json!(0), |inner, _| json!([inner]));
    gltf.json["nodes"][0] = json!({ "mesh": 0.0, "children": null, "extensions": 3, "name": "NAME" });
    let text = gltf.embedded().replace("\"mesh\":0.0", "\"mesh\":9,\"mesh\":0.0");
    let (before, after) = text.split_once("NAME").unwrap();
    for (written, name) in
        [(&b"\xe9t\xe9"[..], "\u{fffd}t\u{fffd}"), (br"a\ud83db", "a\u{fffd}b"), (br"\u00e9\ud83d\ude00\n", "é😀\n")]
    {
        let model = read([before.as_bytes(), written, after.as_bytes(), b"\0\0"].concat());
        assert_eq!(world_triangles(&model), expected);
        assert!(model.placements[0].name.starts_with(name), "{:?}", model.placements[0].name);
    }
}

#[test]
fn base64_may_have_either_alphabet_line_breaks_and_any_padding() {
    let mut gltf = Gltf::new();
    gltf.data.extend([0xfb, 0xff, 0xfe, 0xff]);
    let expected = read(gltf.glb());
    let plain = base64::Engine::encode(&base64::prelude::BASE64_STANDARD, &gltf.data);
    assert!(plain.contains('/') && plain.ends_with('='));
    for digits in [plain.replace('/', "_").replace('=', ""), plain.replace('A', "A\r\n").replace('=', "%3D"), plain] {
        gltf.json["buffers"][0]["uri"] = format!("DATA:application/gltf-buffer;BASE64,{digits}").into();
        assert_eq!(read(gltf.json.to_string()), expected);
    }
}

#[test]
fn a_hidden_node_hides_all_below_it_and_keeps_their_ids() {
    let mut gltf = Gltf::new();
    let node = |visible: bool, children: &[u32]| json!({ "mesh": 0, "children": children, "extensions": { "KHR_node_visibility": { "visible": visible } } });
    gltf.json["nodes"] = json!([node(true, &[1, 3]), node(false, &[2]), node(true, &[]), { "mesh": 0 }]);
    gltf.json["extensionsRequired"] = json!(["KHR_node_visibility"]);
    assert!(read(gltf.glb()).placements.iter().map(|placement| placement.visible).eq([true, false, false, true]));
}

#[test]
fn required_extensions_that_leave_the_triangles_alone_are_passed_over() {
    let mut gltf = Gltf::new();
    let expected = read(gltf.glb());
    for name in [
        "ADOBE_materials_thin_transparency",
        "CESIUM_primitive_outline",
        "MSFT_packing_normalRoughnessMetallic",
        "KHR_xmp_json_ld",
    ] {
        gltf.json["extensionsRequired"] = json!([name]);
        assert_eq!(read(gltf.glb()), expected);
    }
    gltf.json["extensions"] = json!({ "CESIUM_RTC": { "center": [6e6, 0, 0] } });
    for required in [json!([]), json!(["CESIUM_RTC"])] {
        gltf.json["extensionsRequired"] = required;
        let model = read(gltf.glb());
        assert!(model.placements == expected.placements && model.warnings[0].contains("CESIUM_RTC"));
    }
}

#[test]
fn glb_lengths_may_be_out_by_their_padding() {
    let gltf = Gltf::new();
    let (glb, json_bytes) = (gltf.glb(), gltf.json.to_string().len());
    let changed = |places: &[usize], by: i32| {
        let mut glb = glb.clone();
        for &at in places {
            let length = glb[at..].first_chunk_mut().unwrap();
            *length = (i32::from_le_bytes(*length) + by).to_le_bytes();
        }
        glb
    };
    let (whole, json, binary) = (8, 12, 20 + json_bytes);
    for by in 1..=4 {
        for places in [&[whole][..], &[json], &[binary], &[whole, binary], &[whole, json, binary]] {
            assert_eq!(read(changed(places, by)), read(&glb), "{places:?} by {by}");
        }
        assert_eq!(read([&glb[..binary], &b"    "[..by as usize], &glb[binary..]].concat()), read(&glb));
    }
}
