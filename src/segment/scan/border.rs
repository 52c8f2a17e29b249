//! Moves a part's border to the cheapest place nearby, and clears its islands.

use super::graph::{EXCLUDE, Graph, HIDDEN, INCLUDE, INSIDE, NONE, SEED, UNDECIDED, filled, until};
use super::min_cut::Network;
use crate::error::Result;
use crate::memory::{self, TryGrow};
use crate::task::Pace;

/// Costs are counted in whole steps, so that flows add up exactly.
const STEPS: f32 = 1e9;
/// A hole with less than this share of the part's area is filled.
const HOLE: f32 = 0.1;

/// Only nodes within `reach` steps of the border change sides. Each unit of area inside is worth `pressure` in cost.
pub async fn tighten(pace: &Pace, graph: &Graph, marks: &mut [u8], reach: usize, pressure: f32) -> Result<()> {
    let mut places = filled(pace, NONE, graph.count())?;
    let mut band: Vec<u32> = Vec::new();
    let mut enter = |node: usize, band: &mut Vec<u32>| {
        if places[node] == NONE && marks[node] & !(INSIDE | UNDECIDED) == 0 {
            places[node] = band.len() as u32;
            band.try_push(node as u32)?;
        }
        Ok(())
    };
    until(pace, 2, &mut |node| {
        let Some(mark) = marks.get(node) else { return Ok(false) };
        if mark & INSIDE != 0 {
            for link in graph.links_of(node) {
                if marks[link.to as usize] & (INSIDE | HIDDEN) == 0 {
                    enter(node, &mut band)?;
                    enter(link.to as usize, &mut band)?;
                }
            }
        }
        Ok(true)
    })
    .await?;
    let (mut ring, mut ring_end) = (1, band.len());
    until(pace, 6, &mut |at| {
        if at == ring_end {
            (ring, ring_end) = (ring + 1, band.len());
        }
        if at == band.len() {
            return Ok(false);
        }
        for link in graph.links_of(band[at] as usize) {
            if ring < reach || marks[link.to as usize] == UNDECIDED {
                enter(link.to as usize, &mut band)?;
            }
        }
        Ok(true)
    })
    .await?;
    let mut network = Network::new(pace, band.len())?;
    until(pace, 16, &mut |at| {
        let Some(&node) = band.get(at) else { return Ok(false) };
        network.excess[at] = (graph.areas[node as usize] * pressure * STEPS) as i64;
        for link in graph.links_of(node as usize) {
            let (place, mark) = (places[link.to as usize], marks[link.to as usize]);
            let room = (link.cost * STEPS) as i64 + 1;
            if place < at as u32 {
                network.join(at as u32, place, room)?;
            } else if place == NONE && mark & HIDDEN == 0 {
                network.excess[at] += if mark & INSIDE == 0 { -room } else { room };
            }
        }
        Ok(true)
    })
    .await?;
    for (&node, rank) in band.iter().zip(network.cut(pace).await?) {
        marks[node as usize] = if rank == NONE { INSIDE } else { 0 };
    }
    Ok(())
}

/// Drops what is inside and apart from every `INCLUDE`, and fills the small holes that have no `EXCLUDE`.
/// `sides` is `INSIDE` for the first, followed by 0 for the second.
pub async fn clear_islands(pace: &Pace, graph: &Graph, marks: &mut [u8], sides: &[u8]) -> Result<()> {
    let mut is_seen = filled(pace, false, graph.count())?;
    let mut region: Vec<u32> = memory::with_capacity(graph.count())?;
    let mut part_area = 0.0;
    for &side in sides {
        let (mut root, mut done, mut area, mut seeds) = (0, 0, 0.0, 0);
        until(pace, 10, &mut |_| {
            let is_new = |node: usize, is_seen: &[bool]| !is_seen[node] && marks[node] & (INSIDE | HIDDEN) == side;
            if let Some(&node) = region.get(done) {
                (done, area, seeds) =
                    (done + 1, area + graph.areas[node as usize], seeds | marks[node as usize] & SEED);
                for link in graph.links_of(node as usize) {
                    if is_new(link.to as usize, &is_seen) {
                        is_seen[link.to as usize] = true;
                        region.push(link.to);
                    }
                }
                return Ok(true);
            }
            let end = graph.count().min(root + 16);
            root = (root..end).find(|&node| is_new(node, &is_seen)).unwrap_or(end);
            if seeds & INCLUDE != 0 {
                part_area += area;
            } else if side == INSIDE || (seeds & EXCLUDE == 0 && area < HOLE * part_area) {
                for &node in &region {
                    (marks[node as usize], is_seen[node as usize]) = (side ^ INSIDE, side == 0);
                }
            }
            region.clear();
            (done, area, seeds) = (0, 0.0, 0);
            if root < end {
                is_seen[root] = true;
                region.push(root as u32);
            }
            Ok(root < graph.count())
        })
        .await?;
    }
    Ok(())
}
