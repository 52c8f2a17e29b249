//! The visible corner nearest to a point on screen, or else the midpoint of a straight edge, or else a point on a line.

use glam::DVec3;

use super::by_distance::{Neighbourhood, Offer};
use super::centre_snap::Centre;
use super::edge_lookup::EdgeLookup;
use super::feature_lines::{FeatureLines, Line};
use super::junction::{Meeting, junction_at};
use super::snap::{EDGE_STEPS, Snapper};
use super::straight_edge::{Edge, whole_edge};
use crate::error::Result;
use crate::geom::{Rect, Region, clip_line, distance_to_line, exp2};
use crate::memory::TryGrow;
use crate::order;
use crate::query::ray::hit::{Hit, Snap, SnapKind};
use crate::query::screen::projected::ProjectedObject;
use crate::query::screen::view_volume::ViewVolume;
use crate::scene::Placed;
use crate::topology::HalfEdge;

/// Beyond the nearest line that is seen, this many more are tried for a midpoint. No eye tells more apart.
const MAX_FURTHER_LINES: usize = 128;
/// A cone's facets bend by more than a third of their angle at its tip; this is that for one less the cosines.
const TIP_BEND: f64 = 0.1;
/// In pixels. A corner wins over a centre that is no nearer than this.
const SAME_PLACE: f64 = 0.01;

/// A point where lines may meet, in stored coordinates.
struct Point<'a> {
    placed: Placed<'a>,
    at: DVec3,
    gap: f64,
}

/// A half-edge that may be a feature, or a line of the section, that comes within the disc.
struct Nearby<'a> {
    placed: Placed<'a>,
    line: Line,
    half_edge: Option<HalfEdge>,
    pixels: f64,
}

/// A centre ranks with the corners.
pub fn snap(disc: &Neighbourhood, hit: &Hit, centre: Option<&Centre>, edges: &mut EdgeLookup) -> Result<Option<Snap>> {
    let (snapper, region) = (Snapper::new(disc, Some(hit)), Region::rectangle(disc.view.viewport));
    let (search, mut nearby) = (Search { snapper, hit, region }, Vec::new());
    let (corner, bend) = search.to_corner(&mut nearby)?;
    let away = |snap: &Snap| disc.view.project(snap.point).truncate().distance(disc.centre);
    let corner = corner.filter(|corner| centre.is_none_or(|centre| away(corner) <= centre.pixels + SAME_PLACE));
    if let Some(snap) = corner.or(centre.map(|centre| centre.snap)) {
        return Ok(Some(snap));
    }
    let on_line = if bend.is_some() { bend } else { search.to_line(&nearby)? };
    on_line.map(|snap| Ok(Snap { edge: search.edge_under(&snap, edges)?, ..snap })).transpose()
}

struct Search<'a, 's> {
    snapper: Snapper<'a, 's>,
    hit: &'a Hit,
    region: Region,
}

impl<'s> Search<'_, 's> {
    /// A corner, and a bend. Without a corner it has been through the whole disc, and has listed its lines.
    fn to_corner(&self, nearby: &mut Vec<Nearby<'s>>) -> Result<(Option<Snap>, Option<Snap>)> {
        let (mut bend, mut tried) = (None, (u32::MAX, DVec3::NAN));
        let corner = self.snapper.disc.first_accepted(
            &self.snapper.occluders,
            &mut |object, triangle, offer| self.gather(object, triangle, nearby, offer),
            &mut |Point { placed, at, gap }, _| {
                // A point comes up once for each of its lines.
                if std::mem::replace(&mut tried, (placed.object.id, at)) == tried || !self.sees(placed, at) {
                    return Ok(None);
                }
                let junction = junction_at(&FeatureLines::new(placed, self.volume(placed).clip_planes())?, at, gap)?;
                let snap = self.describe(SnapKind::Vertex, placed, at, [junction.vertex, None]);
                if junction.meeting == Meeting::Bend {
                    bend.get_or_insert(snap);
                }
                Ok((junction.meeting == Meeting::Corner).then_some(snap))
            },
        )?;
        Ok((corner, bend))
    }

    fn edge_under(&self, snap: &Snap, edges: &mut EdgeLookup) -> Result<Option<u32>> {
        let Some(placed) = self.snapper.disc.scene.drawn_by_id(snap.object) else { return Ok(None) };
        let (lines, at) = (FeatureLines::new(placed, &[])?, placed.frame.point_to_local(snap.point));
        let gap = lines.edges.connectivity.hairline().widest;
        let Some(side) = junction_at(&lines, at, gap)?.side else { return Ok(None) };
        Ok(edges.for_snaps(snap.object)?.and_then(|brep| Some(brep.edge_at(side)?.id)))
    }

    /// Passes over what is plainly smooth, and leaves all that takes a search to the candidates that come up.
    fn gather(
        &self,
        object: &ProjectedObject<'s, '_>,
        triangle: u32,
        nearby: &mut Vec<Nearby<'s>>,
        offer: Offer<Point<'s>>,
    ) -> Result<()> {
        let (Neighbourhood { centre, radius, .. }, placed) = (*self.snapper.disc, object.placed);
        let Some(corners) = object.corners(triangle) else { return Ok(()) };
        if let Some([a, b, c]) = object.project_whole(&corners, false)
            && Rect::spanning(a.truncate(), b.truncate()).including(c.truncate()).distance_to(centre) > radius
        {
            return Ok(());
        }
        let lines = FeatureLines::new(placed, object.volume.clip_planes())?;
        let mut offer_end = |at: DVec3, line: Line| {
            let pixels = object.project(at).truncate().distance(centre);
            let is_wanted = pixels <= radius && !self.snapper.occluders.borrow().hide_point(object.homogeneous(at));
            if is_wanted { offer(pixels, Point { placed, at, gap: lines.hairline(line) }) } else { Ok(()) }
        };
        let mut note = |line @ (from, to): Line, half_edge: Option<HalfEdge>| {
            // A plane that all but passes through a vertex leaves scraps, whose directions are noise.
            if from.distance_squared(to) <= from.length_squared() * exp2(-60) {
                return Ok(());
            }
            self.snapper.along(object, line, 0..=0, &mut |pixels, _, _| {
                nearby.try_push(Nearby { placed, line, half_edge, pixels })?;
                offer_end(from, line).and_then(|()| offer_end(to, line))
            })
        };
        lines.cuts(&corners, &mut |line| note(line, None))?;
        let mut bends = [0.0; 3];
        for (own, bend) in HalfEdge::of(triangle).into_iter().zip(&mut bends) {
            let (from, to) = (corners[own.corner()], corners[own.next().corner()]);
            match lines.edges.smooth_cosine(own) {
                Some(cosine) => *bend = 1.0 - cosine,
                None => clip_line(from, to, lines.clip).map_or(Ok(()), |line| note(line, Some(own)))?,
            }
        }
        for corner in 0..3 {
            let (at, next, bend) =
                (corners[corner], corners[(corner + 1) % 3], bends[corner].max(bends[(corner + 2) % 3]));
            let heading = |end: DVec3| (end - at).normalize();
            if bend > 1e-12 && bend > TIP_BEND * (1.0 - heading(next).dot(heading(corners[(corner + 2) % 3]))) {
                offer_end(at, (at, next))?;
            }
        }
        Ok(())
    }

    /// The nearest midpoint, or else the nearest point of a line.
    fn to_line(&self, nearby: &[Nearby<'s>]) -> Result<Option<Snap>> {
        let Neighbourhood { centre, radius, filter, .. } = *self.snapper.disc;
        let (mut on_line, mut midpoint) = ((f64::INFINITY, None), (radius, None));
        let (mut edges, mut further) = (Vec::<(u32, Edge)>::new(), 0);
        for index in order::ranked(nearby.len(), &|index| order::float_key(nearby[index].pixels))? {
            let Nearby { placed, line, half_edge, pixels } = nearby[index];
            if pixels > midpoint.0 || further == MAX_FURTHER_LINES {
                break;
            }
            let volume = &self.volume(placed);
            let object = ProjectedObject { placed, volume, side: filter.side };
            let lines = FeatureLines::new(placed, volume.clip_planes())?;
            let known = |edges: &[(u32, Edge)], line: Line| {
                let holds = |(from, to): Line| {
                    distance_to_line(from, to, line.0).max(distance_to_line(from, to, line.1)) <= lines.hairline(line)
                };
                edges.iter().find(|(id, edge)| *id == placed.object.id && holds(edge.ends)).map(|&(_, edge)| edge)
            };
            if pixels >= on_line.0 {
                if known(&edges, line).is_some() {
                    continue;
                }
                further += 1;
            }
            let mut try_line = |line: Line| {
                let Some((pixels, at)) = self.nearest_seen(&object, line)? else { return Ok(()) };
                let edge = known(&edges, line).map_or_else(|| whole_edge(&lines, line), Ok)?;
                edges.try_push((placed.object.id, edge))?;
                if pixels < on_line.0 {
                    on_line = (pixels, Some((placed, at, line, half_edge, edge)));
                }
                let middle = edge.ends.0.midpoint(edge.ends.1);
                let pixels = object.project(middle).truncate().distance(centre);
                let is_nearer = pixels < midpoint.0 || (pixels == midpoint.0 && midpoint.1.is_none());
                if edge.is_straight && is_nearer && self.sees(placed, middle) {
                    midpoint =
                        (pixels, Some(self.describe(SnapKind::Midpoint, placed, middle, edge.vertices.unzip().into())));
                }
                Ok(())
            };
            match half_edge {
                Some(own) => lines.along(own, &mut try_line)?,
                None => try_line(line)?,
            }
        }
        let (None, Some((placed, at, line, half_edge, mut edge))) = (midpoint.1, on_line.1) else {
            return Ok(midpoint.1);
        };
        match half_edge {
            None => edge.vertices = None,
            // An edge that a plane cuts short is still the mesh's own.
            Some(_) if edge.vertices.is_none() => edge = whole_edge(&FeatureLines::new(placed, &[])?, line)?,
            Some(_) => {}
        }
        Ok(Some(self.describe(SnapKind::Edge, placed, at, edge.vertices.unzip().into())))
    }

    /// With its pixels from the centre.
    fn nearest_seen(&self, object: &ProjectedObject, line: Line) -> Result<Option<(f64, DVec3)>> {
        let mut seen = None;
        for step in (1..=2 * EDGE_STEPS + 1).map(|turn| if turn % 2 == 0 { turn / 2 } else { -turn / 2 }) {
            self.snapper.along(object, line, step..=step, &mut |pixels, at, _| {
                seen = self.sees(object.placed, at).then_some((pixels, at));
                Ok(())
            })?;
            if seen.is_some() {
                break;
            }
        }
        Ok(seen)
    }

    fn volume(&self, placed: Placed) -> ViewVolume<'_> {
        ViewVolume::new(self.snapper.disc.view, self.snapper.disc.filter, &self.region, placed.frame)
    }

    fn sees(&self, placed: Placed, at: DVec3) -> bool {
        self.snapper.sees(placed, self.to_world(placed, at))
    }

    /// A point that is on a clip plane but for rounding is put on it, or it might count as cut away.
    fn to_world(&self, placed: Placed, at: DVec3) -> DVec3 {
        let (mut world, bounds) = (placed.frame.point_to_world(at), &placed.object.bounds);
        for plane in &self.snapper.disc.filter.clip {
            let (height, squared) = (plane.height(world), plane.normal.length_squared());
            if height.abs() <= 16.0 * plane.rounding(bounds.min.abs().max(bounds.max.abs())) && squared.is_normal() {
                world -= plane.normal * (height / squared);
            }
        }
        world + 0.0
    }

    /// Where an unwelded mesh has several vertices at one position, those of the picked triangle are named.
    fn describe(&self, kind: SnapKind, placed: Placed, at: DVec3, vertices: [Option<u32>; 2]) -> Snap {
        let (stored, object, hit) = (placed.shape.mesh().vertices(), placed.object.id, self.hit);
        let twin = |vertex: u32| {
            let is_twin = |&other: &u32| hit.object == object && stored.offset(other) == stored.offset(vertex);
            hit.vertices.into_iter().find(is_twin).unwrap_or(vertex)
        };
        let (first, second) = (vertices[0].map(twin), vertices[1].map(twin));
        let (vertex, edge_end) = if second.is_some() && second < first { (second, first) } else { (first, second) };
        Snap { kind, object, point: self.to_world(placed, at), vertex, edge_end, edge: None }
    }
}
