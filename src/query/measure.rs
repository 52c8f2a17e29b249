//! Area, volume, centroid, normal and bounds of triangles, in world units.

use glam::{DAffine3, DVec3};

use crate::error::Result;
use crate::geom::{Bounds, area_vector};
use crate::memory;
use crate::scene::{Object, Scene, Shape, TriangleSet};

/// Normals that leave more than this share of the area have not cancelled, however coarse the corners may be.
const MOST_NOISE: f64 = 1e-2;

#[derive(Clone, Copy, Debug, Default)]
pub struct Measures {
    pub triangles: f64,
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
    sums.triangles = for_each_finite(scene, set, &mut |to_world, mirrored, _, corners| {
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
    let left = sums.normal.length();
    let cancels = left <= sums.area * 1e-12 || (left <= sums.area * MOST_NOISE && left <= normal_noise(scene, set)?);
    sums.normal = if cancels { DVec3::ZERO } else { sums.normal.normalize_or_zero() + 0.0 };
    Ok(sums)
}

/// How far the rounding of the corners can move the sum of the area vectors.
///
/// Moving a corner by e adds half of e × the opposite edge. Round an inner vertex those edges add up to nothing, so
/// only the rim counts, however fine the mesh. Vertices are told apart by a hash of their place: those that share a
/// bucket partly cancel, but so do their errors.
fn normal_noise(scene: &Scene, set: Option<&TriangleSet>) -> Result<f64> {
    const BUCKET_BITS: u32 = 10;
    let mut levers = memory::filled(DVec3::ZERO, 1 << BUCKET_BITS)?;
    let mut rounding = Rounding::new();
    for_each_finite(scene, set, &mut |to_world, mirrored, origin, corners| {
        let matrix = to_world.matrix3;
        // The length in the world of an error of 1 along each axis.
        let stretch =
            (matrix.x_axis.length_squared() + matrix.y_axis.length_squared() + matrix.z_axis.length_squared()).sqrt();
        for (at, &corner) in corners.iter().enumerate() {
            let place = (to_world.transform_point3(corner) + 0.0).to_array();
            let hash = place
                .iter()
                .fold(0u64, |hash, value| (hash ^ value.to_bits()).rotate_left(32).wrapping_mul(0x9e37_79b9_7f4a_7c15));
            let opposite = matrix * (corners[(at + 2) % 3] - corners[(at + 1) % 3]);
            levers[(hash >> (64 - BUCKET_BITS)) as usize] += opposite * if mirrored { -stretch } else { stretch };
            (0..3).for_each(|axis| rounding.include(origin[axis], corner[axis]));
        }
    })?;
    Ok(rounding.error() * levers.iter().map(|lever| lever.length()).sum::<f64>() / 2.0)
}

/// The coarsest way that coordinates may have been written, as their own digits show.
struct Rounding {
    /// Whether all fit six significant digits (C's `%g`), seven (`%e`), six decimals (`%f`), and an f32.
    fits: [bool; 4],
    largest: f64,
    /// The most that was lost in storing one as an f32 offset.
    narrowing: f64,
}

impl Rounding {
    const HALF_ULP: f64 = f32::EPSILON as f64 / 2.0;

    fn new() -> Self {
        Self { fits: [true; 4], largest: 0.0, narrowing: 0.0 }
    }

    fn include(&mut self, origin: f64, offset: f64) {
        let value = (origin + offset).abs();
        let slack = offset.abs() * Self::HALF_ULP + value * 1e-14;
        (self.largest, self.narrowing) = (self.largest.max(value), self.narrowing.max(slack));
        for (fits, step) in self.fits.iter_mut().zip(Self::decimal_steps(value)) {
            *fits &= (value - (value / step + 0.5).floor() * step).abs() <= slack;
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

    /// Of any one coordinate.
    fn error(&self) -> f64 {
        let [six, seven, decimals] = Self::decimal_steps(self.largest);
        let errors = [six / 2.0, seven / 2.0, decimals / 2.0, self.largest * Self::HALF_ULP];
        let written = errors.into_iter().zip(self.fits).filter(|&(_, fits)| fits).map(|(error, _)| error);
        written.fold(0.0, f64::max) + self.narrowing
    }
}

pub fn bounds_of(scene: &Scene, set: &TriangleSet) -> Result<Bounds> {
    let mut bounds = Bounds::EMPTY;
    for_each_finite(scene, Some(set), &mut |to_world, _, _, corners| {
        corners.iter().for_each(|&corner| bounds.include(to_world.transform_point3(corner)));
    })?;
    Ok(bounds)
}

/// Takes the map to the world, whether it mirrors, the mesh's origin, and a triangle's stored corners.
type Visit<'a> = &'a mut dyn FnMut(&DAffine3, bool, DVec3, &[DVec3; 3]);

/// Returns how many triangles there were, finite or not.
fn for_each_finite(scene: &Scene, set: Option<&TriangleSet>, visit: Visit) -> Result<f64> {
    let mut count = 0.0;
    let mut visit_object = |object: &Object, shape: &Shape, triangles: &mut dyn Iterator<Item = u32>| {
        let (mesh, to_world) = (shape.mesh(), object.to_world(shape));
        let mirrored = to_world.matrix3.determinant() < 0.0;
        for triangle in triangles {
            count += 1.0;
            if mesh.is_finite(triangle) {
                visit(&to_world, mirrored, mesh.vertices().origin, &mesh.corners(triangle));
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
