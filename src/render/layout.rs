//! Where each object is on the GPU: its record, and its allocation in a pool unless its shape has buffers of its own.

use std::ops::Range;

use super::attributes::{NORMAL, can_pool, is_drawn_by_material};
use super::drawn::DrawnMesh;
use super::pool::{Allocation, Pools};
use super::textures::have_same_maps;
use super::upload_budget::UploadBudget;
use crate::error::Result;
use crate::material::Material;
use crate::memory::{self, TryGrow};
use crate::order;
use crate::picture::Edges;
use crate::scene::{Scene, Stored};

/// A shape is pooled while the copies for all its objects have no more vertices or triangles than this together.
const SMALL: usize = 1 << 15;
/// More objects of one shape are worth an instanced call.
const MOST_COPIES: usize = 32;
/// Each costs a draw call, and pooling them again costs an upload of all pools.
const MOST_EVICTED: usize = 32;

#[derive(Clone, Copy, Default)]
pub struct Entry {
    /// None for the slot of a removed object.
    id: Option<u32>,
    pub record: u32,
    pub allocation: Option<Allocation>,
    /// Its mesh was split, joined or textured, and no longer fitted its allocation.
    /// It has its own buffers until all are given out anew.
    is_evicted: bool,
    /// Its labels' first texel in the `LabelTable`, or 0.
    pub first_labels: u32,
    /// In a pool and with images: the slot of the first of the objects in a row that lay the same ones alike.
    pub maps_of: Option<u32>,
    /// Whether those may cut holes.
    pub has_holes: bool,
    /// Whether the images that it showed last were all on the GPU.
    pub has_images: bool,
    pub is_in_view: bool,
    pub is_translucent: bool,
}

/// An object keeps its record and its allocation, until so many others have been removed that all are given out anew.
#[derive(Default)]
pub struct Layout {
    /// By slot.
    pub entries: Vec<Entry>,
    pub pools: Pools,
    /// Those of removed objects included, whose vertices may still be in a pool.
    pub record_count: usize,
    /// The slots of the drawn objects that have no allocation, those of one shape side by side.
    pub instances: Vec<usize>,
    /// Each shape's part of `instances`, ascending by its first slot.
    pub shapes: Vec<Range<usize>>,
    /// The slots of the drawn objects of points or lines, ascending. They are not among `instances`.
    pub thin: Vec<usize>,
}

fn size_of_mesh(drawn: DrawnMesh) -> u64 {
    (drawn.vertex_count() + drawn.mesh.triangle_count()) as u64
}

fn suits_pool(Stored { shape, users, .. }: Stored) -> bool {
    let mesh = shape.mesh();
    users <= MOST_COPIES
        && DrawnMesh::of(shape).vertex_count().max(mesh.triangle_count()) <= SMALL / users
        && can_pool(shape)
}

/// Instances can share a call only where this is the same.
pub fn materials_of_call(stored: Stored) -> Option<*const Material> {
    is_drawn_by_material(stored.shape).then(|| stored.object.material_list().as_ptr())
}

impl Layout {
    /// Follows a change of the scene's structure.
    pub fn arrange(&mut self, scene: &Scene) -> Result<()> {
        let old = std::mem::replace(&mut self.entries, memory::filled(Entry::default(), scene.slot_count())?);
        let (mut next, mut kept, mut pooled, mut evicted) = (0, 0, 0, 0);
        for (slot, entry) in self.entries.iter_mut().enumerate() {
            let Some(stored) = scene.stored_at(slot) else { continue };
            while old.get(next).is_some_and(|old| old.id < Some(stored.object.id)) {
                next += 1;
            }
            // New objects come after all the old ones.
            let Some(old) = old.get(next) else { break };
            (*entry, kept) = (*old, kept + 1);
            let drawn = DrawnMesh::of(stored.shape);
            pooled += old.allocation.map_or(0, |_| size_of_mesh(drawn));
            let fits = |allocation: &Allocation| allocation.is_split == drawn.is_split && can_pool(stored.shape);
            if entry.allocation.take_if(|allocation| !fits(allocation)).is_some() {
                // With a new record, since the copy that stays in the pool names the old one.
                (entry.is_evicted, entry.record) = (true, self.record_count as u32);
                self.record_count += 1;
            }
            evicted += usize::from(entry.is_evicted);
        }
        let is_anew = self.record_count > kept * 2 || self.pools.used() > pooled * 2 || evicted > MOST_EVICTED;
        if is_anew {
            (self.pools, self.record_count) = (Pools::default(), 0);
        }

        let (mut unpooled, mut last_textured) = (Vec::new(), None);
        self.thin.clear();
        for (slot, entry) in self.entries.iter_mut().enumerate() {
            let Some(stored) = scene.stored_at(slot) else { continue };
            let old = *entry;
            if old.id.is_none() || is_anew {
                (entry.id, entry.record, entry.is_evicted) = (Some(stored.object.id), self.record_count as u32, false);
                if old.allocation.is_some() || ((old.id.is_none() || old.is_evicted) && suits_pool(stored)) {
                    let allocation = entry.allocation.insert(self.pools.allocate(DrawnMesh::of(stored.shape))?);
                    if old.id.is_some() {
                        allocation.inherit(old.allocation.as_ref());
                    }
                }
                self.record_count += 1;
            }
            entry.maps_of = None;
            if let Some(allocation) = &entry.allocation {
                let pool = &mut self.pools.0[allocation.pool as usize];
                pool.has_normals |= NORMAL.attribute_of(stored.shape).is_some();
                if stored.shape.is_textured {
                    last_textured.take_if(|(_, last)| !have_same_maps(*last, stored));
                    entry.maps_of = Some(last_textured.get_or_insert((slot as u32, stored)).0);
                    (pool.has_uvs, entry.has_holes) = (true, stored.object.may_have_holes(stored.shape));
                }
            } else if stored.object.is_drawn() && stored.shape.mesh().primitive().is_thin() {
                self.thin.try_push(slot)?;
            } else if stored.object.is_drawn() {
                unpooled.try_push((stored.shape_serial, slot))?;
            }
        }
        self.pools.fix_capacities();
        self.group(scene, &unpooled)
    }

    /// Takes serials and slots.
    fn group(&mut self, scene: &Scene, unpooled: &[(u32, usize)]) -> Result<()> {
        self.instances = memory::with_capacity(unpooled.len())?;
        let (mut shapes, mut last) = (Vec::<Range<usize>>::new(), None);
        for (place, at) in order::ranked(unpooled.len(), &|at| unpooled[at].0.into())?.enumerate() {
            let (serial, slot) = unpooled[at];
            self.instances.push(slot);
            let kind = Some((serial, scene.stored_at(slot).and_then(materials_of_call)));
            match shapes.last_mut().filter(|_| last == kind) {
                Some(shape) => shape.end += 1,
                None => shapes.try_push(place..place + 1)?,
            }
            last = kind;
        }
        self.shapes = memory::with_capacity(shapes.len())?;
        for at in order::ranked(shapes.len(), &|at| self.instances[shapes[at].start] as u64)? {
            self.shapes.push(shapes[at].clone());
        }
        Ok(())
    }

    pub fn fill_pools(&mut self, scene: &Scene, edges: Edges, budget: &mut UploadBudget) -> Result<()> {
        let pooled = self.entries.iter_mut().enumerate();
        let mut pooled = pooled
            .filter_map(|(slot, entry)| Some((entry.allocation.as_mut()?, scene.stored_at(slot)?.shape, entry.record)))
            .peekable();
        for (number, pool) in (0..).zip(&mut self.pools.0) {
            pool.update(&mut std::iter::from_fn(|| pooled.next_if(|entry| entry.0.pool == number)), edges, budget)?;
        }
        Ok(())
    }
}
