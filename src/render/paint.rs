//! A coloured set. Its triangles are as a rule a second index buffer over the model's own vertices.

use super::draw_list::{DrawList, Source};
use super::drawn::DrawnMesh;
use super::gl::{Buffer, Gl};
use super::layout::{Layout, materials_of_call};
use super::lines::Lines;
use super::model::Model;
use super::paint_buffer::{PaintBuffer, PatchSpec};
use super::patch::Encoding;
use super::thin_paint::ThinPaint;
use crate::error::Result;
use crate::memory::{self, TryGrow};
use crate::order;
use crate::picture::{Color, HighlightLayer};
use crate::scene::{Scene, SetEntry};
use crate::work::Budget;

/// Corners take four times the memory of indices. Above this many triangles, an instance's patch is worth its own call.
const MOST_WITH_CORNERS: usize = 1024;

/// Objects whose paint is drawn together.
#[derive(Clone, Copy, PartialEq)]
enum Group {
    /// All in the pool with this number.
    Pooled(u32),
    /// The object with this id, from its shape's own buffers.
    Alone(u32),
    /// Objects that are painted all over, of the unpooled shape with this serial. They need no buffer.
    Whole(u32),
    /// Instances with a few painted triangles. No index could tell them apart, so their corners are copied.
    Partial,
}

impl Group {
    fn key(self) -> u64 {
        match self {
            Self::Pooled(pool) => pool.into(),
            Self::Alone(object) => 1 << 32 | u64::from(object),
            Self::Whole(serial) => 2 << 32 | u64::from(serial),
            Self::Partial => 3 << 32,
        }
    }
}

#[derive(Default)]
pub struct Paint {
    pub name: u64,
    pub color: Color,
    pub draw_list: DrawList,
    pub edges: Lines,
    pub thin: ThinPaint,
    /// The ids of the objects that it covers all over, and so their caps too. Ascending.
    pub covered: Vec<u32>,
    /// Its edges have yet to be found.
    pub awaits_edges: bool,
    /// Of the set that it holds.
    revision: Option<u32>,
    /// Ascending by their groups' keys.
    buffers: Vec<(Group, PaintBuffer)>,
    /// For each object of a `Group::Whole`: the group's first slot, the number of triangles, and its own slot.
    whole: Vec<[usize; 3]>,
    is_listed: bool,
}

impl Paint {
    pub fn buffer(&self, index: usize) -> &Buffer {
        &self.buffers[index].1.buffer
    }

    /// Notes what has changed, for `upload`. `is_reshaped` says that the layout or some vertices have.
    pub fn update(
        &mut self,
        gl: &Gl,
        layer: &HighlightLayer,
        scene: &Scene,
        layout: &Layout,
        is_reshaped: bool,
    ) -> Result<()> {
        (self.name, self.color) = (layer.name, layer.color);
        let is_same = self.revision.replace(layer.revision) == Some(layer.revision);
        if is_same && !is_reshaped {
            return Ok(());
        }
        self.awaits_edges = true;
        self.thin.set_to(gl, if layout.thin.is_empty() { &[] } else { layer.set.entries() }, scene)?;
        let mut all = memory::with_capacity(layer.set.entries().len())?;
        self.covered.clear();
        for (group, spec) in layer.set.entries().iter().filter_map(|entry| classify(entry, scene, layout)) {
            if spec.drawn.mesh.is_covered_by(spec.triangles) {
                self.covered.try_push(spec.object)?;
            }
            all.push((group, spec));
        }
        let mut old = std::mem::take(&mut self.buffers).into_iter().peekable();
        self.whole.clear();
        self.is_listed = false;

        let mut members = Vec::new();
        let mut ranked = order::ranked(all.len(), &|at| all[at].0.key())?.peekable();
        while let Some(at) = ranked.next() {
            let (group, spec) = all[at];
            members.try_push(spec)?;
            if ranked.peek().is_some_and(|&next| all[next].0 == group) {
                continue;
            }
            if let Group::Whole(_) = group {
                let materials = |slot| scene.stored_at(slot).and_then(materials_of_call);
                let mut first = members[0].slot;
                for member in &members {
                    if materials(member.slot) != materials(first) {
                        first = member.slot;
                    }
                    self.whole.try_push([first, member.triangles.len(), member.slot])?;
                }
            } else {
                let kept =
                    std::iter::from_fn(|| old.next_if(|old| old.0.key() <= group.key())).find(|old| old.0 == group);
                let mut buffer = kept.map_or_else(|| PaintBuffer::new(gl, group == Group::Partial), |old| old.1);
                buffer.update(&members, is_same)?;
                self.buffers.try_push((group, buffer))?;
            }
            members.clear();
        }
        Ok(())
    }

    /// Returns whether all its triangles are on the GPU. Until then it must not be drawn.
    pub fn upload(&mut self, gl: &Gl, scene: &Scene, words_left: &mut usize) -> Result<bool> {
        let mut is_whole = true;
        for (_, buffer) in &mut self.buffers {
            is_whole &= buffer.upload(gl, scene, words_left)?;
        }
        Ok(is_whole)
    }

    /// Returns whether they have come just now.
    pub fn find_edges(
        &mut self,
        gl: &Gl,
        layer: &HighlightLayer,
        scene: &Scene,
        layout: &Layout,
        budget: &mut Budget,
    ) -> Result<bool> {
        let have_come = self.awaits_edges && self.edges.set_to_edges(gl, layer.set, scene, layout, budget)?;
        self.awaits_edges &= !have_come;
        Ok(have_come)
    }

    /// `is_culled_anew` says that other objects may be in view than before. `peers` is as for `DrawList::finish`.
    pub fn make_draw_list(&mut self, gl: &Gl, model: &Model, is_culled_anew: bool, peers: usize) -> Result<()> {
        let layout = &model.layout;
        if std::mem::replace(&mut self.is_listed, true) && !is_culled_anew {
            return Ok(());
        }
        self.draw_list.clear();
        for (index, (group, PaintBuffer { patches, .. })) in self.buffers.iter().enumerate() {
            for at in order::ranked(patches.len(), &|at| patches[at].start as u64)? {
                let (patch, entry) = (&patches[at], &layout.entries[patches[at].slot]);
                let run = patch.start as u32..(patch.start + patch.room) as u32;
                match *group {
                    _ if !entry.is_in_view => {}
                    Group::Pooled(pool) => {
                        let source = Source::Pool(pool, entry.maps_of.filter(|_| entry.has_holes));
                        self.draw_list.add_run(source, Some(index), run)?;
                    }
                    Group::Partial => self.draw_list.add_run(Source::Corners, Some(index), run)?,
                    _ => self.draw_list.add_instance(patch.slot, Some(index), patch.held.len(), entry.record)?,
                }
            }
        }
        for &[first, triangles, slot] in self.whole.iter().filter(|whole| layout.entries[whole[2]].is_in_view) {
            self.draw_list.add_instance(first, None, triangles, layout.entries[slot].record)?;
        }
        self.draw_list.finish(gl, model.multi_draw.is_some(), peers);
        Ok(())
    }
}

fn classify<'a>(painted: &'a SetEntry, scene: &'a Scene, layout: &Layout) -> Option<(Group, PatchSpec<'a>)> {
    let (object, triangles) = (painted.object, &painted.triangles[..]);
    let slot = scene.slot_of(object).filter(|_| !triangles.is_empty())?;
    let (stored, entry) =
        (scene.stored_at(slot).filter(|it| !it.shape.mesh().primitive().is_thin())?, &layout.entries[slot]);
    let drawn = DrawnMesh::of(stored.shape);
    let mut encoding = Encoding { has_corners: false, base: 0, version: drawn.index_version() };
    let group = match entry.allocation {
        Some(allocation) => {
            encoding.base = allocation.start[0];
            Group::Pooled(allocation.pool)
        }
        None if triangles.len() == drawn.mesh.triangle_count() => Group::Whole(stored.shape_serial),
        None if stored.users == 1 => Group::Alone(object),
        // Copied corners have no texture coordinates to cut holes by, and no labels.
        None if triangles.len() <= MOST_WITH_CORNERS
            && stored.object.labels.is_none()
            && !stored.object.may_have_holes(stored.shape) =>
        {
            encoding = Encoding { has_corners: true, base: entry.record, version: stored.shape.revision() };
            Group::Partial
        }
        None => Group::Alone(object),
    };
    Some((group, PatchSpec { object, slot, drawn, triangles, encoding }))
}
