//! Collects named triangle ranges, each of which lasts until the next begins, and says which of them make a part.
//!
//! An object, such as an OBJ's `o` or an STL's solid, is a part with all the groups in it. Where a file has only one,
//! that would be the whole mesh, so the groups of each name are a part instead, as are those outside any object.

use std::collections::HashMap;

use super::text;
use crate::error::Result;
use crate::memory::{self, TryGrow};
use crate::mesh::Group;

#[derive(Default)]
pub struct Groups<'a> {
    finished: Vec<Group>,
    /// For each of those, its name and its object's as they are written, and how many objects had begun.
    places: Vec<([&'a [u8]; 2], usize)>,
    object_name: &'a [u8],
    name: Option<&'a [u8]>,
    start: usize,
    objects: usize,
}

impl<'a> Groups<'a> {
    /// As `begin_group`, for another object.
    pub fn begin(&mut self, name: Option<&'a [u8]>, triangle: usize) -> Result<()> {
        self.begin_group(name, triangle)?;
        self.objects += 1;
        self.object_name = name.unwrap_or_default();
        Ok(())
    }

    /// Ends the current range, which is dropped if empty. Without a name, what follows belongs to no range.
    pub fn begin_group(&mut self, name: Option<&'a [u8]>, triangle: usize) -> Result<()> {
        if let Some(name) = self.name.filter(|_| triangle > self.start) {
            let (start, count) = (self.start as u32, (triangle - self.start) as u32);
            self.finished.try_push(Group { name: text::name(name)?, start, count, ..Group::default() })?;
            self.places.try_push(([name, self.object_name], self.objects))?;
        }
        (self.name, self.start) = (name, triangle);
        Ok(())
    }

    pub fn finish(mut self, triangles: usize) -> Result<Vec<Group>> {
        self.begin_group(None, triangles)?;
        let last = self.places.last().map_or(0, |place| place.1);
        let has_several = self.places.iter().any(|&(_, object)| object != 0 && object != last);
        let (mut by_name, mut current) = (HashMap::<&[u8], u32>::new(), (0, 0));
        for ((index, group), ([name, object_name], object)) in (0..).zip(&mut self.finished).zip(self.places) {
            current = if current.0 == object { current } else { (object, index) };
            group.part = if has_several && object != 0 {
                if current.1 == index && object_name != name {
                    group.part_name = text::name(object_name)?;
                }
                current.1
            } else {
                by_name.try_reserve(1).map_err(|_| memory::out_of_memory())?;
                *by_name.entry(name).or_insert(index)
            };
        }
        Ok(self.finished)
    }
}
