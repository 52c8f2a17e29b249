//! The shortest way over an object's surface, in the world.

use glam::DVec3;

use super::surface_task::{SurfaceTask, is_hidden};
use crate::error::{Error, Result};
use crate::memory;
use crate::query::ray::hit::Hit;
use crate::scene::{ScanCopy, Scene};
use crate::segment::{PathQuestion, ScanQuestion};
use crate::topology::SurfacePoint;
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
        scene.get(self.object)?.1.mesh().require_triangles()?;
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
    task: Option<SurfaceTask>,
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
        let (triangles, to_world) = (self.ends.map(|end| end.triangle), object.to_world(shape));
        let is_absent = |&own: &u32| is_hidden(scene, (object, shape), own) || !shape.mesh().is_finite(own);
        if object.frame.is_none() || triangles.iter().any(is_absent) {
            return Ok(Some(None));
        }
        let question = PathQuestion { linear: to_world.matrix3, weights: self.ends.map(|end| end.weights), triangles };
        let ask = |copy: &dyn ScanCopy, hidden: &[u8]| copy.ask(&ScanQuestion::Path(&question), hidden);
        let Some(words) = task.step(scene, to_world.matrix3, budget, &ask)? else { return Ok(None) };
        let stored =
            memory::collected(words.as_chunks::<6>().0.iter().map(|&point| bytemuck::cast::<_, DVec3>(point)))?;
        let length = stored.windows(2).map(|pair| (to_world.matrix3 * (pair[1] - pair[0])).length()).sum::<f64>() + 0.0;
        let points = memory::collected(stored.iter().map(|&point| to_world.transform_point3(point) + 0.0))?;
        Ok(Some((!points.is_empty()).then_some(Path { points, length })))
    }
}
