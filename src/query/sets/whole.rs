//! The faces, bodies, objects or parts that some triangles are in.

use std::ops::Range;

use crate::error::Result;
use crate::memory;
use crate::mesh::Mesh;
use crate::order;
use crate::query::brep::face::face;
use crate::query::brep::parts::bodies_of;
use crate::scene::{Scene, SetBuilder, SetEntry, TriangleSet};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Whole {
    Face,
    Body,
    Object,
    /// Some named ranges of a mesh that has several; or else the objects of one node, or else the object.
    Part,
}

pub fn wholes(scene: &Scene, set: &TriangleSet, whole: Whole) -> Result<TriangleSet> {
    let (mut all, mut next_object) = (SetBuilder::default(), 0);
    for &SetEntry { object, ref triangles, .. } in set.entries().iter().filter(|entry| !entry.triangles.is_empty()) {
        let mesh = scene.get(object)?.1.mesh();
        match whole {
            // A region may hold them beside surfaces. Each is a whole by itself.
            Whole::Face | Whole::Body if mesh.primitive().is_thin() => all.extend(object, triangles)?,
            Whole::Face => {
                let mut is_taken = memory::zeroed::<bool>(triangles.len())?;
                for (at, &seed) in triangles.iter().enumerate() {
                    if !is_taken[at] && !mesh.is_hidden(seed) {
                        let (found, mut rest) = (face(scene, object, seed)?.set, &triangles[at..]);
                        for &member in &found.entries()[0].triangles {
                            if order::skip_to(&mut rest, member) {
                                is_taken[triangles.partition_point(|&own| own < member)] = true;
                            }
                        }
                        all.extend(object, &found.entries()[0].triangles)?;
                    }
                }
            }
            Whole::Body => bodies_of(scene, object, triangles, &mut all)?,
            Whole::Part if has_parts(mesh) => parts_of(mesh, object, triangles, &mut all)?,
            Whole::Object | Whole::Part => {
                let node = scene.parts().node_of(object).filter(|_| whole == Whole::Part);
                let objects = node.map_or(object..object + 1, |(_, objects)| objects);
                for id in (objects.start.max(next_object)..objects.end).filter(|&id| scene.contains(id)) {
                    all.extend_with_all(id, scene.get(id)?.1.mesh())?;
                }
                next_object = objects.end;
            }
        }
    }
    let all = all.finish()?;
    if scene.label_styles().hide_any() {
        scene.without_labels(&all, |styles, label| styles.get(label).is_hidden)
    } else {
        Ok(all)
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
