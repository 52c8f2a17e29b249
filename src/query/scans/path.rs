//! The shortest way over an object's surface, in the world.

use glam::DVec3;

use super::surface_task::{Surface, SurfaceTask};
use crate::error::{Error, Result};
use crate::memory;
use crate::query::ray::hit::Hit;
use crate::scene::Scene;
use crate::task::Task;
use crate::topology::{SurfacePoint, shortest_path};
use crate::work::Budget;

/// A weight that was rounded for storage may be this far below zero.
const ROUNDING: f64 = 1e-3;

/// A point of a triangle, which moves with its object.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Anchor {
    pub object: u32,
    pub triangle: u32,
    pub weights: DVec3,
}

impl From<&Hit> for Anchor {
    fn from(hit: &Hit) -> Self {
        Self { object: hit.object, triangle: hit.triangle, weights: hit.barycentric }
    }
}

impl Anchor {
    /// None while its object is not drawn.
    pub fn point(&self, scene: &Scene) -> Option<DVec3> {
        let placed = scene.drawn_by_id(self.object)?;
        let [a, b, c] = placed.shape.mesh().corners(self.triangle);
        Some(placed.frame.point_to_world(a * self.weights.x + b * self.weights.y + c * self.weights.z))
    }

    fn on_surface(&self, scene: &Scene, name: &str) -> Result<SurfacePoint> {
        scene.check_triangle(self.object, self.triangle)?;
        let sum = self.weights.element_sum();
        if !(sum > 0.0 && sum.is_finite()) || self.weights.min_element() < -ROUNDING * sum {
            return Err(Error::invalid(format!("{name}.barycentric is no point of its triangle")));
        }
        let weights = self.weights.max(DVec3::ZERO);
        Ok(SurfacePoint { triangle: self.triangle, weights: weights / weights.element_sum() })
    }
}

#[derive(Debug)]
pub struct Path {
    pub points: Vec<DVec3>,
    pub length: f64,
}

pub struct PathSearch {
    ends: [SurfacePoint; 2],
    /// None for ends on two objects.
    task: Option<SurfaceTask<Option<Vec<DVec3>>>>,
}

impl PathSearch {
    pub fn new(scene: &Scene, from: Anchor, to: Anchor) -> Result<Self> {
        let ends = [from.on_surface(scene, "from")?, to.on_surface(scene, "to")?];
        Ok(Self { ends, task: (from.object == to.object).then(|| SurfaceTask::new(from.object)) })
    }

    /// Ends with None where the two are not connected.
    pub fn step(&mut self, scene: &Scene, budget: &mut Budget) -> Result<Option<Option<Path>>> {
        let Some(task) = &mut self.task else { return Ok(Some(None)) };
        let (object, shape) = scene.get(task.object)?;
        let ([from, to], to_world, is_singular) = (self.ends, object.to_world(shape), object.frame.is_none());
        let begin = |surface: Surface| {
            Ok(Task::new(|pace| async move {
                let is_absent =
                    |end: &SurfacePoint| surface.is_hidden(end.triangle) || !surface.mesh.is_finite(end.triangle);
                if is_singular || [from, to].iter().any(is_absent) {
                    return Ok(None);
                }
                let is_hidden: &dyn Fn(u32) -> bool = &|triangle| surface.is_hidden(triangle);
                let is_hidden = surface.hides_any().then_some(is_hidden);
                shortest_path(&pace, &surface.mesh, &surface.connectivity, to_world.matrix3, is_hidden, from, to).await
            }))
        };
        let Some(found) = task.step(scene, to_world.matrix3, budget, &|_| Ok(true), &begin)? else { return Ok(None) };
        let Some(stored) = found else { return Ok(Some(None)) };
        let length = stored.windows(2).map(|pair| (to_world.matrix3 * (pair[1] - pair[0])).length()).sum::<f64>() + 0.0;
        let points = memory::collected(stored.iter().map(|&point| to_world.transform_point3(point) + 0.0))?;
        Ok(Some(Some(Path { points, length })))
    }
}
