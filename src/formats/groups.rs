//! Collects named triangle ranges, each of which lasts until the next begins.

use super::text;
use crate::error::Result;
use crate::memory::TryGrow;
use crate::mesh::Group;

#[derive(Default)]
pub struct Groups<'a> {
    finished: Vec<Group>,
    name: Option<&'a [u8]>,
    start: usize,
}

impl<'a> Groups<'a> {
    /// Ends the current range, which is dropped if empty. Without a name, what follows belongs to no range.
    pub fn begin(&mut self, name: Option<&'a [u8]>, triangle: usize) -> Result<()> {
        if let Some(name) = self.name.filter(|_| triangle > self.start) {
            let (start, count) = (self.start as u32, (triangle - self.start) as u32);
            self.finished.try_push(Group { name: text::name(name)?, start, count })?;
        }
        (self.name, self.start) = (name, triangle);
        Ok(())
    }

    pub fn finish(mut self, triangles: usize) -> Result<Vec<Group>> {
        self.begin(None, triangles)?;
        Ok(self.finished)
    }
}
