//! A smooth region: all that is joined without a sharp bend. No face leaves one, so each is segmented by itself.

use std::ops::Range;

use glam::{DMat3, DVec3};

use super::lists::Lists;
use super::tolerances::{COARSE, Tolerances};
use crate::error::Result;
use crate::geom::Bounds;
use crate::memory::{self, TryGrow};
use crate::mesh::Mesh;
use crate::order;
use crate::topology::{HalfEdge, Topology};
use crate::work::Budget;

const COST_OF_A_TRIANGLE: usize = 16;

/// A mesh of its own. It is the same whichever triangle it was found from.
#[derive(Default)]
pub struct Region {
    /// The caller's numbers, ascending. All other numbers are the region's own.
    pub triangles: Vec<u32>,
    /// Whether it is one face that the caller has numbered.
    pub is_given: bool,
    /// Counter-clockwise from the front.
    pub corners: Vec<[u32; 3]>,
    pub points: Vec<DVec3>,
    /// For each triangle, those across its half-edges.
    pub links: Lists<Link>,
}

#[derive(Clone, Copy)]
pub struct Link(u32);

impl Link {
    pub fn triangle(self) -> u32 {
        self.0 >> 2
    }

    /// Where the half-edge that leads to it starts.
    pub fn corner(self) -> usize {
        self.0 as usize & 3
    }
}

impl Region {
    #[inline]
    pub fn positions(&self, triangle: u32) -> [DVec3; 3] {
        let [a, b, c] = self.corners[triangle as usize];
        [self.points[a as usize], self.points[b as usize], self.points[c as usize]]
    }
}

/// A shape as one of its objects shows it.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub mesh: &'a Mesh,
    pub topology: &'a Topology,
    pub bounds: Bounds,
    /// Applied to every vertex, where an object's transform does more than turn, move and scale it evenly.
    pub distortion: Option<DMat3>,
}

impl Source<'_> {
    #[inline]
    pub fn distorted(&self, point: DVec3) -> DVec3 {
        if let Some(matrix) = &self.distortion { *matrix * point } else { point }
    }

    /// Whether a front's distorted corners run clockwise.
    pub fn is_clockwise(&self) -> bool {
        self.distortion.as_ref().map_or(self.mesh.is_clockwise, |matrix| self.mesh.is_clockwise_after(matrix))
    }

    #[inline(never)]
    fn normal(&self, triangle: u32, tolerances: &Tolerances) -> DVec3 {
        let [a, b, c] = self.mesh.corners(triangle);
        tolerances.normal(&[self.distorted(a), self.distorted(b), self.distorted(c)])
    }

    /// Whether a half-edge is much shorter than its triangle.
    fn is_tip(&self, half_edge: HalfEdge) -> bool {
        let corners = self.mesh.corners(half_edge.triangle());
        let [from, to, far] = [0, 1, 2].map(|step| corners[(half_edge.corner() + step) % 3]);
        from.distance_squared(to) * 16.0 < from.distance_squared(far)
    }

    /// Whether a triangle with this normal runs into another, whatever their windings. A sliver runs into those along
    /// its length.
    fn runs_into(&self, normal: DVec3, own: HalfEdge, other: HalfEdge, tolerances: &Tolerances) -> bool {
        let across = self.normal(other.triangle(), tolerances);
        let cosine = normal.dot(across) * if self.topology.are_opposed(own, other) { 1.0 } else { -1.0 };
        let (is_sliver, meets_sliver) = (normal == DVec3::ZERO, across == DVec3::ZERO);
        let is_at_tip = || (is_sliver && self.is_tip(own)) || (meets_sliver && self.is_tip(other));
        cosine >= COARSE || ((is_sliver || meets_sliver) && !is_at_tip())
    }
}

/// Finds a mesh's regions, one at a time.
pub struct Regions {
    /// For each triangle, its region's number counted from 1, or 0; and its number in that region.
    places: Vec<[u32; 2]>,
    /// For each welded vertex, the last region that has met it, and its number there.
    vertices: Vec<[u32; 2]>,
    /// Where the caller has numbered the faces, the triangles by those numbers.
    by_face: Vec<u32>,
    count: u32,
    /// The one being found: it is flooded, then numbered, then copied.
    open: Region,
    flooded: usize,
    numbered: usize,
}

impl Regions {
    pub fn new(mesh: &Mesh) -> Result<Self> {
        let (places, vertices) = (memory::zeroed(mesh.triangle_count())?, memory::zeroed(mesh.vertices().count())?);
        let numbers = mesh.face_numbers().unwrap_or_default();
        // A kernel lists a face's triangles together, so there are few runs to sort.
        let (mut runs, mut by_face) = (Vec::<Range<u32>>::new(), memory::with_capacity(numbers.len())?);
        for run in numbers.chunk_by(|a, b| a == b) {
            let start = runs.last().map_or(0, |last| last.end);
            runs.try_push(start..start + run.len() as u32)?;
        }
        for run in order::ranked(runs.len(), &|run| numbers[runs[run].start as usize].into())? {
            by_face.extend(runs[run].clone());
        }
        Ok(Self { places, vertices, by_face, count: 0, open: Region::default(), flooded: 0, numbered: 0 })
    }

    /// The index of a triangle's region among those that `step` has returned, and its number in that.
    pub fn place_of(&self, triangle: u32) -> Option<(usize, u32)> {
        let [region, number] = self.places[triangle as usize];
        (1..=self.count).contains(&region).then(|| (region as usize - 1, number))
    }

    /// Goes on with the region that it has begun, or else begins that of the seed, which has no place yet.
    pub fn step(
        &mut self,
        source: &Source,
        tolerances: &Tolerances,
        seed: u32,
        budget: &mut Budget,
    ) -> Result<Option<Region>> {
        if self.open.triangles.is_empty() {
            self.open.triangles = match source.mesh.face_numbers() {
                Some(numbers) => {
                    let number = |triangle: &u32| numbers[*triangle as usize];
                    let from = &self.by_face[self.by_face.partition_point(|own| number(own) < number(&seed))..];
                    let own = &from[..from.partition_point(|own| number(own) == number(&seed))];
                    (self.open.is_given, self.flooded) = (true, own.len());
                    memory::copied(own)?
                }
                None => vec![seed],
            };
            self.open.triangles.iter().for_each(|&own| self.places[own as usize][0] = self.count + 1);
        }
        while self.flooded < self.open.triangles.len() && budget.take(COST_OF_A_TRIANGLE) > 0 {
            self.flood(source, tolerances)?;
        }
        let count = self.open.triangles.len();
        if self.flooded < count {
            return Ok(None);
        }
        while let Some(batch) = budget.next_batch(self.numbered, count, 1) {
            if self.numbered == 0 {
                order::sort_unique(&mut self.open.triangles)?;
                self.open.corners = memory::with_capacity(count)?;
            }
            self.numbered = batch.end;
            batch.for_each(|number| self.places[self.open.triangles[number] as usize][1] = number as u32);
        }
        while self.numbered == count && self.open.corners.len() < count && budget.take(COST_OF_A_TRIANGLE) > 0 {
            self.copy(source, tolerances)?;
        }
        if self.open.corners.len() < count {
            return Ok(None);
        }
        (self.count, self.flooded, self.numbered) = (self.count + 1, 0, 0);
        Ok(Some(std::mem::take(&mut self.open)))
    }

    #[inline(never)]
    fn flood(&mut self, source: &Source, tolerances: &Tolerances) -> Result<()> {
        let triangle = self.open.triangles[self.flooded];
        let normal = source.normal(triangle, tolerances);
        self.flooded += 1;
        for own in HalfEdge::of(triangle) {
            for other in source.topology.across(own) {
                let [region, _] = &mut self.places[other.triangle() as usize];
                if *region == 0 && source.runs_into(normal, own, other, tolerances) {
                    *region = self.count + 1;
                    self.open.triangles.try_push(other.triangle())?;
                }
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn copy(&mut self, source: &Source, tolerances: &Tolerances) -> Result<()> {
        let (open, region) = (&mut self.open, self.count + 1);
        let triangle = open.triangles[open.corners.len()];
        let (mut corners, mut sides) = (source.mesh.vertices_of(triangle), HalfEdge::of(triangle));
        if source.is_clockwise() {
            corners.swap(1, 2);
            sides.swap(0, 2);
        }
        for corner in &mut corners {
            let known = &mut self.vertices[source.topology.welded(*corner) as usize];
            if known[0] != region {
                *known = [region, open.points.len() as u32];
                open.points.try_push(source.distorted(source.mesh.vertices().offset(*corner)))?;
            }
            *corner = known[1];
        }
        open.corners.push(corners);
        let normal = source.normal(triangle, tolerances);
        for (corner, own) in (0..).zip(sides) {
            for other in source.topology.across(own) {
                let [other_region, number] = self.places[other.triangle() as usize];
                if other_region == region && source.runs_into(normal, own, other, tolerances) {
                    open.links.items.try_push(Link(number << 2 | corner))?;
                }
            }
        }
        open.links.close()
    }
}
