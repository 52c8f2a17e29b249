//! An array whose memory follows what is written to it, and which never moves in bulk.

use std::ops::{Index, IndexMut};

use crate::error::Result;
use crate::memory::{self, TryGrow};

const PAGE: usize = 1024;

#[derive(Default)]
pub struct Pages<T>(Vec<Vec<T>>);

impl<T: Copy + Default> Pages<T> {
    /// The default where nothing was written.
    #[inline]
    pub fn get(&self, index: u32) -> T {
        let page = self.0.get(index as usize / PAGE);
        page.and_then(|page| page.get(index as usize % PAGE)).copied().unwrap_or_default()
    }

    #[inline]
    pub fn set(&mut self, index: u32, value: T) -> Result<()> {
        if self.0.get(index as usize / PAGE).is_none_or(Vec::is_empty) {
            self.add_page(index as usize / PAGE)?;
        }
        self[index] = value;
        Ok(())
    }

    #[cold]
    #[inline(never)]
    fn add_page(&mut self, page: usize) -> Result<()> {
        while self.0.len() <= page {
            self.0.try_push(Vec::new())?;
        }
        self.0[page] = memory::filled(T::default(), PAGE)?;
        Ok(())
    }
}

/// For what has been set.
impl<T> Index<u32> for Pages<T> {
    type Output = T;

    #[inline]
    fn index(&self, index: u32) -> &T {
        &self.0[index as usize / PAGE][index as usize % PAGE]
    }
}

impl<T> IndexMut<u32> for Pages<T> {
    #[inline]
    fn index_mut(&mut self, index: u32) -> &mut T {
        &mut self.0[index as usize / PAGE][index as usize % PAGE]
    }
}
