//! The visible vertex, or else feature edge, nearest to a point on screen.

use glam::{DVec2, DVec3};

use super::lens::{self, Lens};
use super::pick::ROUNDING_MARGIN;
use super::wing::{Wing, least_cosine};
use super::{Filter, Hit, Snap, is_in_sight};
use crate::error::Result;
use crate::geom::{Overlap, Rect, Region, Segment, clip_line};
use crate::memory::TryGrow;
use crate::order;
use crate::scene::{Placed, Scene};
use crate::view::View;

const CREASE_DEGREES: f64 = 20.0;
/// Where an edge's nearest point is hidden, this many more are tried on each side of it.
const EDGE_STEPS: i32 = 4;

/// A corner of a triangle, or a point on the side that starts there.
struct Candidate {
    pixels_away: f64,
    /// In the object's stored coordinates.
    point: DVec3,
    object: u32,
    triangle: u32,
    corner: usize,
}

pub fn snap(scene: &Scene, view: &View, point: DVec2, radius: f64, filter: &Filter, hit: &Hit) -> Result<Option<Snap>> {
    let square = Region::rectangle(Rect::spanning(point, point).grown(radius));
    for to_edges in [false, true] {
        let mut candidates = Vec::new();
        lens::survey(scene, view, filter, &square, &mut |lens, triangles, _| {
            let gather = if to_edges { gather_edges } else { gather_corners };
            triangles.iter().try_for_each(|&triangle| gather(lens, triangle, point, radius, &mut candidates))
        })?;

        let mut rejected = DVec3::NAN;
        for place in order::ranked(candidates.len(), &|place| candidates[place].pixels_away)? {
            let candidate = &candidates[place];
            let Some(placed) = scene.drawn_by_id(candidate.object) else { continue };
            let world = placed.frame.point_to_world(candidate.point);
            // A vertex comes up once for each of its triangles.
            if !to_edges && std::mem::replace(&mut rejected, world) == world {
                continue;
            }
            if (!to_edges || is_feature(placed, candidate.triangle, candidate.corner)?)
                && is_in_sight(scene, view, world, ROUNDING_MARGIN, filter)
            {
                return Ok(Some(describe(placed, candidate, world, to_edges, hit)));
            }
        }
    }
    Ok(None)
}

fn gather_corners(lens: &Lens, triangle: u32, point: DVec2, radius: f64, found: &mut Vec<Candidate>) -> Result<()> {
    for (corner, &position) in lens.corners(triangle).iter().flatten().enumerate() {
        let pixels_away = lens.project(position).truncate().distance(point);
        if pixels_away <= radius && lens.keeps(position) {
            found.try_push(Candidate {
                pixels_away,
                point: position,
                object: lens.placed.object.id,
                triangle,
                corner,
            })?;
        }
    }
    Ok(())
}

fn gather_edges(lens: &Lens, triangle: u32, point: DVec2, radius: f64, found: &mut Vec<Candidate>) -> Result<()> {
    let Some(corners) = lens.corners(triangle) else { return Ok(()) };
    for corner in 0..3 {
        let Some((from, to)) = clip_line(corners[corner], corners[(corner + 1) % 3], lens.planes()) else { continue };
        let edge = Segment { from: lens.project(from).truncate(), to: lens.project(to).truncate() };
        let (from_w, to_w) = (lens.homogeneous(from).w, lens.homogeneous(to).w);
        let nearest = edge.fraction_nearest(point);
        let step = radius / edge.from.distance(edge.to) / (f64::from(EDGE_STEPS) + 0.5);
        for offset in -EDGE_STEPS..=EDGE_STEPS {
            let on_screen = nearest + f64::from(offset) * step;
            let pixels_away = edge.at(on_screen).distance(point);
            if pixels_away <= radius && (0.0..=1.0).contains(&on_screen) {
                let along = on_screen * from_w / (on_screen * from_w + (1.0 - on_screen) * to_w);
                let (point, object) = (from + (to - from) * along, lens.placed.object.id);
                found.try_push(Candidate { pixels_away, point, object, triangle, corner })?;
            }
        }
    }
    Ok(())
}

/// Whether a triangle's side is a border or a crease. The neighbours come from the tree and not from the adjacency,
/// whose first use would cost as much as the whole mesh.
fn is_feature(placed: Placed, triangle: u32, side: usize) -> Result<bool> {
    let (mesh, to_world) = (placed.shape.mesh(), &placed.frame.to_world.matrix3);
    let corners = mesh.corners(triangle);
    let Some(wing) = Wing::new(&corners, side, to_world) else { return Ok(false) };
    let (from, to) = (corners[side], corners[(side + 1) % 3]);
    let (low, high, flat) = (from.min(to), from.max(to), least_cosine(CREASE_DEGREES));
    let (mut continued, mut creased) = (false, false);
    placed.shape.tree().walk_overlap(
        &mut |bounds| {
            if bounds.min.cmple(low).all() && bounds.max.cmpge(high).all() {
                Overlap::Partial
            } else {
                Overlap::Outside
            }
        },
        &mut |others, _| {
            for &other in others.iter().filter(|&&other| other != triangle && mesh.is_finite(other)) {
                let corners = mesh.corners(other);
                let runs = |side: usize, from, to| corners[side] == from && corners[(side + 1) % 3] == to;
                let Some(side) = (0..3).find(|&side| runs(side, from, to) || runs(side, to, from)) else { continue };
                match Wing::new(&corners, side, to_world).map(|other| wing.bend_cosine(other)) {
                    // A copy of this triangle, or its back in a two-sided mesh, says nothing about the edge.
                    Some(cosine) if cosine < -1.0 + 1e-9 => {}
                    Some(cosine) if cosine < flat => creased = true,
                    Some(_) => continued = true,
                    // A collinear triangle closes a T-junction: the surface goes on behind it. A collapsed one does not.
                    None => continued |= ![from, to].contains(&corners[(side + 2) % 3]),
                }
            }
            Ok(())
        },
    )?;
    Ok(creased || !continued)
}

/// Where an unwelded mesh has several vertices at the place, those of the picked triangle are named.
fn describe(placed: Placed, candidate: &Candidate, point: DVec3, is_edge: bool, hit: &Hit) -> Snap {
    let mesh = placed.shape.mesh();
    let own = mesh.vertices_of(candidate.triangle);
    let (vertex, edge_end) = (own[candidate.corner], is_edge.then_some(own[(candidate.corner + 1) % 3]));
    let twin = |vertex: u32| {
        let same_place = |other: &u32| mesh.vertices().offset(*other) == mesh.vertices().offset(vertex);
        hit.vertices.into_iter().find(|other| hit.object == candidate.object && same_place(other))
    };
    let (vertex, edge_end) = match (twin(vertex), edge_end.map(twin)) {
        (Some(vertex), None) => (vertex, None),
        (Some(vertex), Some(Some(end))) => (vertex, Some(end)),
        _ => (vertex, edge_end),
    };
    let (vertex, edge_end) = edge_end.map_or((vertex, None), |end| (vertex.min(end), Some(vertex.max(end))));
    Snap { object: candidate.object, point: point + 0.0, vertex, edge_end }
}
