//! A view, a screen region and clip planes, all in one tree's coordinates.

use glam::{DMat4, DVec2, DVec4};

use crate::geom::{Bounds, Frame, Overlap, Plane, Rect, Region};
use crate::query::filter::{Filter, MAX_CLIP_PLANES};
use crate::view::View;

/// Boxes are taken to be this much larger on screen, in pixels, which covers the rounding of their projection.
const BOX_MARGIN: f64 = 1e-3;
const SIDES: usize = 4;

pub struct ViewVolume<'a> {
    pub to_window: DMat4,
    /// Homogeneous, as `View::eye`.
    pub eye: DVec4,
    /// The viewport's four sides, then near, far and the clip planes.
    planes: [Plane; SIDES + 2 + MAX_CLIP_PLANES],
    plane_count: usize,
    region: &'a Region,
    /// The sides of the region's bounds on screen, with a margin.
    around: [Plane; SIDES],
    pub viewport: Rect,
}

impl<'a> ViewVolume<'a> {
    pub fn new(view: &View, filter: &Filter, region: &'a Region, frame: &Frame) -> Self {
        let (clip, to_world, eye) = (&filter.clip, &frame.to_world, view.eye());
        let eye = frame.vector_to_local(eye.truncate() - to_world.translation * eye.w).extend(eye.w);
        let to_window = view.window_from(to_world);
        let mut planes = [Plane::default(); SIDES + 2 + MAX_CLIP_PLANES];
        planes[..SIDES].copy_from_slice(&Plane::sides(&to_window, view.viewport));
        planes[SIDES] = to_window.row(2).into();
        planes[SIDES + 1] = (to_window.row(3) - to_window.row(2)).into();
        for (local, world) in planes[SIDES + 2..].iter_mut().zip(clip) {
            *local = world.to_local(to_world);
        }
        let plane_count = planes.len().min(SIDES + 2 + clip.len());
        let around = Plane::sides(&to_window, region.bounds().intersection(view.viewport).grown(BOX_MARGIN));
        Self { to_window, eye, planes, plane_count, region, around, viewport: view.viewport }
    }

    /// The view volume and the clip planes.
    pub fn planes(&self) -> &[Plane] {
        &self.planes[..self.plane_count]
    }

    /// All but the viewport's sides.
    #[inline]
    pub fn cutting_planes(&self) -> &[Plane] {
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
            None => Overlap::Partial.min(classify_against(&self.around, bounds)),
        }
    }

    /// Quicker than `classify`. It takes the region for its bounds, and a box that reaches about `spare` pixels beyond
    /// those for inside.
    pub fn classify_roughly(&self, bounds: &Bounds, spare: f64) -> Overlap {
        let (centre, half_size) = (bounds.centre(), bounds.half_size());
        let (mut spare, mut is_inside) = (spare * Plane::from(self.to_window.row(3)).height(centre), true);
        for planes in [&self.around, self.cutting_planes()] {
            for plane in planes {
                let (height, extent) = (plane.height(centre), plane.normal.abs().dot(half_size));
                if height + extent < 0.0 {
                    return Overlap::Outside;
                }
                is_inside &= height + spare >= extent;
            }
            spare = 0.0;
        }
        if is_inside { Overlap::Inside } else { Overlap::Partial }
    }

    /// Whether all of a box is in view and unclipped.
    pub fn holds(&self, bounds: &Bounds) -> bool {
        classify_against(self.planes(), bounds) == Overlap::Inside
    }

    /// The filter's own.
    pub fn clip_planes(&self) -> &[Plane] {
        &self.planes[SIDES + 2..self.plane_count]
    }

    /// None where the box reaches behind the eye.
    pub fn screen_rect(&self, bounds: &Bounds) -> Option<Rect> {
        let (matrix, size) = (&self.to_window, bounds.max - bounds.min);
        let (across, up, deep) = (matrix.x_axis * size.x, matrix.y_axis * size.y, matrix.z_axis * size.z);
        let base = *matrix * bounds.min.extend(1.0);
        let (mut rect, mut in_front) = (Rect::EMPTY, true);
        for edge in &[base, base + across, base + up, base + across + up] {
            let other = *edge + deep;
            in_front &= (edge.w > 0.0) & (other.w > 0.0);
            rect = rect
                .including(DVec2::new(edge.x, edge.y) * edge.w.recip())
                .including(DVec2::new(other.x, other.y) * other.w.recip());
        }
        (in_front && rect.size().is_finite()).then(|| rect.grown(BOX_MARGIN))
    }

    /// The least window depth of a box. It is zero where that reaches behind the eye.
    pub fn least_depth(&self, bounds: &Bounds) -> f64 {
        let (matrix, size) = (&self.to_window, bounds.max - bounds.min);
        let step = |axis: DVec4, length: f64| DVec2::new(axis.z, axis.w) * length;
        let (across, up, deep) =
            (step(matrix.x_axis, size.x), step(matrix.y_axis, size.y), step(matrix.z_axis, size.z));
        let (base, mut least) = (step(*matrix * bounds.min.extend(1.0), 1.0), f64::INFINITY);
        for edge in [base, base + across, base + up, base + across + up] {
            for corner in [edge, edge + deep] {
                let depth = if corner.y > 0.0 { corner.x / corner.y } else { 0.0 };
                least = if depth < least { depth } else { least };
            }
        }
        least
    }
}

fn classify_against(planes: &[Plane], bounds: &Bounds) -> Overlap {
    let mut overlap = Overlap::Inside;
    for plane in planes {
        overlap = overlap.min(plane.classify(bounds));
    }
    overlap
}
