//! The scene: objects by id. A call that fails leaves it as it was.

use std::rc::Rc;

use glam::DAffine3;

use super::improvement::Credit;
use super::parts::check_ids;
use super::run_bounds::RunBounds;
use super::{Change, Journal, Object, ObjectColor, ObjectIndex, Parts, Placed, Shape, Stored, TriangleSet};
use crate::error::{Error, Result};
use crate::geom::Bounds;
use crate::labels::{Labelling, Styles};
use crate::material::{Image, Material, Materials, Side};
use crate::memory::{self, TryGrow};
use crate::mesh::{Coordinates, MeshEdit};
use crate::work::Budget;

/// How many shapes one step of improvement asks whether they are in use.
const SHAPES_PER_STEP: usize = 128;

pub(super) struct SharedShape {
    pub(super) shape: Shape,
    users: usize,
    /// Unlike the slot, it is never reused: it is one of the ids that were given out when the shape came.
    pub(super) serial: u32,
}

/// Each counts the changes of one kind, so that whoever follows the scene does again only what that kind calls for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Revisions {
    /// Which objects there are, which of them are drawn, and which attributes they have.
    pub structure: u32,
    pub transforms: u32,
    pub vertices: u32,
    pub looks: u32,
    /// The values of attributes.
    pub attributes: u32,
    /// Their values and their styles.
    pub labels: u32,
    /// Which triangles the labels hide.
    pub hidden: u32,
}

pub(super) fn raise(revision: &mut u32, is_changed: bool) {
    *revision = revision.wrapping_add(is_changed.into());
}

fn has_images(materials: &Materials) -> bool {
    materials.iter().any(|material| material.textures().iter().any(Option::is_some))
}

/// None where all that is left is a stand-in that held an image.
fn retextured(old: &[Material], image: Option<&Rc<Image>>) -> Result<Option<Materials>> {
    let plain = [Material::PLAIN];
    let old = if old.is_empty() { &plain } else { old };
    if image.is_none() && matches!(old, [only] if only.name.is_none() && only.color == plain[0].color) {
        return Ok(None);
    }
    Ok(Some(Rc::new(memory::collected(old.iter().map(|material| material.with_image(image)))?)))
}

#[derive(Default)]
pub struct Scene {
    /// Ascending by id. Removed objects stay as gaps until they are the majority.
    pub(super) objects: Vec<Object>,
    gaps: usize,
    pub(super) shapes: Vec<Option<SharedShape>>,
    pub(super) free_shapes: Vec<usize>,
    /// How many of the shapes are points or lines.
    pub(super) thin_shapes: usize,
    pub(super) index: ObjectIndex,
    pub(super) next_id: u32,
    pub(super) revisions: Revisions,
    /// Counts the changes of `pickable`, which the picture does not show.
    pickability: u32,
    journal: Journal,
    pub(super) run_bounds: RunBounds,
    pub(super) parts: Parts,
    pub(super) labelling: Labelling,
    credit: Credit,
    /// The slot of the shape whose tree is improved next.
    improving: usize,
}

impl Scene {
    pub fn revisions(&self) -> Revisions {
        self.revisions
    }

    /// Changes with all that a query's answer depends on.
    pub fn version(&self) -> (Revisions, u32) {
        (Revisions { labels: 0, ..self.revisions }, self.pickability)
    }

    pub fn journal(&self) -> &Journal {
        &self.journal
    }

    pub fn parts(&self) -> &Parts {
        &self.parts
    }

    /// Whether any object, drawn or not, is made of points or lines.
    #[inline]
    pub fn has_thin(&self) -> bool {
        self.thin_shapes > 0
    }

    pub fn has_surfaces(&self) -> bool {
        self.shapes.len() > self.free_shapes.len() + self.thin_shapes
    }

    pub fn add(&mut self, shape: Shape, state: Change) -> Result<u32> {
        self.reserve(1, 1)?;
        let shape_slot = self.store(shape, self.next_id);
        Ok(self.push(shape_slot, state))
    }

    /// Of the other object's state, it takes over only the colour, the size and the materials.
    pub fn instance(&mut self, of: u32, mut state: Change) -> Result<u32> {
        let (slot, shape_slot) = self.find(of)?;
        self.reserve(1, 0)?;
        state.color.get_or_insert_with(|| self.objects[slot].color.clone());
        state.size.get_or_insert(self.objects[slot].size);
        state.materials = self.objects[slot].materials.clone();
        Ok(self.push(shape_slot, state))
    }

    /// Makes room, so that storing this many objects and shapes cannot fail.
    pub(super) fn reserve(&mut self, objects: usize, shapes: usize) -> Result<()> {
        check_ids(self.next_id, objects)?;
        self.objects.make_room(objects)?;
        self.shapes.make_room(shapes)?;
        self.free_shapes.make_room(self.shapes.len() + shapes - self.free_shapes.len())?;
        self.index.reserve(self.objects.len() + objects)?;
        self.run_bounds.reserve(self.objects.len() + objects)?;
        memory::check_headroom()
    }

    /// Returns the shape's slot.
    pub(super) fn store(&mut self, shape: Shape, serial: u32) -> usize {
        self.thin_shapes += usize::from(shape.is_thin());
        let shared = Some(SharedShape { shape, users: 0, serial });
        let shape_slot = self.free_shapes.pop().unwrap_or(self.shapes.len());
        match self.shapes.get_mut(shape_slot) {
            Some(free) => *free = shared,
            None => self.shapes.push(shared),
        }
        shape_slot
    }

    pub(super) fn push(&mut self, shape_slot: usize, state: Change) -> u32 {
        let id = self.next_id;
        self.next_id += 1;
        let shared = self.shared_mut(shape_slot);
        shared.users += 1;
        shared.shape.is_textured |= state.materials.as_ref().is_some_and(has_images);
        let mut object = Object::new(id, shape_slot, &self.shared(shape_slot).shape);
        object.apply(state);
        self.objects.push(object);
        self.update_frame(self.objects.len() - 1, shape_slot);
        raise(&mut self.revisions.structure, true);
        id
    }

    pub fn update(&mut self, id: u32, change: Change, positions: Option<Coordinates>) -> Result<()> {
        self.edit(id, change, MeshEdit { positions, ..MeshEdit::default() })
    }

    /// `change` is for the object, and `edit` for the mesh that it shares with its instances.
    pub fn edit(&mut self, id: u32, mut change: Change, edit: MeshEdit) -> Result<()> {
        let (slot, shape_slot) = self.find(id)?;
        // A host may hand over its matrices in every frame.
        change.transform.take_if(|transform| *transform == self.objects[slot].transform);
        let reshaped = edit.positions.is_some();
        let shape = &mut self.shared_mut(shape_slot).shape;
        let logged = shape.attribute_log().revision();
        let has_other_attributes = shape.edit(edit)?;
        let (has_other_values, usual) = (shape.attribute_log().revision() != logged, ObjectColor::usual_for(shape));
        raise(&mut self.revisions.attributes, has_other_values);
        raise(&mut self.revisions.structure, has_other_attributes);
        if has_other_attributes {
            let follows = |object: &&mut Object| object.shape == Some(shape_slot) && object.color.is_usual;
            self.objects.iter_mut().filter(follows).for_each(|object| object.color.rgb = usual.rgb);
        }
        let (was_visible, moved) = (self.objects[slot].visible, change.moves_or_clips());
        raise(&mut self.revisions.structure, change.visible == Some(!was_visible));
        raise(&mut self.pickability, change.pickable == Some(!self.objects[slot].pickable));
        raise(&mut self.revisions.transforms, moved);
        raise(&mut self.revisions.vertices, reshaped);
        let is_restyled = change.restyles();
        raise(&mut self.revisions.looks, is_restyled);
        if moved || reshaped || is_restyled {
            self.journal.note(slot);
        }
        self.objects[slot].apply(change);
        self.run_bounds.forget(slot);
        if reshaped && self.shared_mut(shape_slot).users > 1 {
            for other in 0..self.objects.len() {
                if self.objects[other].shape == Some(shape_slot) {
                    self.update_frame(other, shape_slot);
                    self.journal.note(other);
                }
            }
        } else if reshaped || moved {
            self.update_frame(slot, shape_slot);
        }
        Ok(())
    }

    /// As an `update` of the transform alone, in a fraction of the time.
    pub fn set_transform(&mut self, id: u32, transform: DAffine3) -> Result<()> {
        let (slot, shape_slot) = self.find(id)?;
        self.objects[slot].transform = transform;
        raise(&mut self.revisions.transforms, true);
        self.journal.note(slot);
        self.update_frame(slot, shape_slot);
        Ok(())
    }

    /// Gives one object other materials, or none.
    pub fn set_materials(&mut self, id: u32, materials: Option<Materials>) -> Result<()> {
        let (slot, shape_slot) = self.find(id)?;
        self.shared_mut(shape_slot).shape.is_textured |= materials.as_ref().is_some_and(has_images);
        let object = &mut self.objects[slot];
        raise(&mut self.revisions.structure, object.materials.is_some() || materials.is_some());
        object.materials = materials;
        let has_side = |material: &Material| material.host.as_ref().is_some_and(|rules| rules.side != Side::Both);
        object.sides_differ = object.material_list().iter().any(has_side);
        Ok(())
    }

    /// Gives an object and its instances another colour texture, or none.
    pub fn set_texture(&mut self, id: u32, image: Option<Rc<Image>>) -> Result<()> {
        let (slot, shape_slot) = self.find(id)?;
        let slots = if self.shared(shape_slot).users == 1 { slot..slot + 1 } else { 0..self.objects.len() };
        let (mut changed, mut last, mut is_textured) = (Vec::new(), None::<(&[Material], Option<Materials>)>, false);
        for slot in slots.filter(|&slot| self.objects[slot].shape == Some(shape_slot)) {
            let old = self.objects[slot].material_list();
            if last.as_ref().is_none_or(|last| !std::ptr::eq(last.0, old)) {
                last = Some((old, retextured(old, image.as_ref())?));
            }
            let new = last.as_ref().and_then(|last| last.1.clone());
            is_textured |= new.as_ref().is_some_and(has_images);
            changed.try_push((slot, new))?;
        }
        self.shared_mut(shape_slot).shape.is_textured = is_textured;
        let usual = ObjectColor::usual_for(&self.shared(shape_slot).shape);
        for (slot, materials) in changed {
            let object = &mut self.objects[slot];
            object.materials = materials;
            if object.color.is_usual {
                object.color.rgb = usual.rgb;
            }
        }
        raise(&mut self.revisions.structure, true);
        Ok(())
    }

    pub fn remove(&mut self, id: u32) -> Result<()> {
        let (slot, shape_slot) = self.find(id)?;
        let object = &mut self.objects[slot];
        (object.shape, object.frame, object.bounds) = (None, None, Bounds::EMPTY);
        (object.name, object.color.css, object.materials, object.clip) = (String::new(), None, None, None);
        if let Some(labels) = object.labels.take() {
            self.labelling.release(id, &labels);
        }
        self.shared_mut(shape_slot).users -= 1;
        if self.shared_mut(shape_slot).users == 0 {
            self.thin_shapes -= usize::from(self.shared(shape_slot).shape.is_thin());
            self.shapes[shape_slot] = None;
            self.free_shapes.push(shape_slot);
        }
        self.run_bounds.forget(slot);
        self.parts.release(id);
        self.gaps += 1;
        if self.gaps * 2 > self.objects.len() {
            self.objects.retain(|object| object.shape.is_some());
            self.gaps = 0;
            self.run_bounds.forget_all();
            self.index.forget(&mut self.objects);
        }
        raise(&mut self.revisions.structure, true);
        Ok(())
    }

    /// Frees everything, for a widget that still holds the scene.
    pub fn clear(&mut self) {
        *self = Self { next_id: self.next_id, revisions: self.revisions, ..Self::default() };
        raise(&mut self.revisions.structure, true);
    }

    /// Call before some number of queries. They are right without it, but slower after many changes.
    pub fn prepare(&mut self, queries: usize) {
        self.index.prepare(&mut self.objects, queries);
    }

    /// As `prepare`, for rays. They also pay for better trees.
    #[inline]
    pub fn prepare_rays(&mut self, rays: usize) {
        self.prepare(rays);
        if let Some(budget) = self.credit.earn(rays) {
            self.improve(budget);
        }
    }

    /// Of an object's shape, or else over the objects. Returns whether that is done.
    pub fn step_toward_better_tree(&mut self, id: Option<u32>, budget: &mut Budget) -> Result<bool> {
        let Some(id) = id else {
            self.prepare(usize::MAX);
            return Ok(self.index.step_toward_better_tree(&self.objects, budget));
        };
        let shape_slot = self.find(id)?.1;
        Ok(self.shared_mut(shape_slot).shape.step_toward_better_tree(budget))
    }

    #[cold]
    fn improve(&mut self, mut budget: Budget) {
        self.index.improve(&self.objects, &mut budget);
        for _ in 0..self.shapes.len().min(SHAPES_PER_STEP) {
            if let Some(Some(shared)) = self.shapes.get_mut(self.improving) {
                shared.shape.improve(&mut budget);
            }
            if budget.is_spent() {
                break;
            }
            self.improving = (self.improving + 1) % self.shapes.len();
        }
    }

    pub fn index(&self) -> &ObjectIndex {
        &self.index
    }

    pub fn get(&self, id: u32) -> Result<(&Object, &Shape)> {
        let (slot, shape_slot) = self.find(id)?;
        Ok((&self.objects[slot], &self.shared(shape_slot).shape))
    }

    pub fn objects(&self) -> impl Iterator<Item = (&Object, &Shape)> {
        self.objects_from(0)
    }

    /// Those from an id up.
    pub fn objects_from(&self, id: u32) -> impl Iterator<Item = (&Object, &Shape)> {
        let rest = &self.objects[self.objects.partition_point(|object| object.id < id)..];
        rest.iter().filter_map(|object| Some((object, &self.shared(object.shape?).shape)))
    }

    /// Those of removed objects included.
    pub fn slot_count(&self) -> usize {
        self.objects.len()
    }

    pub fn stored_at(&self, slot: usize) -> Option<Stored<'_>> {
        let object = self.objects.get(slot)?;
        let SharedShape { shape, users, serial } = self.shared(object.shape?);
        Some(Stored { object, shape, shape_serial: *serial, users: *users })
    }

    /// Every object that is drawn.
    pub fn drawn(&self) -> impl Iterator<Item = Placed<'_>> {
        (0..self.objects.len() as u32).filter_map(|slot| self.drawn_at(slot))
    }

    pub fn drawn_by_id(&self, id: u32) -> Option<Placed<'_>> {
        self.drawn_at(self.slot_of(id)? as u32)
    }

    /// The object at one of the index's slots, if it is drawn.
    #[inline]
    pub fn drawn_at(&self, slot: u32) -> Option<Placed<'_>> {
        let object = self.objects.get(slot as usize).filter(|object| object.visible)?;
        let shared = self.shapes.get(object.shape?)?.as_ref()?;
        let may_hide = |styles: &&Styles| styles.hide_any() && (object.labels.is_some() || styles.get(0).is_hidden);
        let (frame, hiding) = (object.frame.as_ref()?, Some(&self.labelling.styles).filter(may_hide));
        Some(Placed { object, frame, shape: &shared.shape, shape_serial: shared.serial, hiding })
    }

    /// As `drawn_at`, for a slot from the index's tree, which may be out of date.
    pub fn indexed_at(&self, slot: u32) -> Option<Placed<'_>> {
        self.drawn_at(slot).filter(|placed| !placed.object.unindexed)
    }

    /// The box around all that is drawn.
    pub fn bounds(&self) -> Bounds {
        self.run_bounds.around(&self.objects)
    }

    pub fn contains(&self, id: u32) -> bool {
        self.slot_of(id).is_some()
    }

    pub fn check_triangle(&self, id: u32, triangle: u32) -> Result<()> {
        let count = self.get(id)?.1.mesh().triangle_count();
        if triangle as usize >= count {
            return Err(Error::invalid(format!("object {id} has no triangle {triangle}: it has {count} triangles")));
        }
        Ok(())
    }

    pub fn check_set(&self, set: &TriangleSet) -> Result<()> {
        set.entries().iter().try_for_each(|entry| match entry.triangles.last() {
            Some(&last) => self.check_triangle(entry.object, last),
            None => self.get(entry.object).map(drop),
        })
    }

    fn update_frame(&mut self, slot: usize, shape_slot: usize) {
        let object = &mut self.objects[slot];
        let was_drawn = object.is_drawn();
        if let Some(shared) = &self.shapes[shape_slot] {
            object.update_frame(&shared.shape);
        }
        raise(&mut self.revisions.structure, object.is_drawn() != was_drawn);
        // Its planes stay where they are in the world, and so cut it elsewhere.
        raise(&mut self.revisions.looks, object.clip.is_some());
        self.index.unindex(slot, object);
        self.run_bounds.forget(slot);
    }

    pub fn slot_of(&self, id: u32) -> Option<usize> {
        // Until removed objects have been cleared away, an id is its own slot.
        let slot = match self.objects.get(id as usize) {
            Some(object) if object.id == id => id as usize,
            _ => self.objects.binary_search_by_key(&id, |object| object.id).ok()?,
        };
        self.objects[slot].shape.map(|_| slot)
    }

    /// An object's slot, and its shape's slot.
    pub(super) fn find(&self, id: u32) -> Result<(usize, usize)> {
        self.slot_of(id).and_then(|slot| Some((slot, self.objects[slot].shape?))).ok_or_else(|| {
            let reason = if id < self.next_id { "it was removed" } else { "that id was never given out" };
            Error::invalid(format!("the scene has no object {id}: {reason}"))
        })
    }

    fn shared(&self, shape_slot: usize) -> &SharedShape {
        self.shapes[shape_slot].as_ref().expect("a shape lives as long as its users")
    }

    pub(super) fn shared_mut(&mut self, shape_slot: usize) -> &mut SharedShape {
        self.shapes[shape_slot].as_mut().expect("a shape lives as long as its users")
    }
}
