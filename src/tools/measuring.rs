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
