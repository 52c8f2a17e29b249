//! The lines of a drawing of a part: its sharp and its tangent edges, and the sides that may be a silhouette.

use glam::{DVec3, DVec4, Vec4};

use super::chains::NONE;
use super::{Brep, MeshEdge};
use crate::error::Result;
use crate::geom::area_vector;
use crate::memory::{self, TryGrow};
use crate::mesh::Mesh;
use crate::segment::FaceKind;
use crate::topology::{Connectivity, HalfEdge};
use crate::work::Budget;

/// Two normals that are no farther apart than this are those of one flat facet.
const FLAT: f64 = 1e-4;
/// The cosine of the most that a facet leans against those round it, unless the mesher has crumpled the surface there.
const CRUMPLED: f64 = 0.95;
/// A face of a few triangles, with less than this share of the square of the mesh's size, is a scrap of a blend.
const SCRAP: f64 = 2e-5;
/// In degrees. A sharper edge is drawn even beside a scrap.
const SHARPEST_SCRAP: f64 = 65.0;
const BENDS_PER_BLOCK: usize = 64;

/// A side at which a smooth surface bends, with the planes of its two triangles, which face the same way.
struct Bend {
    side: HalfEdge,
    planes: [Vec4; 2],
}

/// Bends that follow each other. As a rule they lie close together, and all face one way.
struct Block {
    /// The least and the greatest of each number of their planes.
    range: [Vec4; 2],
    bends: Vec<Bend>,
}

/// Each line joins two corners, as those of `CreaseSearch` do.
#[derive(Default)]
pub struct Drawing {
    pub sharp: Vec<[u32; 2]>,
    pub tangent: Vec<[u32; 2]>,
    blocks: Vec<Block>,
}

impl Drawing {
    /// The lines where a smooth surface turns away from an eye, which is homogeneous and in stored coordinates.
    pub fn silhouette(&self, eye: DVec4) -> impl Iterator<Item = [u32; 2]> {
        let eye = (eye / eye.abs().max_element()).as_vec4();
        let turns_away = move |bend: &&Bend| (bend.planes[0].dot(eye) > 0.0) != (bend.planes[1].dot(eye) > 0.0);
        let is_positive = eye.cmpgt(Vec4::ZERO);
        let may_turn = move |&&Block { range: [min, max], .. }: &&Block| {
            !(Vec4::select(is_positive, min, max).dot(eye) > 0.0 || Vec4::select(is_positive, max, min).dot(eye) <= 0.0)
        };
        self.blocks
            .iter()
            .filter(may_turn)
            .flat_map(|block| &block.bends)
            .filter(turns_away)
            .map(|bend| bend.side.line())
    }

    fn add(&mut self, bend: Bend) -> Result<()> {
        let [own, other] = bend.planes;
        if self.blocks.last().is_none_or(|block| block.bends.len() == BENDS_PER_BLOCK) {
            self.blocks.try_push(Block { range: [own; 2], bends: memory::with_capacity(BENDS_PER_BLOCK)? })?;
        }
        if let Some(Block { range, bends }) = self.blocks.last_mut() {
            *range = [range[0].min(own).min(other), range[1].max(own).max(other)];
            bends.push(bend);
        }
        Ok(())
    }
}

#[derive(Default)]
pub struct DrawingBuild {
    drawing: Drawing,
    /// Of each face.
    triangle_counts: Vec<u32>,
    edges_done: usize,
    sides_done: usize,
}

impl DrawingBuild {
    pub fn step(
        &mut self,
        mesh: &Mesh,
        links: &Connectivity,
        brep: &Brep,
        budget: &mut Budget,
    ) -> Result<Option<Drawing>> {
        if self.triangle_counts.is_empty() {
            self.triangle_counts = memory::zeroed(brep.faces.len())?;
            brep.face_of
                .iter()
                .filter(|&&face| face != NONE)
                .for_each(|&face| self.triangle_counts[face as usize] += 1);
        }
        while let Some(edge) = brep.edges.get(self.edges_done).filter(|edge| budget.take(edge.sides.len()) > 0) {
            self.edges_done += 1;
            if mesh.face_numbers().is_none() && self.is_inside_blend(brep, edge, links.size()) {
                continue;
            }
            let lines = if edge.is_tangent() { &mut self.drawing.tangent } else { &mut self.drawing.sharp };
            edge.sides.iter().try_for_each(|side| lines.try_push(side.line()))?;
        }
        let count = mesh.triangle_count() * 3;
        while let Some(batch) = budget.next_batch(self.sides_done, count, 16) {
            self.sides_done = batch.end;
            for side in batch.map(|side| HalfEdge(side as u32)) {
                bend_at(mesh, links, brep, side).map_or(Ok(()), |bend| self.drawing.add(bend))?;
            }
        }
        let is_done = self.edges_done == brep.edges.len() && self.sides_done == count;
        Ok(is_done.then(|| std::mem::take(&mut self.drawing)))
    }

    /// Facets that fit no surface are faces of their own, whose edges would be stray dashes.
    fn is_inside_blend(&self, brep: &Brep, edge: &MeshEdge, size: f64) -> bool {
        let Some((beyond, angle)) = edge.beyond.zip(edge.angle) else { return false };
        let [own, other] = [edge.face, beyond].map(|face| {
            let (figures, count) = (&brep.faces[face as usize], self.triangle_counts[face as usize]);
            let is_curved = figures.kind != FaceKind::Plane;
            (count <= if is_curved { 3 } else { 1 } && figures.area < size * size * SCRAP, is_curved)
        });
        let joins = |(is_scrap, _), (is_other_scrap, is_other_curved)| is_scrap && (is_other_scrap || is_other_curved);
        (angle - 180.0).abs() < SHARPEST_SCRAP && (joins(own, other) || joins(other, own))
    }
}

#[inline(never)]
fn bend_at(mesh: &Mesh, links: &Connectivity, brep: &Brep, side: HalfEdge) -> Option<Bend> {
    let other = links.surface_across(side).next().filter(|&other| side < other || links.twin(side) != Some(other))?;
    let is_flat = |side: HalfEdge| brep.faces[brep.face_of[side.triangle() as usize] as usize].kind == FaceKind::Plane;
    let is_smooth = brep.edge_at(side).is_none_or(MeshEdge::is_tangent);
    if !is_smooth || links.is_degenerate(side.triangle()) || (is_flat(side) && is_flat(other)) {
        return None;
    }
    let [own, beyond] = [side, other].map(|side| mesh.corners(side.triangle()));
    let normal = |side: HalfEdge| steady_normal(mesh, links, brep, side.triangle());
    let normals = [normal(side), normal(other) * winding(links, side, other)];
    let plane = |normal: DVec3, point: DVec3| normal.extend(-normal.dot(point)).as_vec4();
    let planes = [plane(normals[0], own[0]), plane(normals[1], beyond[0])];
    (normals[0].distance(normals[1]) > FLAT).then_some(Bend { side, planes })
}

fn winding(links: &Connectivity, own: HalfEdge, other: HalfEdge) -> f64 {
    if links.are_opposed(own, other) { 1.0 } else { -1.0 }
}

/// A triangle's normal, or else that of the surface round it, so that a crumpled facet is not outlined.
#[inline(never)]
fn steady_normal(mesh: &Mesh, links: &Connectivity, brep: &Brep, triangle: u32) -> DVec3 {
    let own = area_vector(&mesh.corners(triangle));
    let mut around = own;
    for side in HalfEdge::of(triangle).into_iter().filter(|&side| brep.edge_at(side).is_none()) {
        if let Some(other) = links.surface_across(side).next() {
            around += area_vector(&mesh.corners(other.triangle())) * winding(links, side, other);
        }
    }
    let (own, around) = (own.normalize(), around.normalize());
    if own.dot(around) < CRUMPLED { around } else { own }
}
