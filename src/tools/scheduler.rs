//! Spreads what the picture needs worked out over frames. Until that is done, it shows no feature edges and no caps.

use super::Options;
use crate::error::Result;
use crate::geom::Plane;
use crate::picture::Edges;
use crate::query::Body;
use crate::scene::{Placed, Scene};
use crate::work::Budget;

#[derive(Default)]
pub struct Scheduler {
    /// The scene's structure, the edges that were wanted, and the planes with caps.
    begun_for: (u32, Edges, Vec<Plane>),
    /// The slot of the first object that is not ready.
    waiting: Option<usize>,
}

impl Scheduler {
    pub fn is_waiting(&self) -> bool {
        self.waiting.is_some()
    }

    pub fn step(&mut self, scene: &Scene, options: &Options, budget: &mut Budget) -> Result<()> {
        let (edges, planes) = (options.edges, options.capped_planes());
        let wanted = (scene.revisions().structure, edges, planes.to_vec());
        if std::mem::replace(&mut self.begun_for, wanted) != self.begun_for {
            self.waiting = (edges.are_features() || !planes.is_empty()).then_some(0);
        }
        // The renderer waits for a mesh whose vertices move, or its lines and caps would never show.
        let (is_still, mut done) = (|placed: &Placed| placed.shape.revision() == 0, 0..0);
        for slot in self.waiting.take().map_or(0..0, |first| first..scene.slot_count()) {
            let Some(placed) = scene.drawn_at(slot as u32).filter(|placed| is_still(placed) && !placed.shape.is_thin())
            else {
                continue;
            };
            let mut is_ready = match edges {
                Edges::Creases => placed.shape.step_toward_creases(budget)?.is_some(),
                Edges::Faces => placed.shape.step_toward_drawing(budget)?.is_some(),
                Edges::None | Edges::All => true,
            };
            if is_ready && !planes.is_empty() && !done.contains(&placed.object.id) {
                let body = Body::of(scene, placed)?;
                if let Some(plane) = planes.iter().find(|plane| body.is_cut_by(plane))
                    && body.objects.iter().all(is_still)
                {
                    is_ready = body.step_toward_cut(plane, budget)?.is_some();
                }
                done = body.ids;
            }
            if !is_ready {
                self.waiting = Some(slot);
                break;
            }
        }
        Ok(())
    }
}
