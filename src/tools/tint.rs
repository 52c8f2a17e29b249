//! What a click would take, which hover tints. A large set is worked out over several frames.

use super::{Options, Tool};
use crate::error::Result;
use crate::geom::Plane;
use crate::picture::{Color, HighlightLayer};
use crate::query::{self, Growth, Hit, Whole};
use crate::scene::{Revisions, Scene, TriangleSet, has_scan_module};
use crate::work::Budget;

/// All that a set depends on, besides its seed.
#[derive(PartialEq)]
struct Conditions {
    tool: Tool,
    whole: Option<Whole>,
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
        let (tool, revisions) = (options.tool, Revisions { looks: 0, labels: 0, ..scene.revisions() });
        let whole = options.whole_of_click();
        let conditions = Some(Conditions { tool, whole, angle: options.angle, clip: options.clip.clone(), revisions });
        let is_stale = std::mem::replace(&mut self.conditions, conditions) != self.conditions;
        let was_unfinished = std::mem::take(&mut self.is_unfinished);
        let growth = self.growth.take().filter(|_| !is_stale);
        if tool == Tool::Edge {
            self.show(edge_of(hover).map(|(object, edge)| TriangleSet::single_edge(object, edge)).unwrap_or_default());
            return Ok(());
        }
        let is_taken =
            |hit: &&Hit| !matches!(tool, Tool::None | Tool::Brush) && (hit.cap.is_none() || tool.takes_caps());
        let Some(hit @ &Hit { object, triangle, .. }) = hover.filter(is_taken) else {
            self.show(TriangleSet::default());
            return Ok(());
        };
        if !is_stale && !was_unfinished && self.set.contains(object, triangle) {
            return Ok(());
        }
        let set = match whole {
            _ if scene.get(object)?.1.is_thin() => Some(taken_with(scene, hit, whole)?),
            Some(Whole::Face) => query::step_toward_face(scene, object, triangle, budget)?.map(|face| face.set),
            Some(Whole::Body) if scene.get(object)?.1.step_toward_topology(budget)?.is_none() => None,
            // The click will need it.
            None if tool == Tool::Segment
                && has_scan_module()
                && !scene.get(object)?.1.step_toward_part_graph(budget)? =>
            {
                None
            }
            None if tool == Tool::Surface => {
                // One that has begun elsewhere on the object is likely to come here too.
                let begin = || Growth::new(scene, object, triangle, options.angle, &options.clip);
                let mut growth = growth.filter(|growth| growth.object == object).map_or_else(begin, Ok)?;
                let set = growth.step(scene, budget)?;
                self.growth = set.is_none().then_some(growth);
                set.filter(|set| set.contains(object, triangle))
            }
            _ => Some(taken_with(scene, hit, whole)?),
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

/// The hit's triangle, or the whole that it is in.
fn taken_with(scene: &Scene, hit: &Hit, whole: Option<Whole>) -> Result<TriangleSet> {
    let triangle = TriangleSet::single(hit.object, hit.triangle);
    match whole {
        Some(whole) => query::wholes(scene, &triangle, whole),
        None => Ok(triangle),
    }
}

/// The object and the id of the edge that a hit has snapped to.
pub fn edge_of(hit: Option<&Hit>) -> Option<(u32, u32)> {
    let snap = hit?.snap?;
    Some((snap.object, snap.edge?))
}
