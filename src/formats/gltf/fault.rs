//! What is faulty but can be left out gives a warning, and the model still loads.

use crate::error::{Error, Result};

/// The first thing that was left out.
#[derive(Default)]
pub struct Fault(Option<Error>);

impl Fault {
    pub fn unless<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.note(error)).ok()
    }

    pub fn note(&mut self, error: Error) {
        self.0.get_or_insert(error);
    }

    pub fn warning(&self, of: &str) -> Option<String> {
        self.0.as_ref().map(|error| format!("{}; that part of the {of} was left out", error.message))
    }
}
