//! Whether any of a mesh's borders and creases follows a circle. It costs far less than the faces, and no scan's does.

use glam::DVec3;

use super::{EdgeClassifier, HalfEdge};
use crate::error::Result;
use crate::geom::{circle_through, miss_of_circle, turn_cosine};
use crate::memory;
use crate::order;

/// So many vertices in a row are not on a circle by chance, to within this share of their first step.
const RUN: usize = 7;
const TOLERANCE: f64 = 0.01;
/// The cosine of the sharpest turn. The steps of a voxel grid turn by 45 degrees.
const GENTLE: f64 = 0.75;

/// `lines` are as `CreaseSearch` gives them.
pub fn has_round_rim(EdgeClassifier { mesh, connectivity }: EdgeClassifier, lines: &[[u32; 2]]) -> Result<bool> {
    // An end's index with its lowest bit flipped is that of its line's other end.
    let corners = lines.as_flattened();
    let vertex = |end: usize| connectivity.welded(HalfEdge(corners[end]).vertex(mesh));
    let point = |end: usize| HalfEdge(corners[end]).ends(mesh)[0];
    let mut onward = memory::filled(usize::MAX, corners.len())?;
    let mut last = None;
    for end in order::ranked(corners.len(), &|end| vertex(end).into())? {
        if let Some(other) = last.replace(end).filter(|&other| vertex(other) == vertex(end)) {
            (onward[end], onward[other]) = (other ^ 1, end ^ 1);
        }
    }
    let starts_arc = |mut end: usize| {
        let mut run = [DVec3::ZERO; RUN];
        for place in &mut run {
            let Some(&next) = onward.get(end) else { return false };
            (*place, end) = (point(end), next);
        }
        is_arc(&run)
    };
    Ok((0..corners.len()).step_by(2).any(starts_arc))
}

fn is_arc(run: &[DVec3; RUN]) -> bool {
    let (centre, axis) = circle_through([run[0], run[RUN / 2], run[RUN - 1]]);
    let (radius, step) = (centre.distance(run[0]), run[0].distance(run[1]));
    // It must bend by much more than it strays, or a smooth or a straight line would do.
    let tolerance = (step * step / radius).min(step) * TOLERANCE;
    let is_on = |&at: &DVec3| miss_of_circle(centre, axis, radius, at) < tolerance;
    let is_gentle = |three: &[DVec3]| turn_cosine([three[0], three[1], three[2]]) > GENTLE;
    radius < step * 1000.0 && run.iter().all(is_on) && run.windows(3).all(is_gentle)
}
