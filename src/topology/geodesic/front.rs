//! The windows found so far: a list on each half-edge, and a queue of those that have yet to go on.

use std::collections::BinaryHeap;

use super::pages::Pages;
use super::window::Window;
use crate::error::Result;
use crate::memory::{self, TryGrow};
use crate::topology::HalfEdge;

/// A window narrower than this share of its edge is rounding.
pub const THIN: f64 = 1e-11;
/// Windows no further apart than this share of their edge are neighbours.
const ADJACENT: f64 = 1e-5;
/// Bounds that differ only in these bits go on in the order they came. Otherwise a window would run far ahead of its
/// neighbours where their bounds are nearly equal, as on a sphere, and never merge with them.
const BLUR: u32 = 0x1ff;
/// The most arrivals that memory grows for at once.
const AHEAD: u32 = 1 << 18;
const WAITING: u32 = u32::MAX;

/// A window into the triangle of its half-edge or, without width, a vertex where paths may bend. Number 0 is none.
#[derive(Clone, Copy, Default)]
pub struct Arrival {
    pub window: Window,
    pub edge: u32,
    /// The triangle that it came through.
    pub behind: u32,
    /// What it came from. After a merge, that is only one of several.
    pub parent: u32,
    pub next: u32,
    /// When it left the queue, after which it never changes.
    pub turn: u32,
    /// No path through it is shorter.
    pub bound: f32,
}

impl Arrival {
    pub fn edge(&self) -> HalfEdge {
        HalfEdge(self.edge)
    }

    pub fn is_bend(&self) -> bool {
        self.window.from == self.window.to
    }
}

#[derive(Default)]
pub struct Front {
    pub arrivals: Pages<Arrival>,
    /// The first arrival on each half-edge.
    pub heads: Pages<u32>,
    /// For the budget: how many arrivals were looked at.
    pub looks: usize,
    count: u32,
    turn: u32,
    /// A bound and an arrival's number, with all bits inverted: a third of the size of a `MinHeap`'s entry.
    queue: BinaryHeap<u64>,
    /// Parts of windows that were cut in two, until they are inserted.
    parts: Vec<Arrival>,
}

impl Front {
    /// Queues an arrival without listing it.
    pub fn push(&mut self, arrival: &Arrival) -> Result<u32> {
        self.count += 1;
        // Each growth of WebAssembly memory takes milliseconds, so it grows ahead, and not for each page.
        if self.count.is_power_of_two() || self.count.is_multiple_of(AHEAD) {
            memory::check_room_for(self.count.min(AHEAD) as usize * size_of::<Arrival>() * 3 / 2)?;
        }
        self.arrivals.set(self.count, Arrival { turn: WAITING, ..*arrival })?;
        self.enqueue(self.count, arrival.bound)?;
        Ok(self.count)
    }

    #[inline(never)]
    fn enqueue(&mut self, number: u32, bound: f32) -> Result<()> {
        self.queue.try_reserve(1).map_err(|_| memory::out_of_memory())?;
        self.queue.push(!(u64::from(bound.to_bits() & !BLUR) << 32 | u64::from(number)));
        Ok(())
    }

    /// The next that may give a path shorter than `limit`.
    pub fn pop(&mut self, limit: f64) -> Option<u32> {
        while let Some(entry) = self.queue.pop()
            && f64::from(f32::from_bits(!(entry >> 32) as u32)) < limit
        {
            let number = !entry as u32;
            let arrival = &mut self.arrivals[number];
            self.looks += 2;
            if arrival.turn == WAITING {
                self.turn += 1;
                arrival.turn = self.turn;
                return Some(number);
            }
        }
        None
    }

    /// Lists and queues as much of a window as is nearer than the others on its edge, which has this `length`.
    pub fn insert(&mut self, mut new: Arrival, length: f64, tolerance: f64) -> Result<()> {
        loop {
            if self.trim(&mut new, length * THIN)? && !self.merge(new, length * ADJACENT, tolerance)? {
                new.next = self.heads.get(new.edge);
                let number = self.push(&new)?;
                self.heads.set(new.edge, number)?;
            }
            let Some(part) = self.parts.pop() else { return Ok(()) };
            new = part;
        }
    }

    /// Where it overlaps another, the farther gives way. Returns whether any of it is left.
    fn trim(&mut self, new: &mut Arrival, thin: f64) -> Result<bool> {
        let (mut previous, mut number) = (0, self.heads.get(new.edge));
        while number != 0 && new.window.to - new.window.from > thin {
            let old = &mut self.arrivals[number];
            let mut from = new.window.from.max(old.window.from);
            self.looks += 1;
            // The lead changes hands at most twice.
            for _ in 0..3 {
                let to = new.window.to.min(old.window.to);
                if to - from <= thin {
                    break;
                }
                let (is_nearer, end) = new.window.compare(&old.window, from, to);
                let loser = if is_nearer { &mut *old } else { &mut *new };
                if end - from > thin
                    && (!is_nearer || loser.turn == WAITING)
                    && let Some(window) = loser.window.cut(from, end)
                {
                    self.parts.try_push(Arrival { window, ..*loser })?;
                }
                from = end;
                self.looks += 2;
            }
            let next = old.next;
            if old.window.to - old.window.from > thin {
                previous = number;
            } else {
                old.turn = 0;
                *(if previous == 0 { &mut self.heads[new.edge] } else { &mut self.arrivals[previous].next }) = next;
            }
            number = next;
        }
        Ok(new.window.to - new.window.from > thin)
    }

    /// Makes it part of the waiting neighbours that it fits. Returns whether there were any.
    fn merge(&mut self, mut new: Arrival, gap: f64, tolerance: f64) -> Result<bool> {
        let (mut host, mut number) = (0, self.heads.get(new.edge));
        while number != 0 {
            let old = &self.arrivals[number];
            let next = old.next;
            let [first, second] = if old.window.from < new.window.from { [old, &new] } else { [&new, old] };
            if old.turn == WAITING
                && old.behind == new.behind
                && (second.window.from - first.window.to).abs() <= gap
                && first.window.to < second.window.to
                && let Some(window) = first.window.merged(&second.window, tolerance)
            {
                // The way back finds windows in their lists, but a bend only as a parent.
                let parent = if self.arrivals[new.parent].is_bend() { new.parent } else { old.parent };
                let is_sooner = new.bound < old.bound;
                new = Arrival { window, parent, bound: if is_sooner { new.bound } else { old.bound }, ..*old };
                self.arrivals[number] = new;
                if is_sooner {
                    self.enqueue(number, new.bound)?;
                }
                if host != 0 {
                    let emptied = &mut self.arrivals[host];
                    (emptied.window.to, emptied.turn) = (emptied.window.from, 0);
                }
                host = number;
            }
            number = next;
        }
        Ok(host != 0)
    }
}
