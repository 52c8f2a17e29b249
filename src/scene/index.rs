//! The tree over a scene's objects.
//!
//! An object that is added or moved is "unindexed": queries look at it one by one until that has cost about as much as
//! building the tree again. So a change is O(1), and a query between changes does not pay for a whole build.

use glam::DVec3;

use super::Object;
use super::improvement::Improvement;
use crate::bvh::{ItemCost, Items, Tree};
use crate::error::Result;
use crate::geom::{Aabb, exp2};
use crate::memory::{self, TryGrow};
use crate::order;
use crate::work::Budget;

/// With this many unindexed objects or fewer, looking at each is as fast as a tree.
const FEW: usize = 2;
/// Building costs about this many looks at a unindexed object, per object.
const BUILD_COST: usize = 2;

#[derive(Default)]
pub struct ObjectIndex {
    /// Its items are slots in the scene's list of objects, and its boxes are relative to `origin`.
    pub tree: Tree,
    pub origin: DVec3,
    pub unindexed: Vec<u32>,
    /// How many of `unindexed` are too large or too far for f32 and stay unindexed through a build.
    unboxable: usize,
    wasted_looks: usize,
    improvement: Improvement,
}

impl ObjectIndex {
    /// Makes sure that `unindex` and `forget` need not allocate.
    pub(super) fn reserve(&mut self, object_count: usize) -> Result<()> {
        self.unindexed.make_room(object_count.saturating_sub(self.unindexed.len()))
    }

    pub(super) fn unindex(&mut self, slot: usize, object: &mut Object) {
        if std::mem::replace(&mut object.unindexed, true) {
            // A build would not have spared the next look at it. So what moves before each query is never built over.
            self.wasted_looks = self.wasted_looks.saturating_sub(1);
        } else {
            self.unindexed.push(slot as u32);
        }
    }

    /// For when the objects have changed slots.
    pub(super) fn forget(&mut self, objects: &mut [Object]) {
        (self.tree, self.unboxable, self.improvement) = (Tree::default(), 0, Improvement::default());
        self.unindexed.clear();
        for (slot, object) in objects.iter_mut().enumerate() {
            object.unindexed = false;
            self.unindex(slot, object);
        }
    }

    #[inline]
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

    pub fn note_ray(&self) {
        self.improvement.note_ray();
    }

    /// Returns whether it has the best tree that it will get.
    pub(super) fn step_toward_better_tree(&mut self, objects: &[Object], budget: &mut Budget) -> bool {
        self.improvement.demand();
        self.improve(objects, budget);
        !self.improvement.is_due(self.tree.order().len())
    }

    /// Objects that move meanwhile are unindexed, so their boxes no longer matter.
    pub(super) fn improve(&mut self, objects: &[Object], budget: &mut Budget) {
        let boxes =
            ObjectBoxes { count: self.tree.order().len(), box_at: &|slot| relative_box(&objects[slot], self.origin) };
        if let Some(tree) = self.improvement.advance(&boxes, budget) {
            self.tree = tree;
        }
    }

    #[inline(never)]
    fn rebuild(&mut self, objects: &mut [Object]) -> Result<()> {
        let origin = order::median_point(objects.len(), &|slot| objects[slot].bounds.centre());
        let boxes = memory::collected(objects.iter().map(|object| relative_box(object, origin)))?;
        let tree = Tree::build(&ObjectBoxes { count: boxes.len(), box_at: &|slot| boxes[slot] })?;
        (self.tree, self.origin, self.improvement) = (tree, origin, Improvement::default());
        self.unindexed.clear();
        for (slot, object) in objects.iter_mut().enumerate() {
            object.unindexed = false;
            if object.frame.is_some() && boxes[slot].is_empty() {
                self.unindex(slot, object);
            }
        }
        self.unboxable = self.unindexed.len();
        Ok(())
    }
}

/// Empty for an object that is singular, or too large or too far for f32.
fn relative_box(object: &Object, origin: DVec3) -> Aabb {
    let (min, max) = (object.bounds.min, object.bounds.max);
    let rounding = min.abs().max(max.abs()).max_element() * exp2(-46);
    let (min, max) = ((min - origin - rounding).as_vec3(), (max - origin + rounding).as_vec3());
    if object.frame.is_some() && (max - min).is_finite() {
        Aabb { min: min.extend(0.0), max: max.extend(0.0) }
    } else {
        Aabb::EMPTY
    }
}

struct ObjectBoxes<'a> {
    count: usize,
    box_at: &'a dyn Fn(usize) -> Aabb,
}

impl Items for ObjectBoxes<'_> {
    fn count(&self) -> usize {
        self.count
    }

    fn cost(&self) -> ItemCost {
        ItemCost::High
    }

    fn boxes(&self, slots: &[u32], boxes: &mut [Aabb]) {
        for (bounds, &slot) in boxes.iter_mut().zip(slots) {
            *bounds = (self.box_at)(slot as usize);
        }
    }
}
