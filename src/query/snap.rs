//! The visible vertex, or else feature edge, nearest to a point on screen.

use glam::DVec3;

use super::by_distance::{Neighbourhood, Offer};
use super::dihedral::{HalfPlane, least_cosine};
use super::projected::ProjectedObject;
use super::sight::{ROUNDING_MARGIN, is_in_sight};
use super::{Hit, Snap};
use crate::bvh::Flow;
use crate::error::Result;
use crate::geom::{Overlap, Segment, clip_line};
use crate::scene::Placed;

const CREASE_DEGREES: f64 = 20.0;
/// Where an edge's nearest point is hidden, this many more are tried on each side of it.
const EDGE_STEPS: i32 = 4;

/// A corner of a triangle, or a point on the side that starts there.
struct Candidate {
    /// In the object's stored coordinates.
    point: DVec3,
    object: u32,
    triangle: u32,
    corner: usize,
}

pub fn snap(disc: &Neighbourhood, hit: &Hit) -> Result<Option<Snap>> {
    let Neighbourhood { scene, view, filter, .. } = *disc;
    for to_edges in [false, true] {
        let (gather, mut rejected) = (if to_edges { gather_edges } else { gather_corners }, DVec3::NAN);
        let snap = disc.first_accepted(
            &mut |object, triangle, offer| gather(disc, object, triangle, offer),
            &mut |candidate| {
                let Some(placed) = scene.drawn_by_id(candidate.object) else { return Ok(None) };
                let world = placed.frame.point_to_world(candidate.point);
                // A vertex comes up once for each of its triangles.
                let is_wanted = if to_edges {
                    is_feature(placed, candidate.triangle, candidate.corner)?
                } else {
                    std::mem::replace(&mut rejected, world) != world
                };
                let is_seen = is_wanted && is_in_sight(scene, view, world, ROUNDING_MARGIN, filter);
                Ok(is_seen.then(|| describe(placed, &candidate, world, to_edges, hit)))
            },
        )?;
        if snap.is_some() {
            return Ok(snap);
        }
    }
    Ok(None)
}

fn gather_corners(
    disc: &Neighbourhood,
    object_view: &ProjectedObject,
    triangle: u32,
    offer: Offer<Candidate>,
) -> Result<()> {
    for (corner, &point) in object_view.corners(triangle).iter().flatten().enumerate() {
        let pixels_away = object_view.project(point).truncate().distance(disc.centre);
        if pixels_away <= disc.radius && object_view.keeps(point) {
            offer(pixels_away, Candidate { point, object: object_view.placed.object.id, triangle, corner })?;
        }
    }
    Ok(())
}

fn gather_edges(
    disc: &Neighbourhood,
    object_view: &ProjectedObject,
    triangle: u32,
    offer: Offer<Candidate>,
) -> Result<()> {
    let (point, radius) = (disc.centre, disc.radius);
    let Some(corners) = object_view.corners(triangle) else { return Ok(()) };
    for corner in 0..3 {
        let Some((from, to)) = clip_line(corners[corner], corners[(corner + 1) % 3], object_view.planes()) else {
            continue;
        };
        let edge = Segment { from: object_view.project(from).truncate(), to: object_view.project(to).truncate() };
        let (from_w, to_w) = (object_view.homogeneous(from).w, object_view.homogeneous(to).w);
        let nearest = edge.fraction_nearest(point);
        let step = radius / edge.from.distance(edge.to) / (f64::from(EDGE_STEPS) + 0.5);
        for offset in -EDGE_STEPS..=EDGE_STEPS {
            let on_screen = nearest + f64::from(offset) * step;
            let pixels_away = edge.at(on_screen).distance(point);
            if pixels_away <= radius && (0.0..=1.0).contains(&on_screen) {
                let along = on_screen * from_w / (on_screen * from_w + (1.0 - on_screen) * to_w);
                let (point, object) = (from + (to - from) * along, object_view.placed.object.id);
                offer(pixels_away, Candidate { point, object, triangle, corner })?;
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
    let Some(half_plane) = HalfPlane::new(&corners, side, to_world) else { return Ok(false) };
    let (from, to) = (corners[side], corners[(side + 1) % 3]);
    let (low, high, flat) = (from.min(to), from.max(to), least_cosine(CREASE_DEGREES));
    let (mut continued, mut creased) = (false, false);
    _ = placed.shape.tree().walk(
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
                match HalfPlane::new(&corners, side, to_world).map(|other| half_plane.bend_cosine(other)) {
                    // A copy of this triangle, or its back in a two-sided mesh, says nothing about the edge.
                    Some(cosine) if cosine < -1.0 + 1e-9 => {}
                    Some(cosine) if cosine < flat => creased = true,
                    Some(_) => continued = true,
                    // A collinear triangle closes a T-junction: the surface goes on behind it. A collapsed one does not.
                    None => continued |= ![from, to].contains(&corners[(side + 2) % 3]),
                }
            }
            Ok(if creased { Flow::Break(()) } else { Flow::Continue(()) })
        },
    )?;
    Ok(creased || !continued)
}

/// Where an unwelded mesh has several vertices at one position, those of the picked triangle are named.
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
