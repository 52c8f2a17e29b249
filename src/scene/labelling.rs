//! What a scene does with labels. A call that fails changes none.

use super::objects::raise;
use super::{Object, Scene, SetBuilder, TriangleSet};
use crate::error::{Error, Result};
use crate::labels::{ObjectLabels, Patch, Step, Style, Styles};
use crate::memory::{self, TryGrow};

impl Scene {
    pub fn label_styles(&self) -> &Styles {
        &self.labelling.styles
    }

    /// By label. That of 0 means nothing.
    pub fn label_counts(&self) -> &[u32] {
        &self.labelling.counts
    }

    /// Changes whenever `assign_labels` may no longer amend the last step.
    pub fn label_edits(&self) -> u32 {
        self.labelling.edits
    }

    /// Whether labels may make any difference to the picture.
    pub fn shows_labels(&self) -> bool {
        let none = self.label_styles().get(0);
        !self.labelling.counts.is_empty() || none.is_hidden || none.color.is_some()
    }

    pub fn define_label(&mut self, label: u16, style: Style) -> Result<()> {
        let old = self.label_styles().get(label);
        self.labelling.styles.set(label, style)?;
        raise(&mut self.revisions.labels, old != style);
        raise(&mut self.revisions.hidden, old.is_hidden != style.is_hidden);
        raise(&mut self.labelling.edits, Style { color: style.color, ..old } != style);
        Ok(())
    }

    /// One step. With `amends`, it first takes back what the last step assigned.
    pub fn assign_labels(&mut self, set: &TriangleSet, label: u16, amends: bool) -> Result<()> {
        self.check_set(set)?;
        let mut step = Step::default();
        let last = self.labelling.history.last().filter(|_| amends);
        for patch in last.iter().flat_map(|last| last.patches.iter().take(self.labelling.assigned)) {
            step.patches.try_push(patch.try_clone()?)?;
        }
        let taken_back = step.patches.len();
        self.take_step(step, &|scene, step| {
            for entry in set.entries() {
                let (object, mut patch) = (scene.get(entry.object)?.0, Patch::of(entry.object));
                for &triangle in &entry.triangles {
                    let old = object.label_at(triangle);
                    if old != label && !scene.label_styles().protect(old) {
                        patch.push(triangle, label)?;
                    }
                }
                add_patch(step, &patch)?;
            }
            Ok(())
        })?;
        self.labelling.assigned = self.labelling.history.last().map_or(0, |step| step.patches.len() - taken_back);
        Ok(())
    }

    /// One step, which no lock stops.
    pub fn replace_labels(&mut self, id: u32, labels: &[u16]) -> Result<()> {
        let (given, count) = (labels.len(), self.get(id)?.1.mesh().triangle_count());
        if given != count {
            return Err(Error::invalid(format!("labels has {given} numbers, but object {id} has {count} triangles")));
        }
        self.take_step(Step::default(), &|scene, step| {
            let (object, mut patch) = (scene.get(id)?.0, Patch::of(id));
            for (triangle, &label) in (0..).zip(labels).filter(|&(at, &label)| object.label_at(at) != label) {
                patch.push(triangle, label)?;
            }
            add_patch(step, &patch)
        })
    }

    /// Returns whether there was a step to undo, or to redo.
    pub fn travel_labels(&mut self, is_back: bool) -> bool {
        let mut history = std::mem::take(&mut self.labelling.history);
        let step = history.travel(is_back).map(|step| {
            self.swap_labels(&mut step.patches);
            step.patches.reverse();
        });
        self.labelling.history = history;
        raise(&mut self.labelling.edits, step.is_some());
        step.is_some()
    }

    pub fn clear_label_history(&mut self) {
        self.labelling.history = Default::default();
        raise(&mut self.labelling.edits, true);
    }

    pub fn labelled(&self, label: u16) -> Result<TriangleSet> {
        let mut set = SetBuilder::default();
        for (object, shape) in self.objects().filter(|(object, _)| object.labels.is_some() || label == 0) {
            let mesh = shape.mesh();
            for triangle in 0..mesh.triangle_count() as u32 {
                if object.label_at(triangle) == label && (label != 0 || !mesh.is_hidden(triangle)) {
                    set.push(object.id, triangle)?;
                }
            }
        }
        set.finish()
    }

    /// The set without the triangles whose labels `rejects` names.
    pub fn without_labels(&self, set: &TriangleSet, rejects: fn(&Styles, u16) -> bool) -> Result<TriangleSet> {
        let mut rest = SetBuilder::default();
        for entry in set.entries() {
            let object = self.get(entry.object)?.0;
            for &triangle in entry.triangles.iter().filter(|&&own| !rejects(self.label_styles(), object.label_at(own)))
            {
                rest.push(entry.object, triangle)?;
            }
        }
        rest.finish()
    }

    /// Whether a label hides any of an object's triangles.
    pub fn hides_some_of(&self, object: &Object) -> bool {
        let (styles, labels) = (self.label_styles(), object.labels.as_ref());
        styles.hide_any() && labels.map_or(styles.get(0).is_hidden, |own| own.hide_any(styles, self.revisions.hidden))
    }

    /// Swaps the step's patches, and then those that `extend` adds in view of that.
    fn take_step(&mut self, mut step: Step, extend: &dyn Fn(&Self, &mut Step) -> Result<()>) -> Result<()> {
        let first = step.patches.len();
        self.labelling.history.reserve()?;
        self.swap_labels(&mut step.patches);
        let extended = extend(self, &mut step)
            .and_then(|()| step.patches[first..].iter().try_for_each(|patch| self.make_room_for(patch)));
        if extended.is_err() {
            self.swap_labels(&mut step.patches[..first]);
            return extended;
        }
        self.swap_labels(&mut step.patches[first..]);
        step.patches.reverse();
        self.labelling.history.push(step);
        raise(&mut self.labelling.edits, true);
        Ok(())
    }

    fn make_room_for(&mut self, patch: &Patch) -> Result<()> {
        let counts = &mut self.labelling.counts;
        let length = counts.len().max(usize::from(patch.labels().iter().copied().max().unwrap_or(0)) + 1);
        counts.make_room(length - counts.len())?;
        counts.resize(length, 0);
        let (slot, shape_slot) = self.find(patch.object)?;
        if self.objects[slot].labels.is_none() {
            let shape = &mut self.shared_mut(shape_slot).shape;
            let labels = ObjectLabels::new(shape.mesh().triangle_count())?;
            memory::check_headroom()?;
            let was_labelled = std::mem::replace(&mut shape.is_labelled, true);
            raise(&mut self.revisions.structure, !was_labelled);
            self.objects[slot].labels = Some(Box::new(labels));
        }
        Ok(())
    }

    fn swap_labels(&mut self, patches: &mut [Patch]) {
        raise(&mut self.revisions.labels, !patches.is_empty());
        for patch in patches {
            let hides = |scene: &Self, patch: &Patch| {
                let styles = scene.label_styles();
                styles.hide_any() && patch.labels().iter().any(|&label| styles.get(label).is_hidden)
            };
            let hides_now = hides(self, patch);
            if let Some(labels) = self.slot_of(patch.object).and_then(|slot| self.objects[slot].labels.as_mut()) {
                labels.swap(patch, &mut self.labelling.counts, self.revisions.labels);
            }
            let is_affected = hides_now || hides(self, patch);
            raise(&mut self.revisions.hidden, is_affected);
        }
    }
}

fn add_patch(step: &mut Step, patch: &Patch) -> Result<()> {
    if patch.labels().is_empty() { Ok(()) } else { step.patches.try_push(patch.try_clone()?) }
}
