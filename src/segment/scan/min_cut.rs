//! The cheapest cut between a source and a sink.

use super::graph::{NONE, filled, until};
use crate::error::Result;
use crate::memory::{self, TryGrow};
use crate::task::Pace;

/// Arcs come in pairs, so `arc ^ 1` runs the other way.
#[derive(Clone, Copy)]
struct Arc {
    to: u32,
    next: u32,
    room: i64,
}

pub struct Network {
    heads: Vec<u32>,
    arcs: Vec<Arc>,
    /// What each node has from the source, less what it may pass to the sink.
    pub excess: Vec<i64>,
}

impl Network {
    pub fn new(pace: &Pace, count: usize) -> Result<Self> {
        Ok(Self { heads: filled(pace, NONE, count)?, arcs: Vec::new(), excess: filled(pace, 0, count)? })
    }

    pub fn join(&mut self, a: u32, b: u32, room: i64) -> Result<()> {
        for (from, to) in [(a, b), (b, a)] {
            let next = std::mem::replace(&mut self.heads[from as usize], self.arcs.len() as u32);
            self.arcs.try_push(Arc { to, next, room })?;
        }
        Ok(())
    }

    /// `NONE` for each node on the source's side. Each round ranks the nodes by their steps to the sink, and pushes all
    /// excess down the ranks, until none that is left has a way there.
    pub async fn cut(&mut self, pace: &Pace) -> Result<Vec<u32>> {
        let Self { heads, arcs, excess } = self;
        let mut ranks = filled(pace, NONE, heads.len())?;
        let mut queue: Vec<u32> = memory::with_capacity(heads.len())?;
        loop {
            queue.clear();
            for (node, rank) in ranks.iter_mut().enumerate() {
                *rank = NONE;
                if excess[node] < 0 {
                    *rank = queue.len() as u32;
                    queue.push(node as u32);
                }
            }
            pace.spend(heads.len());
            let mut is_done = true;
            until(pace, 5, &mut |at| {
                let Some(&node) = queue.get(at) else { return Ok(false) };
                is_done &= excess[node as usize] <= 0;
                let mut arc = heads[node as usize] as usize;
                while let Some(&Arc { to, next, .. }) = arcs.get(arc) {
                    if ranks[to as usize] == NONE && arcs[arc ^ 1].room > 0 {
                        ranks[to as usize] = queue.len() as u32;
                        queue.push(to);
                    }
                    arc = next as usize;
                }
                Ok(true)
            })
            .await?;
            if is_done {
                return Ok(ranks);
            }
            until(pace, 2, &mut |_| {
                let Some(node) = queue.pop().map(|node| node as usize) else { return Ok(false) };
                let mut arc = heads[node] as usize;
                while excess[node] > 0
                    && let Some(&Arc { to, next, room }) = arcs.get(arc)
                {
                    if ranks[to as usize] < ranks[node] {
                        let flow = room.min(excess[node]);
                        arcs[arc].room -= flow;
                        arcs[arc ^ 1].room += flow;
                        excess[node] -= flow;
                        excess[to as usize] += flow;
                    }
                    arc = next as usize;
                }
                Ok(true)
            })
            .await?;
        }
    }
}
