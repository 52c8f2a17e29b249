//! Looks at objects through a view: which triangles may lie in a screen region, and where on screen they are.

use glam::{DAffine3, DMat4, DVec2, DVec3, DVec4};

use super::filter::MAX_CLIP_PLANES;
use super::{Filter, Side};
use crate::error::Result;
use crate::geom::{Bounds, Overlap, Plane, Polygon, Rect, Region, area_vector};
use crate::scene::{Placed, Scene};
use crate::view::View;

/// Boxes are taken to be this much larger on screen, in pixels, which covers the rounding of their projection.
const BOX_MARGIN: f64 = 1e-3;
const SIDES: usize = 4;

/// A view, a region and clip planes, all in one object's stored coordinates.
pub struct Volume<'a> {
    to_window: DMat4,
    /// The viewport's four sides, then near, far and the clip planes.
    planes: [Plane; SIDES + 2 + MAX_CLIP_PLANES],
    plane_count: usize,
    region: &'a Region,
    viewport: Rect,
}

impl<'a> Volume<'a> {
    pub fn new(view: &View, clip: &[Plane], region: &'a Region, to_world: &DAffine3) -> Self {
        let to_window = view.window_from(to_world);
        let mut planes = [Plane::default(); SIDES + 2 + MAX_CLIP_PLANES];
        planes[..SIDES].copy_from_slice(&side_planes(&to_window, view.viewport));
        planes[SIDES] = to_window.row(2).into();
        planes[SIDES + 1] = (to_window.row(3) - to_window.row(2)).into();
        for (local, world) in planes[SIDES + 2..].iter_mut().zip(clip) {
            *local = world.to_local(to_world);
        }
        let plane_count = planes.len().min(SIDES + 2 + clip.len());
        Self { to_window, planes, plane_count, region, viewport: view.viewport }
    }

    #[inline(always)]
    fn cutting_planes(&self) -> &[Plane] {
        &self.planes[SIDES..self.plane_count]
    }

    pub fn classify(&self, bounds: &Bounds) -> Overlap {
        let uncut = classify_against(self.cutting_planes(), bounds);
        if uncut == Overlap::Outside {
            return uncut;
        }
        match self.screen_rect(bounds) {
            Some(rect) if self.viewport.contains(rect.min) && self.viewport.contains(rect.max) => {
                uncut.min(self.region.classify(rect))
            }
            Some(rect) if self.viewport.meets(rect) => Overlap::Partial.min(self.region.classify(rect)),
            Some(_) => Overlap::Outside,
            None => {
                let reach = self.region.bounds().intersection(self.viewport).grown(BOX_MARGIN);
                Overlap::Partial.min(classify_against(&side_planes(&self.to_window, reach), bounds))
            }
        }
    }

    /// None where the box reaches behind the eye.
    fn screen_rect(&self, bounds: &Bounds) -> Option<Rect> {
        let (matrix, size) = (&self.to_window, bounds.max - bounds.min);
        let (across, up, deep) = (matrix.x_axis * size.x, matrix.y_axis * size.y, matrix.z_axis * size.z);
        let base = *matrix * bounds.min.extend(1.0);
        let (mut rect, mut in_front) = (Rect::EMPTY, true);
        for edge in &[base, base + across, base + up, base + across + up] {
            let other = *edge + deep;
            in_front &= (edge.w > 0.0) & (other.w > 0.0);
            rect =
                rect.including(DVec2::new(edge.x, edge.y) / edge.w).including(DVec2::new(other.x, other.y) / other.w);
        }
        (in_front && rect.size().is_finite()).then(|| rect.grown(BOX_MARGIN))
    }
}

fn side_planes(to_window: &DMat4, rect: Rect) -> [Plane; SIDES] {
    let (x, y, w) = (to_window.row(0), to_window.row(1), to_window.row(3));
    [x - w * rect.min.x, w * rect.max.x - x, y - w * rect.min.y, w * rect.max.y - y].map(Plane::from)
}

fn classify_against(planes: &[Plane], bounds: &Bounds) -> Overlap {
    let mut overlap = Overlap::Inside;
    for plane in planes {
        overlap = overlap.min(plane.classify(bounds));
    }
    overlap
}

/// Whether a triangle's outline ends at the sides of the viewport, or goes on beyond them.
#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    InViewport,
    Unbounded,
}

/// One object as a view sees it.
pub struct Lens<'a> {
    pub placed: Placed<'a>,
    volume: Volume<'a>,
    side: Side,
    eye: DVec4,
}

impl<'a> Lens<'a> {
    pub fn new(placed: Placed<'a>, view: &View, filter: &Filter, region: &'a Region) -> Self {
        let (eye, frame) = (view.eye(), placed.frame);
        let eye = frame.vector_to_local(eye.truncate() - frame.to_world.translation * eye.w).extend(eye.w);
        Self { placed, volume: Volume::new(view, &filter.clip, region, &frame.to_world), side: filter.side, eye }
    }

    /// Whether every triangle takes part, whatever its corners.
    pub fn admits_all(&self) -> bool {
        self.side == Side::Both && self.placed.shape.mesh().vertices().all_finite
    }

    /// The corners of a triangle that is finite and shows the wanted side.
    #[inline(always)]
    pub fn corners(&self, triangle: u32) -> Option<[DVec3; 3]> {
        let mesh = self.placed.shape.mesh();
        let corners = mesh.fetcher().doubles(triangle);
        (self.admits_all() || (mesh.is_finite(triangle) && self.shows_side(&corners))).then_some(corners)
    }

    fn shows_side(&self, corners: &[DVec3; 3]) -> bool {
        let facing = area_vector(corners).dot(self.eye.truncate() - corners[0] * self.eye.w);
        self.side == Side::Both || (facing != 0.0 && self.side.admits(facing > 0.0))
    }

    /// Only meaningful for a point that `keeps` accepts.
    #[inline(always)]
    pub fn project(&self, point: DVec3) -> DVec3 {
        let window = self.homogeneous(point);
        window.truncate() * window.w.recip()
    }

    #[inline(always)]
    pub fn homogeneous(&self, point: DVec3) -> DVec4 {
        let matrix = &self.volume.to_window;
        matrix.x_axis * point.x + matrix.y_axis * point.y + matrix.z_axis * point.z + matrix.w_axis
    }

    /// The corners in window coordinates, if none of them is cut off. `is_known_whole` skips the check.
    #[inline(never)]
    pub fn project_whole(&self, corners: &[DVec3; 3], is_known_whole: bool) -> Option<[DVec3; 3]> {
        let mut projected = *corners;
        for corner in &mut projected {
            let window = self.project(*corner);
            if !is_known_whole {
                let mut is_kept = self.volume.viewport.contains(window.truncate());
                for plane in self.volume.cutting_planes() {
                    is_kept &= plane.height(*corner) >= 0.0;
                }
                if !is_kept {
                    return None;
                }
            }
            *corner = window;
        }
        Some(projected)
    }

    /// Whether a point is in view and unclipped.
    pub fn keeps(&self, point: DVec3) -> bool {
        self.planes().iter().all(|plane| plane.keeps(point))
    }

    /// The view volume and the clip planes.
    pub fn planes(&self) -> &[Plane] {
        &self.volume.planes[..self.volume.plane_count]
    }

    /// Sets `polygon` to what the planes leave of the corners, in stored coordinates. Returns whether that is anything.
    pub fn clip(&self, corners: [DVec3; 3], extent: Extent, polygon: &mut Polygon) -> bool {
        polygon.set_triangle(corners);
        polygon.clip(if extent == Extent::InViewport { self.planes() } else { self.volume.cutting_planes() })
    }

    /// What is left of a triangle on screen.
    pub fn outline<'b>(&self, triangle: u32, extent: Extent, scratch: &'b mut Outline) -> Option<&'b [DVec2]> {
        let corners = self.corners(triangle)?;
        if let Some([a, b, c]) = self.project_whole(&corners, false) {
            scratch.triangle = [a.truncate(), b.truncate(), c.truncate()];
            return Some(&scratch.triangle);
        }
        if !self.clip(corners, extent, &mut scratch.polygon) {
            return None;
        }
        scratch.points.clear();
        scratch.points.extend(scratch.polygon.corners().iter().map(|&corner| self.project(corner).truncate()));
        scratch.points.iter().all(|point| point.is_finite()).then_some(&scratch.points)
    }
}

/// Room for `Lens::outline`, kept between triangles.
#[derive(Default)]
pub struct Outline {
    triangle: [DVec2; 3],
    polygon: Polygon,
    points: Vec<DVec2>,
}

/// Takes some triangles of one object, and whether they are known to be wholly in the region, in view and unclipped.
type Visit<'a> = &'a mut dyn FnMut(&Lens, &[u32], bool) -> Result<()>;

/// Visits every triangle that may overlap the region, object by object.
pub fn survey(scene: &Scene, view: &View, filter: &Filter, region: &Region, visit: Visit) -> Result<()> {
    let index = scene.index();
    let top = Volume::new(view, &filter.clip, region, &DAffine3::from_translation(index.origin));
    let mut enter = |placed: Option<Placed>| {
        let Some(placed) = placed.filter(|placed| filter.admits(placed.object)) else { return Ok(()) };
        let lens = Lens::new(placed, view, filter, region);
        let mut classify = |bounds: &Bounds| lens.volume.classify(bounds);
        placed.shape.tree().walk_overlap(&mut classify, &mut |triangles, inside| visit(&lens, triangles, inside))
    };
    index.tree.walk_overlap(&mut |bounds| top.classify(bounds), &mut |places, _| {
        places.iter().try_for_each(|&place| enter(scene.indexed_at(place)))
    })?;
    index.loose.iter().try_for_each(|&place| enter(scene.drawn_at(place)))
}
