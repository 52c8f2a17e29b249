//! Many short lists in one array, and marks that need no clearing.

use crate::error::Result;
use crate::memory::{self, TryGrow};

/// Items are pushed to the open list, until `close` begins the next.
pub struct Lists<T> {
    pub items: Vec<T>,
    ends: Vec<u32>,
}

impl<T> Default for Lists<T> {
    fn default() -> Self {
        Self { items: Vec::new(), ends: Vec::new() }
    }
}

impl<T> Lists<T> {
    pub fn close(&mut self) -> Result<()> {
        self.ends.try_push(self.items.len() as u32)
    }

    /// Of the closed lists.
    pub fn count(&self) -> usize {
        self.ends.len()
    }

    #[inline]
    fn start(&self, list: usize) -> usize {
        self.ends.get(list.wrapping_sub(1)).map_or(0, |&end| end as usize)
    }

    pub fn open(&self) -> &[T] {
        &self.items[self.start(self.count())..]
    }

    #[inline]
    pub fn of(&self, list: u32) -> &[T] {
        &self.items[self.start(list as usize)..self.ends[list as usize] as usize]
    }
}

pub struct Marks {
    versions: Vec<u32>,
    now: u32,
}

impl Marks {
    pub fn new(count: usize) -> Result<Self> {
        Ok(Self { versions: memory::zeroed(count)?, now: 1 })
    }

    pub fn clear(&mut self) {
        self.now += 1;
    }

    #[inline]
    pub fn has(&self, index: u32) -> bool {
        self.versions[index as usize] == self.now
    }

    /// Returns whether it is new.
    #[inline]
    pub fn insert(&mut self, index: u32) -> bool {
        std::mem::replace(&mut self.versions[index as usize], self.now) != self.now
    }
}

/// A partition of the numbers below some count into connected groups, which are numbered by their lowest members.
pub struct Components {
    pub of: Vec<u32>,
    pub members: Lists<u32>,
    next_seed: u32,
    reached: usize,
}

impl Components {
    const NONE: u32 = u32::MAX;

    pub fn new(count: usize) -> Result<Self> {
        let members = Lists { items: memory::with_capacity(count)?, ends: Vec::new() };
        Ok(Self { of: memory::filled(Self::NONE, count)?, members, next_seed: 0, reached: 0 })
    }

    /// A member of the open group whose neighbours have not been tried, and whether it is the first. None at the end.
    pub fn next(&mut self) -> Result<Option<(u32, bool)>> {
        let is_first = self.reached == self.members.items.len();
        if is_first {
            if !self.members.open().is_empty() {
                self.members.close()?;
            }
            while self.next_seed < self.of.len() as u32 && self.has(self.next_seed) {
                self.next_seed += 1;
            }
            if self.next_seed == self.of.len() as u32 {
                return Ok(None);
            }
            self.join(self.next_seed);
        }
        self.reached += 1;
        Ok(Some((self.members.items[self.reached - 1], is_first)))
    }

    #[inline]
    pub fn has(&self, index: u32) -> bool {
        self.of[index as usize] != Self::NONE
    }

    /// Adds one that is in no group yet to the open one.
    #[inline]
    pub fn join(&mut self, index: u32) {
        self.of[index as usize] = self.members.count() as u32;
        self.members.items.push(index);
    }
}
