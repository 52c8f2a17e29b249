//! What a click would take, which hover tints. A large set is worked out over several frames.

use super::{Options, Tool};
use crate::error::Result;
use crate::geom::Plane;
use crate::picture::{Color, HighlightLayer};
use crate::query::{self, Growth, Hit, Whole};
use crate::scene::{Revisions, Scene, TriangleSet};
use crate::work::Budget;

/// All that a set depends on, besides its seed.
#[derive(PartialEq)]
struct Conditions {
    tool: Tool,
    angle: f64,
    clip: Vec<Plane>,
    revisions: Revisions,
}

#[derive(Default)]
pub struct Tint {
    set: TriangleSet,
    revision: u32,
    conditions: Option<Conditions>,
    /// While this is so, the set is only the triangle under the pointer.
    is_unfinished: bool,
    growth: Option<Growth>,
}

impl Tint {
    pub fn is_unfinished(&self) -> bool {
        self.is_unfinished
    }

    pub fn layer(&self, color: Color) -> HighlightLayer<'_> {
        HighlightLayer { name: 0, set: &self.set, revision: self.revision, color }
    }

    /// Does one frame's work.
    pub fn follow(&mut self, scene: &Scene, options: &Options, hover: Option<&Hit>, budget: &mut Budget) -> Result<()> {
        let (tool, revisions) = (options.tool, Revisions { looks: 0, ..scene.revisions() });
        let conditions = Some(Conditions { tool, angle: options.angle, clip: options.clip.clone(), revisions });
        let is_stale = std::mem::replace(&mut self.conditions, conditions) != self.conditions;
        let was_unfinished = std::mem::take(&mut self.is_unfinished);
        let growth = self.growth.take().filter(|_| !is_stale);
        let is_taken =
            |hit: &&Hit| !matches!(tool, Tool::None | Tool::Brush) && (hit.cap.is_none() || tool.takes_whole_objects());
        let Some(hit @ &Hit { object, triangle, .. }) = hover.filter(is_taken) else {
            self.show(TriangleSet::default());
            return Ok(());
        };
        if !is_stale && !was_unfinished && self.set.contains(object, triangle) {
            return Ok(());
        }
        let set = match tool {
            Tool::Face => query::step_toward_face(scene, object, triangle, budget)?.map(|face| face.set),
            Tool::Surface => {
                // One that has begun elsewhere on the object is likely to come here too.
                let begin = || Growth::new(scene, object, triangle, options.angle, &options.clip);
                let mut growth = growth.filter(|growth| growth.object == object).map_or_else(begin, Ok)?;
                let set = growth.step(scene, budget)?;
                self.growth = set.is_none().then_some(growth);
                set.filter(|set| set.contains(object, triangle))
            }
            Tool::Object | Tool::Part => Some(whole_objects(scene, tool, hit)?),
            _ => Some(TriangleSet::single(object, triangle)),
        };
        self.is_unfinished = set.is_none();
        self.show(set.unwrap_or_else(|| TriangleSet::single(object, triangle)));
        Ok(())
    }

    fn show(&mut self, set: TriangleSet) {
        if std::mem::replace(&mut self.set, set) != self.set {
            self.revision = self.revision.wrapping_add(1);
        }
    }
}

/// The object, and with the part tool the others of its node.
pub fn whole_objects(scene: &Scene, tool: Tool, hit: &Hit) -> Result<TriangleSet> {
    let whole = if tool == Tool::Part { Whole::Part } else { Whole::Object };
    query::wholes(scene, &TriangleSet::single(hit.object, hit.triangle), whole)
}
