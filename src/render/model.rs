//! The scene on the GPU, and which of it is in view.

use super::anchor::Anchor;
use super::caps::Caps;
use super::draw_list::DrawList;
use super::frustum::Frustum;
use super::gl::{Gl, MultiDraw};
use super::labels::LabelTable;
use super::layout::{Entry, Layout};
use super::lines::SmoothLines;
use super::materials::{DISCARD, LABELS, MaterialTable};
use super::records::{self, Records, record_of};
use super::shapes::Shapes;
use super::textures::Textures;
use super::upload_budget::{UploadBudget, UploadThrottle};
use crate::error::Result;
use crate::picture::{Edges, Picture};
use crate::scene::{Placed, Scene};

#[derive(Default)]
pub struct Model {
    pub layout: Layout,
    pub shapes: Shapes,
    /// None calls for writing all of them.
    pub records: Option<(Records, Anchor)>,
    pub materials: MaterialTable,
    pub labels: Option<LabelTable>,
    pub textures: Textures,
    pub draw_list: DrawList,
    /// Those of its objects that may be translucent, if there are any.
    pub translucent: Option<DrawList>,
    /// None without `cap`.
    pub caps: Option<Caps>,
    /// Only with `Edges::Faces`.
    pub smooth_lines: Option<SmoothLines>,
    pub multi_draw: Option<MultiDraw>,
    throttle: UploadThrottle,
    /// The journal's count when the records were written.
    followed: usize,
}

impl Model {
    pub fn new(gl: &Gl) -> Self {
        Self { multi_draw: MultiDraw::of(gl), ..Self::default() }
    }

    /// What it asks of the shaders.
    pub fn needs(&self) -> u8 {
        self.materials.needs | if self.labels.is_some() { LABELS } else { 0 }
    }

    pub fn arrange(&mut self, scene: &Scene) -> Result<()> {
        self.records.take_if(|(records, _)| records.capacity > 4 * scene.slot_count().max(1 << 10));
        self.textures.drop_unused();
        self.layout.arrange(scene)?;
        let unpooled = self.layout.entries.iter().enumerate().filter(|(_, entry)| entry.allocation.is_none());
        self.shapes.keep_only(&mut unpooled.filter_map(|(slot, _)| Some(scene.stored_at(slot)?.shape_serial)))
    }

    pub fn upload<'a>(&mut self, gl: &'a Gl, picture: &Picture) -> Result<UploadBudget<'a>> {
        let mut budget = self.throttle.begin(gl);
        self.layout.fill_pools(picture.scene, picture.edges, &mut budget)?;
        for (slot, entry) in (0..).zip(&mut self.layout.entries).filter(|(_, entry)| entry.maps_of.is_some()) {
            if let Some(placed) = picture.scene.drawn_at(slot) {
                entry.has_images =
                    self.textures.upload(gl, placed.object.material_list(), entry.has_images, &mut budget)?;
            }
        }
        for shape in &self.layout.shapes {
            if let Some(placed) = picture.scene.drawn_at(self.layout.instances[shape.start] as u32) {
                let shape = self.shapes.update(placed, picture.edges, &mut budget)?;
                // A new image for what is on the screen goes up at once, or its object would flicker.
                shape.has_images =
                    self.textures.upload(gl, placed.object.material_list(), shape.has_images, &mut budget)?;
            }
        }
        for placed in self.layout.thin.iter().filter_map(|&slot| picture.scene.drawn_at(slot as u32)) {
            self.shapes.update(placed, Edges::None, &mut budget)?;
        }
        self.throttle.end(&budget)?;
        Ok(budget)
    }

    /// Brings the caps up to date. They do not depend on the camera.
    pub fn cut(&mut self, gl: &Gl, picture: &Picture) -> Result<()> {
        let is_capped = picture.cap && !picture.clip.is_empty();
        self.caps.take_if(|caps| !is_capped || !caps.are_for(picture));
        if is_capped && self.caps.is_none() {
            self.caps = Some(Caps::new(gl, picture, &self.layout)?);
        }
        Ok(())
    }

    /// Brings the records and the draw list up to date. `is_moved` says that the camera or the clip planes have
    /// changed, and `is_rearranged` that the layout has. Returns whether other objects may be in view than before.
    pub fn place(&mut self, gl: &Gl, picture: &Picture, is_moved: bool, is_rearranged: bool) -> Result<bool> {
        let (scene, layout) = (picture.scene, &mut self.layout);
        let is_restyled = self.materials.follow(gl, scene, layout, is_rearranged)?;
        LabelTable::follow(&mut self.labels, gl, scene, layout, is_rearranged)?;
        let (since, count) = (std::mem::replace(&mut self.followed, scene.journal().count()), layout.record_count);
        self.records.take_if(|(records, _)| records.capacity < count);
        // Each change takes a call, and all of them together take one.
        let is_kept = !is_rearranged && self.records.as_ref().is_some_and(|(_, anchor)| anchor.serves(picture));
        let changes = scene.journal().since(since).filter(|changes| is_kept && changes.len() <= 16 + count / 32);
        let (records, anchor) = match &mut self.records {
            Some(kept) => kept,
            vacant => vacant.insert((Records::new(gl, count)?, Anchor::at(picture))),
        };

        let (frustum, mut has_changed) = (Frustum::of(picture), is_rearranged);
        let mut cull = |entry: &mut Entry, placed: Option<Placed>| {
            let is_in_view = placed.is_some_and(|placed| frustum.meets(&placed.object.bounds));
            has_changed |= std::mem::replace(&mut entry.is_in_view, is_in_view) != is_in_view;
        };
        if let Some(slots) = changes {
            for slot in slots {
                let (entry, placed) = (&mut layout.entries[slot], scene.drawn_at(slot as u32));
                records.write(gl, entry.record, &[placed.map(|it| record_of(it, anchor)).unwrap_or_default()]);
                cull(entry, placed);
            }
            if is_moved {
                (0..).zip(&mut layout.entries).for_each(|(slot, entry)| cull(entry, scene.drawn_at(slot)));
            }
        } else {
            *anchor = Anchor::at(picture);
            let mut all = records::blank(count)?;
            for (slot, entry) in (0..).zip(&mut layout.entries) {
                let placed = scene.drawn_at(slot).inspect(|&it| all[entry.record as usize] = record_of(it, anchor));
                cull(entry, placed);
            }
            records.write(gl, 0, &all);
        }
        let fill = |list: &mut DrawList, only_translucent| {
            // What is translucent is drawn many times over.
            let peers = if only_translucent { 4 } else { 1 };
            list.set_to_model(scene, layout, only_translucent)
                .map(|()| list.finish(gl, self.multi_draw.is_some(), peers))
        };
        if has_changed {
            fill(&mut self.draw_list, false)?;
        }
        if has_changed || is_restyled {
            self.translucent = None;
            if self.materials.needs & DISCARD != 0 && layout.entries.iter().any(|entry| entry.is_translucent) {
                fill(self.translucent.insert(DrawList::default()), true)?;
            }
        }
        self.smooth_lines.take_if(|_| picture.edges != Edges::Faces);
        if picture.edges == Edges::Faces {
            self.smooth_lines.get_or_insert_default().follow(gl, picture, layout)?;
        }
        Ok(has_changed)
    }
}
