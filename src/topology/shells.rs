//! The connected pieces of a mesh, and which way round each is wound.

use std::ops::{Deref, Range};
use std::rc::Rc;

use glam::DVec3;

use super::{Connectivity, HalfEdge, UnionFind};
use crate::bvh::{RayWalk, Stack, Tree};
use crate::error::Result;
use crate::geom::{SKEW, ShearedRay, area_vector, cross_triangle};
use crate::memory::TryGrow;
use crate::mesh::Mesh;
use crate::order;
use crate::work::Budget;

/// A shell counts as closed while its borders are no longer than this share of the root of its area.
const MOST_BORDER: f64 = 0.5;

#[derive(Clone, Copy, Default)]
pub(super) struct Shell {
    /// The middle of its first triangle with an area.
    anchor: Option<DVec3>,
    /// Six times the signed volume.
    pub volume: f64,
    pub area: f64,
    pub border: f64,
    /// The shell of the solid that it is a cavity in.
    pub cavity_of: Option<u32>,
    is_inside_out: bool,
    /// Some half-edge has no twin.
    pub has_flaws: bool,
    pub changes_winding: bool,
}

impl Shell {
    /// Zero unless it is closed.
    fn enclosed(&self) -> f64 {
        if self.border <= self.area.sqrt() * MOST_BORDER { self.volume } else { 0.0 }
    }
}

/// A mesh's connectivity with its shells. A flood or a snap has no use for those, and asks for the connectivity alone.
pub struct Topology {
    connectivity: Rc<Connectivity>,
    shell_of: Vec<u32>,
    pub(super) shells: Vec<Shell>,
    /// The half-edges that meet nothing for most of their length.
    pub(super) borders: Vec<HalfEdge>,
}

impl Deref for Topology {
    type Target = Connectivity;

    fn deref(&self) -> &Connectivity {
        &self.connectivity
    }
}

impl Topology {
    /// Shells are the triangles that `across` joins, numbered from 0 by their first.
    pub fn shell(&self, triangle: u32) -> u32 {
        self.shell_of[triangle as usize]
    }

    /// Whether its shell is closed, and wound the wrong way for where it lies. A true cavity is not.
    pub fn is_inside_out(&self, triangle: u32) -> bool {
        self.shells[self.shell(triangle) as usize].is_inside_out
    }
}

#[derive(Default)]
pub struct TopologyBuild {
    /// Each triangle's parent, and once it is measured its shell.
    sets: UnionFind,
    measured: usize,
    shells: Vec<Shell>,
    borders: Vec<HalfEdge>,
    judged: usize,
}

impl TopologyBuild {
    pub fn step(
        &mut self,
        mesh: &Mesh,
        tree: &Tree,
        connectivity: &Rc<Connectivity>,
        budget: &mut Budget,
    ) -> Result<Option<Topology>> {
        let count = mesh.triangle_count();
        self.sets.0.make_room(count - self.sets.0.len())?;
        while let Some(batch) = budget.next_batch(self.sets.0.len(), count, 2) {
            self.join(connectivity, batch);
        }
        while let Some(batch) = budget.next_batch(self.measured, count, 2) {
            self.measured = batch.end;
            self.measure(mesh, connectivity, batch)?;
        }
        let has_negative = self.shells.iter().any(|shell| shell.enclosed() < 0.0);
        let to_judge = if has_negative { self.shells.len() } else { 0 };
        while let Some(batch) = budget.next_batch(self.judged, to_judge, 200) {
            self.judged = batch.end;
            batch.into_iter().try_for_each(|shell| self.judge(mesh, tree, shell))?;
        }
        let is_done = self.measured == count && self.judged == to_judge;
        Ok(is_done.then(|| {
            let Self { sets, shells, borders, .. } = std::mem::take(self);
            Topology { connectivity: connectivity.clone(), shell_of: sets.0, shells, borders }
        }))
    }

    #[inline(never)]
    fn join(&mut self, connectivity: &Connectivity, triangles: Range<usize>) {
        for triangle in triangles.start as u32..triangles.end as u32 {
            self.sets.0.push(triangle);
            for own in HalfEdge::of(triangle) {
                for other in connectivity.across(own).filter(|&other| other < own) {
                    self.sets.join(triangle, other.triangle());
                }
            }
        }
    }

    #[inline(never)]
    fn measure(&mut self, mesh: &Mesh, connectivity: &Connectivity, triangles: Range<usize>) -> Result<()> {
        for triangle in triangles {
            let parent = self.sets.0[triangle] as usize;
            let number = if parent == triangle { self.shells.len() as u32 } else { self.sets.0[parent] };
            if parent == triangle {
                self.shells.try_push(Shell::default())?;
            }
            self.sets.0[triangle] = number;
            if connectivity.is_degenerate(triangle as u32) {
                continue;
            }
            let (shell, corners @ [a, b, c]) = (&mut self.shells[number as usize], mesh.corners(triangle as u32));
            let (anchor, area) = (*shell.anchor.get_or_insert_with(|| (a + b + c) / 3.0), area_vector(&corners));
            shell.volume += (a - anchor).dot(area) * mesh.front_sign();
            shell.area += area.length() / 2.0;
            for own in HalfEdge::of(triangle as u32) {
                if connectivity.plain_twin(own).is_some_and(|twin| connectivity.are_opposed(own, twin)) {
                    continue;
                }
                let (ends, mut covered, mut is_opposed) = (own.ends(mesh), 0.0, false);
                for other in connectivity.surface_across(own) {
                    let seam = connectivity.hairline().seam(ends, other.ends(mesh));
                    covered += seam.map_or(0.0, |seam| seam.shares[1] - seam.shares[0]);
                    is_opposed |= connectivity.are_opposed(own, other);
                }
                let has_twin = connectivity.twin(own).is_some();
                shell.has_flaws |= !has_twin;
                if has_twin || covered > 0.5 {
                    shell.changes_winding |= !is_opposed;
                } else {
                    shell.border += ends[0].distance(ends[1]);
                    self.borders.try_push(own)?;
                }
            }
        }
        Ok(())
    }

    /// A closed shell is inside out if the largest one round it, or else itself, has a negative volume.
    fn judge(&mut self, mesh: &Mesh, tree: &Tree, shell: usize) -> Result<()> {
        let own = self.shells[shell].enclosed();
        let (mut outermost, mut innermost) = (own, (f64::INFINITY, 0));
        let Some(anchor) = self.shells[shell].anchor.filter(|_| outermost != 0.0) else { return Ok(()) };
        let (ray, mut stack, mut crossed) = (ShearedRay::new(anchor, SKEW), Stack::default(), Vec::new());
        let mut walk = RayWalk::new(tree, &ray, ray.parameter_at(0.0), &mut stack);
        while let Some(leaf) = walk.next_leaf(f32::MAX) {
            for &triangle in &tree.order()[leaf.items()] {
                if cross_triangle(&ray, &mesh.corners(triangle)).is_some_and(|crossing| crossing.distance > 0.0) {
                    crossed.try_push(self.sets.0[triangle as usize])?;
                }
            }
        }
        for crossings in order::sorted(&crossed, &|&shell| shell.into())?.chunk_by(|a, b| a == b) {
            let volume = self.shells[crossings[0] as usize].enclosed();
            if crossings.len() % 2 == 1 && volume.abs() > own.abs() {
                outermost = if volume.abs() > outermost.abs() { volume } else { outermost };
                innermost = if volume.abs() < innermost.0.abs() { (volume, crossings[0]) } else { innermost };
            }
        }
        self.shells[shell].is_inside_out = outermost < 0.0;
        self.shells[shell].cavity_of = (own * outermost < 0.0 && own * innermost.0 < 0.0).then_some(innermost.1);
        Ok(())
    }
}
