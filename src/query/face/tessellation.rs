//! A mesh as the recovery of faces sees it: its facets, their neighbours, and how exact its vertices are.

use glam::{DMat3, DVec3};

use super::surface::{FaceKind, Surface};
use crate::error::Result;
use crate::geom::area_vector;
use crate::query::sets::noise::Rounding;
use crate::scene::Shape;
use crate::topology::{HalfEdge, Topology};

/// The cosine of the sharpest bend within a face: 30 degrees, and a little for rounding.
pub const SMOOTH: f64 = 0.857;
/// CAD programs put vertices this near to the true surface, as a share of the part's largest coordinate.
const EXACT: f64 = 1e-6;
/// Where a curved face ends in a computed curve, they may stray by the lesser of these shares of that and of its radius.
const STRAY: (f64, f64) = (1e-5, 1e-3);
/// A few stray this many times as far. So does the first row of a tangent face, so this is only a last resort.
const FAR_STRAY: f64 = 10.0;
/// Coordinates that look more coarsely rounded than this share of the part's size are just round numbers.
const COARSEST: f64 = 1e-3;
const SAMPLES: usize = 128;
/// In a scan, under this share of the edges are level, and no triangle has this many times the mean area.
const SCAN: (f64, f64) = (0.1, 30.0);
const SCAN_SAMPLES: usize = 2048;
/// Up to this many triangles may lie on a surface by chance, and in a scan up to one in so many of all.
const CHANCE_TRIANGLES: usize = 64;
const CHANCE_SHARE: usize = 50;
const MAX_NEIGHBOURS: usize = 32;

#[derive(Clone, Copy)]
pub struct Tessellation<'a> {
    pub shape: &'a Shape,
    topology: &'a Topology,
    /// Applied to every corner, where an object's transform does more than turn, move and scale it evenly.
    distortion: Option<DMat3>,
    pub precision: Precision,
}

#[derive(Clone, Copy, Default)]
pub struct Precision {
    /// How far a vertex may be from where it was meant to be.
    pub noise: f64,
    stray: f64,
    /// Whether the triangles are all of a size and hardly two lie in one plane.
    pub is_scan: bool,
}

#[derive(Clone, Copy)]
pub struct Facet {
    pub corners: [DVec3; 3],
    /// Zero for a sliver, whose normal is noise.
    pub normal: DVec3,
    pub area: f64,
}

impl Facet {
    pub fn centroid(&self) -> DVec3 {
        (self.corners[0] + self.corners[1] + self.corners[2]) / 3.0
    }

    /// Of the side that starts at a corner, counted round and round.
    pub fn run(&self, side: u32) -> DVec3 {
        self.corners[(side as usize + 1) % 3] - self.corners[side as usize % 3]
    }

    pub fn is_sliver(&self) -> bool {
        self.normal == DVec3::ZERO
    }

    /// Whether the surface goes on smoothly from one to the other, whatever their windings. Each names its shared side.
    pub fn runs_into(&self, side: u32, other: &Self, other_side: u32) -> bool {
        let winding = -self.run(side).dot(other.run(other_side)).signum();
        self.is_sliver() || other.is_sliver() || self.normal.dot(other.normal) * winding >= SMOOTH
    }
}

impl<'a> Tessellation<'a> {
    pub fn new(shape: &'a Shape, distortion: Option<DMat3>, known: Option<Precision>) -> Result<Self> {
        let mut mesh = Self { shape, topology: shape.topology()?, distortion, precision: Precision::default() };
        mesh.precision = known.map_or_else(|| mesh.measure_precision(), Ok)?;
        if known.is_none() {
            mesh.precision.is_scan = mesh.looks_scanned();
        }
        Ok(mesh)
    }

    /// From the digits of a sample of the vertices, and from the width of the cracks beside them.
    fn measure_precision(&self) -> Result<Precision> {
        let (mesh, mut rounding, mut crack) = (self.shape.mesh(), Rounding::new(), 0.0f64);
        let (bounds, origin) = (self.shape.tree().bounds().widen(), mesh.vertices().origin);
        let sample = (0..mesh.triangle_count() as u32).step_by((mesh.triangle_count() / SAMPLES) | 1);
        for triangle in sample.filter(|&triangle| mesh.is_finite(triangle)) {
            let corners @ [from, to, _] = mesh.corners(triangle);
            corners.iter().for_each(|corner| (0..3).for_each(|axis| rounding.include(origin[axis], corner[axis])));
            self.for_each_neighbour_of_side(triangle * 3, &mut |other| {
                let gaps = mesh.corners(other / 3).map(|corner| corner.distance(from));
                crack = gaps
                    .into_iter()
                    .filter(|&gap| gap <= self.topology.hairline().beside(from.distance(to)))
                    .fold(crack, f64::max);
                Ok(())
            })?;
        }
        let (size, largest) = (bounds.min.distance(bounds.max), bounds.min.abs().max(bounds.max.abs()).max_element());
        rounding.reach(origin.abs().max_element() + largest);
        let written =
            (rounding.error().max(rounding.fixed_point_error(size * STRAY.0 * FAR_STRAY)) * 2.0).min(size * COARSEST);
        let stretch = self.distortion.map_or(1.0, |matrix| (matrix.abs() * DVec3::ONE).max_element());
        let noise = written.max(largest.min(size * 2.0) * EXACT).max(crack);
        Ok(Precision { noise: noise * stretch, stray: largest.min(size) * STRAY.0 * stretch, is_scan: false })
    }

    fn looks_scanned(&self) -> bool {
        let count = self.shape.mesh().triangle_count();
        let (mut sampled, mut level, mut area, mut largest) = (0.0, 0.0, 0.0, 0.0f64);
        for triangle in (0..count as u32).step_by((count / SCAN_SAMPLES) | 1) {
            let (facet, side) = (self.facet(triangle), triangle * 3 + triangle % 3);
            let twin = self.topology.twin(HalfEdge(side));
            let is_level = twin.is_some_and(|twin| self.are_coplanar(&facet, side, &self.facet(twin.triangle())));
            (sampled, level, area) = (sampled + 1.0, level + f64::from(u8::from(is_level)), area + facet.area);
            largest = largest.max(facet.area);
        }
        count >= SCAN_SAMPLES && level < sampled * SCAN.0 && largest * sampled < area * SCAN.1
    }

    /// Whether the facets' normals point to their backs.
    pub fn is_mirrored(&self) -> bool {
        self.distortion.is_some_and(|matrix| matrix.determinant() < 0.0)
    }

    /// Patches of a scan, or of any smooth form that is meshed evenly, lie on one surface or another by chance.
    pub fn could_be_chance(&self, triangles: usize) -> bool {
        triangles <= CHANCE_TRIANGLES
            || (self.precision.is_scan && triangles <= self.shape.mesh().triangle_count() / CHANCE_SHARE)
    }

    pub fn loosened(mut self) -> Self {
        self.precision.stray *= FAR_STRAY;
        self
    }

    /// How far from a surface its vertices may be.
    pub fn tolerance(&self, surface: &Surface) -> f64 {
        let Precision { noise, stray, .. } = self.precision;
        if surface.kind == FaceKind::Plane { noise } else { noise.max(stray.min(surface.radius.abs() * STRAY.1)) }
    }

    #[inline(never)]
    pub fn facet(&self, triangle: u32) -> Facet {
        let mut corners = self.shape.mesh().fetcher().doubles(triangle);
        if let Some(matrix) = &self.distortion {
            corners.iter_mut().for_each(|corner| *corner = *matrix * *corner);
        }
        let ([a, b, c], vector) = (corners, area_vector(&corners));
        let (double_area, least_width) = (vector.length(), 3.0 * self.precision.noise);
        let is_wide =
            double_area * double_area > (a.distance_squared(b) + a.distance_squared(c)) * least_width * least_width;
        Facet { corners, normal: if is_wide { vector / double_area } else { DVec3::ZERO }, area: double_area / 2.0 }
    }

    /// Visits the sides across one side: those that share its ends, or else those that run along it.
    pub fn for_each_neighbour_of_side(&self, side: u32, visit: &mut dyn FnMut(u32) -> Result<()>) -> Result<()> {
        self.topology.across(HalfEdge(side)).take(MAX_NEIGHBOURS).try_for_each(|other| visit(other.0))
    }

    /// Visits each side of a triangle with each side across it.
    pub fn for_each_neighbour(&self, triangle: u32, visit: &mut dyn FnMut(u32, u32) -> Result<()>) -> Result<()> {
        for side in triangle * 3..triangle * 3 + 3 {
            self.for_each_neighbour_of_side(side, &mut |other| visit(side, other))?;
        }
        Ok(())
    }

    pub fn is_border(&self, side: u32) -> bool {
        self.topology.twin(HalfEdge(side)).is_none()
    }

    /// Up to `most` triangles that a triangle runs into, ring by ring, with itself first.
    pub fn surroundings(&self, seed: u32, most: usize) -> Result<Vec<(u32, Facet)>> {
        let (mut found, mut next) = (vec![(seed, self.facet(seed))], 0);
        while let Some(&(triangle, facet)) = found.get(next) {
            self.for_each_neighbour(triangle, &mut |side, other| {
                if found.len() < most && found.iter().all(|known| known.0 != other / 3) {
                    let neighbour = self.facet(other / 3);
                    found.extend(facet.runs_into(side, &neighbour, other).then_some((other / 3, neighbour)));
                }
                Ok(())
            })?;
            next += if found.len() < most { 1 } else { most };
        }
        Ok(found)
    }

    /// Whether two neighbours lie in one plane, and are wide enough for that to mean something.
    pub fn are_coplanar(&self, facet: &Facet, side: u32, other: &Facet) -> bool {
        let (sine, width) =
            (facet.normal.cross(other.normal).length(), facet.area.min(other.area) / facet.run(side).length());
        !facet.is_sliver() && !other.is_sliver() && sine <= 2e-3 && sine * width <= self.precision.noise
    }
}

/// The different corners of some facets, up to a number of them.
pub fn distinct_corners(facets: &mut dyn Iterator<Item = Facet>, most: usize, noise: f64) -> Vec<DVec3> {
    let mut points: Vec<DVec3> = Vec::new();
    for corner in facets.flat_map(|facet| facet.corners) {
        if points.len() == most {
            break;
        }
        if points.iter().rev().all(|point| point.distance_squared(corner) > noise * noise) {
            points.push(corner);
        }
    }
    points
}
