//! The smooth surface round a triangle of a scene.

use crate::error::Result;
use crate::geom::Plane;
use crate::scene::{Scene, SetBuilder, TriangleSet};
use crate::segment::Flood;
use crate::work::{Budget, finished};

pub fn grow(scene: &Scene, object: u32, seed: u32, degrees: f64, clip: &[Plane]) -> Result<TriangleSet> {
    finished(Growth::new(scene, object, seed, degrees, clip)?.step(scene, &mut Budget::unlimited()))
}

/// A flood that can be spread over frames, for as long as the scene stays as it is.
pub struct Growth {
    pub object: u32,
    flood: Flood,
}

impl Growth {
    pub fn new(scene: &Scene, object: u32, seed: u32, degrees: f64, clip: &[Plane]) -> Result<Self> {
        scene.check_triangle(object, seed)?;
        let (placement, shape) = scene.get(object)?;
        shape.mesh().require_triangles()?;
        let mut flood = Flood::new(shape.mesh(), &placement.to_world(shape), seed, degrees, clip, placement.clip())?;
        let count = if scene.hides_some_of(placement) { shape.mesh().triangle_count() as u32 } else { 0 };
        (0..count).filter(|&own| placement.hides(scene.label_styles(), own)).for_each(|own| flood.avoid(own));
        Ok(Self { object, flood })
    }

    pub fn step(&mut self, scene: &Scene, budget: &mut Budget) -> Result<Option<TriangleSet>> {
        let (shape, mut set) = (scene.get(self.object)?.1, SetBuilder::default());
        let Some(connectivity) = shape.step_toward_connectivity(budget)? else { return Ok(None) };
        let Some(triangles) = self.flood.step(shape.mesh(), connectivity, budget)? else { return Ok(None) };
        set.extend(self.object, triangles)?;
        set.finish().map(Some)
    }
}
