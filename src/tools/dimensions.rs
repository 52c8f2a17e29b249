//! The lengths that a page keeps drawn.

use glam::{DVec2, DVec3};

use crate::error::Result;
use crate::memory::TryGrow;

/// The name under which a page replaces or removes the distance tool's own dimension.
pub const RULER: u32 = 0;

/// Names and ends, in the order in which they were first named.
#[derive(Default)]
pub struct Dimensions(Vec<(u32, [DVec3; 2])>);

impl Dimensions {
    pub fn all(&self) -> &[(u32, [DVec3; 2])] {
        &self.0
    }

    pub fn set(&mut self, name: u32, ends: [DVec3; 2]) -> Result<()> {
        match self.0.iter_mut().find(|own| own.0 == name) {
            Some(own) => own.1 = ends,
            None => self.0.try_push((name, ends))?,
        }
        Ok(())
    }

    pub fn remove(&mut self, name: u32) {
        self.0.retain(|own| own.0 != name);
    }
}

/// What a dimension's label needs.
pub struct ShownDimension {
    /// None for the distance tool's own.
    pub name: Option<u32>,
    pub length: f64,
    /// Whether that is no more than the rounding of the scene's coordinates.
    pub is_noise: bool,
    /// Of its part on screen, in CSS pixels from the top left of the content box.
    pub ends: [DVec2; 2],
}
