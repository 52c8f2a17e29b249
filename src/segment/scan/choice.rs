//! Chooses the level set of the field that looks most like a part.

use super::graph::{EXCLUDE, Graph, INCLUDE, INSIDE, SETTLED};
use crate::error::Result;
use crate::order;

/// A piece whose best border costs more than this share of its length has no valley, and is one part.
const NO_VALLEY: f64 = 0.9;
/// The share of the part's area, nearest the seeds, that stays in it.
const CORE: f64 = 0.4;
/// Where the field is below this share of its value on the border, all stays outside.
const FAR: f64 = 0.3;
const ALPHA: f64 = 0.5;
const BETA: f64 = 0.3;
const GAMMA: f64 = 0.5;
const MOST: f64 = 0.6;
const DELTA: f64 = 0.0;
const EPS: f64 = 0.0;

/// Marks the piece that starts at node `first`. One that `is_loose` is taken whole, unless it has an `EXCLUDE`.
pub fn choose(graph: &Graph, marks: &mut [u8], first: usize, field: &[f64], is_loose: bool) -> Result<()> {
    let piece = first..first + field.len();
    let order = crate::memory::collected(order::ranked(field.len(), &|at| order::float_key(-field[at]))?)?;
    let total: f64 = graph.areas[piece.clone()].iter().map(|&area| f64::from(area)).sum();
    let has_exclude = marks[piece.clone()].contains(&EXCLUDE);
    let (mut area, mut cost, mut length) = (0.0, 0.0, 0.0);
    let (mut least, mut taken, mut taken_area, mut dearness) = (f64::INFINITY, 0, 0.0, 1.0);
    let mut flow = 0.0;
    for (rank, &at) in order.iter().enumerate() {
        let node = first + at;
        area += f64::from(graph.areas[node]);
        if marks[node] == EXCLUDE || (area > MOST * total && taken > 0) {
            break;
        }
        marks[node] |= INSIDE;
        for link in graph.links_of(node) {
            let sign = if marks[link.to as usize] & INSIDE == 0 { 1.0 } else { -1.0 };
            cost += sign * f64::from(link.cost);
            length += sign * f64::from(link.length);
            flow += sign
                * f64::from(link.length)
                * (field[at] / field[link.to as usize - first].max(1e-30)).ln().abs().min(3.0);
        }
        let score = cost * (cost / length).powf(BETA)
            / area.powf(ALPHA)
            / (1.0 - area / total).powf(GAMMA)
            / field[at].powf(DELTA)
            / (flow / length).powf(EPS);
        let has_all_seeds = order.get(rank + 1).is_none_or(|&next| marks[first + next] != INCLUDE);
        if has_all_seeds && (score < least || taken == 0) {
            (least, taken, taken_area, dearness) = (score, rank + 1, area, cost / length);
        }
    }
    let is_whole = !has_exclude && (is_loose || dearness > NO_VALLEY);
    let far = field[order[taken - 1]] * FAR;
    area = 0.0;
    for (rank, &at) in order.iter().enumerate() {
        area += f64::from(graph.areas[first + at]);
        let mark = &mut marks[first + at];
        *mark &= !INSIDE;
        if is_whole || rank < taken {
            *mark |= if area < CORE * taken_area { INSIDE | SETTLED } else { INSIDE };
        } else if field[at] < far && *mark != EXCLUDE {
            *mark |= SETTLED;
        }
    }
    Ok(())
}
