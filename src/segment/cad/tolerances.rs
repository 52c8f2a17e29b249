//! How near is near enough, going by how exactly the mesh was written.

use glam::{DMat3, DVec3};

use super::surface::{FaceKind, Surface};
use crate::error::Result;
use crate::geom::Bounds;
use crate::mesh::{Mesh, Rounding};
use crate::order;

/// The cosine of the sharpest bend between the facets of a face: 30 degrees, and a little for rounding.
pub const SMOOTH: f64 = 0.857;
/// The same for a coarse hole, which has at least seven sides: 53 degrees.
pub const COARSE: f64 = 0.6;

/// CAD programs put vertices this near to the true surface, as a share of the part's largest coordinate.
const EXACT: f64 = 1e-6;
/// Where a curved face ends in a computed curve, they may stray by the lesser of these shares of that and of its radius.
const STRAY: (f64, f64) = (5e-5, 4e-3);
/// Coordinates that look more coarsely rounded than these shares of the part's size and of a usual short side are just
/// round numbers.
const COARSEST: (f64, f64) = (1e-3, 0.25);
const SAMPLES: usize = 256;

#[derive(Clone, Copy)]
pub struct Tolerances {
    /// How far a vertex may be from where it was meant to be.
    pub noise: f64,
    /// The root mean square of that which rounding alone explains.
    pub scatter: f64,
    pub has_cracks: bool,
    stray: f64,
}

impl Tolerances {
    /// From the digits of a sample of the vertices, and from the width of the cracks.
    pub fn new(mesh: &Mesh, bounds: &Bounds, crack: f64, distortion: Option<DMat3>) -> Result<Self> {
        let (mut rounding, mut short_sides, origin) = (Rounding::default(), Vec::new(), mesh.vertices().origin);
        let sample = (0..mesh.triangle_count() as u32).step_by((mesh.triangle_count() / SAMPLES) | 1);
        for triangle in sample.filter(|&triangle| mesh.takes_part(triangle)) {
            let corners @ [a, b, c] = mesh.corners(triangle);
            (0..3).for_each(|axis| rounding.include(origin[axis], corners[triangle as usize % 3][axis]));
            short_sides.push(a.distance(b).min(b.distance(c)).min(c.distance(a)));
        }
        let median = order::ranked(short_sides.len(), &|at| short_sides[at].to_bits())?.nth(short_sides.len() / 2);
        let (size, largest) = (bounds.min.distance(bounds.max), bounds.min.abs().max(bounds.max.abs()).max_element());
        rounding.reach(origin.abs().max_element() + largest);
        let coarsest = (size * COARSEST.0).min(median.map_or(0.0, |at| short_sides[at] * COARSEST.1));
        let written = (rounding.error().max(rounding.fixed_point_error(coarsest)) * 2.0).min(size * COARSEST.0 * 2.0);
        let stretch = distortion.map_or(1.0, |matrix| (matrix.abs() * DVec3::ONE).max_element());
        let noise = written.max(largest.min(size * 2.0) * EXACT).max(crack);
        let scatter = (written.max(crack) / 2.5).max(noise / 8.0);
        Ok(Self {
            noise: noise * stretch,
            scatter: scatter * stretch,
            has_cracks: crack > 0.0,
            stray: size * STRAY.0 * stretch,
        })
    }

    /// With no allowance for vertices that stray.
    pub fn exact(self) -> Self {
        Self { stray: 0.0, ..self }
    }

    pub fn is_exact(&self) -> bool {
        self.stray == 0.0
    }

    /// How far from a surface its vertices may be.
    pub fn of(&self, surface: &Surface) -> f64 {
        let stray = if surface.kind == FaceKind::Plane { 0.0 } else { self.stray.min(surface.radius.abs() * STRAY.1) };
        self.noise.max(stray)
    }

    /// Zero for a sliver, whose normal is noise.
    #[inline]
    pub fn normal(&self, [a, b, c]: &[DVec3; 3]) -> DVec3 {
        let (first, second) = (b - a, c - a);
        let vector = first.cross(second);
        let (squared, least_width) = (vector.length_squared(), 2.0 * self.noise);
        let is_wide = squared > (first.length_squared() + second.length_squared()) * least_width * least_width;
        if is_wide { vector * (1.0 / squared.sqrt()) } else { DVec3::ZERO }
    }
}
