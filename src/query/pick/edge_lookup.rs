//! The edges of the objects that a pick comes upon, for as long as a budget lasts.

use std::rc::Rc;

use crate::error::Result;
use crate::query::brep::placed::Placed;
use crate::scene::Scene;
use crate::segment::Brep;
use crate::work::Budget;

pub struct EdgeLookup<'a> {
    scene: &'a Scene,
    budget: &'a mut Budget,
    /// The budget has run out, so some edges were left out.
    pub is_incomplete: bool,
    last: Option<(u32, Option<Rc<Brep>>)>,
}

impl<'a> EdgeLookup<'a> {
    pub fn new(scene: &'a Scene, budget: &'a mut Budget) -> Self {
        Self { scene, budget, is_incomplete: false, last: None }
    }

    pub fn all(&mut self, object: u32) -> Result<Option<Rc<Brep>>> {
        if self.last.as_ref().is_none_or(|last| last.0 != object) {
            let brep = Placed::new(self.scene, object)?.step_toward_brep(self.budget)?;
            self.is_incomplete |= brep.is_none();
            self.last = Some((object, brep));
        }
        Ok(self.last.as_ref().and_then(|last| last.1.clone()))
    }

    /// None also for a mesh whose faces a snap should not wait for.
    pub fn for_snaps(&mut self, object: u32) -> Result<Option<Rc<Brep>>> {
        let is_worth = self.scene.get(object)?.1.step_toward_snaps_to_edges(self.budget)?;
        self.is_incomplete |= is_worth.is_none();
        if is_worth == Some(true) { self.all(object) } else { Ok(None) }
    }
}
