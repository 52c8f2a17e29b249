//! Area, volume, centroid, normal and bounds of triangles, in world units.

use glam::{DAffine3, DVec3};

use crate::error::Result;
use crate::geom::{Bounds, area_vector};
use crate::scene::{Object, Scene, Shape, TriangleSet};

#[derive(Clone, Copy, Debug, Default)]
pub struct Measures {
    pub triangles: f64,
    pub area: f64,
    pub volume: f64,
    pub centroid: DVec3,
    /// Zero where the normals cancel, as on a closed surface.
    pub normal: DVec3,
}

/// Of the set, or else the whole scene. A triangle that is not finite is counted and adds nothing else.
pub fn measure(scene: &Scene, set: Option<&TriangleSet>) -> Result<Measures> {
    let mut sums = Measures::default();
    // Sums are taken about a point of the surface itself, or far-off coordinates would cancel their precision away.
    let mut reference = None;
    sums.triangles = for_each_finite(scene, set, &mut |to_world, mirrored, corners| {
        let reference = *reference.get_or_insert_with(|| to_world.transform_point3(corners[0]));
        let edges =
            [corners[0], corners[1] - corners[0], corners[2] - corners[0]].map(|vector| to_world.matrix3 * vector);
        let first = edges[0] + (to_world.translation - reference);
        let normal = area_vector(&[DVec3::ZERO, edges[1], edges[2]]) * if mirrored { -0.5 } else { 0.5 };
        let area = normal.length();
        sums.area += area;
        sums.volume += first.dot(normal) / 3.0;
        sums.centroid += (first + (edges[1] + edges[2]) / 3.0) * area;
        sums.normal += normal;
    })?;
    let weighted = if sums.area > 0.0 { sums.centroid / sums.area } else { DVec3::ZERO };
    sums.centroid = reference.unwrap_or_default() + weighted;
    let cancels = sums.normal.length() <= sums.area * 1e-12;
    sums.normal = if cancels { DVec3::ZERO } else { sums.normal.normalize_or_zero() + 0.0 };
    Ok(sums)
}

pub fn bounds_of(scene: &Scene, set: &TriangleSet) -> Result<Bounds> {
    let mut bounds = Bounds::EMPTY;
    for_each_finite(scene, Some(set), &mut |to_world, _, corners| {
        corners.iter().for_each(|&corner| bounds.include(to_world.transform_point3(corner)));
    })?;
    Ok(bounds)
}

/// Takes the map to the world, whether it mirrors, and a triangle's stored corners.
type Visit<'a> = &'a mut dyn FnMut(&DAffine3, bool, &[DVec3; 3]);

/// Returns how many triangles there were, finite or not.
fn for_each_finite(scene: &Scene, set: Option<&TriangleSet>, visit: Visit) -> Result<f64> {
    let mut count = 0.0;
    let mut visit_object = |object: &Object, shape: &Shape, triangles: &mut dyn Iterator<Item = u32>| {
        let (mesh, to_world) = (shape.mesh(), object.to_world(shape));
        let mirrored = to_world.matrix3.determinant() < 0.0;
        for triangle in triangles {
            count += 1.0;
            if mesh.is_finite(triangle) {
                visit(&to_world, mirrored, &mesh.corners(triangle));
            }
        }
    };
    if let Some(set) = set {
        scene.check_set(set)?;
        for entry in set.entries() {
            let (object, shape) = scene.get(entry.object)?;
            visit_object(object, shape, &mut entry.triangles.iter().copied());
        }
    } else {
        for (object, shape) in scene.objects() {
            visit_object(object, shape, &mut (0..shape.mesh().triangle_count() as u32));
        }
    }
    Ok(count)
}
