//! Skins and default morph weights. The triangle's corners are vertices 2, 1 and 0: y, x and the origin.

use glam::{DMat4, DVec3};
use raypick::error::Code;
use raypick::formats;
use serde_json::{Value, json};

use crate::gltf::Gltf;
use crate::support::*;

/// Where vertex 1 stands in each object.
fn places(gltf: &Gltf) -> Vec<[f64; 3]> {
    world_triangles(&read(gltf.glb())).iter().map(|triangle| triangle[1].to_array()).collect()
}

fn add_set(gltf: &mut Gltf, set: usize, joints: [u8; 4], weights: [f32; 4]) {
    let joints = gltf.accessor(&joints.repeat(5), 5121, "VEC4", 5);
    let weights = gltf.accessor(&floats(&weights.repeat(5)), 5126, "VEC4", 5);
    gltf.primitive()["attributes"][format!("JOINTS_{set}")] = joints.into();
    gltf.primitive()["attributes"][format!("WEIGHTS_{set}")] = weights.into();
}

/// Joint 0 is 8 along y, and joint 1, its child, 4 further along z. Neither is in the scene.
fn skinned(joints: [u8; 4], weights: [f32; 4]) -> Gltf {
    let mut gltf = Gltf::new();
    gltf.json["nodes"] = json!([
        { "mesh": 0, "skin": 0, "translation": [30, 0, 0] },
        { "translation": [0, 8, 0], "children": [2] },
        { "translation": [0, 0, 4] },
    ]);
    gltf.json["skins"] = json!([{ "joints": [1, 2] }]);
    add_set(&mut gltf, 0, joints, weights);
    gltf
}

/// Target 0 moves all by 2 along z. Target 1 is sparse and quantised, and moves vertex 1 by 1 along x.
fn add_targets(gltf: &mut Gltf) {
    let dense = gltf.accessor(&floats(&[0.0, 0.0, 2.0].repeat(5)), 5126, "VEC3", 5);
    let (indices, values) = (gltf.view(&[1]), gltf.view(&[127, 0, 0]));
    gltf.json["accessors"].as_array_mut().unwrap().push(json!({
        "componentType": 5120, "normalized": true, "type": "VEC3", "count": 5,
        "sparse": { "count": 1, "indices": { "bufferView": indices, "componentType": 5121 }, "values": { "bufferView": values } },
    }));
    gltf.primitive()["targets"] = json!([{ "POSITION": dense }, { "POSITION": dense + 1 }, { "NORMAL": dense }]);
}

#[test]
fn joints_and_inverse_binds_place_a_skin_and_its_node_does_not() {
    let mut gltf = skinned([1, 0, 0, 0], [1.0, 0.0, 0.0, 0.0]);
    assert_eq!(places(&gltf), [[1.0, 8.0, 4.0]]);
    let matrices = [DMat4::IDENTITY, DMat4::from_scale(DVec3::splat(100.0))].map(|it| it.as_mat4().to_cols_array());
    gltf.json["skins"][0]["inverseBindMatrices"] =
        gltf.accessor(&floats(matrices.as_flattened()), 5126, "MAT4", 2).into();
    assert_eq!(places(&gltf), [[100.0, 8.0, 4.0]]);
    assert_eq!(triangles(&read_part(gltf.glb())), [[2, 1, 0]]);
}

#[test]
fn weights_of_all_sets_are_shares_of_their_sum() {
    assert_eq!(places(&skinned([0, 1, 0, 0], [3.0, 1.0, 0.0, 0.0])), [[1.0, 8.0, 1.0]]);
    assert_eq!(places(&skinned([1, 0, 0, 0], [0.0; 4])), [[1.0, 8.0, 4.0]]);
    for (first, z) in [(1.0, 2.0), (0.0, 4.0)] {
        let mut gltf = skinned([0; 4], [first, 0.0, 0.0, 0.0]);
        add_set(&mut gltf, 1, [0, 0, 0, 1], [0.0; 4]);
        gltf.primitive()["attributes"]["WEIGHTS_1"] = gltf.accessor(&[0, 0, 0, 255].repeat(5), 5121, "VEC4", 5).into();
        assert_eq!(places(&gltf), [[1.0, 8.0, z]]);
    }
}

#[test]
fn a_nodes_weights_beat_its_meshs_and_equal_poses_share_a_mesh() {
    let mut gltf = Gltf::new();
    add_targets(&mut gltf);
    gltf.json["meshes"][0]["weights"] = json!([0.5, 0, 1]);
    gltf.json["scenes"].take();
    gltf.json["nodes"] = json!([
        { "mesh": 0 },
        { "mesh": 0, "weights": [-1, 3, 0] },
        { "mesh": 0, "weights": [0, 0, 0] },
        { "mesh": 0, "weights": [0.5, 0, 1], "scale": [2, 2, 2] },
    ]);
    assert_eq!(places(&gltf), [[1.0, 0.0, 1.0], [4.0, 0.0, -2.0], [1.0, 0.0, 0.0], [2.0, 0.0, 2.0]]);
    assert!(read(gltf.glb()).placements.iter().map(|placement| placement.mesh).eq([0, 1, 2, 0]));
}

#[test]
fn morphs_come_before_the_skin_and_instances_after_it() {
    let mut gltf = skinned([0; 4], [1.0, 0.0, 0.0, 0.0]);
    add_targets(&mut gltf);
    gltf.json["nodes"][0]["weights"] = json!([1]);
    gltf.json["nodes"][1]["scale"] = json!([3, 3, 3]);
    assert_eq!(places(&gltf), [[3.0, 8.0, 6.0]]);
    let scales = gltf.accessor(&floats(&[1.0, 1.0, 1.0, 2.0, 2.0, 2.0]), 5126, "VEC3", 2);
    gltf.json["nodes"][0]["extensions"] = json!({ "EXT_mesh_gpu_instancing": { "attributes": { "SCALE": scales } } });
    assert_eq!(places(&gltf), [[3.0, 8.0, 6.0], [6.0, 16.0, 12.0]]);
}

#[test]
fn one_mesh_may_have_several_skins_or_none() {
    let mut gltf = skinned([0; 4], [1.0, 0.0, 0.0, 0.0]);
    gltf.json["skins"] = json!([{ "joints": [1] }, { "joints": [2] }]);
    gltf.json["nodes"].as_array_mut().unwrap().extend([json!({ "mesh": 0, "skin": 1 }), json!({ "mesh": 0 })]);
    gltf.json["scenes"][0]["nodes"] = json!([0, 3, 4]);
    assert_eq!(places(&gltf), [[1.0, 8.0, 0.0], [1.0, 8.0, 4.0], [1.0, 0.0, 0.0]]);
}

#[test]
fn mirrored_joints_give_a_mirroring_transform_so_that_the_front_stays() {
    let mut gltf = skinned([0; 4], [1.0, 0.0, 0.0, 0.0]);
    for (scale, determinant) in [([1, -1, 1], -1.0), ([1, -1, -1], 1.0)] {
        gltf.json["nodes"][1]["scale"] = json!(scale);
        let model = read(gltf.glb());
        assert_eq!(model.placements[0].transform.determinant(), determinant);
        assert_eq!(
            world_triangles(&model)[0].map(|it| it.to_array()),
            [[0.0, 7.0, 0.0], [1.0, 8.0, 0.0], [0.0, 8.0, 0.0]]
        );
    }
}

#[test]
fn what_is_faulty_is_left_out_with_a_warning() {
    let faulty = |change: &dyn Fn(&mut Value), place: [f64; 3], words: &str| {
        let mut gltf = skinned([0, 1, 9, 0], [0.5, 0.5, 0.0, 0.0]);
        assert_eq!(read(gltf.glb()).warnings.len(), 1);
        change(&mut gltf.json);
        assert_eq!(places(&gltf), [place]);
        assert!(read(gltf.glb()).warnings[1].contains(words), "{words}");
    };
    faulty(&|json| json["skins"][0]["joints"] = json!([1]), [1.0, 8.0, 0.0], "joint that is missing");
    faulty(&|json| json["skins"][0]["joints"] = json!([99, 2]), [1.0, 8.0, 4.0], "joint that is missing");
    faulty(&|json| json["nodes"][2]["children"] = json!([1]), [1.0, 0.0, 0.0], "joint that is missing");
    faulty(&|json| json["nodes"][0]["skin"] = json!(1), [31.0, 0.0, 0.0], "index into skins");
    faulty(&|json| json["skins"][0]["inverseBindMatrices"] = json!(0), [31.0, 0.0, 0.0], "accessors[0]: type");
    faulty(&|json| json["accessors"][3]["count"] = json!(4), [31.0, 0.0, 0.0], "too few");
    faulty(&|json| json["nodes"][0]["weights"] = json!(["all"]), [1.0, 8.0, 2.0], "not a number");
}

#[test]
fn each_pose_counts_against_the_limits_before_anything_is_decoded() {
    let needs = |vertices: u32, targets: usize, weight: fn(usize) -> usize| {
        let mut gltf = Gltf::new();
        gltf.json["accessors"][0]["count"] = vertices.into();
        gltf.json["bufferViews"][0]["byteLength"] = (vertices * 12).into();
        gltf.primitive()["targets"] = vec![json!({ "POSITION": 0 }); targets].into();
        gltf.json["scenes"].take();
        gltf.json["nodes"] =
            (1..=200).map(|node| json!({ "mesh": 0, "weights": vec![weight(node); targets] })).collect();
        gltf.json["buffers"][0]["uri"] = json!("mesh.bin");
        formats::needs(&gltf.glb(), Default::default()).map(drop).map_err(|error| (error.code, error.message.clone()))
    };
    assert_eq!(needs(1_000_000, 1, |_| 1), Ok(()));
    for (result, words) in
        [(needs(1_000_000, 1, |node| node), "vertices"), (needs(1_000_000, 501, |_| 1), "morph targets")]
    {
        assert!(result.is_err_and(|(code, message)| code == Code::TooLarge && message.contains(words)), "{words}");
    }
}
