//! Gathers writes that follow each other in a buffer into few calls.

use super::gl::Buffer;
use crate::error::Result;
use crate::memory::TryGrow;

const WORDS_PER_CALL: usize = 1 << 18;

/// Counts in words of four bytes. Call `flush` at the end.
pub struct Writer<'a> {
    buffer: &'a Buffer,
    start: usize,
    words: Vec<u32>,
}

impl<'a> Writer<'a> {
    pub fn new(buffer: &'a Buffer) -> Self {
        Self { buffer, start: 0, words: Vec::new() }
    }

    /// Zeroed words, to be filled with what goes at an offset.
    pub fn at(&mut self, offset: usize, count: usize) -> Result<&mut [u32]> {
        if offset != self.start + self.words.len() || self.words.len() >= WORDS_PER_CALL {
            self.flush();
            self.start = offset;
        }
        let gathered = self.words.len();
        self.words.make_room(count)?;
        self.words.resize(gathered + count, 0);
        Ok(&mut self.words[gathered..])
    }

    /// Many words go up from where they lie.
    pub fn copy(&mut self, offset: usize, words: &[u32]) -> Result<()> {
        if words.len() < WORDS_PER_CALL {
            self.at(offset, words.len())?.copy_from_slice(words);
        } else {
            self.flush();
            self.buffer.write(offset * 4, bytemuck::cast_slice(words));
        }
        Ok(())
    }

    pub fn flush(&mut self) {
        if !self.words.is_empty() {
            self.buffer.write(self.start * 4, bytemuck::cast_slice(&self.words));
            self.words.clear();
        }
    }
}
