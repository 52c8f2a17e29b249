//! The smooth surface round a triangle of a scene.

use glam::DAffine3;

use crate::error::Result;
use crate::geom::Plane;
use crate::scene::{Scene, SetBuilder, TriangleSet};
use crate::segment::Flood;
use crate::work::{Budget, Restarts, finished};

pub fn grow(scene: &Scene, object: u32, seed: u32, degrees: f64, clip: &[Plane]) -> Result<TriangleSet> {
    finished(Growth::new(scene, object, seed, degrees, clip)?.step(scene, &mut Budget::unlimited()))
}

/// A flood that can be spread over frames. It begins anew when its object changes.
pub struct Growth {
    pub object: u32,
    seed: u32,
    degrees: f64,
    clip: Vec<Plane>,
    /// The revisions of its vertices and of what is hidden, and its transform.
    restarts: Restarts<(u32, u32, DAffine3)>,
    flood: Option<Flood>,
}

impl Growth {
    pub fn new(scene: &Scene, object: u32, seed: u32, degrees: f64, clip: &[Plane]) -> Result<Self> {
        scene.check_triangle(object, seed)?;
        Ok(Self { object, seed, degrees, clip: clip.to_vec(), restarts: Restarts::default(), flood: None })
    }

    pub fn step(&mut self, scene: &Scene, budget: &mut Budget) -> Result<Option<TriangleSet>> {
        let (placement, shape) = scene.get(self.object)?;
        if self.restarts.is_due((shape.revision(), scene.revisions().hidden, placement.transform)) {
            self.flood = None;
        }
        // A mesh that only moves keeps what touches what, so that is worth the wait.
        let is_forced = self.restarts.are_used_up() && shape.revision() > 0;
        let mut unlimited = Budget::unlimited();
        let Some(connectivity) = shape.step_toward_connectivity(if is_forced { &mut unlimited } else { budget })?
        else {
            return Ok(None);
        };
        let flood = match &mut self.flood {
            Some(flood) => flood,
            vacant => {
                let to_world = &placement.to_world(shape);
                let flood = vacant.insert(Flood::new(
                    shape.mesh(),
                    to_world,
                    self.seed,
                    self.degrees,
                    &self.clip,
                    placement.clip(),
                )?);
                let count = if scene.hides_some_of(placement) { shape.mesh().triangle_count() as u32 } else { 0 };
                (0..count).filter(|&own| placement.hides(scene.label_styles(), own)).for_each(|own| flood.avoid(own));
                flood
            }
        };
        let flooded = self.restarts.within(budget, |budget| flood.step(shape.mesh(), connectivity, budget))?;
        let (Some(triangles), mut set) = (flooded, SetBuilder::default()) else { return Ok(None) };
        set.extend(self.object, triangles)?;
        set.finish().map(Some)
    }
}
