//! Each object's material, side and opacity, in a second texture of records. A plain scene has none.
//!
//! After those come the lists of the meshes that have several materials and no images, so that each takes one call,
//! and then the planes of the objects that have their own.

use std::ops::RangeInclusive;

use super::attributes::NORMAL;
use super::gl::Gl;
use super::layout::Layout;
use super::records::{self, Record, Records};
use crate::error::Result;
use crate::geom::{Bounds, Clipping, Plane};
use crate::material::{AlphaMode, Material, Side};
use crate::memory::TryGrow;
use crate::scene::{Scene, Shape, Stored};

/// What a scene asks of the shaders, as bits: materials at all, leaving out fragments, images, and objects' own planes.
pub const MATERIAL: u8 = 1;
pub const DISCARD: u8 = 2;
pub const TEXTURED: u8 = 4;
pub const OWN_PLANES: u8 = 8;
/// This one is not the material table's.
pub const LABELS: u8 = 16;

/// In place of how metallic a surface is. The shaders' defines say the same.
const UNLIT: f32 = -1.0;
const NO_MATERIAL: f32 = -2.0;

/// An alpha that equals the cutoff is kept, in spite of interpolation.
const CUTOFF_SLACK: f32 = 1e-5;

/// The colour and how metallic it is; the emitted light and how glossy; then the alpha, the cutoff, which is -1 for
/// blending, and the opacity that transmission leaves.
pub fn texels_of(material: Option<&Material>) -> [[f32; 4]; 3] {
    let Some(material) = material else {
        return [[1.0, 1.0, 1.0, NO_MATERIAL], [0.0; 4], [1.0, -CUTOFF_SLACK, 1.0, 0.0]];
    };
    let cutoff = match material.alpha_mode {
        AlphaMode::Opaque => -CUTOFF_SLACK,
        AlphaMode::Mask(cutoff) => cutoff.max(0.0) - CUTOFF_SLACK,
        AlphaMode::Blend => -1.0,
    };
    // What would shine only where its image says does not shine all over without it.
    let is_dark = material.emissive_texture.as_ref().is_some_and(|texture| texture.image.is_none());
    let [red, green, blue] = if is_dark { [0.0; 3] } else { material.emissive };
    let mut color = material.color;
    let alpha = std::mem::replace(&mut color[3], if material.unlit { UNLIT } else { material.metallic });
    [color, [red, green, blue, 1.0 - material.roughness], [alpha, cutoff, material.opacity_by_transmission(), 0.0]]
}

/// A face that lies in a plane is kept, as it is in a query, in spite of the shader's f32.
const PLANE_SLACK: f64 = 1e-6;

/// Adds an object's own planes, four to a record, each scaled so that the heights of its vertices are within 1.
pub fn push_planes(clip: &Clipping, shape: &Shape, texels: &mut Vec<[f32; 4]>) -> Result<()> {
    let Bounds { min, max } = shape.tree().bounds().widen();
    for &Plane { normal, offset } in &clip.planes {
        let size = (normal.abs().dot(min.abs().max(max.abs())) + offset.abs()).max(f64::MIN_POSITIVE);
        texels.try_push((normal / size).extend(offset / size + PLANE_SLACK).as_vec4().to_array())?;
    }
    texels.try_extend(&[[0.0; 4]; 3][..texels.len().wrapping_neg() % 4])
}

/// The texels of its first material, then the winding that it shows and its opacity. Two numbers are left for the first
/// record of its planes and their count, which is negative where any one of them keeps a point.
fn record_of(Stored { object, shape, .. }: Stored) -> Record {
    let [color, emissive, alpha_test] = texels_of(object.material(0));
    let side = match object.side {
        Side::Both => 0.0,
        Side::Front => 1.0,
        Side::Back => -1.0,
    };
    [color, emissive, alpha_test, [(side * shape.mesh().front_sign()) as f32, object.opacity as f32, 0.0, 0.0]]
}

fn may_be_translucent(stored: Stored) -> bool {
    stored.object.opacity < 1.0
        || stored
            .object
            .material_list()
            .iter()
            .any(|material| material.may_be_translucent(stored.shape.has_vertex_alpha()))
}

#[derive(Default)]
pub struct MaterialTable {
    pub records: Option<Records>,
    pub needs: u8,
    /// Each list's address, ascending, and its first record.
    lists: Vec<(*const Material, usize)>,
    /// The revision of the looks, and the journal's count, when they were written.
    followed: (u32, usize),
}

impl MaterialTable {
    /// Returns whether other objects may be translucent than before.
    pub fn follow(&mut self, gl: &Gl, scene: &Scene, layout: &mut Layout, is_rearranged: bool) -> Result<bool> {
        let (looks, count) = std::mem::replace(&mut self.followed, (scene.revisions().looks, scene.journal().count()));
        if looks == self.followed.0 && !is_rearranged {
            return Ok(false);
        }
        let few = 16 + layout.record_count / 32;
        let mut has_changed = false;
        if let Some(slots) = scene.journal().since(count).filter(|slots| !is_rearranged && slots.len() <= few) {
            let mut has_planes = false;
            for slot in slots {
                let Some(stored) = scene.stored_at(slot) else { continue };
                has_planes |= stored.object.clip().is_some();
                has_changed |= self.note_needs(stored, &mut layout.entries[slot].is_translucent);
                if let Some(records) = &self.records {
                    records.write(gl, layout.entries[slot].record, &[record_of(stored)]);
                }
            }
            if !has_planes && (self.records.is_some() || self.needs == 0) {
                return Ok(has_changed);
            }
        }

        self.needs = 0;
        for (slot, entry) in layout.entries.iter_mut().enumerate() {
            let Some(stored) = scene.stored_at(slot) else { continue };
            has_changed |= self.note_needs(stored, &mut entry.is_translucent);
        }
        let (mut count, mut listed) = (layout.record_count, Vec::new());
        self.lists.clear();
        for stored in layout.shapes.iter().filter_map(|shape| scene.stored_at(layout.instances[shape.start])) {
            let list = stored.object.material_list();
            if list.len() > 1
                && !stored.shape.is_textured
                && let Err(at) = self.find(list)
            {
                self.lists.make_room(1)?;
                self.lists.insert(at, (list.as_ptr(), count));
                count += list.len();
                listed.try_push(list)?;
            }
        }
        let (mut planes, mut clipped, first_of_planes) = (Vec::new(), Vec::new(), count);
        for slot in 0..if self.needs & OWN_PLANES == 0 { 0 } else { layout.entries.len() } {
            if let Some(stored) = scene.stored_at(slot)
                && let Some(clip) = stored.object.clip()
            {
                let signed = clip.planes.len() as f32 * if clip.is_union { -1.0 } else { 1.0 };
                clipped.try_push((layout.entries[slot].record, [count as f32, signed]))?;
                push_planes(clip, stored.shape, &mut planes)?;
                count = first_of_planes + planes.len() / 4;
            }
        }
        self.records.take_if(|records| self.needs == 0 || !(count..4 * count.max(1 << 10)).contains(&records.capacity));
        if self.needs != 0 {
            let mut all = records::blank(count)?;
            for (slot, entry) in layout.entries.iter().enumerate() {
                let Some(stored) = scene.stored_at(slot) else { continue };
                all[entry.record as usize] = record_of(stored);
            }
            for (record, material) in all[layout.record_count..].iter_mut().zip(listed.into_iter().flatten()) {
                record[..3].copy_from_slice(&texels_of(Some(material)));
            }
            all[first_of_planes..count].as_flattened_mut().copy_from_slice(&planes);
            clipped.iter().for_each(|(record, place)| all[*record as usize][3][2..].copy_from_slice(place));
            match &mut self.records {
                Some(records) => records,
                vacant => vacant.insert(Records::new(gl, count)?),
            }
            .write(gl, 0, &all);
        }
        Ok(has_changed)
    }

    /// None where the object's own record says all.
    pub fn records_of(&self, list: &[Material]) -> Option<RangeInclusive<usize>> {
        let first = self.lists[self.find(list).ok()?].1;
        Some(first..=first + list.len() - 1)
    }

    fn find(&self, list: &[Material]) -> std::result::Result<usize, usize> {
        self.lists.binary_search_by_key(&list.as_ptr(), |known| known.0)
    }

    /// Notes what an object needs, and returns whether that changed `is_translucent`.
    fn note_needs(&mut self, stored: Stored, is_translucent: &mut bool) -> bool {
        if stored.shape.mesh().primitive().is_thin() {
            return false;
        }
        let was_translucent = std::mem::replace(is_translucent, may_be_translucent(stored));
        if *is_translucent || stored.object.side != Side::Both || stored.object.may_have_holes(stored.shape) {
            self.needs |= MATERIAL | DISCARD;
        } else if stored.object.materials.is_some() || NORMAL.attribute_of(stored.shape).is_some() {
            self.needs |= MATERIAL;
        }
        if stored.object.clip().is_some() {
            self.needs |= MATERIAL | OWN_PLANES;
        }
        if stored.shape.is_textured {
            self.needs |= MATERIAL | TEXTURED;
        }
        was_translucent != *is_translucent
    }
}
