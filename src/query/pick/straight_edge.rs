//! Follows a feature line both ways, to the ends of the whole straight edge that it is a piece of.

use glam::DVec3;

use super::feature_lines::{FeatureLines, Line};
use super::junction::{Meeting, junction_at};
use crate::error::Result;
use crate::geom::distance_to_line;
use crate::memory::TryGrow;

/// An edge that runs into a fine curve ends where it is this share of a hairline off its line.
const TANGENT: f64 = 1.0 / 16.0;
/// It is straight if it is this many times as long as the stretch of curve that showed the bend.
const LEAST_RUN: f64 = 8.0;

#[derive(Clone, Copy)]
pub struct Edge {
    pub ends: Line,
    /// Those at its ends, unless a clip plane makes one.
    pub vertices: Option<(u32, u32)>,
    /// False for a piece of a curve so fine that no one vertex of it bends.
    pub is_straight: bool,
}

pub fn whole_edge(lines: &FeatureLines, piece @ (from, to): Line) -> Result<Edge> {
    let (last, ahead) = follow(lines, (from, to))?;
    let (first, behind) = follow(lines, (last, from))?;
    let is_straight = first.distance(last) > ahead.max(behind) * LEAST_RUN;
    let ends = if is_straight { (first, last) } else { piece };
    let vertex_at = |end| junction_at(lines, end, lines.hairline(piece)).map(|junction| junction.vertex);
    Ok(Edge { ends, vertices: vertex_at(ends.0)?.zip(vertex_at(ends.1)?), is_straight })
}

/// Where the edge ends beyond the second point, and how much further a curve had to be followed to tell.
fn follow(lines: &FeatureLines, (start, mut end): Line) -> Result<(DVec3, f64)> {
    let (mut passed, mut gap) = (vec![end], lines.hairline((start, end)));
    while let Meeting::Straight((a, b)) = junction_at(lines, end, gap)?.meeting {
        let next = if (a - b).dot(end - start) > 0.0 { a } else { b };
        gap = gap.max(lines.hairline((end, next)));
        let strays = |&point: &DVec3| distance_to_line(start, next, point) > 2.0 * gap;
        if next.distance(start) <= end.distance(start) || strays(&passed[0]) || strays(&passed[passed.len() / 2]) {
            let is_well_before = |point: &&DVec3| point.distance(start) < 0.75 * end.distance(start);
            let run = *passed.iter().rfind(is_well_before).unwrap_or(&passed[0]) - start;
            let is_on_line = |point: &&DVec3| (**point - start).reject_from(run).length() <= gap * TANGENT;
            let last = *passed.iter().rfind(is_on_line).unwrap_or(&passed[0]);
            return Ok((last, last.distance(next)));
        }
        passed.try_push(next)?;
        end = next;
    }
    Ok((end, 0.0))
}
