//! Works out ahead what first queries would otherwise wait for. No answer depends on it.

use super::brep::placed::Placed;
use crate::error::Result;
use crate::memory::TryGrow;
use crate::scene::{Scene, has_scan_module};
use crate::work::{Budget, Restarts};

/// What each object is to have, besides its better tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    Nothing,
    Connectivity,
    Topology,
    /// With their edges.
    Faces,
    /// What a snap to features asks for.
    Snaps,
    /// That, and what `path` does.
    SnapsAndPaths,
    Parts,
    /// The faces, and what a snap asks for.
    All,
}

/// About what a triangle takes of the budgets, for its faces and for its better tree. It only shapes the progress.
const USUAL_COSTS: [f64; 2] = [200.0, 55.0];
/// What looking at an object takes.
const OBJECT_PRICE: usize = 30;

pub struct Preparation {
    need: Need,
    /// Each id, with its triangles.
    objects: Vec<(u32, u32)>,
    /// It goes through the objects twice: for the need, and then for the trees.
    done: usize,
    restarts: Restarts<u32>,
    /// By `USUAL_COSTS`: of all, and of what is done.
    costs: (f64, f64),
    /// On the object at hand.
    spent: usize,
}

impl Preparation {
    pub fn new(scene: &Scene, ids: &mut dyn Iterator<Item = u32>, need: Need) -> Result<Self> {
        let (mut objects, mut triangles) = (Vec::new(), 0.0);
        for id in ids {
            let shape = scene.get(id)?.1;
            if !shape.is_thin() {
                objects.try_push((id, shape.mesh().triangle_count() as u32))?;
                triangles += shape.mesh().triangle_count() as f64;
            }
        }
        let costs = (triangles * (USUAL_COSTS[0] + USUAL_COSTS[1]), 0.0);
        Ok(Self { need, objects, done: 0, restarts: Restarts::default(), costs, spent: 0 })
    }

    /// Never less than before, and below 1.
    pub fn fraction(&self) -> f64 {
        // It slows down where the object takes longer than usual.
        let share = self.spent as f64 / self.cost_at_hand().max(1.0);
        let share = if share < 0.75 { share } else { 1.0 - 0.0625 / (share - 0.5) };
        ((self.costs.1 + share * self.cost_at_hand()) / self.costs.0.max(1.0)).min(0.999)
    }

    /// The id at hand, and whether it is its tree's turn.
    fn at_hand(&self) -> Option<((u32, u32), bool)> {
        let is_tree = self.done >= self.objects.len();
        Some((*self.objects.get(self.done - if is_tree { self.objects.len() } else { 0 })?, is_tree))
    }

    fn cost_at_hand(&self) -> f64 {
        self.at_hand().map_or(0.0, |((_, triangles), is_tree)| f64::from(triangles) * USUAL_COSTS[usize::from(is_tree)])
    }

    /// Returns whether it is done. It passes over an object that has gone, or whose vertices never rest.
    pub fn step(&mut self, scene: &mut Scene, budget: &mut Budget) -> Result<bool> {
        while let Some(((id, _), is_tree)) = self.at_hand() {
            let before = budget.spent();
            if budget.take(OBJECT_PRICE) == 0 {
                return Ok(false);
            }
            let revision = scene.get(id).ok().map(|(_, shape)| shape.revision());
            let is_done = match revision {
                Some(revision) if self.restarts.is_due(revision) && self.restarts.are_used_up() => true,
                Some(_) if is_tree => scene.step_toward_better_tree(Some(id), budget)?,
                Some(_) => self.need.step(scene, id, budget)?,
                None => true,
            };
            self.spent = self.spent.saturating_add(budget.spent() - before);
            if !is_done {
                return Ok(false);
            }
            self.costs.1 += self.cost_at_hand();
            (self.done, self.spent, self.restarts) = (self.done + 1, 0, Restarts::default());
        }
        scene.step_toward_better_tree(None, budget)
    }
}

impl Need {
    /// Returns whether the object has it.
    fn step(self, scene: &Scene, id: u32, budget: &mut Budget) -> Result<bool> {
        let placed = Placed::new(scene, id)?;
        let shape = placed.shape;
        // A shape keeps the faces of only a few uneven scales.
        let is_shared =
            || scene.slot_of(id).and_then(|slot| scene.stored_at(slot)).is_some_and(|stored| stored.users > 1);
        let faces = |budget: &mut Budget| match placed.distortion {
            Some(_) if is_shared() => Ok(shape.step_toward_topology(budget)?.is_some()),
            _ => placed.step_toward_brep(budget).map(|brep| brep.is_some()),
        };
        Ok(match self {
            Self::Nothing => true,
            Self::Connectivity => shape.step_toward_connectivity(budget)?.is_some(),
            Self::Topology => shape.step_toward_topology(budget)?.is_some(),
            Self::Faces => faces(budget)?,
            Self::Snaps => match shape.step_toward_snaps_to_edges(budget)? {
                Some(uses_edges) => !uses_edges || faces(budget)?,
                None => false,
            },
            Self::SnapsAndPaths => {
                Self::Snaps.step(scene, id, budget)?
                    && (!has_scan_module() || shape.step_toward_scan_copy(budget)?.is_some())
            }
            Self::Parts => !has_scan_module() || shape.step_toward_part_graph(budget)?,
            Self::All => faces(budget)? && Self::Snaps.step(scene, id, budget)?,
        })
    }
}
