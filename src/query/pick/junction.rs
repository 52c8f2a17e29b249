//! What the feature lines of an object make of one point: a corner, a bend, a point along an edge, or nothing.

use glam::DVec3;

use super::feature_lines::{FeatureLines, Line};
use crate::bvh::Flow;
use crate::error::Result;
use crate::geom::{Bounds, Overlap, area_vector, distance_to_line};
use crate::memory::TryGrow;
use crate::order;
use crate::topology::{HalfEdge, SHARPEST_FACET, SMOOTH_COSINE};

/// A vertex on no line is a tip, as a cone's, where the normals round it differ by more than 40 degrees.
const TIP_COSINE: f64 = 0.766;
/// Where a section passes, only a vertex within this share of the gap is the same point.
const ON_SECTION: f64 = 1.0 / 64.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Meeting {
    /// Three lines or more, two at a sharp angle, or a tip.
    Corner,
    /// Two lines at a slight angle, as on a round rim, or the end of one that fades out.
    Bend,
    /// Two lines that continue each other, by their far ends.
    Straight(Line),
    Nothing,
}

pub struct Junction {
    pub meeting: Meeting,
    /// None where only a clip plane puts a point here.
    pub vertex: Option<u32>,
    /// A half-edge on one of the lines, unless only the section passes here.
    pub side: Option<HalfEdge>,
}

/// The far ends of the lines that leave a point: for each direction the nearest, and up to three.
struct Spokes {
    hub: DVec3,
    gap: f64,
    ends: Vec<DVec3>,
}

impl Spokes {
    /// Returns whether the line comes to the hub.
    fn add(&mut self, (from, to): Line) -> bool {
        let Self { hub, gap, .. } = *self;
        let touches = distance_to_line(from, to, hub) <= gap;
        for end in [from, to].into_iter().filter(|end| touches && end.distance(hub) > gap) {
            let is_along = |short: DVec3, long: DVec3| distance_to_line(hub, long, short) <= gap;
            match self.ends.iter().position(|&known| is_along(known, end) || is_along(end, known)) {
                Some(at) if end.distance(hub) < self.ends[at].distance(hub) => self.ends[at] = end,
                None if self.ends.len() < 3 => self.ends.push(end),
                _ => {}
            }
        }
        touches
    }
}

/// Whatever comes within `gap` of the point meets there.
pub fn junction_at(lines: &FeatureLines, point: DVec3, gap: f64) -> Result<Junction> {
    let (mesh, frame) = (lines.placed.shape.mesh(), lines.placed.frame);
    let mut spokes = Spokes { hub: point, gap, ends: Vec::new() };
    let (mut nearest, mut first_normal, mut tip, mut is_cut) = ((gap, u32::MAX), None, None, false);
    let mut side: Option<HalfEdge> = None;
    let classify = &mut |bounds: &Bounds| {
        let is_near = bounds.min.cmple(point + gap).all() && bounds.max.cmpge(point - gap).all();
        if is_near { Overlap::Partial } else { Overlap::Outside }
    };
    // In their own order and not the tree's, since the first of them decide what a tip is compared with.
    let mut near = Vec::new();
    _ = lines.placed.shape.tree().walk(classify, &mut |triangles, _| near.try_extend(triangles).map(Flow::Continue))?;
    order::sort_unique(&mut near)?;
    for &triangle in near.iter().filter(|&&triangle| lines.placed.takes_part(triangle)) {
        let corners = mesh.corners(triangle);
        for (half_edge, vertex) in HalfEdge::of(triangle).into_iter().zip(mesh.vertices_of(triangle)) {
            let (from, to) = (corners[half_edge.corner()], corners[half_edge.next().corner()]);
            let own = (from.distance(point), vertex);
            nearest = if own < nearest { own } else { nearest };
            if own.0 <= gap && tip.is_none() && !lines.edges.is_thin(half_edge) {
                let normal = area_vector(&corners).normalize();
                tip = (first_normal.get_or_insert(normal).dot(normal).abs() < TIP_COSINE).then_some(half_edge);
            }
            if spokes.ends.len() < 3 && distance_to_line(from, to, point) <= gap {
                lines.along(half_edge, &mut |line| {
                    if spokes.add(line) && side.is_none_or(|side| half_edge < side) {
                        side = Some(half_edge);
                    }
                    Ok(())
                })?;
            }
        }
        lines.cuts(&corners, &mut |line| {
            is_cut |= spokes.add(line);
            Ok(())
        })?;
    }
    let is_tip = spokes.ends.len() < 2 && tip.is_some_and(|own| !lines.edges.is_noise(own, SHARPEST_FACET));
    let heading = |end: DVec3| (frame.to_world.matrix3 * (end - point)).normalize();
    let meeting = match spokes.ends[..] {
        [] if !is_tip => Meeting::Nothing,
        [_] if !is_tip => Meeting::Bend,
        [a, b] if distance_to_line(a, b, point) <= gap => Meeting::Straight((a, b)),
        [a, b] if -heading(a).dot(heading(b)) >= SMOOTH_COSINE => Meeting::Bend,
        _ => Meeting::Corner,
    };
    let is_vertex = nearest.1 != u32::MAX && (!is_cut || nearest.0 <= gap * ON_SECTION);
    Ok(Junction { meeting, vertex: is_vertex.then_some(nearest.1), side })
}
