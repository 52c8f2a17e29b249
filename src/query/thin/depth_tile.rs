//! A depth buffer of the points and lines in a small rectangle of pixels.

use std::cell::Cell;
use std::ops::Range;

use glam::{DVec2, DVec3};

use super::capsule::{Capsule, for_each_reaching};
use super::front::SAME_DEPTH;
use crate::error::Result;
use crate::geom::{Bounds, Rect};
use crate::memory::{self, TryGrow};
use crate::query::filter::Filter;
use crate::query::screen::screen_triangle::{WIDE, centres_between, whole_part};
use crate::scene::Scene;
use crate::view::View;

/// A box that reaches more pixels than this is opened without asking whether they all hide it.
const MOST_TESTED: usize = 256;

/// A capsule that was in front somewhere when it was drawn.
pub struct Drawn {
    pub object: u32,
    pub capsule: Capsule,
    pub radius: f64,
}

#[derive(Default)]
pub struct DepthTile {
    first_centre: DVec2,
    size: [usize; 2],
    /// Infinite where nothing covers a pixel's centre.
    depths: Vec<Cell<f64>>,
    pub drawn: Vec<Drawn>,
}

impl DepthTile {
    /// `pixels` has whole-numbered corners. Near boxes go first, so that those behind them can be passed over.
    pub fn draw(&mut self, scene: &Scene, view: &View, filter: &Filter, pixels: Rect) -> Result<()> {
        (self.first_centre, self.size) = (pixels.min + 0.5, [pixels.size().x as usize, pixels.size().y as usize]);
        memory::refill(&mut self.depths, Cell::new(f64::INFINITY), self.size[0] * self.size[1])?;
        let mut drawn = std::mem::take(&mut self.drawn);
        drawn.clear();
        for_each_reaching(scene, view, filter, pixels, &mut |object| {
            let (volume, radius, mut room) = (object.projected.volume, object.radius, Ok(()));
            let depth_of = |bounds: &Bounds| {
                let depth = volume.least_depth(bounds);
                (!volume.screen_rect(bounds).is_some_and(|rect| self.hides(rect.grown(radius), depth))).then_some(depth)
            };
            object.descend(&depth_of, &mut { f64::INFINITY }, &mut |capsule, _| {
                let mut is_front = false;
                self.any_front_pixel(capsule, radius, |pixel, window| {
                    is_front = true;
                    pixel.set(if window.z < pixel.get() { window.z } else { pixel.get() });
                    false
                });
                if is_front && room.is_ok() {
                    room =
                        drawn.try_push(Drawn { object: object.projected.placed.object.id, capsule: *capsule, radius });
                }
            });
            room
        })?;
        self.drawn = drawn;
        Ok(())
    }

    /// Of the pixel that a point of the tile is in.
    #[inline]
    pub fn depth_at(&self, point: DVec2) -> f64 {
        if self.drawn.is_empty() {
            return f64::INFINITY;
        }
        let place = point - self.first_centre + 0.5;
        let (column, row) = (whole_part(place.x, self.size[0] - 1), whole_part(place.y, self.size[1] - 1));
        self.depths[row * self.size[0] + column].get()
    }

    /// Whether a test passes at one of the pixel centres at which nothing is before a capsule.
    #[inline]
    pub fn any_front_pixel(
        &self,
        capsule: &Capsule,
        radius: f64,
        mut test: impl FnMut(&Cell<f64>, DVec3) -> bool,
    ) -> bool {
        let (axis, [from, to]) = (capsule.axis(), capsule.ends);
        let ([columns, rows], least) =
            (self.centres_in(axis.bounds().grown(radius)), if from.z < to.z { from.z } else { to.z });
        for row in rows {
            let (y, mut columns) = (self.first_centre.y + f64::from(row as i32), columns.clone());
            if columns.len() > WIDE && from.y != to.y {
                let at = |y: f64| axis.at(((y - from.y) / (to.y - from.y)).clamp(0.0, 1.0));
                [columns, _] = self.centres_in(Rect::spanning(at(y - radius), at(y + radius)).grown(radius));
            }
            for column in columns {
                let pixel = &self.depths[row * self.size[0] + column];
                if least > pixel.get() + SAME_DEPTH {
                    continue;
                }
                let centre = DVec2::new(self.first_centre.x + f64::from(column as i32), y);
                let nearest = capsule.nearest(centre).0;
                if nearest.truncate().distance_squared(centre) <= radius * radius
                    && nearest.z <= pixel.get() + SAME_DEPTH
                    && test(pixel, centre.extend(nearest.z))
                {
                    return true;
                }
            }
        }
        false
    }

    fn hides(&self, rect: Rect, depth: f64) -> bool {
        let [columns, mut rows] = self.centres_in(rect);
        let is_before = |pixel: &Cell<f64>| pixel.get() + SAME_DEPTH < depth;
        columns.is_empty()
            || (columns.len() * rows.len() <= MOST_TESTED
                && rows.all(|row| self.depths[row * self.size[0]..][columns.clone()].iter().all(is_before)))
    }

    /// The columns and the rows.
    #[inline]
    fn centres_in(&self, rect: Rect) -> [Range<usize>; 2] {
        let (from, to) = (rect.min - self.first_centre, rect.max - self.first_centre);
        [centres_between(from.x, to.x, self.size[0]), centres_between(from.y, to.y, self.size[1])]
    }
}
