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
    let mut owned = 0;
    for (index, node) in model.nodes.nodes.iter().enumerate() {
        assert!(!node.is_gone() && node.objects().start == owned);
        assert!(node.parent().is_none_or(|parent| (parent as usize) < index));
        owned = node.objects().end;
    }
    for node in &model.nodes.nodes {
        assert_eq!(node.thin_objects().start, owned);
        owned = node.thin_objects().end;
    }
    assert!(model.placements.is_sorted_by_key(|placement| model.meshes[placement.mesh].primitive.is_thin()));
    assert!(model.nodes.nodes.is_empty() || owned as usize == model.placements.len());
    for source in &model.meshes {
        let numbers = match &source.positions {
            Coordinates::Single(values) => values.len(),
            Coordinates::Double(values) => values.len(),
        };
        let corners = source.indices.as_ref().map_or(numbers / 3, Vec::len);
        let each = source.primitive.corners();
        assert!(numbers % 3 == 0 && corners % each == 0 && corners > 0 && (each > 1 || source.indices.is_none()));
        assert!(source.indices.iter().flatten().all(|&index| (index as usize) < numbers / 3));
        for attribute in &source.attributes {
            let elements = match attribute.domain {
                Domain::Vertex => numbers / 3,
                Domain::Corner => corners,
                Domain::Triangle => corners / each,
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
        assert!(end as usize <= corners / each);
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
