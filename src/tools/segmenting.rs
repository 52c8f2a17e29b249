//! The segment tool: a click starts a part, and further clicks correct it.

use super::part::Part;
use super::{Event, Mode, Modifiers, State};
use crate::error::Result;
use crate::memory::TryGrow;
use crate::query::{Anchor, PartSearch};
use crate::scene::{Scene, SetBuilder, TriangleSet};
use crate::work::Budget;

impl State {
    /// The part that Shift and Alt correct.
    pub(super) fn open_part(&self) -> Option<&Part> {
        self.part.as_ref().filter(|part| part.label == self.options.label)
    }

    pub(super) fn click_part(&mut self, seed: Option<Anchor>, keys: Modifiers) -> Result<()> {
        let (mode, label) = (self.options.mode.with_keys(keys), self.options.label);
        // A finger has no keys, so a change to their modes does the same.
        let is_changed = |part: &Part| mode != part.mode && matches!(mode, Mode::Add | Mode::Remove);
        let corrects = self.open_part().is_some_and(|part| keys.shift || keys.alt || is_changed(part));
        self.part.take_if(|_| !corrects);
        let Some(seed) = seed else {
            return if corrects { Ok(()) } else { self.commit(TriangleSet::default(), mode, label) };
        };
        let part = match &mut self.part {
            Some(part) => part,
            vacant => {
                let is_kept = label.is_none() && mode != Mode::Replace;
                let before = if is_kept { self.paints.selection().try_clone()? } else { TriangleSet::default() };
                vacant.insert(Part { seeds: Vec::new(), search: None, mode, label, before, assigned_at: None })
            }
        };
        part.seeds.retain(|(old, _)| (old.object, old.triangle) != (seed.object, seed.triangle));
        part.seeds.try_push((seed, !(corrects && mode == Mode::Remove)))?;
        let mut sets = [SetBuilder::default(), SetBuilder::default()];
        part.seeds.iter().try_for_each(|&(seed, is_in)| sets[usize::from(is_in)].push(seed.object, seed.triangle))?;
        let [exclude, include] = sets;
        part.search = Some(PartSearch::new(include.finish()?, exclude.finish()?)?);
        Ok(())
    }

    /// A part ends with any of its objects, and with a change to labels that is not its own.
    pub(super) fn follow_part(&mut self, scene: &Scene) {
        self.part.take_if(|part| {
            let is_outdated = part.assigned_at.take_if(|&mut edits| edits != scene.label_edits()).is_some();
            (is_outdated && part.search.is_none()) || part.seeds.iter().any(|(seed, _)| !scene.contains(seed.object))
        });
        if let Some(part) = &mut self.part {
            part.before.retain_objects(&|object| scene.contains(object));
        }
    }

    pub(super) fn step_part(&mut self, scene: &Scene, budget: &mut Budget) -> Result<()> {
        let Some(part) = &mut self.part else { return Ok(()) };
        let Some(mut search) = part.search.take() else { return Ok(()) };
        let Some(set) = search.step(scene, budget)? else {
            part.search = Some(search);
            return Ok(());
        };
        match part.label {
            Some(label) => self.assignments.try_push((set, part.mode.label_for(label), true))?,
            None => {
                self.paints.select(part.mode.combine(&part.before, &set)?);
                self.events.push(Event::Select(set, part.mode));
            }
        }
        Ok(())
    }

    /// Gives the scene the labels of the gestures since the last call.
    pub fn assign_labels(&mut self, scene: &mut Scene) -> Result<()> {
        for (set, label, is_part) in std::mem::take(&mut self.assignments) {
            let part = self.part.as_mut().filter(|_| is_part);
            let amends = part.as_ref().is_some_and(|part| part.assigned_at == Some(scene.label_edits()));
            scene.assign_labels(&set, label, amends)?;
            if let Some(part) = part {
                part.assigned_at = Some(scene.label_edits());
            }
            self.events.push(Event::Labels);
        }
        Ok(())
    }
}
