//! Spreads what the picture needs worked out over frames. Until that is done, it shows no feature edges and no caps.

use super::Options;
use crate::error::Result;
use crate::geom::Plane;
use crate::picture::{self, Edges};
use crate::query::Body;
use crate::scene::{Placed, Revisions, Scene};
use crate::work::Budget;

#[derive(Default)]
pub struct Scheduler {
    /// The scene's shapes, the edges that were wanted, and the planes with caps.
    begun_for: (Revisions, Edges, Vec<Plane>),
    /// The slot of the first object that is not ready.
    waiting: Option<usize>,
}

impl Scheduler {
    pub fn is_waiting(&self) -> bool {
        self.waiting.is_some()
    }

    pub fn step(&mut self, scene: &Scene, options: &Options, budget: &mut Budget) -> Result<()> {
        let (edges, planes) = (options.edges, options.capped_planes());
        let mut revisions = Revisions { looks: 0, attributes: 0, labels: 0, ..scene.revisions() };
        if planes.is_empty() {
            // Only a cap depends on where an object is, and on what labels hide.
            (revisions.transforms, revisions.hidden) = (0, 0);
        }
        let wanted = (revisions, edges, planes.to_vec());
        if std::mem::replace(&mut self.begun_for, wanted) != self.begun_for {
            self.waiting = (edges.are_features() || !planes.is_empty()).then_some(0);
        }
        let (is_spread, mut done) = (|placed: &Placed| !picture::waits_for(placed.shape), 0..0);
        for slot in self.waiting.take().map_or(0..0, |first| first..scene.slot_count()) {
            let Some(placed) =
                scene.drawn_at(slot as u32).filter(|placed| is_spread(placed) && !placed.shape.is_thin())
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
                    && body.objects.iter().any(is_spread)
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
