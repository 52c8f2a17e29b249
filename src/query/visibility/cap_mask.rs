//! Which points of the screen show a cap. One ray answers for a whole square that no cap's outline runs through.

use glam::DVec2;

use crate::bvh::Flow;
use crate::error::Result;
use crate::geom::{Plane, Rect, Region};
use crate::memory;
use crate::query::descent::{Kinds, Participants};
use crate::query::filter::Filter;
use crate::query::ray::cap;
use crate::query::screen::projected::{Extent, OutlineScratch, for_each_in_region};
use crate::scene::Scene;
use crate::view::View;

/// The sides of the squares, in pixels.
const LEVELS: [f64; 3] = [64.0, 16.0, 4.0];
/// Each level remembers this many squares across, which is more than a tile has.
const KEPT: usize = 32;
/// The outline is looked for within this many pixels of the plane and of the square.
const MARGIN: f64 = 0.01;

pub struct CapMask<'a> {
    scene: &'a Scene,
    view: &'a View,
    filter: &'a Filter,
    /// Each square's column and row, and whether it is capped, where that is the same all over. Empty without caps.
    squares: Vec<(DVec2, Option<bool>)>,
}

impl<'a> CapMask<'a> {
    pub fn new(scene: &'a Scene, view: &'a View, filter: &'a Filter) -> Result<Self> {
        let count = if filter.cap && !filter.clip.is_empty() { LEVELS.len() * KEPT * KEPT } else { 0 };
        Ok(Self { scene, view, filter, squares: memory::filled((DVec2::NAN, None), count)? })
    }

    #[inline]
    pub fn covers(&mut self, point: DVec2) -> bool {
        !self.squares.is_empty() && self.look_up(point)
    }

    #[inline(never)]
    fn look_up(&mut self, point: DVec2) -> bool {
        for (level, side) in LEVELS.into_iter().enumerate() {
            let place = (point / side).floor();
            let at = (level * KEPT + place.y as i32 as usize % KEPT) * KEPT + place.x as i32 as usize % KEPT;
            if self.squares[at].0 != place {
                let square = Rect { min: place * side, max: (place + 1.0) * side }.intersection(self.view.viewport);
                self.squares[at] = (place, self.answer_for(square));
            }
            if let Some(is_capped) = self.squares[at].1 {
                return is_capped;
            }
        }
        self.ray_meets_cap(point)
    }

    /// A line that closes a gap in an outline lies on no triangle, but it parts the corners of a square that it crosses.
    fn answer_for(&self, square: Rect) -> Option<bool> {
        let is_capped = self.is_uniform(square).then(|| self.ray_meets_cap(square.centre()))?;
        square.corners().iter().all(|&corner| self.ray_meets_cap(corner) == is_capped).then_some(is_capped)
    }

    fn ray_meets_cap(&self, point: DVec2) -> bool {
        self.view
            .ray_at(point)
            .is_some_and(|(ray, span)| cap::next_met(self.scene, &ray, span, self.filter, 0).is_some())
    }

    /// Whether all its rays enter by one plane, as they do if its corners' do, and no triangle meets that plane there.
    fn is_uniform(&self, square: Rect) -> bool {
        let (mut entered, mut pixel) = (None, 0.0f64);
        for corner in square.corners() {
            let Some((ray, span)) = self.view.ray_at(corner) else { return false };
            let Some((plane, distance)) = cap::entry(&ray, span, self.filter) else { return false };
            if *entered.get_or_insert(plane) != plane {
                return false;
            }
            pixel = pixel.max(self.view.pixel_size_at(self.view.project(ray.at(distance))));
        }
        let Plane { normal, offset } = self.filter.clip[entered.unwrap_or_default()];
        let margin = normal.length() * pixel * MARGIN;
        let clip = vec![Plane { normal, offset: offset + margin }, Plane { normal: -normal, offset: margin - offset }];
        let slab = Filter { clip, all_drawn: self.filter.all_drawn, ..Filter::default() };
        let (region, mut scratch) = (Region::rectangle(square.grown(MARGIN)), OutlineScratch::default());
        let surfaces = Participants { scene: self.scene, filter: &slab, kinds: Kinds::Surfaces };
        let walk = for_each_in_region(surfaces, self.view, &region, &mut |object, triangles, _| {
            let meets = |&triangle: &u32| {
                object.any_outline(triangle, Extent::InViewport, &mut scratch, &mut |outline| region.overlaps(outline))
            };
            Ok(if triangles.iter().any(meets) { Flow::Break(()) } else { Flow::Continue(()) })
        });
        matches!(walk, Ok(Flow::Continue(())))
    }
}
