//! The tree over a scene's objects.
//!
//! An object that is added or moved is "unindexed": queries look at it one by one until that has cost about as much as
//! building the tree again. So a change is O(1), and a query between changes does not pay for a whole build.

use glam::DVec3;

use super::Object;
use crate::bvh::{Items, MortonGrid, MortonKey, Tree, keys_one_by_one};
use crate::error::Result;
use crate::geom::{Aabb, exp2};
use crate::memory::{self, TryGrow};
use crate::order;

/// With this many unindexed objects or fewer, looking at each is as fast as a tree.
const FEW: usize = 2;
/// Building costs about this many looks at a unindexed object, per object.
const BUILD_COST: usize = 2;

#[derive(Debug, Default)]
pub struct ObjectIndex {
    /// Its items are slots in the scene's list of objects, and its boxes are relative to `origin`.
    pub tree: Tree,
    pub origin: DVec3,
    pub unindexed: Vec<u32>,
    /// How many of `unindexed` are too large or too far for f32 and stay unindexed through a build.
    unboxable: usize,
    wasted_looks: usize,
}

impl ObjectIndex {
    /// Makes sure that `unindex` and `forget` need not allocate.
    pub(super) fn reserve(&mut self, object_count: usize) -> Result<()> {
        self.unindexed.make_room(object_count.saturating_sub(self.unindexed.len()))
    }

    pub(super) fn unindex(&mut self, slot: usize, object: &mut Object) {
        if !std::mem::replace(&mut object.unindexed, true) {
            self.unindexed.push(slot as u32);
        }
    }

    /// For when the objects have changed slots.
    pub(super) fn forget(&mut self, objects: &mut [Object]) {
        (self.tree, self.unboxable) = (Tree::default(), 0);
        self.unindexed.clear();
        for (slot, object) in objects.iter_mut().enumerate() {
            object.unindexed = false;
            self.unindex(slot, object);
        }
    }

    pub(super) fn prepare(&mut self, objects: &mut [Object], queries: usize) {
        let avoidable = self.unindexed.len() - self.unboxable;
        if avoidable > FEW {
            self.wasted_looks = self.wasted_looks.saturating_add(avoidable.saturating_mul(queries));
            if self.wasted_looks >= objects.len() * BUILD_COST {
                self.wasted_looks = 0;
                // Without the memory for a tree, the unindexed objects still answer.
                self.rebuild(objects).ok();
            }
        }
    }

    #[inline(never)]
    fn rebuild(&mut self, objects: &mut [Object]) -> Result<()> {
        let origin = order::median_point(objects.len(), &|slot| objects[slot].bounds.centre());
        let mut boxes = ObjectBoxes(memory::with_capacity(objects.len())?);
        boxes.0.extend(objects.iter().map(|object| relative_box(object, origin).unwrap_or(Aabb::EMPTY)));
        (self.tree, self.origin) = (Tree::build(&boxes)?, origin);
        self.unindexed.clear();
        for (slot, object) in objects.iter_mut().enumerate() {
            object.unindexed = false;
            if object.frame.is_some() && boxes.0[slot].is_empty() {
                self.unindex(slot, object);
            }
        }
        self.unboxable = self.unindexed.len();
        Ok(())
    }
}

fn relative_box(object: &Object, origin: DVec3) -> Option<Aabb> {
    object.frame.as_ref()?;
    let (min, max) = (object.bounds.min, object.bounds.max);
    let rounding = min.abs().max(max.abs()).max_element() * exp2(-46);
    let (min, max) = ((min - origin - rounding).as_vec3(), (max - origin + rounding).as_vec3());
    (max - min).is_finite().then(|| Aabb { min: min.extend(0.0), max: max.extend(0.0) })
}

struct ObjectBoxes(Vec<Aabb>);

impl Items for ObjectBoxes {
    fn count(&self) -> usize {
        self.0.len()
    }

    fn are_costly(&self) -> bool {
        true
    }

    fn boxes(&self, slots: &[u32], boxes: &mut [Aabb]) {
        for (bounds, &slot) in boxes.iter_mut().zip(slots) {
            *bounds = self.0[slot as usize];
        }
    }

    fn keys(&self, slots: &[u32], grid: &mut MortonGrid, keys: &mut [MortonKey]) {
        keys_one_by_one(self, slots, grid, keys);
    }
}
