//! The scene: objects by id. A call that fails leaves it as it was.

use super::{Change, Object, ObjectIndex, Shape, TriangleSet};
use crate::error::{Code, Error, Result};
use crate::geom::{Bounds, Frame};
use crate::memory::{self, TryGrow};
use crate::mesh::Coordinates;

/// Ids must fit the `Int32Array` that `raycastMany` returns.
const MAX_ID: usize = i32::MAX as usize;

struct SharedShape {
    shape: Shape,
    users: usize,
    /// The id of the first object that showed it. Unlike the slot, it is never reused.
    serial: u32,
}

/// An object that is visible and not singular, with what a query or the renderer needs of it.
#[derive(Clone, Copy)]
pub struct Placed<'a> {
    pub object: &'a Object,
    pub frame: &'a Frame,
    pub shape: &'a Shape,
    /// The same for objects that share a shape, and for no others.
    pub shape_serial: u32,
}

#[derive(Default)]
pub struct Scene {
    /// Ascending by id. Removed objects stay as gaps until they are the majority.
    objects: Vec<Object>,
    gaps: usize,
    shapes: Vec<Option<SharedShape>>,
    free_shapes: Vec<usize>,
    index: ObjectIndex,
    next_id: u32,
    revision: u32,
}

impl Scene {
    /// Changes with every change to the scene.
    pub fn revision(&self) -> u32 {
        self.revision
    }

    pub fn add(&mut self, shape: Shape, state: &Change) -> Result<u32> {
        self.reserve(1)?;
        let shared = Some(SharedShape { shape, users: 0, serial: self.next_id });
        let slot = self.free_shapes.pop().unwrap_or(self.shapes.len());
        match self.shapes.get_mut(slot) {
            Some(free) => *free = shared,
            None => self.shapes.push(shared),
        }
        Ok(self.push(slot, state))
    }

    pub fn instance(&mut self, of: u32, state: &Change) -> Result<u32> {
        let (_, slot) = self.find(of)?;
        self.reserve(1)?;
        Ok(self.push(slot, state))
    }

    /// Makes room, so that this many calls of `add` or `instance` cannot fail.
    pub fn reserve(&mut self, count: usize) -> Result<()> {
        if count > MAX_ID - self.next_id as usize {
            return Err(Error::new(Code::TooLarge, "this scene has used up its ids; make a new scene"));
        }
        self.objects.make_room(count)?;
        self.shapes.make_room(count)?;
        self.free_shapes.make_room(self.shapes.len() + count - self.free_shapes.len())?;
        self.index.reserve(self.objects.len() + count)?;
        memory::check_headroom()
    }

    fn push(&mut self, slot: usize, state: &Change) -> u32 {
        let id = self.next_id;
        self.next_id += 1;
        self.shared_mut(slot).users += 1;
        let mut object = Object::new(id, slot);
        object.apply(state);
        self.objects.push(object);
        self.place(self.objects.len() - 1, slot);
        id
    }

    pub fn update(&mut self, id: u32, change: &Change, positions: Option<Coordinates>) -> Result<()> {
        let (place, slot) = self.find(id)?;
        let reshaped = positions.is_some();
        if let Some(positions) = positions {
            self.shared_mut(slot).shape.move_vertices(positions)?;
        }
        self.objects[place].apply(change);
        self.revision = self.revision.wrapping_add(1);
        if reshaped && self.shared_mut(slot).users > 1 {
            for other in 0..self.objects.len() {
                if self.objects[other].shape == Some(slot) {
                    self.place(other, slot);
                }
            }
        } else if reshaped || change.transform.is_some() {
            self.place(place, slot);
        }
        Ok(())
    }

    pub fn remove(&mut self, id: u32) -> Result<()> {
        let (place, slot) = self.find(id)?;
        let object = &mut self.objects[place];
        (object.shape, object.frame, object.bounds) = (None, None, Bounds::EMPTY);
        self.shared_mut(slot).users -= 1;
        if self.shared_mut(slot).users == 0 {
            self.shapes[slot] = None;
            self.free_shapes.push(slot);
        }
        self.gaps += 1;
        if self.gaps * 2 > self.objects.len() {
            self.objects.retain(|object| object.shape.is_some());
            self.gaps = 0;
            self.index.forget(&mut self.objects);
        }
        self.revision = self.revision.wrapping_add(1);
        Ok(())
    }

    /// Frees everything, for a widget that still holds the scene.
    pub fn clear(&mut self) {
        *self = Self { next_id: self.next_id, revision: self.revision.wrapping_add(1), ..Self::default() };
    }

    /// Call before some number of queries. They are right without it, but slower after many changes.
    #[inline(always)]
    pub fn prepare(&mut self, queries: usize) {
        self.index.prepare(&mut self.objects, queries);
    }

    pub fn index(&self) -> &ObjectIndex {
        &self.index
    }

    pub fn get(&self, id: u32) -> Result<(&Object, &Shape)> {
        let (place, slot) = self.find(id)?;
        Ok((&self.objects[place], &self.shared(slot).shape))
    }

    pub fn objects(&self) -> impl Iterator<Item = (&Object, &Shape)> {
        self.objects.iter().filter_map(|object| Some((object, &self.shared(object.shape?).shape)))
    }

    /// The serial of every shape, shown or not.
    pub fn shape_serials(&self) -> impl Iterator<Item = u32> {
        self.shapes.iter().flatten().map(|shared| shared.serial)
    }

    /// Every object that is drawn.
    pub fn drawn(&self) -> impl Iterator<Item = Placed<'_>> {
        (0..self.objects.len() as u32).filter_map(|place| self.drawn_at(place))
    }

    pub fn drawn_by_id(&self, id: u32) -> Option<Placed<'_>> {
        self.drawn_at(self.place_of(id)? as u32)
    }

    /// The object at one of the index's places, if it is drawn.
    #[inline(always)]
    pub fn drawn_at(&self, place: u32) -> Option<Placed<'_>> {
        let object = self.objects.get(place as usize).filter(|object| object.visible)?;
        let shared = self.shapes.get(object.shape?)?.as_ref()?;
        Some(Placed { object, frame: object.frame.as_ref()?, shape: &shared.shape, shape_serial: shared.serial })
    }

    /// As `drawn_at`, for a place from the index's tree, which may be out of date.
    #[inline(always)]
    pub fn indexed_at(&self, place: u32) -> Option<Placed<'_>> {
        self.drawn_at(place).filter(|placed| !placed.object.loose)
    }

    /// The box around all that is drawn.
    pub fn bounds(&self) -> Bounds {
        let mut bounds = Bounds::EMPTY;
        self.drawn().for_each(|placed| bounds.merge(&placed.object.bounds));
        bounds
    }

    pub fn contains(&self, id: u32) -> bool {
        self.place_of(id).is_some()
    }

    pub fn check_triangle(&self, id: u32, triangle: u32) -> Result<()> {
        let count = self.get(id)?.1.mesh().triangle_count();
        if triangle as usize >= count {
            return Err(Error::invalid(format!("object {id} has no triangle {triangle}: it has {count} triangles")));
        }
        Ok(())
    }

    pub fn check_set(&self, set: &TriangleSet) -> Result<()> {
        set.entries()
            .iter()
            .try_for_each(|entry| self.check_triangle(entry.object, entry.triangles[entry.triangles.len() - 1]))
    }

    fn place(&mut self, place: usize, slot: usize) {
        if let Some(shared) = &self.shapes[slot] {
            self.objects[place].place(&shared.shape);
        }
        self.index.loosen(place, &mut self.objects[place]);
        self.revision = self.revision.wrapping_add(1);
    }

    fn place_of(&self, id: u32) -> Option<usize> {
        let place = self.objects.binary_search_by_key(&id, |object| object.id).ok()?;
        self.objects[place].shape.map(|_| place)
    }

    /// An object's place, and its shape's slot.
    fn find(&self, id: u32) -> Result<(usize, usize)> {
        self.place_of(id).and_then(|place| Some((place, self.objects[place].shape?))).ok_or_else(|| {
            let reason = if id < self.next_id { "it was removed" } else { "that id was never given out" };
            Error::invalid(format!("the scene has no object {id}: {reason}"))
        })
    }

    fn shared(&self, slot: usize) -> &SharedShape {
        self.shapes[slot].as_ref().expect("a shape lives as long as its users")
    }

    fn shared_mut(&mut self, slot: usize) -> &mut SharedShape {
        self.shapes[slot].as_mut().expect("a shape lives as long as its users")
    }
}
