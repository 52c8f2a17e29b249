//! What the distance tool does with its clicks.

use std::rc::Rc;

use super::dimensions::RULER;
use super::ruler::RulerEnd;
use super::{Along, Event, State};
use crate::error::Result;
use crate::query::{Hit, Path, PathSearch};
use crate::scene::Scene;
use crate::work::Budget;

impl State {
    pub(super) fn measure_to(&mut self, scene: &Scene, hit: &Hit) -> Result<()> {
        self.dimensions.remove(RULER);
        if self.ruler.len() == 2 {
            self.ruler.clear();
        }
        self.ruler.push(RulerEnd::at(scene, hit, self.options.along)?);
        let is_thin = |end: &RulerEnd| scene.get(end.anchor.object).is_ok_and(|(_, shape)| shape.is_thin());
        match (&mut self.ruler[..], self.options.along) {
            ([from, to], Along::Line) => self.events.push(Event::Distance([from.point, to.point], None)),
            ([from, to], Along::Surface) if is_thin(from) || is_thin(to) => self.refuse_second_end(),
            ([from, to], Along::Surface) => to.search = Some(PathSearch::new(scene, from.anchor, to.anchor)?),
            _ => {}
        }
        Ok(())
    }

    /// A second end that the surface does not lead to is infinitely far, and is not kept.
    fn refuse_second_end(&mut self) {
        let none = Path { points: Vec::new(), length: f64::INFINITY };
        self.events.push(Event::Distance([self.ruler[0].point, self.ruler[1].point], Some(Rc::new(none))));
        self.ruler.truncate(1);
    }

    pub(super) fn step_ruler(&mut self, scene: &Scene, budget: &mut Budget) -> Result<()> {
        let [from, to] = &mut self.ruler[..] else { return Ok(()) };
        let Some(mut search) = to.search.take() else { return Ok(()) };
        match search.step(scene, budget)? {
            None => to.search = Some(search),
            Some(None) => self.refuse_second_end(),
            Some(Some(path)) => {
                to.set_path(path)?;
                self.events.push(Event::Distance([from.point, to.point], to.path.clone()));
            }
        }
        Ok(())
    }
}
