use raypick::error::Code;
use raypick::formats::{self, MAX_NODE_DEPTH, MAX_OBJECTS};
use serde_json::{Value, json};

use crate::gltf::Gltf;
use crate::support::*;

/// The JSON alone must give the refusal, before any buffer is fetched.
#[track_caller]
fn assert_refused_early(change: impl FnOnce(&mut Value), code: Code, words: &str) {
    let mut gltf = Gltf::new();
    change(&mut gltf.json);
    assert_refused(gltf.glb(), code, words);
    gltf.json["buffers"][0]["uri"] = json!("mesh.bin");
    assert_eq!(formats::needs(&gltf.glb(), Default::default()).unwrap_err().code, code);
}

#[test]
fn other_versions_and_unknown_required_extensions_are_unsupported() {
    assert_refused_early(|json| json["asset"]["version"] = json!("1.0"), Code::Unsupported, "glTF 1");
    assert_refused_early(|json| json["extensionsRequired"] = json!(["ACME_warp"]), Code::Unsupported, "ACME_warp");
    assert_refused(r#"{"meshes": {"box": {}}}"#, Code::Unsupported, "glTF 1");
    assert_refused(b"glTF\x01\0\0\0\x14\0\0\0\0\0\0\0\0\0\0\0", Code::Unsupported, "glTF 1");
}

#[test]
fn broken_structure_is_named() {
    let bad = |change: fn(&mut Value), words| assert_refused_early(change, Code::BadFile, words);
    bad(|json| json["nodes"] = json!([{ "children": [1] }, { "children": [0], "mesh": 0 }]), "cycle");
    bad(|json| (json["scenes"], json["nodes"][0]["children"]) = (json!([]), json!([0])), "cycle");
    bad(|json| json["nodes"][0]["mesh"] = json!(1), "nodes[0]: an index into meshes");
    bad(|json| json["scene"] = json!(-1), "an index into scenes");
    bad(|json| json["accessors"][0]["count"] = json!(4e7), "accessors[0]: it reaches past");
    bad(|json| json["accessors"][0]["type"] = json!("VEC2"), "accessors[0]: type");
    bad(|json| json["bufferViews"][0]["byteStride"] = json!(4), "bufferViews[0]: byteStride");
    let without_instances = |json: &mut Value| {
        json["accessors"][0]["count"] = json!(0);
        json["nodes"][0]["extensions"] = json!({ "EXT_mesh_gpu_instancing": { "attributes": { "SCALE": 0 } } });
    };
    bad(without_instances, "instance attributes are empty");
    assert_refused(r#"{"asset": [1,]}"#, Code::BadFile, "byte 14: the glTF's JSON is not valid");
}

#[test]
fn broken_data_is_named() {
    let bad = |change: fn(&mut Gltf), code, words| {
        let mut gltf = Gltf::new();
        change(&mut gltf);
        assert_refused(gltf.glb(), code, words);
    };
    bad(|gltf| gltf.data[60] = 5, Code::BadFile, "index 5 is out of the range of the 5 vertices");
    bad(|gltf| gltf.data.truncate(61), Code::BadFile, "byte 61: its buffer is cut off");
    bad(|gltf| gltf.json["buffers"][0]["uri"] = json!("data:;base64,!"), Code::BadFile, "data URI");
    bad(|gltf| gltf.json["buffers"][0]["uri"] = json!("mesh.bin"), Code::FetchFailed, "mesh.bin");
    bad(|gltf| gltf.json["nodes"][0]["matrix"] = json!(vec![1; 16]), Code::BadFile, "not affine");
    bad(|gltf| gltf.json["nodes"][0]["rotation"] = json!(vec![1e200; 4]), Code::BadFile, "not finite");
    bad(|gltf| gltf.json["bufferViews"][0]["extensions"] = meshopt(5), Code::BadFile, "meshopt");
    bad(|gltf| gltf.json["bufferViews"][0]["extensions"] = meshopt(100_000_000), Code::BadFile, "meshopt");
}

fn meshopt(count: u32) -> Value {
    let view = json!({ "buffer": 0, "byteLength": 60, "byteStride": 12, "count": count, "mode": "ATTRIBUTES" });
    json!({ "EXT_meshopt_compression": view })
}

#[test]
fn a_scene_without_triangles_says_so() {
    assert_refused_early(|json| json["scenes"][0]["nodes"] = json!([]), Code::NoTriangles, "no triangles");
}

#[test]
fn small_files_that_would_expand_are_too_large() {
    let large = |change: &dyn Fn(&mut Value), words| assert_refused_early(change, Code::TooLarge, words);
    let chain = |length: usize, fork: usize, leaf: Value| -> Value {
        (1..=length).map(|next| json!({ "children": vec![next; fork] })).chain([leaf]).collect()
    };
    let zeros = |count: usize| json!({ "componentType": 5126, "type": "VEC3", "count": count });
    large(&|json| json["nodes"] = chain(64, 2, json!({})), "placed nodes");
    large(&|json| json["nodes"] = chain(8, 16, json!({ "mesh": 0 })), "objects");
    large(&|json| json["nodes"] = chain(MAX_NODE_DEPTH, 1, json!({})), "levels of nodes");
    large(&|json| json["accessors"][0] = zeros(100_000_000), "without data");
    large(&|json| json["bufferViews"][0]["extensions"] = meshopt(u32::MAX), "after decompression");
    large(&|json| json["accessors"][1] = json!({ "componentType": 5125, "type": "SCALAR", "count": 3e9 }), "triangles");
    let instanced = |json: &mut Value| {
        json["accessors"].as_array_mut().unwrap().push(zeros(MAX_OBJECTS + 1));
        json["nodes"][0]["extensions"] = json!({ "EXT_mesh_gpu_instancing": { "attributes": { "SCALE": 2 } } });
    };
    large(&instanced, "objects");
}

#[test]
fn every_cut_is_refused() {
    for bytes in [Gltf::new().glb(), Gltf::new().embedded().into_bytes()] {
        assert_cuts_refused(&bytes, bytes.len());
    }
}
