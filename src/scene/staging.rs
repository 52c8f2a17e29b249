//! Many objects on their way into a scene. They are made a few at a time in a scene apart, and then join in one step.

use std::mem::MaybeUninit;
use std::ops::Range;

use super::objects::raise;
use super::parts::check_ids;
use super::{Change, NodeTree, Scene, Shape};
use crate::error::Result;

/// How much fresh memory one step touches.
const BYTES_PER_STEP: usize = 4 << 20;
const PAGE_BYTES: usize = 4096;

#[derive(Default)]
pub struct StagingScene {
    apart: Scene,
    nodes: NodeTree,
    /// How much of the scene's spare room has been touched.
    touched: usize,
}

impl StagingScene {
    /// Each shape must get an object.
    pub fn new(shapes: usize, objects: usize) -> Result<Self> {
        let mut staging = Self::default();
        staging.apart.reserve(objects, shapes)?;
        Ok(staging)
    }

    pub fn add_shape(&mut self, shape: Shape) {
        self.apart.store(shape, self.apart.shapes.len() as u32);
    }

    /// `shape` counts those that were added.
    pub fn add_object(&mut self, shape: usize, state: Change) {
        self.apart.push(shape, state);
    }

    /// Of all the objects that are added.
    pub fn set_nodes(&mut self, nodes: NodeTree) {
        self.nodes = nodes;
    }

    /// Does a part of the work that joining or the first query would otherwise do, and returns whether there is more.
    pub fn prepare(&mut self, scene: &mut Scene) -> Result<bool> {
        if scene.objects.is_empty() {
            self.apart.prepare(usize::MAX);
            return Ok(false);
        }
        let (objects, shapes) = (self.apart.objects.len(), self.apart.shapes.len());
        scene.reserve(objects, shapes)?;
        let part = self.touched..self.touched + BYTES_PER_STEP;
        self.touched = part.end;
        Ok(touch(&mut scene.objects, objects, &part) | touch(&mut scene.shapes, shapes, &part))
    }

    /// Adds all or nothing, and returns the ids.
    pub fn join(self, scene: &mut Scene) -> Result<Range<u32>> {
        let (mut apart, first) = (self.apart, scene.next_id);
        let (count, is_empty) = (apart.objects.len(), scene.objects.is_empty());
        check_ids(first, count)?;
        if !is_empty {
            scene.reserve(count, apart.shapes.len())?;
        }
        scene.parts.reserve(&self.nodes)?;
        scene.parts.add(self.nodes, first);
        // A serial is one of the ids, since there are no more shapes than objects.
        apart.shapes.iter_mut().flatten().for_each(|shared| shared.serial += first);
        if is_empty {
            apart.objects.iter_mut().for_each(|object| object.id += first);
            apart.revisions = scene.revisions;
            std::mem::swap(&mut scene.parts, &mut apart.parts);
            std::mem::swap(&mut scene.labelling, &mut apart.labelling);
            std::mem::swap(scene, &mut apart);
        } else {
            // The last shapes take the slots that are free, and the others are copied in one piece.
            let (first_shape, free) = (scene.shapes.len(), &scene.free_shapes);
            let appended = apart.shapes.len().saturating_sub(free.len());
            let still_free = free.len() - (apart.shapes.len() - appended);
            for &shape_slot in free[still_free..].iter().rev() {
                scene.shapes[shape_slot] = apart.shapes.pop().flatten();
            }
            scene.shapes.append(&mut apart.shapes);
            let slot_of =
                |shape| if shape < appended { first_shape + shape } else { free[still_free + shape - appended] };
            let first_slot = scene.objects.len();
            scene.objects.append(&mut apart.objects);
            for (slot, object) in (first_slot..).zip(&mut scene.objects[first_slot..]) {
                object.id += first;
                (object.shape, object.unindexed) = (object.shape.map(slot_of), false);
                scene.index.unindex(slot, object);
                scene.run_bounds.forget(slot);
            }
            scene.free_shapes.truncate(still_free);
            scene.thin_shapes += apart.thin_shapes;
        }
        scene.next_id = first + count as u32;
        raise(&mut scene.revisions.structure, true);
        Ok(first..scene.next_id)
    }
}

/// Writes to some bytes of the room for `count` more values, and returns whether that room goes on. The first write to a
/// page of memory costs several times as much as filling it.
fn touch<T>(values: &mut Vec<T>, count: usize, bytes: &Range<usize>) -> bool {
    let [start, end] = [bytes.start, bytes.end].map(|byte| count.min(byte / size_of::<T>()));
    for value in values.spare_capacity_mut()[start..end].iter_mut().step_by(PAGE_BYTES / size_of::<T>()) {
        *value = MaybeUninit::zeroed();
    }
    end < count
}
