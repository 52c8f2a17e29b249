//! One object's painted triangles in a buffer. They lie in no order, so that a change moves no others.

use super::drawn::DrawnMesh;
use super::stream::placed_vertex;
use super::writer::Writer;
use crate::error::Result;
use crate::memory::{self, TryGrow};

/// Stands in `held` for a triangle that must be written again.
const VOID: u32 = u32::MAX;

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

    /// Writes zeros from one place on, which make triangles without area.
    pub fn truncate(&mut self, count: usize, writer: &mut Writer) -> Result<()> {
        let words = self.encoding.words();
        for place in count..self.held.len() {
            writer.at((self.start + place) * words, words)?;
        }
        self.held.truncate(count);
        Ok(())
    }

    /// `wanted` is ascending, and fits the room.
    pub fn update(&mut self, wanted: &[u32], mesh: DrawnMesh, writer: &mut Writer) -> Result<()> {
        self.truncate(wanted.len(), writer)?;
        self.held.make_room(wanted.len() - self.held.len())?;
        self.held.resize(wanted.len(), VOID);

        let (mut is_held, mut vacant, mut next) = (memory::zeroed::<bool>(wanted.len())?, Vec::new(), 0);
        for (place, triangle) in self.held.iter().enumerate() {
            let found = match wanted.get(next) {
                Some(guess) if guess == triangle => Some(next),
                _ if *triangle == VOID => None,
                _ => wanted.binary_search(triangle).ok(),
            };
            match found {
                Some(at) => (is_held[at], next) = (true, at + 1),
                None => vacant.try_push(place)?,
            }
        }

        // Writing a few triangles again costs less than another call.
        let widest_gap = if vacant.len() > 1024 { 256 } else { 4 };
        let (mut missing, mut written) = (0, None);
        for place in vacant {
            while is_held[missing] {
                missing += 1;
            }
            (self.held[place], missing) = (wanted[missing], missing + 1);
            for place in written.filter(|&written| place - written <= widest_gap).unwrap_or(place)..place + 1 {
                self.write(place, mesh, writer)?;
            }
            written = Some(place + 1);
        }
        Ok(())
    }

    fn write(&self, place: usize, drawn: DrawnMesh, writer: &mut Writer) -> Result<()> {
        let (Encoding { has_corners, base, .. }, count) = (self.encoding, self.encoding.words());
        let words = writer.at((self.start + place) * count, count)?;
        for (corner, vertex) in drawn.vertices_of(self.held[place]).into_iter().enumerate() {
            if has_corners {
                words.as_chunks_mut().0[corner] = placed_vertex(drawn.mesh, drawn.source_of(vertex), base);
            } else {
                words[corner] = base + vertex;
            }
        }
        Ok(())
    }
}
