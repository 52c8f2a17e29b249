//! The selection and the named highlights.

use super::Mode;
use crate::error::Result;
use crate::memory::TryGrow;
use crate::picture::{Color, HighlightLayer, SELECTION};
use crate::scene::{Scene, TriangleSet};

const ADDITION: u64 = SELECTION + 1;

struct Highlight {
    name: u32,
    set: TriangleSet,
    revision: u32,
    color: Color,
}

#[derive(Default)]
pub struct Paints {
    selection: TriangleSet,
    /// What the stroke in progress would leave of the selection, unless that is all of it.
    preview: Option<TriangleSet>,
    /// Of whichever of those two is shown.
    selection_revision: u32,
    /// What the stroke in progress would add. It is kept apart, so that a move costs the same beside any selection.
    addition: TriangleSet,
    /// Where that is not the selection's.
    addition_color: Option<Color>,
    /// What `preview` lacks. A move that leaves this as it is need not look at the rest of the selection.
    removal: Option<TriangleSet>,
    highlights: Vec<Highlight>,
    revision: u32,
}

impl Paints {
    pub fn selection(&self) -> &TriangleSet {
        &self.selection
    }

    pub fn revision(&self) -> u32 {
        self.revision
    }

    pub fn touch(&mut self) {
        self.revision = self.revision.wrapping_add(1);
    }

    fn touch_selection(&mut self) {
        self.touch();
        self.selection_revision = self.revision;
    }

    pub fn select(&mut self, selection: TriangleSet) {
        (self.selection, self.removal) = (selection, None);
        self.touch_selection();
    }

    /// Shows what a stroke that has painted this much would do.
    pub fn preview(&mut self, painted: &TriangleSet, mode: Mode) -> Result<()> {
        if matches!(mode, Mode::Add | Mode::Toggle) {
            let addition = painted.difference(&self.selection)?;
            if std::mem::replace(&mut self.addition, addition) != self.addition {
                self.touch();
            }
        }
        let preview = match mode {
            Mode::Add => return Ok(()),
            Mode::Replace => Some(painted.try_clone()?),
            Mode::Remove | Mode::Toggle => {
                let removal = painted.intersection(&self.selection)?;
                if self.removal.as_ref() == Some(&removal) {
                    return Ok(());
                }
                let rest = (!removal.is_empty()).then(|| self.selection.difference(&removal)).transpose()?;
                self.removal = Some(removal);
                rest
            }
        };
        if std::mem::replace(&mut self.preview, preview) != self.preview {
            self.touch_selection();
        }
        Ok(())
    }

    /// Shows the triangles that a stroke would label.
    pub fn preview_label(&mut self, painted: TriangleSet, color: Color) {
        self.addition_color = Some(color);
        if std::mem::replace(&mut self.addition, painted) != self.addition {
            self.touch();
        }
    }

    pub fn end_preview(&mut self) {
        (self.removal, self.addition_color) = (None, None);
        if self.preview.take().is_some() {
            self.touch_selection();
        }
        if !std::mem::take(&mut self.addition).is_empty() {
            self.touch();
        }
    }

    /// A name that is set again keeps its place in the order, and its colour unless it is given a new one.
    pub fn highlight(&mut self, name: u32, set: Option<TriangleSet>, color: Option<Color>) -> Result<()> {
        const DEFAULT_COLOR: Color = [1.0, 0.76, 0.03, 0.75];
        let revision = self.revision.wrapping_add(1);
        match (self.highlights.iter().position(|highlight| highlight.name == name), set) {
            (Some(at), Some(set)) => {
                let highlight = &mut self.highlights[at];
                (highlight.set, highlight.revision, highlight.color) =
                    (set, revision, color.unwrap_or(highlight.color));
            }
            (Some(at), None) => drop(self.highlights.remove(at)),
            (None, Some(set)) => {
                self.highlights.try_push(Highlight { name, set, revision, color: color.unwrap_or(DEFAULT_COLOR) })?;
            }
            (None, None) => return Ok(()),
        }
        self.touch();
        Ok(())
    }

    /// The layers keep their revisions: whoever draws them sees for itself that the objects are gone.
    pub fn drop_removed(&mut self, scene: &Scene) {
        let highlighted = self.highlights.iter_mut().map(|highlight| &mut highlight.set);
        let mut dropped = false;
        for set in highlighted.chain([&mut self.selection, &mut self.addition]).chain(&mut self.preview) {
            let before = set.entries().len();
            set.retain_objects(&|object| scene.contains(object));
            dropped |= set.entries().len() != before;
        }
        if dropped {
            self.touch();
        }
    }

    /// From bottom to top.
    pub fn layers(&self, color: Color) -> Vec<HighlightLayer<'_>> {
        let mut layers = Vec::new();
        for Highlight { name, set, revision, color } in &self.highlights {
            layers.push(HighlightLayer { name: (*name).into(), set, revision: *revision, color: *color });
        }
        let set = self.preview.as_ref().unwrap_or(&self.selection);
        layers.push(HighlightLayer { name: SELECTION, set, revision: self.selection_revision, color });
        let color = self.addition_color.unwrap_or(color);
        layers.push(HighlightLayer { name: ADDITION, set: &self.addition, revision: self.revision, color });
        layers
    }
}
