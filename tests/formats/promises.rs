//! What holds for every model that is read. The fuzz targets check it too.

use raypick::formats::Model;
use raypick::mesh::Coordinates;

pub fn assert_kept(model: &Model) {
    assert!(!model.placements.is_empty());
    let mut is_placed = vec![false; model.parts.len()];
    for placement in &model.placements {
        is_placed[placement.part] = true;
        assert!(placement.transform.is_finite());
        assert_eq!(placement.transform.row(3).to_array(), [0.0, 0.0, 0.0, 1.0]);
    }
    assert!(!is_placed.contains(&false));
    for part in &model.parts {
        let source = &part.source;
        let numbers = match &source.positions {
            Coordinates::Single(values) => values.len(),
            Coordinates::Double(values) => values.len(),
        };
        let corners = source.indices.as_ref().map_or(numbers / 3, Vec::len);
        assert!(numbers % 3 == 0 && corners % 3 == 0 && corners > 0);
        assert!(source.indices.iter().flatten().all(|&index| (index as usize) < numbers / 3));
        assert!(source.colors.as_ref().is_none_or(|colors| colors.len() == numbers));
        assert!(source.polygons.as_ref().is_none_or(|polygons| polygons.len() == corners / 3 && polygons.is_sorted()));
        let mut end = 0;
        for group in &part.groups {
            assert!(group.start >= end && group.count > 0);
            end = group.start + group.count;
        }
        assert!(end as usize <= corners / 3);
    }
}
