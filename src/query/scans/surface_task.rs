//! Long work on one object's surface, which begins anew when that changes, and so never gives a stale answer.

use glam::DMat3;

use crate::error::Result;
use crate::memory;
use crate::scene::{Object, ScanCopy, ScanSearch, Scene, Shape};
use crate::work::{Budget, Restarts};

/// Asks the copy, with a byte for each triangle that says whether a label hides it, or with none.
type Ask<'a> = &'a dyn Fn(&dyn ScanCopy, &[u8]) -> Result<Box<dyn ScanSearch>>;

pub struct SurfaceTask {
    pub object: u32,
    /// The revisions of its vertices and of what is hidden, and the map that lengths are measured after.
    restarts: Restarts<(u32, u32, DMat3)>,
    search: Option<Box<dyn ScanSearch>>,
    answer: Option<Vec<u32>>,
}

pub fn is_hidden(scene: &Scene, (object, shape): (&Object, &Shape), triangle: u32) -> bool {
    object.hides(scene.label_styles(), triangle) || shape.mesh().is_hidden(triangle)
}

impl SurfaceTask {
    pub fn new(object: u32) -> Self {
        Self { object, restarts: Restarts::default(), search: None, answer: None }
    }

    pub fn step(&mut self, scene: &Scene, linear: DMat3, budget: &mut Budget, ask: Ask) -> Result<Option<&[u32]>> {
        let (object, shape) = scene.get(self.object)?;
        let version = (shape.revision(), scene.revisions().hidden, linear);
        if self.restarts.is_due(version) {
            (self.search, self.answer) = (None, None);
        }
        if self.answer.is_none() {
            let mut search = match self.search.take() {
                Some(search) => search,
                None => {
                    let copy = self.restarts.within(budget, |budget| shape.step_toward_scan_copy(budget))?;
                    let Some(copy) = copy else { return Ok(None) };
                    let count = if scene.hides_some_of(object) { shape.mesh().triangle_count() as u32 } else { 0 };
                    ask(
                        copy,
                        &memory::collected((0..count).map(|own| object.hides(scene.label_styles(), own).into()))?,
                    )?
                }
            };
            self.answer = self.restarts.within(budget, |budget| search.step(budget))?;
            self.search = self.answer.is_none().then_some(search);
        }
        Ok(self.answer.as_deref())
    }
}
