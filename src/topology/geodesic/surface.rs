//! The surface that a path may use, in the space where its length is measured.

use glam::{DMat3, DVec2, DVec3};

use super::pages::Pages;
use crate::error::Result;
use crate::memory::TryGrow;
use crate::mesh::Mesh;
use crate::topology::{Connectivity, HalfEdge};

/// A point with no more weight than this on a corner lies on the opposite side.
const ON_SIDE: f64 = 1e-9;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SurfacePoint {
    pub triangle: u32,
    /// They are not negative, and sum to 1.
    pub weights: DVec3,
}

impl SurfacePoint {
    pub(super) fn along(edge: HalfEdge, share: f64) -> Self {
        let mut weights = [0.0; 3];
        (weights[edge.corner()], weights[edge.next().corner()]) = (1.0 - share, share);
        Self { triangle: edge.triangle(), weights: weights.into() }
    }

    /// For a side of its own triangle.
    pub(super) fn is_on(&self, edge: HalfEdge) -> bool {
        self.weights[edge.previous().corner()] <= ON_SIDE
    }

    #[inline(never)]
    pub(super) fn position(&self, mesh: &Mesh) -> DVec3 {
        let [a, b, c] = mesh.corners(self.triangle);
        a * self.weights.x + b * self.weights.y + c * self.weights.z
    }
}

/// A half-edge in space.
pub struct Frame {
    pub start: DVec3,
    direction: DVec3,
    pub length: f64,
    /// Its triangle's third corner.
    pub apex: DVec3,
}

impl Frame {
    #[inline(never)]
    pub fn new(start: DVec3, end: DVec3, apex: DVec3) -> Self {
        let length = start.distance(end);
        Self { start, direction: if length > 0.0 { (end - start) * length.recip() } else { DVec3::X }, length, apex }
    }

    /// How far a point is along its line, and from it.
    #[inline(never)]
    pub fn flatten(&self, point: DVec3) -> DVec2 {
        let offset = point - self.start;
        DVec2::new(offset.dot(self.direction), offset.cross(self.direction).length())
    }

    pub fn point(&self, at: f64) -> DVec3 {
        self.start + self.direction * at
    }
}

pub struct Surface<'a> {
    pub mesh: &'a Mesh,
    pub connectivity: &'a Connectivity,
    linear: DMat3,
    is_hidden: Option<&'a dyn Fn(u32) -> bool>,
    /// For each triangle, the number of the last call of `touching` that found it.
    visits: Pages<u32>,
    visit: u32,
}

impl<'a> Surface<'a> {
    pub fn new(
        mesh: &'a Mesh,
        connectivity: &'a Connectivity,
        linear: DMat3,
        is_hidden: Option<&'a dyn Fn(u32) -> bool>,
    ) -> Self {
        // At about unit size, distances fit an f32.
        let scale = (linear.x_axis.abs() + linear.y_axis.abs() + linear.z_axis.abs()).max_element();
        let linear = linear * (scale * connectivity.size()).recip();
        Self { mesh, connectivity, linear, is_hidden, visits: Pages::default(), visit: 0 }
    }

    pub fn shows(&self, triangle: u32) -> bool {
        !self.is_hidden.is_some_and(|is_hidden| is_hidden(triangle))
    }

    #[inline(never)]
    pub fn place(&self, point: &SurfacePoint) -> DVec3 {
        let frame = self.frame(HalfEdge(point.triangle * 3));
        frame.point(frame.length * point.weights.y) + (frame.apex - frame.start) * point.weights.z
    }

    /// By welded vertices, so that twins agree.
    #[inline(never)]
    pub fn frame(&self, edge: HalfEdge) -> Frame {
        let (vertices, places) = (self.mesh.vertices_of(edge.triangle()), self.mesh.vertices().offsets().as_chunks().0);
        let (mut corners, mut own) = ([DVec3::ZERO; 3], edge);
        for corner in &mut corners {
            let [x, y, z]: [f32; 3] = places[self.connectivity.welded(vertices[own.corner()]) as usize];
            (*corner, own) = (self.linear * DVec3::new(x.into(), y.into(), z.into()), own.next());
        }
        Frame::new(corners[0], corners[1], corners[2])
    }

    /// The same point in each triangle that it touches, as far as those hang together there.
    pub fn touching(&mut self, point: SurfacePoint) -> Result<Vec<SurfacePoint>> {
        let (connectivity, mut found, mut done) = (self.connectivity, Vec::new(), 0);
        self.visit += 1;
        self.visits.set(point.triangle, self.visit)?;
        found.try_push(point)?;
        while let Some(&own) = found.get(done) {
            done += 1;
            // A point of a triangle without area moves to the surface that this hangs on.
            let is_loose = connectivity.is_degenerate(own.triangle);
            let position = own.position(self.mesh);
            for edge in HalfEdge::of(own.triangle) {
                for other in connectivity.across(edge) {
                    let triangle = other.triangle();
                    if !(is_loose || own.is_on(edge) && !connectivity.is_degenerate(triangle))
                        || self.visits.get(triangle) == self.visit
                        || !self.shows(triangle)
                    {
                        continue;
                    }
                    let mut share = own.weights[edge.next().corner()];
                    if connectivity.twin(edge) == Some(other) {
                        share = if connectivity.are_opposed(edge, other) { own.weights[edge.corner()] } else { share };
                    } else {
                        let [start, end] = other.ends(self.mesh);
                        let length = start.distance(end);
                        let (at, slack) = ((position - start).dot(end - start) / length, self.slack(length));
                        if !is_loose && (at < -slack || at > length + slack) {
                            continue;
                        }
                        share = if at > length - slack {
                            1.0
                        } else if at > slack {
                            at / length
                        } else {
                            0.0
                        };
                    }
                    self.visits.set(triangle, self.visit)?;
                    found.try_push(SurfacePoint::along(other, share))?;
                }
            }
        }
        Ok(found)
    }

    /// How far the ends of stitched half-edges may be from each other, and still be at one place.
    fn slack(&self, length: f64) -> f64 {
        self.connectivity.hairline().beside(length).min(2.0 * self.connectivity.widest_crack()) + length * ON_SIDE
    }
}
