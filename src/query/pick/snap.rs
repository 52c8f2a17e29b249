//! The visible vertex, or else feature edge, nearest to a point on screen.

use std::cell::RefCell;
use std::ops::RangeInclusive;

use glam::DVec3;

use super::by_distance::{Neighbourhood, Offer};
use crate::error::Result;
use crate::geom::{Region, Segment, clip_line, share_nearest};
use crate::query::filter::Filter;
use crate::query::ray::closest::closest;
use crate::query::ray::hit::{Hit, Snap, SnapKind};
use crate::query::screen::projected::ProjectedObject;
use crate::query::screen::view_volume::ViewVolume;
use crate::query::visibility::occluders::Occluders;
use crate::query::visibility::sight::{ROUNDING_MARGIN, Sight, sight_of};
use crate::scene::Placed;
use crate::topology::HalfEdge;

/// Where an edge's nearest point is hidden, this many more are tried on each side of it.
pub const EDGE_STEPS: i32 = 4;

/// A corner of a triangle, or a point on the half-edge that starts there.
#[derive(Clone, Copy)]
struct Candidate<'a> {
    placed: Placed<'a>,
    triangle: u32,
    corner: usize,
    /// In the object's stored coordinates.
    point: DVec3,
    /// It was offered because the nearest point of its edge is hidden.
    is_further: bool,
}

pub fn snap(disc: &Neighbourhood, hit: &Hit) -> Result<Option<Snap>> {
    let snapper = Snapper::new(disc, Some(hit));
    snapper.to_vertex(hit)?.map_or_else(|| snapper.to_edge(hit), |snap| Ok(Some(snap)))
}

pub struct Snapper<'a, 's> {
    pub disc: &'a Neighbourhood<'s>,
    pub occluders: RefCell<Occluders<'s>>,
}

impl<'a, 's> Snapper<'a, 's> {
    pub fn new(disc: &'a Neighbourhood<'s>, hit: Option<&Hit>) -> Self {
        let occluders = disc.occluders();
        if let Some(hit) = hit {
            occluders.borrow_mut().keep(hit);
        }
        Self { disc, occluders }
    }

    fn to_vertex(&self, hit: &Hit) -> Result<Option<Snap>> {
        let (disc, mut rejected) = (self.disc, DVec3::NAN);
        disc.first_accepted(
            &self.occluders,
            &mut |object, triangle, offer| {
                for (corner, &point) in object.corners(triangle).iter().flatten().enumerate() {
                    let pixels = object.project(point).truncate().distance(disc.centre);
                    if pixels <= disc.radius
                        && object.keeps(point)
                        && !self.occluders.borrow().hide_point(object.homogeneous(point))
                    {
                        offer(pixels, Candidate { placed: object.placed, triangle, corner, point, is_further: false })?;
                    }
                }
                Ok(())
            },
            &mut |candidate, _| {
                // A vertex comes up once for each of its triangles.
                let world = candidate.placed.frame.point_to_world(candidate.point);
                let is_new = std::mem::replace(&mut rejected, world) != world;
                Ok((is_new && self.sees(candidate.placed, world)).then(|| describe(&candidate, world, false, hit)))
            },
        )
    }

    fn to_edge(&self, hit: &Hit) -> Result<Option<Snap>> {
        let (disc, mut rejected) = (self.disc, DVec3::NAN);
        let square = Region::rectangle(disc.view.viewport);
        disc.first_accepted(
            &self.occluders,
            &mut |object, triangle, offer| {
                let Some(corners) = object.corners(triangle) else { return Ok(()) };
                (0..3).try_for_each(|corner| self.offer_on_edge(object, &corners, (triangle, corner), 0..=0, offer))
            },
            &mut |candidate @ Candidate { placed, triangle, corner, .. }, offer| {
                if !is_on_feature(&candidate)? {
                    return Ok(None);
                }
                let world = placed.frame.point_to_world(candidate.point);
                if std::mem::replace(&mut rejected, world) != world && self.sees(placed, world) {
                    return Ok(Some(describe(&candidate, world, true, hit)));
                }
                if !candidate.is_further {
                    let volume = &ViewVolume::new(disc.view, disc.filter, &square, placed.frame);
                    let (object, corners) = (
                        ProjectedObject { placed, volume, side: disc.filter.side },
                        placed.shape.mesh().corners(triangle),
                    );
                    for steps in [-EDGE_STEPS..=-1, 1..=EDGE_STEPS] {
                        self.offer_on_edge(&object, &corners, (triangle, corner), steps, offer)?;
                    }
                }
                Ok(None)
            },
        )
    }

    /// Offers points of a half-edge, some steps away from the one that is nearest on screen.
    fn offer_on_edge(
        &self,
        object: &ProjectedObject<'s, '_>,
        corners: &[DVec3; 3],
        (triangle, corner): (u32, usize),
        steps: RangeInclusive<i32>,
        offer: Offer<Candidate<'s>>,
    ) -> Result<()> {
        self.along(object, (corners[corner], corners[(corner + 1) % 3]), steps, &mut |pixels, point, step| {
            offer(pixels, Candidate { placed: object.placed, triangle, corner, point, is_further: step != 0 })
        })
    }

    /// Visits those points of a line that are in the disc, with their pixels from its centre and their step.
    pub fn along(
        &self,
        object: &ProjectedObject,
        (from, to): (DVec3, DVec3),
        steps: RangeInclusive<i32>,
        visit: &mut dyn FnMut(f64, DVec3, i32) -> Result<()>,
    ) -> Result<()> {
        let Neighbourhood { centre, radius, .. } = *self.disc;
        let Some((from, to)) = clip_line(from, to, object.planes()) else { return Ok(()) };
        let edge = Segment { from: object.project(from).truncate(), to: object.project(to).truncate() };
        let (from_w, to_w) = (object.homogeneous(from).w, object.homogeneous(to).w);
        let (nearest, stride) =
            (edge.fraction_nearest(centre), radius / edge.from.distance(edge.to) / (f64::from(EDGE_STEPS) + 0.5));
        for step in steps {
            let on_screen = nearest + f64::from(step) * stride;
            let pixels = edge.at(on_screen).distance(centre);
            if pixels <= radius && (0.0..=1.0).contains(&on_screen) {
                let point = from + (to - from) * (on_screen * from_w / (on_screen * from_w + (1.0 - on_screen) * to_w));
                visit(pixels, point, step)?;
            }
        }
        Ok(())
    }

    /// Takes a point of the world that is on an object. Whatever hides one point may spare the next its ray.
    pub fn sees(&self, placed: Placed, point: DVec3) -> bool {
        let Neighbourhood { scene, view, filter, .. } = *self.disc;
        if !placed.keeps(point) || self.occluders.borrow().hide_point(view.homogeneous_window(point)) {
            return false;
        }
        let sight = sight_of(scene, view, point, ROUNDING_MARGIN, filter);
        if let Sight::Behind(hit) = &sight {
            self.occluders.borrow_mut().keep(hit);
        }
        matches!(sight, Sight::Clear)
            && !(filter.cutouts && placed.object.may_have_holes(placed.shape) && self.is_cut_away(point))
            && (placed.hiding.is_none() || self.is_on_any(point, false))
    }

    /// Whether a point lies on triangles, and in a hole of each.
    fn is_cut_away(&self, point: DVec3) -> bool {
        !self.is_on_any(point, true) && self.is_on_any(point, false)
    }

    fn is_on_any(&self, point: DVec3, cutouts: bool) -> bool {
        let Neighbourhood { scene, view, filter, .. } = *self.disc;
        let far = ROUNDING_MARGIN * view.pixel_size_at(view.project(point));
        closest(scene, point, far, &Filter { cutouts, all_drawn: filter.all_drawn, ..Filter::default() }).is_some()
    }
}

/// Whether it is on a border or a crease.
fn is_on_feature(&Candidate { placed, triangle, corner, point, .. }: &Candidate) -> Result<bool> {
    let (own, mut is_on) = (HalfEdge::of(triangle)[corner], false);
    let [from, to] = own.ends(placed.shape.mesh());
    let share = share_nearest(from, to, point);
    placed.shape.edges()?.for_each_feature(own, &mut |[start, end]| {
        is_on |= start.0 <= share && share <= end.0;
        Ok(())
    })?;
    Ok(is_on)
}

/// Where an unwelded mesh has several vertices at one position, those of the picked triangle are named.
fn describe(candidate: &Candidate, point: DVec3, is_edge: bool, hit: &Hit) -> Snap {
    let (mesh, object) = (candidate.placed.shape.mesh(), candidate.placed.object.id);
    let own = mesh.vertices_of(candidate.triangle);
    let (vertex, edge_end) = (own[candidate.corner], is_edge.then_some(own[(candidate.corner + 1) % 3]));
    let twin = |vertex: u32| {
        let same_place = |other: &u32| mesh.vertices().offset(*other) == mesh.vertices().offset(vertex);
        hit.vertices.into_iter().find(|other| hit.object == object && same_place(other))
    };
    let (vertex, edge_end) = match (twin(vertex), edge_end.map(twin)) {
        (Some(vertex), None) => (vertex, None),
        (Some(vertex), Some(Some(end))) => (vertex, Some(end)),
        _ => (vertex, edge_end),
    };
    let (vertex, edge_end) = edge_end.map_or((vertex, None), |end| (vertex.min(end), Some(vertex.max(end))));
    let kind = if is_edge { SnapKind::Edge } else { SnapKind::Vertex };
    Snap { kind, object, point: point + 0.0, vertex: Some(vertex), edge_end, edge: None }
}
