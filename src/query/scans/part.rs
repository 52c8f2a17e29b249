//! The natural part round some seeds, on each object that has one.

use glam::DMat3;

use super::surface_task::{Surface, SurfaceTask};
use crate::error::{Error, Result};
use crate::memory;
use crate::scene::{Scene, SetBuilder, TriangleSet};
use crate::task::Task;
use crate::work::{Budget, finished};

pub struct PartSearch {
    include: TriangleSet,
    exclude: TriangleSet,
    /// One for each entry of `include`.
    tasks: Vec<SurfaceTask<Vec<u32>>>,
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
            let (object, shape) = (task.object, scene.get(task.object)?.1);
            let begin = |surface: Surface| {
                let shown = |seeds: &TriangleSet| {
                    let mut seeds = memory::copied(seeds.triangles_of(object))?;
                    seeds.retain(|&seed| !surface.is_hidden(seed));
                    Result::Ok(seeds)
                };
                let (include, exclude) = (shown(&self.include)?, shown(&self.exclude)?);
                let graph = finished(shape.step_toward_part_graph(&mut Budget::unlimited()))?.clone();
                Ok(Task::new(|pace| async move {
                    if include.is_empty() {
                        return Ok(include);
                    }
                    let is_hidden: &dyn Fn(u32) -> bool = &|triangle| surface.is_hidden(triangle);
                    let is_hidden = surface.hides_any().then_some(is_hidden);
                    graph.part(&pace, &surface.mesh, &surface.connectivity, is_hidden, &include, &exclude).await
                }))
            };
            let is_ready = |budget: &mut Budget| Ok(shape.step_toward_part_graph(budget)?.is_some());
            let Some(part) = task.step(scene, DMat3::IDENTITY, budget, &is_ready, &begin)? else { return Ok(None) };
            parts.push((object, part));
        }
        let mut set = SetBuilder::default();
        parts.into_iter().try_for_each(|(object, triangles)| set.extend(object, triangles))?;
        set.finish().map(Some)
    }
}
