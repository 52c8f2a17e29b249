//! What a widget works out while it is idle: what its tool will ask for, and better trees.

use super::{Along, Options, Tool};
use crate::query::{Need, Preparation, Whole};
use crate::scene::{Scene, has_scan_module};
use crate::work::Budget;

/// The scene's structure, the need, and whether the module for parts and paths is there.
type Aim = (u32, Need, bool);

#[derive(Default)]
pub struct Preparer {
    aim: Option<Aim>,
    /// Its preparation has yet to begin.
    is_due: bool,
    preparation: Option<Preparation>,
}

impl Preparer {
    pub fn has_work(&self, scene: &Scene, options: &Options) -> bool {
        self.is_due || self.preparation.is_some() || self.aim != Some(aim_of(scene, options))
    }

    /// Returns true, and does nothing, where the aim is new: the next step is to wait and see whether that stays.
    /// Without the memory for its work, it gives up. A gesture that needs that will tell.
    pub fn step(&mut self, scene: &mut Scene, options: &Options, budget: &mut Budget) -> bool {
        let aim = aim_of(scene, options);
        if self.aim.replace(aim) != Some(aim) {
            (self.preparation, self.is_due) = (None, true);
            return true;
        }
        if std::mem::take(&mut self.is_due) {
            // A mesh whose vertices have moved is likely to move again.
            let still = scene.drawn().filter(|placed| placed.shape.revision() == 0 && placed.object.pickable);
            self.preparation = Preparation::new(scene, &mut still.map(|placed| placed.object.id), aim.1).ok();
        }
        self.preparation.take_if(|preparation| preparation.step(scene, budget).unwrap_or(true));
        false
    }
}

fn aim_of(scene: &Scene, options: &Options) -> Aim {
    let whole = if options.tool == Tool::Brush { options.whole } else { options.whole_of_click() };
    let need = match (options.tool, whole) {
        (Tool::Edge, _) | (_, Some(Whole::Face)) => Need::Faces,
        (_, Some(Whole::Body)) => Need::Topology,
        (Tool::Surface, _) => Need::Connectivity,
        (Tool::Segment, _) => Need::Parts,
        (Tool::Distance, _) if options.along == Along::Surface => Need::SnapsAndPaths,
        (Tool::Distance, _) if options.snap > 0.0 => Need::Snaps,
        _ => Need::Nothing,
    };
    (scene.revisions().structure, need, matches!(need, Need::Parts | Need::SnapsAndPaths) && has_scan_module())
}
