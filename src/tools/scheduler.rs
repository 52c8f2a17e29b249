//! Spreads what the picture needs worked out over frames. Until that is done, it shows no creases and no caps.

use super::Options;
use crate::error::Result;
use crate::picture::Edges;
use crate::scene::Scene;
use crate::work::Budget;

#[derive(Default)]
pub struct Scheduler {
    /// The scene's structure, and whether creases and caps were wanted. Moving vertices are left out: their lines and
    /// caps are worked out within the frame, or they would never show.
    begun_for: Option<(u32, bool, bool)>,
    /// The slot of the first object that is not ready.
    waiting: Option<usize>,
}

impl Scheduler {
    pub fn is_waiting(&self) -> bool {
        self.waiting.is_some()
    }

    pub fn step(&mut self, scene: &Scene, options: &Options, budget: &mut Budget) -> Result<()> {
        let (creases, caps) = (options.edges == Edges::Creases, !options.capped_planes().is_empty());
        let wanted = Some((scene.revisions().structure, creases, caps));
        if std::mem::replace(&mut self.begun_for, wanted) != wanted {
            self.waiting = (creases || caps).then_some(0);
        }
        for slot in self.waiting.take().map_or(0..0, |first| first..scene.slot_count()) {
            if let Some(placed) = scene.drawn_at(slot as u32)
                && (caps && placed.shape.step_toward_topology(budget)?.is_none()
                    || creases && placed.shape.step_toward_creases(budget)?.is_none())
            {
                self.waiting = Some(slot);
                break;
            }
        }
        Ok(())
    }
}
