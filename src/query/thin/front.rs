//! The points and lines that cover one point of the screen, or come nearest to it.

use glam::{DVec2, DVec3};

use super::capsule::{Capsule, ThinObject, for_each_reaching};
use crate::error::Result;
use crate::geom::{Bounds, Ray, Rect};
use crate::memory::TryGrow;
use crate::query::filter::Filter;
use crate::query::ray::hit::Hit;
use crate::scene::{Placed, Scene};
use crate::view::View;

/// A point or a line shows on a surface that is no more than this many pixels' lengths before it.
const IN_SURFACE: f64 = 0.01;
/// Window depths that differ by less are the same.
pub const SAME_DEPTH: f64 = 1e-13;
/// How far inside a capsule or a triangle, in pixels, its nearest point is tried.
pub const INSET: f64 = 1.0 / 256.0;

/// Where an element covers a point of the screen.
#[derive(Clone, Copy)]
pub struct Cover<'a> {
    pub placed: Placed<'a>,
    pub element: u32,
    share: f64,
    pub window: DVec3,
}

impl<'a> Cover<'a> {
    #[inline]
    fn of(object: &ThinObject<'a, '_>, capsule: &Capsule, point: DVec2) -> Option<Self> {
        let (nearest, fraction) = capsule.nearest(point);
        (nearest.truncate().distance_squared(point) <= object.radius * object.radius).then(|| Self {
            placed: object.projected.placed,
            element: capsule.element,
            share: capsule.share_at(fraction),
            window: point.extend(nearest.z),
        })
    }

    pub fn rank(&self) -> u64 {
        self.placed.rank_of(self.element)
    }

    /// Its point is on the element, and its distance is that at which the ray has the element's depth.
    pub fn hit(&self, view: &View, ray: &Ray) -> Hit {
        let distance = view.unproject(self.window).distance(ray.origin);
        Hit::on_thin(self.placed, self.element, self.share, distance, -ray.direction)
    }
}

/// Whether a surface that the ray through a window point has met hides a point or a line there.
pub fn is_hidden_by(surface: &Hit, view: &View, window: DVec3) -> bool {
    let met = surface.met().point;
    view.project(met).z < window.z && view.unproject(window).distance(met) > IN_SURFACE * view.pixel_size_at(window)
}

/// Of equally deep ones, the lowest object and then the lowest element. Surfaces take no part.
pub fn front_at<'a>(scene: &'a Scene, view: &View, point: DVec2, filter: &Filter) -> Option<Cover<'a>> {
    let (mut best, mut limit) = (None::<Cover>, f64::INFINITY);
    // Nothing here can fail.
    _ = for_each_reaching(scene, view, filter, Rect::spanning(point, point), &mut |object| {
        let depth_of = |bounds: &Bounds| Some(object.projected.volume.least_depth(bounds));
        object.descend(&depth_of, &mut limit, &mut |capsule, limit| {
            let Some(own) = Cover::of(object, capsule, point) else { return };
            let leads = |best: &Cover| match best.window.z - own.window.z {
                lead if lead.abs() <= SAME_DEPTH => own.rank() < best.rank(),
                lead => lead > 0.0,
            };
            if best.as_ref().is_none_or(leads) {
                (best, *limit) = (Some(own), own.window.z + SAME_DEPTH);
            }
        });
        Ok(())
    });
    best
}

/// In no order.
pub fn all_at<'a>(scene: &'a Scene, view: &View, point: DVec2, filter: &Filter) -> Result<Vec<Cover<'a>>> {
    let mut all = Vec::<Cover>::new();
    for_each_reaching(scene, view, filter, Rect::spanning(point, point), &mut |object| {
        let mut room = Ok(());
        object.descend(&|_| Some(0.0), &mut 0.0, &mut |capsule, _| {
            // An object's own planes may leave several stretches of one segment.
            let is_new = |own: &Cover| all.last().is_none_or(|last| last.rank() != own.rank());
            if let Some(own) = Cover::of(object, capsule, point).filter(|own| room.is_ok() && is_new(own)) {
                room = all.try_push(own);
            }
        });
        room
    })?;
    Ok(all)
}

/// Just inside the capsule that is nearest on screen to a point that none covers, if that is within a radius.
pub fn nearest_covered(
    scene: &Scene,
    view: &View,
    point: DVec2,
    radius: f64,
    filter: &Filter,
) -> Result<Option<DVec2>> {
    let (mut inside, mut least) = (None, radius);
    for_each_reaching(scene, view, filter, Rect::spanning(point, point).grown(radius), &mut |object| {
        let gap_to = |bounds: &Bounds| {
            Some(
                object.projected.volume.screen_rect(bounds).map_or(0.0, |rect| rect.distance_to(point)) - object.radius,
            )
        };
        object.descend(&gap_to, &mut least, &mut |capsule, least| {
            let nearest = capsule.nearest(point).0.truncate();
            let pixels = nearest.distance(point);
            if pixels - object.radius <= *least {
                *least = pixels - object.radius;
                inside = Some(nearest.lerp(point, ((object.radius - INSET) / pixels).min(1.0)));
            }
        });
        Ok(())
    })?;
    Ok(inside)
}
