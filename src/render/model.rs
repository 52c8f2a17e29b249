//! The scene on the GPU, and which of it is in view.

use super::caps::Caps;
use super::draw_list::DrawList;
use super::gl::{Gl, MultiDraw};
use super::layout::Layout;
use super::materials::{DISCARD, MaterialTable};
use super::records::Records;
use super::shapes::Shapes;
use super::textures::Textures;
use super::upload_budget::UploadThrottle;
use crate::error::Result;
use crate::picture::Picture;
use crate::scene::Scene;

pub struct Model {
    pub layout: Layout,
    pub shapes: Shapes,
    /// None calls for writing all of them.
    pub records: Option<Records>,
    pub materials: MaterialTable,
    pub textures: Textures,
    pub draw_list: DrawList,
    /// Those of its objects that may be translucent, if there are any.
    pub translucent: Option<DrawList>,
    /// None without `cap`.
    pub caps: Option<Caps>,
    pub multi_draw: Option<MultiDraw>,
    throttle: UploadThrottle,
    /// The journal's count when the records were written.
    followed: usize,
}

impl Model {
    pub fn new(gl: &Gl) -> Self {
        Self {
            layout: Layout::default(),
            shapes: Shapes::default(),
            records: None,
            materials: MaterialTable::default(),
            textures: Textures::default(),
            draw_list: DrawList::new(gl),
            translucent: None,
            caps: None,
            multi_draw: MultiDraw::of(gl),
            throttle: UploadThrottle::default(),
            followed: 0,
        }
    }

    pub fn arrange(&mut self, scene: &Scene) -> Result<()> {
        self.records.take_if(|records| records.capacity > 4 * scene.slot_count().max(1 << 10));
        self.textures.drop_unused();
        self.layout.arrange(scene)?;
        let unpooled = self.layout.entries.iter().enumerate().filter(|(_, entry)| entry.allocation.is_none());
        self.shapes.keep_only(&mut unpooled.filter_map(|(slot, _)| Some(scene.stored_at(slot)?.shape_serial)))
    }

    /// Returns whether something more can be drawn, and whether another frame is needed.
    pub fn upload(&mut self, gl: &Gl, picture: &Picture) -> Result<(bool, bool)> {
        let mut budget = self.throttle.begin(gl);
        self.layout.fill_pools(picture.scene, picture.edges, &mut budget)?;
        for shape in &self.layout.shapes {
            if let Some(placed) = picture.scene.drawn_at(self.layout.instances[shape.start] as u32) {
                let shape = self.shapes.upload(placed, picture.edges, &mut budget)?;
                // A new image for what is on the screen goes up at once, or its object would flicker.
                shape.has_images =
                    self.textures.upload(gl, placed.object.material_list(), shape.has_images, &mut budget)?;
            }
        }
        self.throttle.end(&budget)?;
        Ok((budget.changed, budget.unfinished))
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

    /// Brings the records and the draw list up to date. `is_anew` says that the camera or the layout has changed. Returns
    /// whether other objects may be in view than before.
    pub fn place(&mut self, gl: &Gl, picture: &Picture, is_anew: bool, is_rearranged: bool) -> Result<bool> {
        let is_restyled = self.materials.follow(gl, picture.scene, &mut self.layout, is_rearranged)?;
        let (journal, count) = (picture.scene.journal(), self.layout.record_count);
        self.records.take_if(|records| records.capacity < count);
        // Each change takes a call, and all of them together take one.
        let mut changes = journal
            .since(std::mem::replace(&mut self.followed, journal.count()))
            .filter(|changes| !is_anew && self.records.is_some() && changes.len() <= 16 + count / 32);
        let records = match &mut self.records {
            Some(records) => records,
            vacant => vacant.insert(Records::new(gl, count)?),
        };
        let slots = changes.as_mut().map(|changes| changes as &mut dyn Iterator<Item = usize>);
        let has_changed = records.write(gl, picture, &mut self.layout, slots)? || is_rearranged;
        if has_changed {
            self.draw_list.set_to_model(picture.scene, &self.layout, self.multi_draw.is_some(), false)?;
        }
        if has_changed || is_restyled {
            self.translucent = None;
            if self.materials.needs & DISCARD != 0 && self.layout.entries.iter().any(|entry| entry.is_translucent) {
                let draw_list = self.translucent.insert(DrawList::new(gl));
                draw_list.set_to_model(picture.scene, &self.layout, self.multi_draw.is_some(), true)?;
            }
        }
        Ok(has_changed)
    }
}
