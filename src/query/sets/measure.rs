//! Area, volume, centroid, normal and bounds of triangles, in world units.

use glam::{DMat3, DVec3};

use super::members::{Batch, for_each_batch};
use super::noise::normal_noise;
use crate::error::Result;
use crate::geom::{Bounds, area_vector, cofactors};
use crate::mesh::Primitive;
use crate::query::brep::edge::for_each_edge;
use crate::scene::{Scene, TriangleSet};

/// Normals that leave more than this share of the area have not cancelled, however coarse the corners may be.
const MOST_NOISE: f64 = 1e-2;

#[derive(Clone, Copy, Debug, Default)]
pub struct Measures {
    pub triangles: f64,
    /// Of the edges and the segments.
    pub length: f64,
    pub area: f64,
    pub volume: f64,
    pub centroid: DVec3,
    /// Zero where the normals cancel, as on a closed surface or a hole's wall.
    pub normal: DVec3,
}

/// Of the set, or else the whole scene. A triangle that is not finite is counted and adds nothing else.
pub fn measure(scene: &Scene, set: Option<&TriangleSet>) -> Result<Measures> {
    let mut sums = Measures::default();
    // Sums are taken about a point of the surface itself, or far-off coordinates would cancel their precision away.
    let mut reference = None;
    // Of segments and of points: their weight, and their moment about the reference.
    let mut thin = [(0.0, DVec3::ZERO); 2];
    sums.triangles = for_each_batch(scene, set, &mut |batch| {
        let (matrix, from) = (batch.to_world.matrix3, batch.mesh.corners(batch.triangles[0])[0]);
        let reference = *reference.get_or_insert_with(|| batch.to_world.transform_point3(from));
        let first = matrix * from + (batch.to_world.translation - reference);
        if batch.mesh.primitive().is_thin() {
            let is_cloud = batch.mesh.primitive() == Primitive::Points;
            let (total, moment) = &mut thin[usize::from(is_cloud)];
            for [a, b, _] in batch.corners() {
                let weight = if is_cloud { 1.0 } else { (matrix * (b - a)).length() };
                *total += weight;
                *moment += (first + matrix * (a.midpoint(b) - from)) * weight;
            }
            return;
        }
        let cofactors = cofactors(&matrix);
        let Sums { area_vectors, cones, area, moment } = sum(batch, from, &cofactors);
        let half = if batch.is_clockwise { -0.5 } else { 0.5 };
        let normal = cofactors * area_vectors * half;
        sums.area += area / 2.0;
        sums.volume += (first.dot(normal) + cones * matrix.determinant() * half) / 3.0;
        sums.centroid += (first * area + matrix * moment / 3.0) / 2.0;
        sums.normal += normal;
    })?;
    if let Some(set) = set {
        for_each_edge(scene, set, &mut |_, edge| {
            sums.length += edge.length;
            Ok(())
        })?;
    }
    sums.length += thin[0].0;
    // That of the most dimensions that the set has.
    let weighted = [(sums.area, sums.centroid), thin[0], thin[1]].into_iter().find(|(weight, _)| *weight > 0.0);
    sums.centroid = reference.unwrap_or_default() + weighted.map_or(DVec3::ZERO, |(weight, moment)| moment / weight);
    let left = sums.normal.length();
    let cancels = left <= sums.area * 1e-12 || (left <= sums.area * MOST_NOISE && left <= normal_noise(scene, set)?);
    sums.normal = if cancels { DVec3::ZERO } else { sums.normal.normalize_or_zero() + 0.0 };
    Ok(sums)
}

pub fn bounds_of(scene: &Scene, set: &TriangleSet) -> Result<Bounds> {
    let mut bounds = Bounds::EMPTY;
    for_each_batch(scene, Some(set), &mut |batch| {
        batch.corners().flatten().for_each(|corner| bounds.include(batch.to_world.transform_point3(corner)));
    })?;
    for_each_edge(scene, set, &mut |_, edge| {
        edge.points.into_iter().for_each(|point| bounds.include(point));
        Ok(())
    })?;
    Ok(bounds)
}

/// Sums over a batch, in stored coordinates from its first corner, but for the area.
#[derive(Default)]
struct Sums {
    area_vectors: DVec3,
    /// Six times the volume of the cones from that corner.
    cones: f64,
    /// Twice the area in the world.
    area: f64,
    /// Each triangle's corners, times `area`.
    moment: DVec3,
}

#[inline(never)]
fn sum(batch: &Batch, from: DVec3, cofactors: &DMat3) -> Sums {
    let (mut sums, fetcher, is_rigid) = (Sums::default(), batch.mesh.fetcher(), *cofactors == DMat3::IDENTITY);
    for &triangle in batch.triangles {
        let corners @ [a, b, c] = fetcher.doubles(triangle);
        let area_vector = area_vector(&corners);
        let area = if is_rigid { area_vector } else { *cofactors * area_vector }.length();
        sums.area_vectors += area_vector;
        sums.cones += (a - from).dot(area_vector);
        sums.area += area;
        sums.moment += (a + b + c - from * 3.0) * area;
    }
    sums
}
