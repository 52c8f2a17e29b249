//! One object's painted triangles in a buffer. They lie in no order, so that a change moves no others.

use std::ops::Range;

use super::drawn::DrawnMesh;
use super::stream::placed_vertex;
use crate::error::Result;
use crate::memory::{self, TryGrow};

/// Stands in `held` for a triangle that must be written again.
const VOID: u32 = u32::MAX;
/// Writing so many triangles again costs less than going round them.
const WIDEST_GAP: usize = 4;

/// How a triangle is written.
#[derive(Clone, Copy, PartialEq)]
pub struct Encoding {
    /// Three positions, each with the record. Otherwise three indices.
    pub has_corners: bool,
    /// The record, or what is added to each index.
    pub base: u32,
    /// Changes whenever the shape does in a way that matters here.
    pub version: u32,
}

impl Encoding {
    pub fn words(self) -> usize {
        if self.has_corners { 12 } else { 3 }
    }
}

pub struct Patch {
    pub object: u32,
    pub slot: usize,
    /// Its part of the buffer, in triangles. What it does not use of that is zero.
    pub start: usize,
    pub room: usize,
    pub held: Vec<u32>,
    pub encoding: Encoding,
}

impl Patch {
    pub fn encode_as(&mut self, encoding: Encoding) -> bool {
        let differs = std::mem::replace(&mut self.encoding, encoding) != encoding;
        if differs {
            self.held.fill(VOID);
        }
        differs
    }

    /// Adds to `stale` the places from `count` on, which are to be zeros: triangles without area.
    pub fn truncate(&mut self, count: usize, stale: &mut Vec<Range<u32>>) -> Result<()> {
        self.mark(count..self.held.len(), stale)?;
        self.held.truncate(count);
        Ok(())
    }

    /// `wanted` is ascending, not empty, and fits the room. Adds the places that have changed to `stale`.
    pub fn update(&mut self, wanted: &[u32], stale: &mut Vec<Range<u32>>) -> Result<()> {
        self.truncate(wanted.len(), stale)?;
        let kept = self.held.len();
        self.held.make_room(wanted.len() - kept)?;
        if kept == 0 {
            self.held.extend_from_slice(wanted);
            return self.mark(0..wanted.len(), stale);
        }
        self.held.resize(wanted.len(), VOID);

        let bit_of = |triangle: u32| ((triangle / 32).wrapping_sub(wanted[0] / 32) as usize, 1 << (triangle % 32));
        let mut missing = memory::zeroed::<u32>(bit_of(wanted[wanted.len() - 1]).0 + 1)?;
        for (word, bit) in wanted.iter().map(|&triangle| bit_of(triangle)) {
            missing[word] |= bit;
        }
        for triangle in &mut self.held[..kept] {
            let (word, bit) = bit_of(*triangle);
            match missing.get_mut(word).filter(|word| **word & bit != 0) {
                Some(word) => *word ^= bit,
                None => *triangle = VOID,
            }
        }
        let (mut place, mut run) = (0, 0..0);
        for &triangle in wanted.iter().filter(|&&triangle| missing[bit_of(triangle).0] & bit_of(triangle).1 != 0) {
            while self.held[place] != VOID {
                place += 1;
            }
            if place > run.end + WIDEST_GAP || run.is_empty() {
                self.mark(std::mem::replace(&mut run, place..place), stale)?;
            }
            (self.held[place], run.end) = (triangle, place + 1);
        }
        self.mark(run, stale)
    }

    fn mark(&self, places: Range<usize>, stale: &mut Vec<Range<u32>>) -> Result<()> {
        if places.is_empty() {
            return Ok(());
        }
        stale.try_push((self.start + places.start) as u32..(self.start + places.end) as u32)
    }

    /// Fills in what it has of the buffer's places from `first` on, for which `words` are zeros.
    pub fn encode(&self, drawn: DrawnMesh, first: usize, words: &mut [u32]) {
        let (Encoding { has_corners, base, .. }, count) = (self.encoding, self.encoding.words());
        let held = self.held.get(first.saturating_sub(self.start)..).unwrap_or_default();
        for (words, &triangle) in words[self.start.saturating_sub(first) * count..].chunks_exact_mut(count).zip(held) {
            for (corner, vertex) in drawn.vertices_of(triangle).into_iter().enumerate() {
                if has_corners {
                    words.as_chunks_mut().0[corner] = placed_vertex(drawn.mesh, drawn.source_of(vertex), base);
                } else {
                    words[corner] = base + vertex;
                }
            }
        }
    }
}
