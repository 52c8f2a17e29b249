//! The selection and the named highlights.

use super::Mode;
use crate::error::Result;
use crate::memory::TryGrow;
use crate::picture::Color;
use crate::scene::{Scene, TriangleSet};

struct Highlight {
    name: u32,
    set: TriangleSet,
    color: Color,
}

#[derive(Default)]
pub struct Paints {
    selection: TriangleSet,
    /// What the selection would be if the stroke in progress ended now.
    preview: Option<TriangleSet>,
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

    pub fn select(&mut self, selection: TriangleSet) {
        self.selection = selection;
        self.touch();
    }

    pub fn set_preview(&mut self, preview: Option<TriangleSet>) {
        if self.preview != preview {
            self.preview = preview;
            self.touch();
        }
    }

    /// The selection after a gesture.
    pub fn combined(&self, gesture: &TriangleSet, mode: Mode) -> Result<TriangleSet> {
        match mode {
            Mode::Replace => gesture.try_clone(),
            Mode::Add => self.selection.union(gesture),
            Mode::Remove => self.selection.difference(gesture),
        }
    }

    /// A name that is set again keeps its place in the order, and its colour unless it is given a new one.
    pub fn highlight(&mut self, name: u32, set: Option<TriangleSet>, color: Option<Color>) -> Result<()> {
        const DEFAULT_COLOR: Color = [1.0, 0.76, 0.03, 0.75];
        match (self.highlights.iter().position(|highlight| highlight.name == name), set) {
            (Some(at), Some(set)) => {
                let highlight = &mut self.highlights[at];
                (highlight.set, highlight.color) = (set, color.unwrap_or(highlight.color));
            }
            (Some(at), None) => drop(self.highlights.remove(at)),
            (None, Some(set)) => {
                self.highlights.try_push(Highlight { name, set, color: color.unwrap_or(DEFAULT_COLOR) })?;
            }
            (None, None) => return Ok(()),
        }
        self.touch();
        Ok(())
    }

    pub fn drop_removed(&mut self, scene: &Scene) {
        let highlighted = self.highlights.iter_mut().map(|highlight| &mut highlight.set);
        let mut dropped = false;
        for set in highlighted.chain([&mut self.selection]).chain(&mut self.preview) {
            let before = set.entries().len();
            set.retain_objects(&|object| scene.contains(object));
            dropped |= set.entries().len() != before;
        }
        if dropped {
            self.touch();
        }
    }

    /// From bottom to top.
    pub fn layers(&self, selection_color: Color) -> Vec<(&TriangleSet, Color)> {
        let selection = (self.preview.as_ref().unwrap_or(&self.selection), selection_color);
        self.highlights.iter().map(|highlight| (&highlight.set, highlight.color)).chain([selection]).collect()
    }
}
