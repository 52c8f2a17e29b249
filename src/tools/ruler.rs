//! The distance tool's points, and the way between them.

use std::rc::Rc;

use glam::{DAffine3, DVec3};

use super::dimensions::RULER;
use super::{Along, Event, State};
use crate::error::Result;
use crate::query::{self, Anchor, Filter, Hit, Path, PathSearch};
use crate::scene::Scene;
use crate::work::Budget;

/// One end of a measurement. It lapses when its object moves, is reshaped or goes.
pub struct RulerEnd {
    pub point: DVec3,
    /// Its triangle counts only for a measurement over the surface.
    anchor: Anchor,
    pose: Option<(DAffine3, u32)>,
    /// From the first end to this one, over the surface.
    pub search: Option<PathSearch>,
    pub path: Option<Rc<Path>>,
}

impl RulerEnd {
    fn at(scene: &Scene, hit: &Hit, along: Along) -> Self {
        let (object, point) = (hit.snap.map_or(hit.object, |snap| snap.object), measured_point(hit));
        // A centre, or a point of a cap, is not on the surface.
        let filter = Filter { objects: Some(vec![object]), ..Filter::default() };
        let nearest = (along == Along::Surface && point != hit.point)
            .then(|| query::closest(scene, point, f64::INFINITY, &filter));
        let (point, anchor) = match nearest.flatten() {
            Some(nearest) => (nearest.point, Anchor::from(&nearest)),
            None => (point, Anchor { object, ..hit.into() }),
        };
        Self { point, anchor, pose: pose_of(scene, object), search: None, path: None }
    }

    pub fn holds_in(&self, scene: &Scene) -> bool {
        pose_of(scene, self.anchor.object) == self.pose
    }
}

fn pose_of(scene: &Scene, object: u32) -> Option<(DAffine3, u32)> {
    scene.get(object).ok().map(|(object, shape)| (object.transform, shape.revision()))
}

/// The point that a measurement takes from a hit.
pub fn measured_point(hit: &Hit) -> DVec3 {
    hit.snap.map_or(hit.met().point, |snap| snap.point)
}

impl State {
    pub(super) fn measure_to(&mut self, scene: &Scene, hit: &Hit) -> Result<()> {
        self.dimensions.remove(RULER);
        if self.ruler.len() == 2 {
            self.ruler.clear();
        }
        self.ruler.push(RulerEnd::at(scene, hit, self.options.along));
        match (&mut self.ruler[..], self.options.along) {
            ([from, to], Along::Line) => self.events.push(Event::Distance([from.point, to.point], None)),
            ([from, to], Along::Surface) => to.search = Some(PathSearch::new(scene, from.anchor, to.anchor)?),
            _ => {}
        }
        Ok(())
    }

    /// A second end that the surface does not lead to is infinitely far, and is not kept.
    pub(super) fn step_ruler(&mut self, scene: &Scene, budget: &mut Budget) -> Result<()> {
        let [from, to] = &mut self.ruler[..] else { return Ok(()) };
        let Some(mut search) = to.search.take() else { return Ok(()) };
        match search.step(scene, budget)? {
            None => to.search = Some(search),
            Some(None) => {
                let none = Path { points: Vec::new(), length: f64::INFINITY };
                self.events.push(Event::Distance([from.point, to.point], Some(Rc::new(none))));
                self.ruler.truncate(1);
            }
            Some(Some(path)) => {
                to.path = Some(Rc::new(path));
                self.events.push(Event::Distance([from.point, to.point], to.path.clone()));
            }
        }
        Ok(())
    }
}
