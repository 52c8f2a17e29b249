//! The faces, bodies, objects or parts that some triangles are in.

use crate::error::Result;
use crate::memory;
use crate::order;
use crate::query::brep::face::face;
use crate::query::brep::parts::bodies_of;
use crate::scene::{Scene, SetBuilder, SetEntry, TriangleSet};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Whole {
    Face,
    Body,
    Object,
    /// The objects of one node, or else the object.
    Part,
}

pub fn wholes(scene: &Scene, set: &TriangleSet, whole: Whole) -> Result<TriangleSet> {
    let (mut all, mut next_object) = (SetBuilder::default(), 0);
    for &SetEntry { object, ref triangles, .. } in set.entries().iter().filter(|entry| !entry.triangles.is_empty()) {
        match whole {
            Whole::Face => {
                let mut is_taken = memory::zeroed::<bool>(triangles.len())?;
                for (at, &seed) in triangles.iter().enumerate() {
                    if !is_taken[at] {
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
            Whole::Object | Whole::Part => {
                let node = scene.parts().node_of(object).filter(|_| whole == Whole::Part);
                let objects = node.map_or(object..object + 1, |(_, objects)| objects);
                for id in (objects.start.max(next_object)..objects.end).filter(|&id| scene.contains(id)) {
                    all.extend_with_first(id, scene.get(id)?.1.mesh().triangle_count())?;
                }
                next_object = objects.end;
            }
        }
    }
    all.finish()
}
