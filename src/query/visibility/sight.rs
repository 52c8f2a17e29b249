//! What is seen at one point of the screen, and whether a point of the world is.

use glam::{DVec2, DVec3};

use crate::error::Result;
use crate::memory::TryGrow;
use crate::order;
use crate::query::filter::Filter;
use crate::query::ray::cast::{raycast, raycast_all_into};
use crate::query::ray::hit::Hit;
use crate::query::thin::capsule::radius_of;
use crate::query::thin::front::{Cover, all_at, front_at, is_hidden_by};
use crate::scene::Scene;
use crate::view::View;

/// A grazing surface may be this many times `margin` nearer than a point and still be the point's own.
const GRAZING_FACTOR: f64 = 64.0;

/// On a slope, the discs of a point's neighbours are before it. They hide it only from this many of their radii away.
const NEIGHBOUR_RADII: f64 = 4.0;

/// Points and lines take no part.
pub fn surface_under(scene: &Scene, view: &View, point: DVec2, filter: &Filter) -> Option<Hit> {
    view.ray_at(point).as_ref().and_then(|(ray, span)| raycast(scene, ray, *span, filter))
}

#[inline]
pub fn hit_under(scene: &Scene, view: &View, point: DVec2, filter: &Filter) -> Option<Hit> {
    if scene.has_thin() {
        any_kind_under(scene, view, point, filter)
    } else {
        surface_under(scene, view, point, filter)
    }
}

#[inline(never)]
fn any_kind_under(scene: &Scene, view: &View, point: DVec2, filter: &Filter) -> Option<Hit> {
    let (ray, span) = view.ray_at(point)?;
    let (surface, thin) = (raycast(scene, &ray, span, filter), front_at(scene, view, point, filter));
    let shown = thin.filter(|thin| !surface.is_some_and(|surface| is_hidden_by(&surface, view, thin.window)));
    shown.map(|thin| thin.hit(view, &ray)).or(surface)
}

/// All that is under a point, nearest first. It is added to a list whose room can be used again.
pub fn hits_under(scene: &Scene, view: &View, point: DVec2, filter: &Filter, hits: &mut Vec<Hit>) -> Result<()> {
    let Some((ray, span)) = view.ray_at(point) else { return Ok(()) };
    raycast_all_into(scene, &ray, span, filter, hits)?;
    if !scene.has_thin() {
        return Ok(());
    }
    let covers = all_at(scene, view, point, filter)?;
    let covers = order::sorted(&covers, &Cover::rank)?;
    let mut surfaces = std::mem::take(hits).into_iter().peekable();
    hits.make_room(surfaces.len() + covers.len())?;
    for cover in order::ranked(covers.len(), &|at| order::float_key(covers[at].window.z))?.map(|at| covers[at]) {
        hits.extend(std::iter::from_fn(|| surfaces.next_if(|surface| is_hidden_by(surface, view, cover.window))));
        hits.push(cover.hit(view, &ray));
    }
    hits.extend(surfaces);
    Ok(())
}

/// Whether a point is in view, unclipped and behind nothing. A surface that passes within `margin` pixels of it, in
/// depth, is taken for its own.
pub fn is_in_sight(scene: &Scene, view: &View, point: DVec3, margin: f64, filter: &Filter) -> bool {
    matches!(sight_of(scene, view, point, margin, filter), Sight::Clear)
}

#[allow(clippy::large_enum_variant, reason = "it is only returned, and a box would cost each ray an allocation")]
pub enum Sight {
    Clear,
    OutOfView,
    Behind(Hit),
}

/// As `is_in_sight`, with the reason.
pub fn sight_of(scene: &Scene, view: &View, point: DVec3, margin: f64, filter: &Filter) -> Sight {
    match sight_past_surfaces(scene, view, point, margin, filter) {
        Sight::Clear if scene.has_thin() => thin_before(scene, view, point, filter).map_or(Sight::Clear, Sight::Behind),
        sight => sight,
    }
}

fn thin_before(scene: &Scene, view: &View, point: DVec3, filter: &Filter) -> Option<Hit> {
    let window = view.project(point);
    let (front, (ray, _)) = front_at(scene, view, window.truncate(), filter).zip(view.ray_at(window.truncate()))?;
    let reach = NEIGHBOUR_RADII * radius_of(front.placed.object.size, filter) * view.pixel_size_at(window);
    let hit = front.hit(view, &ray);
    (point.distance(ray.origin) - hit.distance > reach && !filter.sees_past(&front.placed)).then_some(hit)
}

/// As `sight_of`, where points and lines hide nothing.
pub fn sight_past_surfaces(scene: &Scene, view: &View, point: DVec3, margin: f64, filter: &Filter) -> Sight {
    let window = view.sees(point).filter(|_| filter.clip.iter().all(|plane| plane.keeps(point)));
    let Some((window, (ray, span))) = window.and_then(|window| Some((window, view.ray_at(window.truncate())?))) else {
        return Sight::OutOfView;
    };
    let hides = |hit: &Hit| {
        let surface = hit.met();
        let (gap, margin) = (point - surface.point, margin * view.pixel_size_at(window));
        let lead = gap.dot(ray.direction);
        !(lead <= margin || (gap.dot(surface.normal).abs() <= margin && lead <= margin * GRAZING_FACTOR))
    };
    raycast(scene, &ray, span, filter).filter(hides).map_or(Sight::Clear, Sight::Behind)
}

/// The `margin` for a point that was computed from a triangle, and so is on it but for rounding.
pub const ROUNDING_MARGIN: f64 = 1e-4;
