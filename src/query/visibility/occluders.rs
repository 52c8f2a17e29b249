//! Large triangles that rays have found in front in one area of the screen, and whether together they hide a box.
//!
//! It lets a query pass over a dense part behind a wall. Where the front is finely meshed, a few rays show that there
//! is nothing to gain, and it hides nothing.

use glam::{DAffine3, DVec2, DVec3, DVec4};

use super::sight::surface_under;
use crate::geom::{Bounds, Overlap, Plane, Polygon, Rect, Region, Segment};
use crate::query::filter::Filter;
use crate::query::ray::hit::Hit;
use crate::query::screen::projected::{Extent, ProjectedObject};
use crate::query::screen::screen_triangle::{EDGE_ERROR, ScreenTriangle};
use crate::query::screen::view_volume::ViewVolume;
use crate::scene::Scene;
use crate::view::View;

/// Without an occluder to start from, rays begin after this many boxes, so that a simple scene needs none.
const BOXES_BEFORE_RAYS: usize = 24;
const MAX_OCCLUDERS: usize = 48;
/// Rays stop after this many that found no occluder.
const MAX_VAIN_RAYS: usize = 3;
/// An occluder covers at least this share of the area.
const LEAST_SHARE: f64 = 1.0 / 256.0;
/// How many times one box's rectangle may be cut.
const MAX_CUTS: usize = 64;
/// Occluders reach this many pixels beyond their edges, so that rounding leaves no crack between two.
const SEAM: f64 = 1e-7;
/// What is hidden lies this many pixels' lengths behind: more than `is_in_sight` takes for a point's own surface.
const LEAST_GAP: f64 = 0.02;

struct Occluder {
    /// In window coordinates, with unit normals that point inward.
    edges: Vec<Plane>,
    /// A plane in homogeneous window coordinates that rises with depth.
    surface: DVec4,
    /// Its farthest in the area. A box that is large on screen may be behind this, and not behind all of the plane.
    level: Level,
    area: f64,
}

/// A window depth.
#[derive(Clone, Copy)]
struct Level {
    depth: f64,
    /// How far above a plane in homogeneous window coordinates is behind it.
    gap: f64,
}

impl Level {
    fn is_before(self, volume: &ViewVolume, bounds: &Bounds) -> bool {
        is_above(volume.to_window.row(2) - volume.to_window.row(3) * self.depth, self.gap, bounds)
    }
}

fn is_above(plane: DVec4, gap: f64, bounds: &Bounds) -> bool {
    Plane::from(plane - DVec4::W * gap).classify(bounds) == Overlap::Inside
}

impl Occluder {
    fn holds(&self, point: DVec2, inset: f64) -> bool {
        self.edges.iter().all(|edge| edge.height(point.extend(0.0)) >= inset)
    }

    fn is_before(&self, volume: &ViewVolume, bounds: &Bounds) -> bool {
        is_above(volume.to_window.transpose() * self.surface, self.level.gap, bounds)
            || self.level.is_before(volume, bounds)
    }
}

pub struct Occluders<'a> {
    scene: &'a Scene,
    view: &'a View,
    filter: &'a Filter,
    area: Rect,
    found: Vec<Occluder>,
    /// Where rays found none.
    vain: Vec<DVec2>,
    boxes: usize,
    /// All that is behind this is hidden, anywhere in the area.
    backdrop: Option<Level>,
}

impl<'a> Occluders<'a> {
    pub fn new(scene: &'a Scene, view: &'a View, filter: &'a Filter, area: Rect) -> Self {
        Self {
            scene,
            view,
            filter,
            area: area.intersection(view.viewport),
            found: Vec::new(),
            vain: Vec::new(),
            boxes: 0,
            backdrop: None,
        }
    }

    pub fn has_any(&self) -> bool {
        !self.found.is_empty()
    }

    /// Whether it has given up, and will hide nothing.
    pub fn is_spent(&self) -> bool {
        !self.has_any() && !self.may_cast()
    }

    /// Whether all of a box that lies in the area is certainly out of sight. `rect` is its `screen_rect`.
    pub fn hide(&mut self, volume: &ViewVolume, bounds: &Bounds, rect: Option<Rect>) -> bool {
        self.boxes += 1;
        if (self.boxes <= BOXES_BEFORE_RAYS && !self.has_any()) || self.is_spent() {
            return false;
        }
        if self.backdrop.is_some_and(|level| level.is_before(volume, bounds)) {
            return true;
        }
        let rect = rect.map_or(self.area, |rect| rect.intersection(self.area));
        if rect.is_empty() || self.vain.iter().any(|&point| rect.contains(point)) {
            return false;
        }
        let Some(first) = self.at(rect.centre()).map(|index| &self.found[index]) else { return false };
        if !first.is_before(volume, bounds) || first.area * (MAX_CUTS as f64) < rect.size().element_product() {
            return false;
        }
        if rect.corners().iter().all(|&corner| first.holds(corner, -SEAM)) {
            return true;
        }
        let mut piece = Polygon::default();
        piece.set_corners(&rect.corners().map(|corner| corner.extend(0.0)));
        let mut farthest = first.level;
        let is_hidden = self.cover(piece, volume, bounds, (&mut { MAX_CUTS }, &mut farthest));
        if is_hidden && rect == self.area && self.backdrop.is_none_or(|level| farthest.depth < level.depth) {
            self.backdrop = Some(farthest);
        }
        is_hidden
    }

    /// Whether a point, in homogeneous window coordinates, is certainly out of sight.
    pub fn hide_point(&self, point: DVec4) -> bool {
        let on_screen = DVec2::new(point.x, point.y) / point.w;
        self.found
            .iter()
            .any(|occluder| occluder.surface.dot(point) > occluder.level.gap && occluder.holds(on_screen, EDGE_ERROR))
    }

    /// Takes away what the occluder at a convex piece's middle covers, and goes on with the parts that are left.
    fn cover(
        &mut self,
        mut piece: Polygon,
        volume: &ViewVolume,
        bounds: &Bounds,
        (cuts, farthest): (&mut usize, &mut Level),
    ) -> bool {
        let middle = piece.corners().iter().sum::<DVec3>().truncate() / piece.corners().len() as f64;
        let Some(index) = self.at(middle).filter(|&index| self.found[index].is_before(volume, bounds)) else {
            return false;
        };
        let Level { depth, gap } = self.found[index].level;
        *farthest = Level { depth: depth.max(farthest.depth), gap: gap.max(farthest.gap) };
        for edge in 0..self.found[index].edges.len() {
            let Plane { normal, offset } = self.found[index].edges[edge];
            if piece.corners().iter().all(|&corner| normal.dot(corner) + offset >= -SEAM) {
                continue;
            }
            let mut outside = piece.clone();
            let Some(left) = cuts.checked_sub(1) else { return false };
            *cuts = left;
            if outside.clip(&[Plane { normal: -normal, offset: -offset }])
                && !self.cover(outside, volume, bounds, (cuts, farthest))
            {
                return false;
            }
            piece.clip(&[Plane { normal, offset }]);
        }
        true
    }

    fn may_cast(&self) -> bool {
        self.vain.len() < MAX_VAIN_RAYS && self.found.len() < MAX_OCCLUDERS
    }

    fn at(&mut self, point: DVec2) -> Option<usize> {
        let known = self.found.iter().position(|occluder| occluder.holds(point, -SEAM));
        if known.is_some() || !self.may_cast() {
            return known;
        }
        let is_kept = surface_under(self.scene, self.view, point, self.filter).is_some_and(|hit| self.keep(&hit));
        if !is_kept {
            self.vain.push(point);
        }
        is_kept.then(|| self.found.len() - 1)
    }

    /// Takes a triangle that some ray has hit as an occluder, if it is large and there is room.
    pub fn keep(&mut self, hit: &Hit) -> bool {
        let occluder = (self.found.len() < MAX_OCCLUDERS && hit.cap.is_none()).then(|| self.occluder_of(hit)).flatten();
        occluder.map(|occluder| self.found.push(occluder)).is_some()
    }

    fn occluder_of(&self, hit: &Hit) -> Option<Occluder> {
        let (placed, region) = (self.scene.drawn_by_id(hit.object)?, Region::rectangle(self.area));
        if placed.shape.is_thin() || self.filter.may_pass(&placed, hit.triangle) {
            return None;
        }
        let volume = &ViewVolume::new(self.view, self.filter, &region, placed.frame);
        let (object, mut polygon) = (ProjectedObject { placed, volume, side: self.filter.side }, Polygon::default());
        let (corners, point) = (placed.shape.mesh().corners(hit.triangle), placed.frame.point_to_local(hit.point));
        let part = object.parts().find(|part| part.iter().all(|plane| plane.keeps(point)))?;
        object.clip(corners, part, Extent::InViewport, &mut polygon).then_some(())?;
        polygon.corners_mut().iter_mut().for_each(|corner| *corner = object.project(*corner));
        let corners = polygon.corners();
        let fan = corners[1..].windows(2).map(|pair| ScreenTriangle::new([corners[0], pair[0], pair[1]], 0, 0));
        let largest = fan.max_by(|a, b| a.area().total_cmp(&b.area()))?;
        let [a, b, c] = largest.corners;
        let normal = (b - a).cross(c - a);
        let outline: Vec<DVec2> = corners.iter().map(|corner| corner.truncate()).collect();
        let edges = Segment::around(&outline).filter(|edge| edge.from.distance(edge.to) > EDGE_ERROR).map(|edge| {
            let inward = (edge.to - edge.from).perp().normalize() * normal.z.signum();
            Plane { normal: inward.extend(0.0), offset: -inward.dot(edge.from) }
        });
        let edges: Vec<Plane> = edges.collect();

        polygon.set_corners(&self.area.corners().map(|corner| corner.extend(0.0)));
        polygon.clip(&edges).then_some(())?;
        let corners = polygon.corners();
        let area: f64 =
            corners[1..].windows(2).map(|pair| (pair[0] - corners[0]).cross(pair[1] - corners[0]).z / 2.0).sum();
        let surface = (normal / normal.z).extend(-normal.dot(a) / normal.z);
        let rise = (self.view.window_from(&DAffine3::IDENTITY).transpose() * surface).truncate().length();
        let gap = rise * LEAST_GAP * self.view.pixel_size_at(self.view.project(hit.point));
        let depth = corners.iter().fold(0.0, |depth, corner| (-surface.dot(corner.extend(1.0))).max(depth));
        let is_large = edges.len() >= 3 && area >= self.area.size().element_product() * LEAST_SHARE;
        (is_large && surface.is_finite() && gap > 0.0).then_some(Occluder {
            edges,
            surface,
            level: Level { depth, gap },
            area,
        })
    }
}
