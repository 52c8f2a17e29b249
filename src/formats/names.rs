//! Numbers names in the order in which they first come.

use std::collections::HashMap;

use crate::error::Result;
use crate::memory::{self, TryGrow};

#[derive(Default)]
pub struct Names {
    pub list: Vec<String>,
    numbers: HashMap<String, u32>,
}

impl Names {
    pub fn find(&self, name: &str) -> Option<u32> {
        self.numbers.get(name).copied()
    }

    /// None for a new name when there are `most` already.
    pub fn number(&mut self, name: &str, most: usize) -> Result<Option<u32>> {
        let (known, next) = (self.find(name), self.list.len());
        if known.is_some() || next >= most {
            return Ok(known);
        }
        self.list.try_push(memory::string(name)?)?;
        self.numbers.try_reserve(1).map_err(|_| memory::out_of_memory())?;
        self.numbers.insert(memory::string(name)?, next as u32);
        Ok(Some(next as u32))
    }
}
