//! A region as polygons. Triangles that lie in one plane are one facet, and a facet is wholly in one face.

use glam::{DVec3, Vec3};

use super::lists::{Components, Lists, Marks};
use super::region::Region;
use super::surface::Surface;
use super::tolerances::{COARSE, SMOOTH, Tolerances};
use crate::error::Result;
use crate::geom::area_vector;
use crate::memory::{self, TryGrow};
use crate::task::Pace;

/// An outline that turns by less than this many radians goes straight on.
const STRAIGHT: f64 = 1e-3;

#[derive(Clone, Copy)]
pub struct Facet {
    normal: Vec3,
    pub area: f64,
    /// Whether it ends in a sharp edge or in the mesh's border.
    pub has_border: bool,
}

impl Facet {
    /// By the winding of most of it. Zero where it is only slivers.
    #[inline]
    pub fn normal(&self) -> DVec3 {
        self.normal.as_dvec3()
    }
}

/// Where a facet meets another.
#[derive(Clone, Copy)]
pub struct Hinge {
    pub other: u32,
    pub ends: [u32; 2],
}

pub struct Facets {
    pub region: Region,
    pub tolerances: Tolerances,
    pub triangles: Components,
    pub facets: Vec<Facet>,
    /// Where each facet's outline turns. Its other vertices say nothing about a curved surface.
    pub corners: Lists<u32>,
    pub hinges: Lists<Hinge>,
    /// For each vertex.
    pub is_on_border: Vec<bool>,
}

/// A plane through three vertices of a facet, which are swapped for others as it grows, so that they span it.
#[derive(Default)]
struct Span {
    points: [DVec3; 3],
    normal: DVec3,
    /// They give a point's second and third barycentric coordinates.
    duals: [DVec3; 2],
}

impl Span {
    fn new(points @ [a, b, c]: [DVec3; 3]) -> Self {
        let vector = area_vector(&points);
        let inverse = 1.0 / vector.length_squared();
        let duals = [(c - a).cross(vector) * inverse, vector.cross(b - a) * inverse];
        Self { points, normal: vector * inverse.sqrt(), duals }
    }

    /// How much a point's height owes to each of the three. None if it is off the plane by more than their noise explains.
    #[inline]
    fn weights(&self, point: DVec3, noise: f64) -> Option<DVec3> {
        let offset = point - self.points[0];
        let (second, third) = (self.duals[0].dot(offset), self.duals[1].dot(offset));
        let weights = DVec3::new(1.0 - second - third, second, third).abs();
        (self.normal.dot(offset).abs() <= noise * (1.0 + weights.element_sum())).then_some(weights)
    }

    fn admits(&mut self, points: [DVec3; 3], noise: f64) -> bool {
        let (mut most, mut swap) = (1.5, None);
        for point in points {
            let Some(weights) = self.weights(point, noise) else { return false };
            if weights.max_element() > most {
                (most, swap) = (weights.max_element(), Some((weights.max_position(), point)));
            }
        }
        if let Some((slot, point)) = swap {
            self.points[slot] = point;
            *self = Self::new(self.points);
        }
        true
    }
}

impl Facets {
    pub async fn new(region: Region, tolerances: Tolerances, pace: &Pace) -> Result<Self> {
        let (mut triangles, mut span) = (Components::new(region.triangles.len())?, None);
        pace.repeat(&mut |_| {
            let Some((triangle, is_first)) = triangles.next()? else { return Ok(None) };
            if is_first {
                span = None;
            }
            let span_of = |triangle| {
                let points = region.positions(triangle);
                (tolerances.normal(&points) != DVec3::ZERO).then(|| Span::new(points))
            };
            span = span.take().or_else(|| span_of(triangle));
            for other in region.links.of(triangle).iter().map(|link| link.triangle()) {
                if triangles.has(other) {
                    continue;
                }
                if span
                    .as_mut()
                    .is_none_or(|span: &mut Span| span.admits(region.positions(other), tolerances.scatter * 2.0))
                {
                    // A sliver goes with the first neighbour that is none.
                    span = span.take().or_else(|| span_of(other));
                    triangles.join(other);
                }
            }
            Ok(Some(12))
        })
        .await?;

        let (facets, is_on_border) =
            (memory::with_capacity(triangles.members.count())?, memory::zeroed(region.points.len())?);
        let (corners, hinges) = (Lists::default(), Lists::default());
        let mut mesh = Self { region, tolerances, triangles, facets, corners, hinges, is_on_border };
        pace.repeat(&mut |facet| Ok((facet < mesh.triangles.members.count()).then(|| mesh.measure(facet as u32))))
            .await?;
        let mut outline = Outline::new(mesh.region.points.len())?;
        pace.repeat(&mut |facet| (facet < mesh.count()).then(|| mesh.trace(facet as u32, &mut outline)).transpose())
            .await?;
        mesh.region.links = Lists::default();
        Ok(mesh)
    }

    fn measure(&mut self, facet: u32) -> usize {
        let (mut sum, mut facing, mut area) = (DVec3::ZERO, 0.0, 0.0);
        let (members, mut is_sliver) = (self.triangles.members.of(facet), true);
        for &triangle in members {
            let points = self.region.positions(triangle);
            let vector = area_vector(&points);
            let (sign, length) = (sum.dot(vector).signum(), vector.length());
            (sum, facing, area) = (sum + vector * sign, facing + length * sign, area + length / 2.0);
            is_sliver = is_sliver && self.tolerances.normal(&points) == DVec3::ZERO;
        }
        let normal = if is_sliver { DVec3::ZERO } else { sum.normalize_or_zero() * facing.signum() };
        self.facets.push(Facet { normal: normal.as_vec3(), area, has_border: false });
        members.len() * 4
    }

    /// Finds a facet's hinges and corners.
    fn trace(&mut self, facet: u32, outline: &mut Outline) -> Result<usize> {
        let members = self.triangles.members.of(facet);
        for &triangle in members {
            let corners = self.region.corners[triangle as usize];
            let ends = |corner: usize| [corners[corner], corners[(corner + 1) % 3]];
            let (mut is_inner, mut is_hinge) = ([false; 3], [false; 3]);
            for link in self.region.links.of(triangle) {
                let other = self.triangles.of[link.triangle() as usize];
                if other == facet {
                    is_inner[link.corner()] = true;
                } else if self.bend_cosine(facet, other) >= COARSE {
                    is_hinge[link.corner()] = true;
                    self.hinges.items.try_push(Hinge { other, ends: ends(link.corner()) })?;
                }
            }
            for corner in (0..3).filter(|&corner| !is_inner[corner] || is_hinge[corner]) {
                if !is_hinge[corner] {
                    self.facets[facet as usize].has_border = true;
                    ends(corner).into_iter().for_each(|end| self.is_on_border[end as usize] = true);
                }
                if members.len() > 1 {
                    outline.add(ends(corner), &self.region.points)?;
                }
            }
        }
        outline.take_corners(&mut self.corners.items)?;
        if self.corners.open().is_empty() {
            self.corners.items.try_extend(&self.region.corners[members[0] as usize])?;
        }
        self.corners.close()?;
        self.hinges.close()?;
        Ok(members.len() * 10)
    }

    pub fn count(&self) -> usize {
        self.facets.len()
    }

    #[inline]
    pub fn facet(&self, facet: u32) -> &Facet {
        &self.facets[facet as usize]
    }

    #[inline]
    pub fn point(&self, vertex: u32) -> DVec3 {
        self.region.points[vertex as usize]
    }

    #[inline]
    pub fn run(&self, hinge: &Hinge) -> DVec3 {
        self.point(hinge.ends[1]) - self.point(hinge.ends[0])
    }

    #[inline]
    fn bend_cosine(&self, facet: u32, other: u32) -> f64 {
        let normals = [self.facet(facet).normal, self.facet(other).normal];
        if normals.contains(&Vec3::ZERO) { 1.0 } else { normals[0].dot(normals[1]).abs().into() }
    }

    pub fn is_smooth(&self, facet: u32, hinge: &Hinge) -> bool {
        self.bend_cosine(facet, hinge.other) >= SMOOTH
    }

    /// How far a facet's corners are from a surface, at most.
    pub fn miss(&self, surface: &Surface, facet: u32) -> f64 {
        let corners = self.corners.of(facet).iter().take(MOST_CORNERS);
        corners.map(|&corner| surface.distance(self.point(corner)).abs()).fold(0.0, f64::max)
    }

    /// The corner of a facet that is farthest from the line of a hinge, and how far, in lengths of the hinge squared.
    pub fn farthest_corner(&self, facet: u32, hinge: &Hinge) -> (DVec3, f64) {
        let (start, run) = (self.point(hinge.ends[0]), self.run(hinge));
        let mut farthest = (start, 0.0);
        for &corner in self.corners.of(facet).iter().take(MOST_CORNERS * 4) {
            let squared = (self.point(corner) - start).cross(run).length_squared();
            if squared > farthest.1 {
                farthest = (self.point(corner), squared);
            }
        }
        farthest
    }
}

/// A facet with more corners than this is seldom part of a curved face.
pub const MOST_CORNERS: usize = 12;

/// At each vertex, the sum of the directions in which a facet's outline leaves it.
struct Outline {
    met: Marks,
    turns: Vec<Vec3>,
    vertices: Vec<u32>,
}

impl Outline {
    fn new(vertices: usize) -> Result<Self> {
        Ok(Self { met: Marks::new(vertices)?, turns: memory::zeroed(vertices)?, vertices: Vec::new() })
    }

    fn add(&mut self, [from, to]: [u32; 2], points: &[DVec3]) -> Result<()> {
        let direction = (points[to as usize] - points[from as usize]).normalize_or_zero().as_vec3();
        for (vertex, direction) in [(from, direction), (to, -direction)] {
            if self.met.insert(vertex) {
                self.turns[vertex as usize] = Vec3::ZERO;
                self.vertices.try_push(vertex)?;
            }
            self.turns[vertex as usize] += direction;
        }
        Ok(())
    }

    fn take_corners(&mut self, corners: &mut Vec<u32>) -> Result<()> {
        self.vertices.retain(|&vertex| f64::from(self.turns[vertex as usize].length_squared()) > STRAIGHT * STRAIGHT);
        corners.try_extend(&self.vertices)?;
        self.vertices.clear();
        self.met.clear();
        Ok(())
    }
}
