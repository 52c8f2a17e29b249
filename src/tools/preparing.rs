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
    preparation: Option<Preparation>,
}

impl Preparer {
    pub fn has_work(&self, scene: &Scene, options: &Options) -> bool {
        self.preparation.is_some() || self.aim != Some(aim_of(scene, options))
    }

    /// Without the memory for it, it gives up. A gesture that needs it will tell.
    pub fn step(&mut self, scene: &mut Scene, options: &Options, budget: &mut Budget) {
        let aim = aim_of(scene, options);
        if self.aim.replace(aim) != Some(aim) {
            // A mesh whose vertices have moved is likely to move again.
            let still = scene.drawn().filter(|placed| placed.shape.revision() == 0 && placed.object.pickable);
            self.preparation = Preparation::new(scene, &mut still.map(|placed| placed.object.id), aim.1).ok();
        }
        self.preparation.take_if(|preparation| preparation.step(scene, budget).unwrap_or(true));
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
