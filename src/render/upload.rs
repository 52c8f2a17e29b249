//! Brings one stream of one mesh up to date on the GPU. A large one goes up over several frames.

use std::ops::Range;

use super::stream::{MeshCopy, Stream};
use super::upload_budget::UploadBudget;
use super::writer::Writer;
use crate::error::Result;

const ITEMS_PER_SLICE: usize = 3 << 15;
/// New values of an attribute go up in runs of this many vertices.
const VERTICES_PER_RUN: usize = 3 << 10;

/// What the GPU has of a stream.
#[derive(Clone, Copy, Default)]
pub struct Upload {
    version: u32,
    /// How many items. `WHOLE` once all have been there.
    done: u32,
}

const WHOLE: u32 = u32::MAX;
const NO_VERSION: u32 = u32::MAX;

impl Upload {
    /// For a new buffer. What was on the screen goes into it at once.
    pub fn anew(was_shown: bool) -> Self {
        Self { version: NO_VERSION, done: if was_shown { WHOLE } else { 0 } }
    }

    pub fn is_whole(self) -> bool {
        self.done == WHOLE
    }

    /// `items` is the mesh's part of the writer's buffer. Returns whether the last of them has arrived just now.
    pub fn advance(
        &mut self,
        stream: Stream,
        copy: MeshCopy,
        items: Range<usize>,
        writer: &mut Writer,
        budget: &mut UploadBudget,
    ) -> Result<bool> {
        let since = std::mem::replace(&mut self.version, stream.version(copy).min(NO_VERSION - 1));
        let (was_whole, is_outdated, total) = (self.is_whole(), since != self.version, items.len());
        if was_whole && !is_outdated {
            return Ok(false);
        }
        let (drawn, stored, attribute) = (copy.drawn, stream.as_stored(copy), stream.attribute(copy.drawn));
        let words = stream.words(attribute);
        let mut write = |first: usize, end: usize| -> Result<usize> {
            let (offset, count) = ((items.start + first) * words, (end - first) * words);
            match stored {
                Some(stored) => writer.copy(offset, &stored[first * words..end * words])?,
                None => stream.encode(copy, first, writer.at(offset, count)?)?,
            }
            // Encoding costs more than copying, and each mesh lies somewhere else in memory.
            Ok(count * if stored.is_some() { 4 } else { 8 } + 64)
        };

        let mut done = total.min(self.done as usize);
        match attribute.filter(|_| since != NO_VERSION) {
            _ if !is_outdated => {}
            Some(attribute) => {
                for first in (0..done).step_by(VERTICES_PER_RUN) {
                    let end = done.min(first + VERTICES_PER_RUN);
                    if drawn.shape.attribute_log().has_changed(
                        since,
                        attribute,
                        drawn.elements_of(attribute, first..end),
                    ) {
                        write(first, end)?;
                    }
                }
            }
            None => done = 0,
        }
        // A change to what is on the screen goes up at once: the picture must not flicker, nor lag behind the picks.
        // It takes one call where it can, since a GPU that is still reading the buffer may copy it for each.
        let slice = if was_whole && stored.is_some() { total } else { ITEMS_PER_SLICE };
        while done < total && (was_whole || budget.bytes_left > 0) {
            let end = total.min(done + slice);
            budget.spend(write(done, end)?);
            done = end;
        }
        self.done = if done == total { WHOLE } else { done as u32 };
        budget.changed |= was_whole;
        budget.unfinished |= done < total;
        Ok(done == total && !was_whole)
    }
}
