//! Looks at objects through a view: which triangles may lie in a screen region, and where on screen they are.

use glam::{DMat4, DVec2, DVec3, DVec4};

use super::view_volume::ViewVolume;
use crate::bvh::Flow;
use crate::error::Result;
use crate::geom::{Clipping, Plane, Polygon, Region, area_vector};
use crate::query::cutouts::side_of;
use crate::query::descent::Participants;
use crate::query::filter::Side;
use crate::scene::Placed;
use crate::view::View;

/// Whether a triangle's outline ends at the sides of the viewport, or goes on beyond them.
#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    InViewport,
    Unbounded,
}

/// One object as a view sees it.
pub struct ProjectedObject<'a, 'v> {
    pub placed: Placed<'a>,
    pub volume: &'v ViewVolume<'v>,
    pub side: Side,
}

impl ProjectedObject<'_, '_> {
    #[inline]
    pub fn takes_both_sides(&self) -> bool {
        (self.side == Side::Both && self.placed.object.side == Side::Both && !self.placed.object.sides_differ)
            || self.placed.shape.is_thin()
    }

    /// Whether every triangle takes part, whatever its corners.
    #[inline]
    pub fn admits_all(&self) -> bool {
        self.takes_both_sides() && self.placed.is_all_there()
    }

    /// The corners of a triangle that takes part and shows the wanted side.
    #[inline]
    pub fn corners(&self, triangle: u32) -> Option<[DVec3; 3]> {
        let corners = self.placed.shape.mesh().fetcher().doubles(triangle);
        self.admits(triangle, &corners).then_some(corners)
    }

    #[inline]
    fn admits(&self, triangle: u32, corners: &[DVec3; 3]) -> bool {
        self.admits_all()
            || (self.placed.takes_part(triangle)
                && self.shows_side(triangle, corners)
                && !self.placed.object.clip().is_some_and(|clip| clip.removes(corners)))
    }

    fn shows_side(&self, triangle: u32, corners: &[DVec3; 3]) -> bool {
        let facing = area_vector(corners).dot(self.volume.eye.truncate() - corners[0] * self.volume.eye.w)
            * self.placed.shape.mesh().front_sign();
        self.takes_both_sides()
            || (facing != 0.0 && self.side.admits(facing > 0.0) && side_of(&self.placed, triangle).admits(facing > 0.0))
    }

    /// Only meaningful for a point that `keeps` accepts.
    #[inline]
    pub fn project(&self, point: DVec3) -> DVec3 {
        to_window_point(&self.volume.to_window, point)
    }

    #[inline]
    pub fn homogeneous(&self, point: DVec3) -> DVec4 {
        homogeneous(&self.volume.to_window, point)
    }

    /// The corners in window coordinates, if none of them is cut off. `is_known_whole` speaks for the view volume.
    #[inline(always)]
    pub fn project_whole(&self, &[a, b, c]: &[DVec3; 3], is_known_whole: bool) -> Option<[DVec3; 3]> {
        if self.placed.object.clip().is_some_and(|clip| !clip.keeps(&[a, b, c])) {
            return None;
        }
        let projected = [self.project(a), self.project(b), self.project(c)];
        let is_whole = is_known_whole
            || (self.is_uncut(a, projected[0]) && self.is_uncut(b, projected[1]) && self.is_uncut(c, projected[2]));
        is_whole.then_some(projected)
    }

    #[inline]
    fn is_uncut(&self, corner: DVec3, window: DVec3) -> bool {
        let mut is_kept = self.volume.viewport.contains(window.truncate());
        for plane in self.volume.cutting_planes() {
            is_kept &= plane.height(corner) >= 0.0;
        }
        is_kept
    }

    /// Whether a point is in view and unclipped.
    pub fn keeps(&self, point: DVec3) -> bool {
        self.planes().iter().all(|plane| plane.keeps(point))
            && self.placed.object.clip().is_none_or(|clip| clip.keeps(&[point]))
    }

    /// The view volume and the clip planes.
    pub fn planes(&self) -> &[Plane] {
        self.volume.planes()
    }

    /// The object's own planes, for each convex space that they keep. Without any, that is one.
    pub fn parts(&self) -> impl Iterator<Item = &[Plane]> {
        let clip = self.placed.object.clip();
        clip.into_iter().flat_map(Clipping::parts).chain(clip.is_none().then_some(&[][..]))
    }

    /// Sets `polygon` to what the volume and one of `parts` leave of the corners, in stored coordinates. Returns whether
    /// that is anything.
    pub fn clip(&self, corners: [DVec3; 3], part: &[Plane], extent: Extent, polygon: &mut Polygon) -> bool {
        polygon.set_triangle(corners);
        polygon.clip(part)
            && polygon.clip(if extent == Extent::InViewport { self.planes() } else { self.volume.cutting_planes() })
    }

    /// Where a point of a cloud is on screen, unless it is out of view or takes no part.
    #[inline]
    pub fn point_in_view(&self, point: u32, is_all_there: bool) -> Option<DVec3> {
        let stored = self.placed.shape.mesh().vertices().offset(point);
        let window = self.project(stored);
        let is_there = is_all_there || (self.placed.takes_part(point) && self.keeps(stored));
        (is_there && (self.is_uncut(stored, window) || self.keeps(stored))).then_some(window)
    }

    /// Whether one of the convex outlines that are left of a triangle on screen passes a test.
    #[inline]
    pub fn any_outline(&self, triangle: u32, extent: Extent, scratch: &mut OutlineScratch, test: OutlineTest) -> bool {
        let Some(corners) = self.corners(triangle) else { return false };
        match self.project_whole(&corners, false) {
            Some([a, b, c]) => test(&[a.truncate(), b.truncate(), c.truncate()]),
            None => self.any_cut_outline(corners, extent, scratch, test),
        }
    }

    #[inline(never)]
    fn any_cut_outline(
        &self,
        corners: [DVec3; 3],
        extent: Extent,
        room: &mut OutlineScratch,
        test: OutlineTest,
    ) -> bool {
        let OutlineScratch { polygon, points } = room;
        self.parts().any(|part| {
            points.clear();
            if self.clip(corners, part, extent, polygon) {
                points.extend(polygon.corners().iter().map(|&corner| self.project(corner).truncate()));
            }
            !points.is_empty() && points.iter().all(|point| point.is_finite()) && test(points)
        })
    }
}

#[inline]
pub fn to_window_point(to_window: &DMat4, point: DVec3) -> DVec3 {
    let window = homogeneous(to_window, point);
    window.truncate() * window.w.recip()
}

#[inline]
fn homogeneous(matrix: &DMat4, point: DVec3) -> DVec4 {
    matrix.x_axis * point.x + matrix.y_axis * point.y + matrix.z_axis * point.z + matrix.w_axis
}

type OutlineTest<'t> = &'t mut dyn FnMut(&[DVec2]) -> bool;

/// Room for `ProjectedObject::any_outline`, kept between triangles.
#[derive(Default)]
pub struct OutlineScratch {
    polygon: Polygon,
    points: Vec<DVec2>,
}

/// Takes some triangles of one object, and whether they are known to be wholly in the region, in view and unclipped.
type Visit<'a> = &'a mut dyn FnMut(&ProjectedObject, &[u32], bool) -> Result<Flow>;

/// Visits every triangle that may overlap the region, object by object.
pub fn for_each_in_region(participants: Participants, view: &View, region: &Region, visit: Visit) -> Result<Flow> {
    let filter = participants.filter;
    participants.walk(
        &|frame| ViewVolume::new(view, filter, region, frame),
        &ViewVolume::classify,
        &mut |placed, volume, triangles, inside| {
            visit(&ProjectedObject { placed, volume, side: filter.side }, triangles, inside)
        },
    )
}
