//! How much of a sum of normals may be no more than the rounding of the corners.

use glam::DVec3;

use super::members::for_each_batch;
use crate::error::Result;
use crate::memory;
use crate::scene::{Scene, TriangleSet};

/// How far the rounding of the corners can move the sum of the area vectors.
///
/// Moving a corner by e adds half of e × the opposite edge. Round an inner vertex those edges add up to nothing, so
/// only the rim counts, however fine the mesh. Vertices are told apart by a hash of their position: those that share a
/// bucket partly cancel, but so do their errors.
pub fn normal_noise(scene: &Scene, set: Option<&TriangleSet>) -> Result<f64> {
    const BUCKET_BITS: u32 = 10;
    let mut levers = memory::filled(DVec3::ZERO, 1 << BUCKET_BITS)?;
    let mut rounding = Rounding::new();
    for_each_batch(scene, set, &mut |batch| {
        let (to_world, mirrored, origin) = (batch.to_world, batch.is_mirrored, batch.mesh.vertices().origin);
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
                levers[(hash >> (64 - BUCKET_BITS)) as usize] += opposite * if mirrored { -stretch } else { stretch };
                (0..3).for_each(|axis| rounding.include(origin[axis], corner[axis]));
            }
        }
    })?;
    Ok(rounding.error() * levers.iter().map(|lever| lever.length()).sum::<f64>() / 2.0)
}

/// The coarsest way that coordinates may have been written, as their own digits show.
pub struct Rounding {
    /// Whether all fit six significant digits (C's `%g`), seven (`%e`), six decimals (`%f`), and an f32.
    fits: [bool; 4],
    /// The fewest decimals that hold all of them, as an index into `STEPS` or past its end.
    decimals: usize,
    largest: f64,
    /// The most that was lost in storing one as an f32 offset.
    narrowing: f64,
}

impl Rounding {
    const STEPS: [f64; 6] = [1.0, 0.1, 0.01, 1e-3, 1e-4, 1e-5];
    const HALF_ULP: f64 = f32::EPSILON as f64 / 2.0;

    pub fn new() -> Self {
        Self { fits: [true; 4], decimals: 0, largest: 0.0, narrowing: 0.0 }
    }

    pub fn include(&mut self, origin: f64, offset: f64) {
        let value = (origin + offset).abs();
        let slack = offset.abs() * Self::HALF_ULP + value * 1e-14;
        (self.largest, self.narrowing) = (self.largest.max(value), self.narrowing.max(slack));
        for (fits, step) in self.fits.iter_mut().zip(Self::decimal_steps(value)) {
            *fits &= (value - (value / step + 0.5).floor() * step).abs() <= slack;
        }
        while Self::STEPS
            .get(self.decimals)
            .is_some_and(|step| (value - (value / step + 0.5).floor() * step).abs() > slack)
        {
            self.decimals += 1;
        }
        self.fits[3] &= (value - f64::from(value as f32)).abs() <= slack;
    }

    fn decimal_steps(value: f64) -> [f64; 3] {
        let mut decade = 1.0;
        while decade <= value / 10.0 {
            decade *= 10.0;
        }
        while decade > value && value > 0.0 {
            decade /= 10.0;
        }
        [decade * 1e-5, decade * 1e-6, 1e-6]
    }

    /// Allows for coordinates up to this size, where only a sample was included.
    pub fn reach(&mut self, largest: f64) {
        self.largest = self.largest.max(if largest.is_finite() { largest } else { 0.0 });
    }

    /// Of a coordinate that was written with under six decimals. An error over `most` would mean round numbers instead.
    pub fn fixed_point_error(&self, most: f64) -> f64 {
        Self::STEPS.get(self.decimals).map(|step| step / 2.0).filter(|&error| error <= most).unwrap_or(0.0)
    }

    /// Of any one coordinate.
    pub fn error(&self) -> f64 {
        let [six, seven, decimals] = Self::decimal_steps(self.largest);
        let errors = [six / 2.0, seven / 2.0, decimals / 2.0, self.largest * Self::HALF_ULP];
        let written = errors.into_iter().zip(self.fits).filter(|&(_, fits)| fits).map(|(error, _)| error);
        written.fold(0.0, f64::max) + self.narrowing
    }
}
