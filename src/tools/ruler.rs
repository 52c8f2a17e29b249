//! The distance tool's points, and the way between them. They stay on their objects as those move.

use std::rc::Rc;

use glam::{DAffine3, DMat3, DVec3};

use super::Along;
use crate::error::Result;
use crate::geom::area_vector;
use crate::memory;
use crate::query::{self, Anchor, Filter, Hit, Path, PathSearch};
use crate::scene::{Scene, Shape};

/// One end of a measurement.
pub struct RulerEnd {
    pub point: DVec3,
    /// The nearest point of the surface.
    pub anchor: Anchor,
    /// From there to a centre or a point of a cap, along the axes of `triangle_frame`.
    offset: DVec3,
    /// Its object's map to the world and the revision of its vertices, for which `point` and `path` hold.
    pose: (DAffine3, u32),
    /// From the first end to this one, over the surface.
    pub search: Option<PathSearch>,
    pub path: Option<Rc<Path>>,
    /// The path's points in stored coordinates.
    stored_path: Vec<DVec3>,
}

impl RulerEnd {
    pub fn at(scene: &Scene, hit: &Hit, along: Along) -> Result<Self> {
        let (object, point) = (hit.snap.map_or(hit.object, |snap| snap.object), measured_point(hit));
        let filter = Filter { objects: Some(vec![object]), ..Filter::default() };
        let nearest = (point != hit.point).then(|| query::closest(scene, point, f64::INFINITY, &filter)).flatten();
        let nearest = nearest.as_ref().unwrap_or(hit);
        let (anchor, point) = (Anchor::from(nearest), if along == Along::Surface { nearest.point } else { point });
        let (object, shape) = scene.get(anchor.object)?;
        let pose = (object.to_world(shape), shape.revision());
        let axes = pose.0.matrix3 * triangle_frame(shape, &anchor).matrix3;
        // A point or a segment has no such axes, and nothing is snapped to beside it.
        let offset = Some(axes.inverse() * (point - nearest.point)).filter(|offset| offset.is_finite());
        let offset = offset.unwrap_or_default();
        Ok(Self { point, anchor, offset, pose, search: None, path: None, stored_path: Vec::new() })
    }

    pub fn set_path(&mut self, path: Path) -> Result<()> {
        let to_stored = self.pose.0.inverse();
        self.stored_path = memory::collected(path.points.iter().map(|&point| to_stored.transform_point3(point)))?;
        self.path = Some(Rc::new(path));
        Ok(())
    }

    /// Moves with its object. None where that has gone, or has been reshaped under the path.
    pub fn follow(&mut self, scene: &Scene) -> Option<()> {
        let (object, shape) = scene.get(self.anchor.object).ok()?;
        let pose @ (to_world, revision) = (object.to_world(shape), shape.revision());
        let before = std::mem::replace(&mut self.pose, pose);
        if before == pose {
            return Some(());
        }
        if self.path.is_some() {
            if before.1 != revision {
                return None;
            }
            let points = memory::collected(self.stored_path.iter().map(|&it| to_world.transform_point3(it))).ok()?;
            let length = points.windows(2).map(|pair| pair[0].distance(pair[1])).sum();
            self.path = Some(Rc::new(Path { points, length }));
        }
        self.point = to_world.transform_point3(triangle_frame(shape, &self.anchor).transform_point3(self.offset));
        self.point.is_finite().then_some(())
    }
}

/// At the anchor, in stored coordinates: two sides of its triangle, and a normal that grows as they do.
fn triangle_frame(shape: &Shape, anchor: &Anchor) -> DAffine3 {
    let corners @ [a, b, c] = shape.mesh().corners(anchor.triangle);
    let normal = area_vector(&corners);
    let matrix3 = DMat3::from_cols(b - a, c - a, normal / normal.length().sqrt().max(f64::MIN_POSITIVE));
    DAffine3 { matrix3, translation: a + (b - a) * anchor.weights.y + (c - a) * anchor.weights.z }
}

/// The point that a measurement takes from a hit.
pub fn measured_point(hit: &Hit) -> DVec3 {
    hit.snap.map_or(hit.met().point, |snap| snap.point)
}
