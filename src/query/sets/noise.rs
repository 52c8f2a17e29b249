//! How much of a sum of normals may be no more than the rounding of the corners.

use glam::DVec3;

use super::members::for_each_batch;
use crate::error::Result;
use crate::memory;
use crate::mesh::Rounding;
use crate::scene::{Scene, TriangleSet};

/// How far the rounding of the corners can move the sum of the area vectors.
///
/// Moving a corner by e adds half of e × the opposite edge. Round an inner vertex those edges add up to nothing, so
/// only the rim counts, however fine the mesh. Vertices are told apart by a hash of their position: those that share a
/// bucket partly cancel, but so do their errors.
pub fn normal_noise(scene: &Scene, set: Option<&TriangleSet>) -> Result<f64> {
    const BUCKET_BITS: u32 = 10;
    let mut levers = memory::filled(DVec3::ZERO, 1 << BUCKET_BITS)?;
    let mut rounding = Rounding::default();
    for_each_batch(scene, set, &mut |batch| {
        let (to_world, is_clockwise, origin) = (batch.to_world, batch.is_clockwise, batch.mesh.vertices().origin);
        let matrix = to_world.matrix3;
        // The length in the world of an error of 1 along each axis.
        let stretch =
            (matrix.x_axis.length_squared() + matrix.y_axis.length_squared() + matrix.z_axis.length_squared()).sqrt();
        for corners in batch.corners() {
            for (at, &corner) in corners.iter().enumerate() {
                let position = (to_world.transform_point3(corner) + 0.0).to_array();
                let hash = position.iter().fold(0u64, |hash, value| {
                    (hash ^ value.to_bits()).rotate_left(32).wrapping_mul(0x9e37_79b9_7f4a_7c15)
                });
                let opposite = matrix * (corners[(at + 2) % 3] - corners[(at + 1) % 3]);
                levers[(hash >> (64 - BUCKET_BITS)) as usize] +=
                    opposite * if is_clockwise { -stretch } else { stretch };
                (0..3).for_each(|axis| rounding.include(origin[axis], corner[axis]));
            }
        }
    })?;
    Ok(rounding.error() * levers.iter().map(|lever| lever.length()).sum::<f64>() / 2.0)
}
