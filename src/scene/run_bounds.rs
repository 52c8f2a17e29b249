//! The box around all that is drawn, kept by runs of slots so that one object's move does not look at the others.

use std::cell::Cell;

use super::Object;
use crate::error::Result;
use crate::geom::Bounds;
use crate::memory::TryGrow;

const RUN: usize = 128;

/// A run's box is None from a change until it is next asked for.
#[derive(Default)]
pub struct RunBounds(Vec<Cell<Option<Bounds>>>);

impl RunBounds {
    pub fn reserve(&mut self, object_count: usize) -> Result<()> {
        while self.0.len() * RUN < object_count {
            self.0.try_push(Cell::new(None))?;
        }
        Ok(())
    }

    pub fn forget(&self, slot: usize) {
        self.0[slot / RUN].set(None);
    }

    pub fn forget_all(&self) {
        self.0.iter().for_each(|run| run.set(None));
    }

    pub fn around(&self, objects: &[Object]) -> Bounds {
        let mut all = Bounds::EMPTY;
        for (known, run) in self.0.iter().zip(objects.chunks(RUN)) {
            let bounds = known.get().unwrap_or_else(|| {
                let mut bounds = Bounds::EMPTY;
                run.iter().filter(|object| object.is_drawn()).for_each(|object| bounds.merge(&object.bounds));
                known.set(Some(bounds));
                bounds
            });
            all.merge(&bounds);
        }
        all
    }
}
