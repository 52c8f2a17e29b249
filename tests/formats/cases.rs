//! Files as real exporters write them. They lie beside the public models, and are not part of the repository.

use std::fs;

use glam::DVec3;
use raypick::error::Code;

use crate::manifest::models_folder;
use crate::support::*;

#[test]
#[ignore = "it needs the public test files; `npm test -- rust` runs it where they are"]
fn odd_files_have_their_known_bounds() {
    let folder = models_folder().expect("RAYPICK_DATA names the folder of the public test files").join("../cases");
    let bytes = |name: &str| fs::read(folder.join(name)).unwrap();
    let cube = [[0.0; 3], [10.0; 3]];
    for (name, [min, max]) in [
        ("gltf-skin-node-moved.gltf", cube),
        ("gltf-skin-armature-scaled.gltf", cube),
        ("Fox-quantised.glb", [[-12.59, -0.12, -88.1], [12.59, 78.91, 66.62]]),
        ("gltf-default-weights.gltf", [[0.0; 3], [10.0, 10.0, 20.0]]),
        ("glb-bin-length-over.glb", cube),
        ("ply-undeclared-uv.ply", cube),
        ("ply-undeclared-colours.ply", cube),
    ] {
        let triangles = world_triangles(&read(bytes(name)));
        let corners = triangles.as_flattened().iter().copied();
        let (low, high) = (corners.clone().reduce(DVec3::min).unwrap(), corners.reduce(DVec3::max).unwrap());
        assert!(low.abs_diff_eq(min.into(), 0.02) && high.abs_diff_eq(max.into(), 0.02), "{name}: {low} to {high}");
        assert!([min, max] != cube || (area(&triangles) - 600.0).abs() < 1e-3, "{name}");
    }
    assert!(
        read(bytes("gltf-hidden-node.gltf")).placements.iter().map(|placement| placement.visible).eq([true, false])
    );
    assert_refused(bytes("stl-empty-80-bytes.stl"), Code::NoTriangles, "no triangles");
}

#[test]
#[ignore = "it needs the public test files; `npm test -- rust` runs it where they are"]
fn meshlabs_cubes_have_their_colours_in_both_conventions() {
    let folder = models_folder().expect("RAYPICK_DATA names the folder of the public test files");
    let sides = [[255, 0, 0], [0, 255, 0], [0, 0, 255], [255, 255, 0], [0, 255, 255], [255, 0, 255]];
    for name in ["cube-magics.stl", "cube-viscam.stl"] {
        let part = read_part(fs::read(folder.join("../looks/mtl/stl-colours").join(name)).unwrap());
        assert_eq!(colors(&part).unwrap(), sides.map(|color| color.repeat(2)).concat(), "{name}");
    }
}
