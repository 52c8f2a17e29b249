//! What a caller is told about a face.

use std::f64::consts::{PI, TAU};

use glam::DVec3;

use super::region::Source;
use super::surface::{FaceKind, Surface};
use crate::geom::area_vector;

/// Gaps in a sweep are looked for between this many sectors.
const SECTORS: usize = 128;

/// In the mesh's own space, after its distortion.
#[derive(Clone, Copy)]
pub struct Figures {
    /// The caller's number for it, or else its lowest triangle.
    pub id: u32,
    pub surface: Option<Surface>,
    pub kind: FaceKind,
    pub area: f64,
    /// A plane's centroid, the middle of a cylinder's axis, a cone's apex, or the centre of a sphere or torus.
    pub point: DVec3,
    /// A plane's is its front normal, and a cone's points from its apex to its opening.
    pub axis: DVec3,
    pub radius: f64,
    /// A cylinder's, along its axis.
    pub height: f64,
    pub is_concave: bool,
    /// In degrees.
    pub sweep: f64,
}

impl Figures {
    /// Adds what the region alone does not tell, from a face's lowest triangle.
    pub(super) fn place(&mut self, source: &Source, lowest: u32) {
        self.id = source.mesh.face_numbers().map_or(lowest, |numbers| numbers[lowest as usize]);
        self.is_concave ^= source.topology.is_inside_out(lowest);
    }
}

/// Sums over a face's triangles.
pub struct Tally {
    surface: Option<Surface>,
    axes: [DVec3; 2],
    area: f64,
    moment: DVec3,
    facing: f64,
    heights: [f64; 2],
    /// Of the triangles that start in each sector, the least angle and the greatest.
    sectors: Vec<[f64; 2]>,
}

impl Tally {
    /// A free form has no surface.
    pub fn new(surface: Option<Surface>) -> Self {
        let is_swept = surface.is_some_and(|surface| surface.kind.has_sweep());
        let axes = surface.filter(|_| is_swept).map_or([DVec3::ZERO; 2], |surface| surface.cross_axes());
        let none = [f64::INFINITY, f64::NEG_INFINITY];
        let sectors = vec![none; if is_swept { SECTORS } else { 0 }];
        Self { surface, axes, area: 0.0, moment: DVec3::ZERO, facing: 0.0, heights: none, sectors }
    }

    pub fn add(&mut self, corners @ [a, b, c]: [DVec3; 3]) {
        let (vector, centroid) = (area_vector(&corners) / 2.0, (a + b + c) / 3.0);
        let area = vector.length();
        self.area += if area.is_finite() { area } else { 0.0 };
        let Some(surface) = &self.surface else { return };
        self.moment += (centroid - surface.centre) * area;
        self.facing += surface.foot(centroid).normal.dot(vector);
        if self.sectors.is_empty() {
            return;
        }
        let (mut first, mut low, mut high) = (None, 0.0f64, 0.0f64);
        for corner in corners {
            let offset = corner - surface.centre;
            let (x, y, height) = (self.axes[0].dot(offset), self.axes[1].dot(offset), surface.axis.dot(offset));
            self.heights = [self.heights[0].min(height), self.heights[1].max(height)];
            // A corner on the axis has no angle.
            if x * x + y * y > corner.distance_squared(centroid) * 1e-4 || surface.kind == FaceKind::Cylinder {
                let angle = y.atan2(x);
                let turn = angle - *first.get_or_insert(angle);
                let turn = turn - TAU * (turn / TAU + 0.5).floor();
                (low, high) = (low.min(turn), high.max(turn));
            }
        }
        if let Some(first) = first {
            let start = first + low + if first + low < -PI { TAU + PI } else { PI };
            let sector = &mut self.sectors[((start / TAU * SECTORS as f64) as usize).min(SECTORS - 1)];
            *sector = [sector[0].min(start), sector[1].max(start + high - low)];
        }
    }

    /// A full turn, less the widest gap.
    fn sweep(&self) -> f64 {
        let mut reach = self.sectors.iter().fold(f64::NEG_INFINITY, |reach, sector| reach.max(sector[1])) - TAU;
        let mut gap = 0.0f64;
        for &[start, end] in self.sectors.iter().filter(|sector| sector[0].is_finite()) {
            (gap, reach) = (gap.max(start - reach), reach.max(end));
        }
        // A crack is no gap.
        if gap < 1e-3 { 360.0 } else { (TAU - gap).to_degrees() }
    }

    pub fn finish(&self) -> Figures {
        let surface =
            self.surface.unwrap_or(Surface { kind: FaceKind::Other, ..Surface::plane(DVec3::ZERO, DVec3::Z) });
        let (Surface { kind, centre, axis, radius, profile }, looks_inward) = (surface, self.facing < 0.0);
        let (offset, flips) = match kind {
            FaceKind::Plane => (self.moment / self.area, looks_inward),
            FaceKind::Cone => (axis * (radius * profile.x / profile.y), profile.x * profile.y > 0.0),
            FaceKind::Cylinder => (axis * (self.heights[0] + self.heights[1]) / 2.0, false),
            _ => (DVec3::ZERO, false),
        };
        let is_concave = looks_inward != (kind == FaceKind::Cone && profile.x < 0.0);
        let axis = if flips { -axis } else { axis };
        let (area, point, height) = (self.area, centre + offset, self.heights[1] - self.heights[0]);
        Figures {
            id: 0,
            surface: self.surface,
            kind,
            area,
            point,
            axis,
            radius,
            height,
            is_concave,
            sweep: self.sweep(),
        }
    }
}
