//! Long work on one object's surface, which begins anew when that changes, and so never gives a stale answer.

use std::rc::Rc;

use glam::DMat3;

use crate::error::Result;
use crate::memory;
use crate::mesh::Mesh;
use crate::scene::Scene;
use crate::task::Task;
use crate::topology::Connectivity;
use crate::work::Budget;

/// A mesh that deforms in every frame would otherwise never get its answer. After so many, the work is done in one go.
const MAX_RESTARTS: u8 = 8;

/// An object as it was when the work began.
pub struct Surface {
    pub mesh: Rc<Mesh>,
    pub connectivity: Rc<Connectivity>,
    /// By triangle, what labels hide. Empty where that is nothing.
    hidden: Vec<bool>,
}

impl Surface {
    pub fn hides_any(&self) -> bool {
        !self.hidden.is_empty()
    }

    pub fn is_hidden(&self, triangle: u32) -> bool {
        self.hidden.get(triangle as usize) == Some(&true) || self.mesh.is_hidden(triangle)
    }
}

pub struct SurfaceTask<T> {
    pub object: u32,
    /// The revisions of its vertices and of what is hidden, and the map that lengths are measured after.
    version: Option<(u32, u32, DMat3)>,
    restarts: u8,
    task: Option<Task<T>>,
    result: Option<T>,
}

impl<T> SurfaceTask<T> {
    pub fn new(object: u32) -> Self {
        Self { object, version: None, restarts: 0, task: None, result: None }
    }

    /// `is_ready` works toward what else `begin` needs of the shape.
    pub fn step(
        &mut self,
        scene: &Scene,
        linear: DMat3,
        budget: &mut Budget,
        is_ready: &dyn Fn(&mut Budget) -> Result<bool>,
        begin: &dyn Fn(Surface) -> Result<Task<T>>,
    ) -> Result<Option<&T>> {
        let (object, shape) = scene.get(self.object)?;
        let version = (shape.revision(), scene.revisions().hidden, linear);
        if self.version.replace(version).is_some_and(|old| old != version) {
            (self.task, self.result, self.restarts) = (None, None, self.restarts.saturating_add(1));
        }
        let budget = if self.restarts > MAX_RESTARTS { &mut Budget::unlimited() } else { budget };
        if self.result.is_none() {
            let mut task = match self.task.take() {
                Some(task) => task,
                None => {
                    let Some(connectivity) = shape.step_toward_connectivity(budget)?.cloned() else { return Ok(None) };
                    if !is_ready(budget)? {
                        return Ok(None);
                    }
                    let count = if scene.hides_some_of(object) { shape.mesh().triangle_count() as u32 } else { 0 };
                    let hidden = memory::collected((0..count).map(|own| object.hides(scene.label_styles(), own)))?;
                    begin(Surface { mesh: shape.shared_mesh(), connectivity, hidden })?
                }
            };
            self.result = task.step(budget)?;
            self.task = self.result.is_none().then_some(task);
        }
        Ok(self.result.as_ref())
    }
}
