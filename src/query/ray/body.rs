//! The objects that may make a solid together: those of one node that lie alike, as a glTF mesh's primitives do.

use std::ops::Range;
use std::rc::Rc;

use glam::DVec3;

use crate::error::Result;
use crate::geom::{Bounds, Plane};
use crate::memory::{self, TryGrow};
use crate::scene::{Placed, Scene};
use crate::topology::{Member, Section, Solid};
use crate::work::Budget;

pub struct Body<'a> {
    pub ids: Range<u32>,
    /// Those that are drawn, and are surfaces. The first one's stored coordinates are the body's.
    pub objects: Vec<Placed<'a>>,
    pub bounds: Bounds,
    /// Labels hide some of it, so that it is open like a mesh with a hole.
    is_opened: bool,
}

/// A body that a plane goes through.
pub struct Cut<'a> {
    pub solid: Rc<Solid>,
    pub members: Vec<Member<'a>>,
    plane: Plane,
}

impl Cut<'_> {
    pub fn section(&self) -> Section<'_> {
        Section { solid: &self.solid, members: &self.members, plane: self.plane }
    }
}

impl<'a> Body<'a> {
    pub fn of(scene: &'a Scene, placed: Placed<'a>) -> Result<Self> {
        let (id, mut objects, mut bounds) = (placed.object.id, Vec::new(), Bounds::EMPTY);
        let node = scene.parts().node_of(id).map_or(id..id + 1, |(_, objects)| objects);
        let differs =
            |&id: &u32| scene.drawn_by_id(id).is_some_and(|it| it.object.transform != placed.object.transform);
        let ids = (node.start..id).rfind(differs).map_or(node.start, |other| other + 1)
            ..(id + 1..node.end).find(differs).unwrap_or(node.end);
        for placed in ids.clone().filter_map(|id| scene.drawn_by_id(id)).filter(|placed| !placed.shape.is_thin()) {
            bounds.merge(&placed.object.bounds);
            objects.try_push(placed)?;
        }
        let is_opened = objects.iter().any(|placed| scene.hides_some_of(placed.object));
        Ok(Self { ids, objects, bounds, is_opened })
    }

    /// A plane that only touches it does not: a face that lies in the plane is kept, as it is for a ray.
    pub fn is_cut_by(&self, plane: &Plane) -> bool {
        let centre = self.bounds.centre();
        !self.is_opened
            && plane.height(centre).abs() + 4.0 * plane.rounding(centre)
                < plane.normal.abs().dot(self.bounds.half_size())
    }

    pub fn cut_by(&self, plane: &Plane) -> Result<Option<Cut<'a>>> {
        if self.is_cut_by(plane) { self.step_toward_cut(plane, &mut Budget::unlimited()) } else { Ok(None) }
    }

    pub fn step_toward_cut(&self, plane: &Plane, budget: &mut Budget) -> Result<Option<Cut<'a>>> {
        let (first, mut members, mut names) = (self.objects[0], Vec::new(), Vec::new());
        for Placed { shape, shape_serial, .. } in &self.objects {
            let Some(topology) = shape.step_toward_topology(budget)? else { return Ok(None) };
            let shift = shape.mesh().vertices().origin - first.shape.mesh().vertices().origin;
            members.try_push(Member { mesh: shape.mesh(), tree: shape.tree(), topology, shift })?;
            names.try_push([*shape_serial, shape.revision()])?;
        }
        let mut local = plane.to_local(&first.frame.to_world);
        local.offset += plane.rounding(self.bounds.min.abs().max(self.bounds.max.abs()));
        Ok(first.shape.step_toward_solid(names, &members, budget)?.map(|solid| Cut { solid, members, plane: local }))
    }
}

/// Takes an object, its cap's outline in its stored coordinates and no order, and whether the even-odd rule fills that.
type VisitCap<'v> = &'v mut dyn FnMut(Placed, &[[DVec3; 2]], bool) -> Result<()>;

/// Visits the caps in a plane by ascending id.
pub fn for_each_cap(scene: &Scene, plane: &Plane, visit: VisitCap) -> Result<()> {
    let mut done = 0..0;
    for placed in scene.drawn() {
        if done.contains(&placed.object.id) {
            continue;
        }
        let body = Body::of(scene, placed)?;
        done = body.ids.clone();
        let Some(cut) = body.cut_by(plane)? else { continue };
        for own in cut.section().outline()?.chunk_by(|a, b| a.owner == b.owner) {
            let (owner, shift) = (body.objects[own[0].owner], cut.members[own[0].owner].shift);
            let lines = memory::collected(own.iter().map(|line| [line.ends[0] - shift, line.ends[1] - shift]))?;
            visit(owner, &lines, cut.solid.is_even_odd)?;
        }
    }
    Ok(())
}
