//! The fuzz seeds hold a grid of 4 by 4 vertices, compressed with the codec makers' own encoders.
//! Vertex (x, y) has the height x * y mod 3 and the linear colour (x / 4, y / 4, 0.5).
//! With looks, it has the normal (x, -y, 2) and the texture coordinates (x / 4, 1 - y / 4) instead.

use glam::{DVec3, Vec2, Vec3};
use raypick::asset::Asset;

use crate::support::*;

fn assert_is_grid(model: &Asset) {
    let part = &model.meshes[0];
    let (points, colors) = (positions(part), colors(part).unwrap());
    assert_eq!((points.len(), triangles(part).len()), (16 * 3, 18));
    for (&[x, y, z], color) in points.as_chunks().0.iter().zip(colors.as_chunks::<3>().0) {
        let (column, row) = (x.round(), y.round());
        assert!(DVec3::new(x, y, z).abs_diff_eq(DVec3::new(column, row, column * row % 3.0), 1e-3));
        let expected = [column as usize, row as usize, 2].map(|quarters| [0, 137, 188, 225][quarters]);
        // The codecs' rounding of a linear zero shows most, as sRGB is steepest there.
        assert!(color.iter().zip(expected).all(|(channel, expected)| channel.abs_diff(expected) <= 13), "{color:?}");
    }
}

#[test]
fn meshopt_is_decoded_with_its_filters() {
    let model = read(include_bytes!("../../fuzz/seeds/gltf/meshopt.glb"));
    assert_is_grid(&model);
    assert!(model.placements[0].transform.x_axis.truncate().abs_diff_eq(DVec3::new(0.28, 0.96, 0.0), 1e-3));
}

#[cfg(feature = "draco")]
#[test]
fn draco_is_decoded_in_the_order_of_the_makers_decoder() {
    let model = read(include_bytes!("../../fuzz/seeds/gltf/draco.glb"));
    assert_is_grid(&model);
    assert_eq!(triangles(&model.meshes[0])[..4], [[0, 1, 2], [2, 1, 3], [4, 3, 5], [3, 1, 5]]);
}

fn assert_has_looks(model: &Asset) {
    let part = &model.meshes[0];
    let (points, uvs, normals) = (positions(part), uvs(part), normals(part));
    assert_eq!((uvs.len(), images(model), model.warnings.len()), (54, vec![(0, "grid.png")], 0));
    for (corner, &vertex) in triangles(part).as_flattened().iter().enumerate() {
        let [x, y] = [0, 1].map(|axis| points[vertex as usize * 3 + axis] as f32);
        assert!(Vec2::from(uvs[corner]).abs_diff_eq(Vec2::new(x / 4.0, 1.0 - y / 4.0), 1e-3));
        assert!(Vec3::from(normals[corner].map(f32::from)).angle_between(Vec3::new(x, -y, 2.0)) < 0.02);
    }
}

#[test]
fn both_codecs_keep_normals_and_texture_coordinates() {
    assert_has_looks(&read(include_bytes!("../../fuzz/seeds/gltf/meshopt-looks.glb")));
    if cfg!(feature = "draco") {
        assert_has_looks(&read(include_bytes!("../../fuzz/seeds/gltf/draco-looks.glb")));
    }
}
