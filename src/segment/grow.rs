//! Floods a surface from one triangle, across the edges where it does not bend too much.

use glam::{DAffine3, DMat3, DVec3};

use crate::error::Result;
use crate::geom::{Clipping, Plane, Polygon, area_vector, cofactors};
use crate::memory::{self, TryGrow};
use crate::mesh::Mesh;
use crate::topology::{Connectivity, HalfEdge};
use crate::work::{BATCH, Budget};

/// What one triangle takes of a budget.
const PRICE: usize = 8;

pub struct Flood {
    /// Angles are those in the world.
    cofactors: DMat3,
    least_cosine: f64,
    clip: Vec<Plane>,
    /// The object's own planes.
    own: Option<Clipping>,
    is_visited: Vec<bool>,
    /// Until the first step. A hidden one leads to nothing, not even itself.
    seed: Option<u32>,
    /// Triangles whose edges are yet to be crossed, with their normals, and those that they have led to. Going ring by
    /// ring keeps both short.
    frontier: Vec<(u32, DVec3)>,
    next_frontier: Vec<(u32, DVec3)>,
    taken: Vec<u32>,
}

impl Flood {
    pub fn new(
        mesh: &Mesh,
        to_world: &DAffine3,
        seed: u32,
        degrees: f64,
        clip: &[Plane],
        own: Option<&Clipping>,
    ) -> Result<Self> {
        Ok(Self {
            cofactors: cofactors(&to_world.matrix3),
            least_cosine: degrees.min(180.0).to_radians().sin_cos().1 - 1e-12,
            clip: clip.iter().map(|plane| plane.to_local(to_world)).collect(),
            own: own.cloned(),
            is_visited: memory::zeroed(mesh.triangle_count())?,
            seed: (!mesh.is_hidden(seed)).then_some(seed),
            frontier: Vec::new(),
            next_frontier: Vec::new(),
            taken: Vec::new(),
        })
    }

    /// Before the first step: keeps it off a triangle.
    pub fn avoid(&mut self, triangle: u32) {
        self.is_visited[triangle as usize] = true;
        self.seed.take_if(|seed| *seed == triangle);
    }

    /// The triangles, in no order, once all are found.
    pub fn step(&mut self, mesh: &Mesh, connectivity: &Connectivity, budget: &mut Budget) -> Result<Option<&[u32]>> {
        if let Some(seed) = self.seed.take() {
            self.take(mesh, seed, self.normal(mesh, connectivity, seed))?;
        }
        while !(self.frontier.is_empty() && self.next_frontier.is_empty()) {
            if budget.take(BATCH * PRICE) == 0 {
                return Ok(None);
            }
            self.spread(mesh, connectivity)?;
        }
        Ok(Some(&self.taken))
    }

    #[inline(never)]
    fn spread(&mut self, mesh: &Mesh, connectivity: &Connectivity) -> Result<()> {
        for _ in 0..BATCH {
            if self.frontier.is_empty() {
                std::mem::swap(&mut self.frontier, &mut self.next_frontier);
            }
            let Some((triangle, normal)) = self.frontier.pop() else { break };
            for own in (triangle * 3..triangle * 3 + 3).map(HalfEdge) {
                for other in connectivity.across(own) {
                    if self.is_visited[other.triangle() as usize] {
                        continue;
                    }
                    let next = self.normal(mesh, connectivity, other.triangle());
                    let cosine =
                        if connectivity.are_opposed(own, other) { normal.dot(next) } else { -normal.dot(next) };
                    if cosine >= self.least_cosine || cosine.is_nan() {
                        self.take(mesh, other.triangle(), next)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// NaN for a triangle that has none, and so goes with what it hangs on.
    #[inline(always)]
    fn normal(&self, mesh: &Mesh, connectivity: &Connectivity, triangle: u32) -> DVec3 {
        let area = self.cofactors * area_vector(&mesh.fetcher().doubles(triangle));
        area * if connectivity.is_degenerate(triangle) { f64::NAN } else { area.length_recip() }
    }

    #[inline(always)]
    fn take(&mut self, mesh: &Mesh, triangle: u32, normal: DVec3) -> Result<()> {
        self.is_visited[triangle as usize] = true;
        if (self.clip.is_empty() && self.own.is_none()) || self.survives_clipping(mesh, triangle) {
            self.taken.try_push(triangle)?;
            self.next_frontier.try_push((triangle, normal))?;
        }
        Ok(())
    }

    #[inline(never)]
    fn survives_clipping(&self, mesh: &Mesh, triangle: u32) -> bool {
        let mut polygon = Polygon::default();
        polygon.set_triangle(mesh.corners(triangle));
        polygon.clip(&self.clip)
            && self.own.as_ref().is_none_or(|own| own.parts().any(|part| polygon.clone().clip(part)))
    }
}
