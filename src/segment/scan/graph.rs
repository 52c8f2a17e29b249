//! A surface as a graph of triangles or of groups of them, and how it is made coarser.

use std::ops::Range;

use crate::error::Result;
use crate::memory::{self, TryGrow};
use crate::task::Pace;
use crate::work::BATCH;

pub const NONE: u32 = u32::MAX;

/// No node is matched across a border that is cheaper, for its length, than this share of its mean.
const WEAKEST: f32 = 0.7;

// The marks of a node.
pub const INCLUDE: u8 = 1;
pub const EXCLUDE: u8 = 2;
pub const SEED: u8 = INCLUDE | EXCLUDE;
pub const HIDDEN: u8 = 4;
pub const INSIDE: u8 = 8;
/// So far from the chosen border that it stays on its side.
pub const SETTLED: u8 = 16;
/// Left out of the coarser graphs, so its side is open however far it is from the border.
pub const UNDECIDED: u8 = 32;

/// The border with a neighbour, which has the same link back.
#[derive(Clone, Copy)]
pub struct Link {
    pub to: u32,
    pub length: f32,
    /// The length, discounted where it is concave.
    pub cost: f32,
}

/// Each connected piece is scaled to an area of 1.
#[derive(Default)]
pub struct Graph {
    pub areas: Vec<f32>,
    /// Where each node's links start, and where the last one's end.
    pub starts: Vec<u32>,
    pub links: Vec<Link>,
}

/// A graph whose nodes are groups of a finer one's.
#[derive(Default)]
pub struct Level {
    pub graph: Graph,
    /// For each finer node. `NONE` where it was not reached.
    pub group_of: Vec<u32>,
    /// A member of each group.
    pub firsts: Vec<u32>,
    pub marks: Vec<u8>,
    /// The groups of a connected piece are numbered together, and end here.
    pub piece_ends: Vec<u32>,
}

/// Calls `work` with 0, 1, 2 and so on, until it returns false. Each call costs `price`.
pub async fn until(pace: &Pace, price: usize, work: &mut dyn FnMut(usize) -> Result<bool>) -> Result<()> {
    pace.repeat(&mut |batch| {
        for at in batch * BATCH..(batch + 1) * BATCH {
            if !work(at)? {
                pace.spend(at % BATCH * price);
                return Ok(None);
            }
        }
        Ok(Some(BATCH * price))
    })
    .await
}

/// As `memory::filled`, and paid for.
pub fn filled<T: Clone>(pace: &Pace, value: T, count: usize) -> Result<Vec<T>> {
    pace.spend(count * size_of::<T>() / 8);
    memory::filled(value, count)
}

impl Graph {
    pub fn count(&self) -> usize {
        self.areas.len()
    }

    #[inline(always)]
    pub fn links_of(&self, node: usize) -> &[Link] {
        &self.links[self.starts[node] as usize..self.starts[node + 1] as usize]
    }

    /// A copy of some nodes that have no link to any other.
    pub fn piece(&self, nodes: Range<usize>) -> Result<Self> {
        let (first, end) = (self.starts[nodes.start], self.starts[nodes.end]);
        let links = self.links[first as usize..end as usize].iter();
        Ok(Self {
            links: memory::collected(links.map(|link| Link { to: link.to - nodes.start as u32, ..*link }))?,
            starts: memory::collected(self.starts[nodes.start..=nodes.end].iter().map(|start| start - first))?,
            areas: memory::copied(&self.areas[nodes])?,
        })
    }

    /// A label for each node, which it shares with about two neighbours. Groups stay compact and below `most_area`, and
    /// join across costly borders, so that valleys stay between them.
    pub async fn matched(&self, pace: &Pace, most_area: f32) -> Result<Vec<u32>> {
        let mut labels = filled(pace, NONE, self.count())?;
        let mut areas = filled(pace, 0.0, self.count())?;
        until(pace, 10, &mut |node| {
            let Some(&label) = labels.get(node) else { return Ok(false) };
            if label == NONE {
                let own = self.areas[node];
                let (mut best, mut mate, mut area) = (0.0, node, own);
                let links = self.links_of(node);
                let (cost, length) =
                    links.iter().fold((0.0, 0.0), |sum, link| (sum.0 + link.cost, sum.1 + link.length));
                for link in links.iter().filter(|link| link.cost * length >= WEAKEST * cost * link.length) {
                    let other = link.to as usize;
                    let joint = own + areas.get(labels[other] as usize).unwrap_or(&self.areas[other]);
                    let bond = link.cost * link.cost / (link.length * joint);
                    if joint <= most_area && bond > best {
                        (best, mate, area) = (bond, other, joint);
                    }
                }
                let label = if labels[mate] == NONE { node as u32 } else { labels[mate] };
                (labels[node], labels[mate], areas[label as usize]) = (label, label, area);
            }
            Ok(true)
        })
        .await?;
        Ok(labels)
    }

    /// Groups the connected nodes that share a label, but never an `INCLUDE` with an `EXCLUDE`. With marks, it has only
    /// what can be reached from an `INCLUDE` without passing anything `HIDDEN`.
    pub async fn grouped(&self, pace: &Pace, labels: &[u32], marks: &[u8]) -> Result<Level> {
        let mut level = Level { group_of: filled(pace, NONE, self.count())?, ..Level::default() };
        let mut members: Vec<u32> = memory::with_capacity(self.count())?;
        // For each group, the latest link to it.
        let mut latest = Vec::new();
        let (mut root, mut done) = (0, 0);
        let mark = |node: usize| marks.get(node).copied().unwrap_or(0);
        let gather = |first: usize, level: &mut Level, members: &mut Vec<u32>| {
            let (group, mut at, mut seeds) = (level.firsts.len() as u32, members.len(), mark(first) & SEED);
            level.group_of[first] = group;
            members.push(first as u32);
            while let Some(&member) = members.get(at) {
                for link in self.links_of(member as usize) {
                    let other = link.to as usize;
                    if labels[other] == labels[first] && level.group_of[other] == NONE && seeds | mark(other) < SEED {
                        (level.group_of[other], seeds) = (group, seeds | mark(other));
                        members.push(link.to);
                    }
                }
                at += 1;
            }
            level.marks.try_push(seeds)?;
            level.firsts.try_push(first as u32)
        };
        level.graph.links = memory::with_capacity(if marks.is_empty() { self.links.len() * 2 / 3 } else { 0 })?;
        until(pace, 32, &mut |_| {
            let Some(&member) = members.get(done) else {
                if level.firsts.len() as u32 > level.piece_ends.last().copied().unwrap_or(0) {
                    level.piece_ends.try_push(level.firsts.len() as u32)?;
                }
                let is_root = |&at: &usize| level.group_of[at] == NONE && (marks.is_empty() || marks[at] == INCLUDE);
                let end = self.count().min(root + 32);
                root = (root..end).find(is_root).unwrap_or(end);
                if root < end {
                    gather(root, &mut level, &mut members)?;
                }
                return Ok(root < self.count());
            };
            done += 1;
            let group = level.group_of[member as usize];
            if group as usize == level.graph.count() {
                level.graph.areas.try_push(0.0)?;
                level.graph.starts.try_push(level.graph.links.len() as u32)?;
            }
            level.graph.areas[group as usize] += self.areas[member as usize];
            let start = level.graph.starts[group as usize];
            for link in self.links_of(member as usize) {
                let other = link.to as usize;
                if level.group_of[other] == NONE && mark(other) != HIDDEN {
                    gather(other, &mut level, &mut members)?;
                }
                let (to, links) = (level.group_of[other], &mut level.graph.links);
                if to != group && to != NONE {
                    while latest.len() <= to as usize {
                        latest.try_push(NONE)?;
                    }
                    let at = &mut latest[to as usize];
                    if let Some(joint) = links.get_mut(*at as usize).filter(|_| *at >= start) {
                        joint.length += link.length;
                        joint.cost += link.cost;
                    } else {
                        *at = links.len() as u32;
                        links.try_push(Link { to, ..*link })?;
                    }
                }
            }
            Ok(true)
        })
        .await?;
        level.graph.starts.try_push(level.graph.links.len() as u32)?;
        Ok(level)
    }
}
