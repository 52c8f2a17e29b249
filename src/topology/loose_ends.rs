//! Closes chains of segments into loops.

use glam::DVec3;

use crate::error::Result;
use crate::geom::{SKEW, exp2};
use crate::memory;
use crate::order;

/// Pairs off the ends of some segments, the nearest first. End `2 * s` is the start of segment `s`, and the next its
/// finish. If they are directed, each pair is a finish and a start, in that order.
pub fn pair_ends(ends: &[DVec3], are_directed: bool) -> Result<Vec<[usize; 2]>> {
    let mut loose =
        memory::collected(order::ranked(ends.len(), &|end| order::float_key(ends[end].dot(SKEW)))?.map(Some))?;
    let mut pairs = memory::with_capacity(ends.len() / 2)?;
    let extent = ends.iter().fold(0.0, |extent, end| end.distance(ends[0]).max(extent));
    // Each round reaches twice as far, and finds few that the last one left. The last reaches all.
    for round in 0..=26 {
        let reach = if round == 0 { 0.0 } else { extent * exp2(round - 24) };
        for at in 0..loose.len() {
            let Some(own) = loose[at] else { continue };
            let mut nearest = (reach, None);
            for (place, other) in loose.iter().enumerate().skip(at + 1).filter_map(|(at, end)| Some((at, (*end)?))) {
                let distance = ends[own].distance(ends[other]);
                if (ends[other] - ends[own]).dot(SKEW) > nearest.0 {
                    break;
                } else if distance <= nearest.0 && (!are_directed || own % 2 != other % 2) {
                    nearest = (distance, Some((place, other)));
                    if distance == 0.0 {
                        break;
                    }
                }
            }
            if let Some((place, other)) = nearest.1 {
                (loose[at], loose[place]) = (None, None);
                pairs.push(if own % 2 == 1 { [own, other] } else { [other, own] });
            }
        }
        loose.retain(Option::is_some);
    }
    Ok(pairs)
}
