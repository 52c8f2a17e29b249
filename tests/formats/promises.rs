//! What holds for every model that is read. The fuzz targets check it too.

use raypick::asset::Asset;
use raypick::mesh::{Coordinates, Domain, Semantic, Values};

pub fn assert_kept(model: &Asset) {
    assert!(!model.placements.is_empty());
    let mut is_placed = vec![false; model.meshes.len()];
    for placement in &model.placements {
        is_placed[placement.mesh] = true;
        assert!(placement.transform.is_finite());
        assert_eq!(placement.transform.row(3).to_array(), [0.0, 0.0, 0.0, 1.0]);
    }
    assert!(!is_placed.contains(&false));
    assert_materials_are_sound(model);
    for source in &model.meshes {
        let numbers = match &source.positions {
            Coordinates::Single(values) => values.len(),
            Coordinates::Double(values) => values.len(),
        };
        let corners = source.indices.as_ref().map_or(numbers / 3, Vec::len);
        assert!(numbers % 3 == 0 && corners % 3 == 0 && corners > 0);
        assert!(source.indices.iter().flatten().all(|&index| (index as usize) < numbers / 3));
        for attribute in &source.attributes {
            let elements = match attribute.domain {
                Domain::Vertex => numbers / 3,
                Domain::Corner => corners,
                Domain::Triangle => corners / 3,
            };
            let element_bytes = attribute.semantic.components() * attribute.descriptor().component_type.size();
            assert_eq!(attribute.bytes().len(), elements * element_bytes);
            if let (Semantic::Polygon, Values::U32(polygons)) = (attribute.semantic, &attribute.values) {
                assert!(polygons.is_sorted());
            }
        }
        let mut end = 0;
        for group in &source.groups {
            assert!(group.start >= end && group.count > 0);
            end = group.start + group.count;
        }
        assert!(end as usize <= corners / 3);
    }
}

fn assert_materials_are_sound(model: &Asset) {
    let (lists, images) = (&model.appearance.lists, &model.appearance.images);
    assert!(lists.iter().all(|list| !list.is_empty()));
    assert!(model.placements.iter().filter_map(|it| it.materials).all(|list| (list as usize) < lists.len()));
    for material in lists.iter().flatten() {
        let shares = [material.metallic, material.roughness, material.transmission];
        assert!(material.color.iter().chain(&shares).all(|share| (0.0..=1.0).contains(share)), "{material:?}");
        assert!(material.emissive.iter().all(|light| light.is_finite()));
        for texture in
            [&material.color_texture, &material.alpha_texture, &material.emissive_texture].into_iter().flatten()
        {
            assert!(texture.transform.as_flattened().iter().all(|number| number.is_finite()));
            assert!(images.iter().any(|image| image.source == texture.source));
        }
    }
}
