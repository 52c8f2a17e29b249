//! Chooses the part on the graph of cells. The field's best level set of each size is a candidate; each has its border
//! tightened, and the one that then looks most like a part wins.

use super::border::tighten;
use super::field::field;
use super::graph::{EXCLUDE, Graph, INCLUDE, INSIDE, SETTLED};
use crate::error::Result;
use crate::memory::{self, TryGrow};
use crate::order;
use crate::task::Pace;

/// A piece whose best border costs more than this share of its length, as one on a plane just does, is one part.
const NO_VALLEY: f64 = 0.85;
/// Unless that border is a neck: shorter than this many times the root of the area inside.
const NECK: f64 = 1.7;
/// The share of a candidate's area, nearest the seeds, that stays in it.
const CORE: f64 = 0.25;
/// Where the field is below this share of its value on a candidate's border, all stays outside.
const FAR: f64 = 0.3;
/// The ratio between the areas of candidates.
const SIZE_STEP: f64 = 1.5;
/// How many steps a candidate's border may move.
const REACH: usize = 6;
/// What area is worth while a border is tightened, as a share of the candidate's cost for its area.
const PRESSURE: f64 = 0.7;
/// How many candidates are tightened.
const SHORT_LIST: usize = 7;
/// No candidate but the first has more than this share of the area.
const LARGEST: f64 = 0.6;

// The weights of a score's terms, against that of the border's length.
const FOR_VALLEY: f64 = 2.8;
const FOR_AREA: f64 = 0.88;
/// An `EXCLUDE` says that less was meant.
const FOR_AREA_IF_EXCLUDING: f64 = 0.63;
const FOR_SHARE: f64 = 7.0;
const FOR_LEVEL: f64 = 0.15;
/// A valley counts for little more once it has cut a border's cost to this share of its length.
const DEEP_ENOUGH: f64 = 0.25;
/// Added to a border's length, so that a speck of noise is no part.
const SLACK: f64 = 0.01;

/// Of a set of cells.
#[derive(Clone, Copy, Default)]
struct Figures {
    area: f64,
    cost: f64,
    length: f64,
    /// The value of the field whose level set it began as.
    level: f64,
}

impl Figures {
    /// Adds a cell to those that are marked `INSIDE`.
    fn add(&mut self, graph: &Graph, marks: &mut [u8], node: usize, value: f64) {
        self.level = value;
        marks[node] |= INSIDE;
        self.area += f64::from(graph.areas[node]);
        for link in graph.links_of(node) {
            let sign = if marks[link.to as usize] & INSIDE == 0 { 1.0 } else { -1.0 };
            self.cost += sign * f64::from(link.cost);
            self.length += sign * f64::from(link.length);
        }
    }

    /// Low for a border that lies in valleys and is short for its area, round a small share of the `total` area that
    /// nothing divides from the seeds.
    fn score(&self, total: f64, for_area: f64) -> f64 {
        (self.length + SLACK).ln() + FOR_VALLEY * (self.cost / self.length + DEEP_ENOUGH).ln()
            - for_area * self.area.ln()
            + FOR_SHARE * self.area / total
            - FOR_LEVEL * self.level.ln()
    }
}

/// Marks the part of a connected graph. One that `is_loose` is taken whole, unless it has an `EXCLUDE`.
pub async fn choose(pace: &Pace, graph: &Graph, seeds: &[u8], is_loose: bool) -> Result<Vec<u8>> {
    let (count, has_exclude) = (graph.count(), seeds.contains(&EXCLUDE));
    let whole = memory::collected(seeds.iter().map(|seed| seed | INSIDE))?;
    if is_loose && !has_exclude {
        return Ok(whole);
    }
    let field = field(pace, graph, seeds).await?;
    pace.pause_for(count * 60).await;
    let order = memory::collected(order::ranked(count, &|at| order::float_key(-field[at]))?)?;
    let for_area = if has_exclude { FOR_AREA_IF_EXCLUDING } else { FOR_AREA };
    let total: f64 = graph.areas.iter().map(|&area| f64::from(area)).sum();

    let (mut marks, mut figures) = (memory::copied(seeds)?, Figures::default());
    let (mut candidates, mut next_size) = (Vec::<(usize, Figures)>::new(), 0.0);
    for (rank, &node) in order.iter().enumerate() {
        if seeds[node] == EXCLUDE || (figures.area > LARGEST * total && !candidates.is_empty()) {
            break;
        }
        figures.add(graph, &mut marks, node, field[node]);
        if order.get(rank + 1).is_some_and(|&next| seeds[next] == INCLUDE) {
            continue;
        }
        if figures.area >= next_size {
            next_size = figures.area * SIZE_STEP;
            candidates.try_push((rank, figures))?;
        } else if let Some(last) = candidates.last_mut()
            && figures.score(total, for_area) < last.1.score(total, for_area)
        {
            *last = (rank, figures);
        }
    }

    let mut best: Option<(Figures, Vec<u8>)> = None;
    let short_list = order::sorted(&candidates, &|(_, figures)| order::float_key(figures.score(total, for_area)))?;
    for &(last, rough) in short_list.iter().take(SHORT_LIST) {
        let (mut area, far) = (0.0, rough.level * FAR);
        for (rank, &node) in order.iter().enumerate() {
            area += f64::from(graph.areas[node]);
            let is_settled = if rank <= last { area < CORE * rough.area } else { field[node] < far };
            marks[node] = seeds[node] | if rank <= last { INSIDE } else { 0 } | if is_settled { SETTLED } else { 0 };
        }
        tighten(pace, graph, &mut marks, REACH, (PRESSURE * rough.cost / rough.area) as f32).await?;
        let (mut figures, mut added) = (Figures::default(), memory::copied(seeds)?);
        (0..count)
            .filter(|&node| marks[node] & INSIDE != 0)
            .for_each(|node| figures.add(graph, &mut added, node, rough.level));
        pace.spend(count * 4);
        // Pressure can push a border off the graph, which leaves none to judge.
        let has_border = marks.iter().any(|mark| mark & INSIDE == 0);
        if has_border
            && best.as_ref().is_none_or(|(best, _)| figures.score(total, for_area) < best.score(total, for_area))
        {
            best = Some((figures, memory::copied(&marks)?));
        }
    }
    Ok(best
        .filter(|(best, _)| has_exclude || best.cost < best.length * NO_VALLEY || best.length < NECK * best.area.sqrt())
        .map_or(whole, |(_, marks)| marks))
}
