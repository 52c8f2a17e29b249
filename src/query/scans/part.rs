//! The natural part round some seeds, on each object that has one.

use glam::DMat3;

use super::surface_task::{SurfaceTask, is_hidden};
use crate::error::{Error, Result};
use crate::memory;
use crate::scene::{ScanCopy, Scene, SetBuilder, TriangleSet};
use crate::segment::ScanQuestion;
use crate::work::Budget;

pub struct PartSearch {
    include: TriangleSet,
    exclude: TriangleSet,
    /// One for each entry of `include`.
    tasks: Vec<SurfaceTask>,
}

impl PartSearch {
    pub fn new(include: TriangleSet, exclude: TriangleSet) -> Result<Self> {
        if let Some(both) = include.intersection(&exclude)?.entries().first() {
            let (object, triangle) = (both.object, both.triangles[0]);
            return Err(Error::invalid(format!(
                "triangle {triangle} of object {object} is both included and excluded"
            )));
        }
        let tasks = memory::collected(include.entries().iter().map(|entry| SurfaceTask::new(entry.object)))?;
        Ok(Self { include, exclude, tasks })
    }

    /// Hidden seeds count for nothing.
    pub fn step(&mut self, scene: &Scene, budget: &mut Budget) -> Result<Option<TriangleSet>> {
        let mut parts = memory::with_capacity(self.tasks.len())?;
        for task in &mut self.tasks {
            let (object, own) = (task.object, scene.get(task.object)?);
            let ask = |copy: &dyn ScanCopy, hidden: &[u8]| {
                let shown = |seeds: &TriangleSet| {
                    let mut seeds = memory::copied(seeds.triangles_of(object))?;
                    seeds.retain(|&seed| !is_hidden(scene, own, seed));
                    Result::Ok(seeds)
                };
                copy.ask(
                    &ScanQuestion::Part { include: &shown(&self.include)?, exclude: &shown(&self.exclude)? },
                    hidden,
                )
            };
            let Some(part) = task.step(scene, DMat3::IDENTITY, budget, &ask)? else { return Ok(None) };
            parts.push((object, part));
        }
        let mut set = SetBuilder::default();
        parts.into_iter().try_for_each(|(object, triangles)| set.extend(object, triangles))?;
        set.finish().map(Some)
    }
}
