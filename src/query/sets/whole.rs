//! The faces, bodies, objects or parts that some triangles are in.

use std::ops::Range;

use glam::DMat3;

use crate::error::Result;
use crate::memory;
use crate::mesh::Mesh;
use crate::order;
use crate::query::brep::face::step_toward_face;
use crate::query::brep::parts::bodies_of;
use crate::query::brep::placed::Placed;
use crate::scene::{Scene, SetBuilder, SetEntry, TriangleSet};
use crate::work::{Budget, Restarts, finished};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Whole {
    Face,
    Body,
    Object,
    /// Some named ranges of a mesh that has several; or else the objects of one node, or else the object.
    Part,
}

/// What a triangle of the result takes of a budget.
const PRICE: usize = 2;

pub fn wholes(scene: &Scene, set: &TriangleSet, whole: Whole) -> Result<TriangleSet> {
    finished(WholeSearch::new(set.try_clone()?, whole).step(scene, &mut Budget::unlimited()))
}

/// It begins anew when one of its objects gets other faces, and leaves out those that go.
pub struct WholeSearch {
    seeds: TriangleSet,
    whole: Whole,
    restarts: Restarts<u64>,
    progress: Progress,
}

#[derive(Default)]
struct Progress {
    all: SetBuilder,
    /// How many entries of the seeds are done, and how many seeds of the next.
    done: (usize, usize),
    /// For each of that entry's seeds, whether its face is among `all`.
    is_taken: Vec<bool>,
    /// The objects below this are among `all`.
    next_object: u32,
}

impl WholeSearch {
    pub fn new(seeds: TriangleSet, whole: Whole) -> Self {
        Self { seeds, whole, restarts: Restarts::default(), progress: Progress::default() }
    }

    pub fn step(&mut self, scene: &Scene, budget: &mut Budget) -> Result<Option<TriangleSet>> {
        let Self { seeds, whole, restarts, progress } = self;
        seeds.retain_objects(&|object| scene.contains(object));
        if restarts.is_due(version_of(scene, seeds)?) {
            *progress = Progress::default();
        }
        while let Some(entry) = seeds.entries().get(progress.done.0) {
            if !entry.triangles.is_empty()
                && !restarts.within(budget, |budget| progress.add(scene, entry, *whole, budget))?
            {
                return Ok(None);
            }
            progress.done = (progress.done.0 + 1, 0);
        }
        let mut all = std::mem::take(&mut progress.all).finish()?;
        all.retain_objects(&|object| scene.contains(object));
        if scene.label_styles().hide_any() {
            all = scene.without_labels(&all, |styles, label| styles.get(label).is_hidden)?;
        }
        Ok(Some(all))
    }
}

/// A hash of what the objects' faces depend on.
fn version_of(scene: &Scene, set: &TriangleSet) -> Result<u64> {
    let mut hash = 0u64;
    for entry in set.entries() {
        let placed = Placed::new(scene, entry.object)?;
        let distortion = placed.distortion.unwrap_or(DMat3::IDENTITY).to_cols_array().map(f64::to_bits);
        for word in distortion.into_iter().chain([entry.object.into(), placed.shape.revision().into()]) {
            hash = (hash ^ word).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(29);
        }
    }
    Ok(hash)
}

impl Progress {
    /// Returns whether the entry is done.
    fn add(&mut self, scene: &Scene, entry: &SetEntry, whole: Whole, budget: &mut Budget) -> Result<bool> {
        let (&SetEntry { object, ref triangles, .. }, shape) = (entry, scene.get(entry.object)?.1);
        if budget.take(1) == 0 {
            return Ok(false);
        }
        match whole {
            // A region may hold them beside surfaces. Each is a whole by itself.
            Whole::Face | Whole::Body if shape.is_thin() => self.all.extend(object, triangles)?,
            Whole::Face => return self.add_faces(scene, entry, budget),
            Whole::Body if shape.step_toward_topology(budget)?.is_none() => return Ok(false),
            Whole::Body => bodies_of(scene, object, triangles, &mut self.all)?,
            Whole::Part if has_parts(shape.mesh()) => parts_of(shape.mesh(), object, triangles, &mut self.all)?,
            Whole::Object | Whole::Part => {
                let node = scene.parts().node_of(object).filter(|_| whole == Whole::Part);
                let objects = node.map_or(object..object + 1, |(_, objects)| objects);
                for id in (objects.start.max(self.next_object)..objects.end).filter(|&id| scene.contains(id)) {
                    self.all.extend_with_all(id, scene.get(id)?.1.mesh())?;
                }
                self.next_object = objects.end;
            }
        }
        budget.take(shape.mesh().triangle_count() * PRICE);
        Ok(true)
    }

    fn add_faces(
        &mut self,
        scene: &Scene,
        SetEntry { object, triangles, .. }: &SetEntry,
        budget: &mut Budget,
    ) -> Result<bool> {
        if self.done.1 == 0 {
            memory::refill(&mut self.is_taken, false, triangles.len())?;
        }
        while let Some(&seed) = triangles.get(self.done.1) {
            if !self.is_taken[self.done.1] {
                let face = if budget.is_spent() { None } else { step_toward_face(scene, *object, seed, budget)? };
                let Some(face) = face else { return Ok(false) };
                let (members, mut rest) = (face.set.triangles_of(*object), &triangles[..]);
                for &member in members {
                    if order::skip_to(&mut rest, member) {
                        self.is_taken[triangles.len() - rest.len() - 1] = true;
                    }
                }
                self.all.extend(*object, members)?;
                budget.take(members.len() * PRICE + 100);
            }
            self.done.1 += 1;
        }
        Ok(true)
    }
}

fn has_parts(mesh: &Mesh) -> bool {
    mesh.groups().first().is_some_and(|first| (first.count as usize) < mesh.triangle_count())
}

/// The parts that some triangles are in. Those that are in no group make one more.
fn parts_of(mesh: &Mesh, object: u32, triangles: &[u32], set: &mut SetBuilder) -> Result<()> {
    let groups = mesh.groups();
    let for_each_range = |visit: &mut dyn FnMut(usize, Range<u32>) -> Result<()>| {
        let mut end = 0;
        for group in groups {
            visit(groups.len(), end..group.start)?;
            end = group.start + group.count;
            visit(group.part as usize, group.start..end)?;
        }
        visit(groups.len(), end..mesh.triangle_count() as u32)
    };
    let mut is_taken = memory::zeroed::<bool>(groups.len() + 1)?;
    for_each_range(&mut |part, range| {
        let next = triangles.get(triangles.partition_point(|&own| own < range.start));
        is_taken[part] |= next.is_some_and(|own| range.contains(own));
        Ok(())
    })?;
    for_each_range(&mut |part, range| if is_taken[part] { set.extend_with_range(object, mesh, range) } else { Ok(()) })
}
