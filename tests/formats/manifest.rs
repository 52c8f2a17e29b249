//! Public model files against figures from other readers. They are not part of the repository.

use std::path::PathBuf;
use std::{env, fs};

use glam::DVec3;
use raypick::formats;
use serde_json::Value;

use crate::support::{area, world_triangles};

pub fn models_folder() -> Option<PathBuf> {
    let beside = || PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../shared");
    let root = env::var_os("RAYPICK_DATA").map_or_else(beside, PathBuf::from);
    [root.join("data/models"), root.join("models")].into_iter().find(|folder| folder.join("manifest.json").exists())
}

#[test]
#[ignore = "it needs the public test files; `npm test -- rust` runs it where they are"]
fn public_models_have_their_known_triangles_bounds_and_area() {
    let folder = models_folder().expect("RAYPICK_DATA names the folder of the public test files");
    let mut manifest: Vec<Value> = serde_json::from_slice(&fs::read(folder.join("manifest.json")).unwrap()).unwrap();
    // The manifest has this one's figures without its default weights of a half each.
    let morphed = manifest.iter_mut().find(|entry| entry["file"] == "gltf/SimpleMorph.gltf").unwrap();
    (morphed["bounds"][1][1], morphed["area"]) = (1.5.into(), 0.75.into());
    for entry in &manifest {
        let name = entry["file"].as_str().unwrap();
        let path = folder.join(name);
        let bytes = fs::read(&path).unwrap();
        let needs = formats::needs(&bytes, Default::default()).unwrap_or_else(|error| panic!("{name}: {error:?}"));
        let fetch = |uri: &String| (uri.clone(), fs::read(path.with_file_name(uri)).unwrap());
        let result =
            formats::read(&bytes, Default::default(), &needs.uris.iter().map(fetch).collect::<Vec<_>>(), &mut |_| {});
        // The manifest counts only triangles.
        if entry["expect"] == "no-triangles"
            && let Ok(model) = &result
        {
            assert!(model.meshes.iter().all(|mesh| mesh.primitive.is_thin()), "{name}");
            continue;
        }
        let refusal = entry["expect"]
            .as_str()
            .or((needs.module == formats::Module::Draco && !cfg!(feature = "draco")).then_some("unsupported"));
        assert_eq!(
            result.as_ref().err().map(|error| crate::support::code_name(error.code)),
            refusal,
            "{name}: {:?}",
            result.err()
        );
        if let Ok(model) = result {
            assert_matches(name, &model, entry);
        }
    }
}

fn assert_matches(name: &str, model: &raypick::asset::Asset, entry: &Value) {
    crate::promises::assert_kept(model);
    assert_eq!(model.warnings.len(), usize::from(entry["deformed"] == true), "{name}: {:?}", model.warnings);
    let triangles = world_triangles(model);
    assert_eq!(entry["triangles"], triangles.len(), "{name}");
    let [min, max] = serde_json::from_value::<[[f64; 3]; 2]>(entry["bounds"].clone()).unwrap().map(DVec3::from);
    let corners = triangles.as_flattened().iter().copied();
    let (low, high) = (corners.clone().reduce(DVec3::min).unwrap(), corners.reduce(DVec3::max).unwrap());
    let margin = 1e-6 * min.distance(max);
    assert!(low.abs_diff_eq(min, margin) && high.abs_diff_eq(max, margin), "{name}: {low} to {high}");
    let margin = if entry["nonPlanarPolygons"] == true { 1e-3 } else { 1e-5 };
    let ratio = area(&triangles) / entry["area"].as_f64().unwrap();
    assert!((ratio - 1.0).abs() < margin, "{name}: the area is {ratio} times the known one");
}
