//! Floods a surface from one triangle, across the edges where it does not bend too much.

use glam::{DMat3, DVec3};

use super::dihedral::{HalfPlane, is_sliver, least_cosine};
use super::fan::Fan;
use crate::bvh::Flow;
use crate::error::Result;
use crate::geom::{Plane, Polygon, area_vector, cofactors};
use crate::memory::{self, TryGrow};
use crate::mesh::{Adjacency, Mesh};
use crate::scene::{Scene, SetBuilder, TriangleSet};

/// An edge with more triangles than this becomes a `Fan`.
const FEW_ON_AN_EDGE: usize = 8;
/// V8 switches to optimised code only between calls, so a large flood takes many.
const TRIANGLES_PER_CALL: usize = 1024;

pub fn grow(scene: &Scene, object: u32, seed: u32, degrees: f64, clip: &[Plane]) -> Result<TriangleSet> {
    scene.check_triangle(object, seed)?;
    let (placement, shape) = scene.get(object)?;
    let (mesh, adjacency, to_world) = (shape.mesh(), shape.adjacency()?, placement.to_world(shape));
    let mut flood = Flood {
        mesh,
        adjacency,
        to_world: to_world.matrix3,
        cofactors: cofactors(&to_world.matrix3),
        flat: least_cosine(degrees),
        clip: clip.iter().map(|plane| plane.to_local(&to_world)).collect(),
        is_visited: memory::zeroed(mesh.triangle_count())?,
        frontier: Vec::new(),
        taken: Vec::new(),
        fans: Vec::new(),
        fan_of_side: Vec::new(),
        seeks_direction: false,
    };
    flood.seeks_direction = flood.normal(seed).is_none();
    flood.visit(seed, None)?;
    while !flood.frontier.is_empty() {
        flood.spread()?;
    }
    let mut set = SetBuilder::default();
    set.extend(object, &flood.taken)?;
    set.finish()
}

/// What a triangle's neighbours are compared with.
#[derive(Clone, Copy)]
enum Bearing {
    /// Its own unit normal, in the world.
    Normal(DVec3),
    /// A sliver has none, and hands on the half-plane that led to it, if any did.
    Inherited(Option<HalfPlane>),
}

struct Flood<'a> {
    mesh: &'a Mesh,
    adjacency: &'a Adjacency,
    to_world: DMat3,
    cofactors: DMat3,
    flat: f64,
    clip: Vec<Plane>,
    is_visited: Vec<bool>,
    /// Triangles whose sides are yet to be crossed.
    frontier: Vec<(u32, Bearing)>,
    taken: Vec<u32>,
    fans: Vec<Fan>,
    /// One more than the index of each side's fan, or zero. Empty until there is a fan.
    fan_of_side: Vec<u32>,
    /// A seed without area has no direction, so the flood begins again at the first triangle that has one.
    seeks_direction: bool,
}

impl Flood<'_> {
    #[inline(never)]
    fn spread(&mut self) -> Result<()> {
        for _ in 0..TRIANGLES_PER_CALL {
            let Some((triangle, bearing)) = self.frontier.pop() else { break };
            for side in triangle * 3..triangle * 3 + 3 {
                let other = self.adjacency.next(side);
                let is_pair = self.adjacency.next(other) == side;
                if is_pair && self.is_visited[other as usize / 3] {
                    continue;
                }
                // Nearly every edge has two ordinary triangles, whose normals tell the bend.
                if is_pair
                    && let Bearing::Normal(own) = bearing
                    && let Some(next) = self.normal(other / 3)
                {
                    let cosine = if self.adjacency.are_opposed(side, other) { own.dot(next) } else { -own.dot(next) };
                    if cosine >= self.flat {
                        self.take(other / 3, Bearing::Normal(next))?;
                    }
                } else if self.cross(side, bearing)?.is_break() {
                    break;
                }
            }
        }
        Ok(())
    }

    /// Any edge. It breaks where the flood has begun again.
    #[inline(never)]
    fn cross(&mut self, side: u32, bearing: Bearing) -> Result<Flow> {
        let from = match bearing {
            Bearing::Normal(_) => self.half_plane(side),
            Bearing::Inherited(inherited) => inherited,
        };
        let adjacency = self.adjacency;
        let is_fan = adjacency.across(side).nth(FEW_ON_AN_EDGE).is_some();
        if !is_fan || self.fan_of_side.get(side as usize).is_none_or(|&fan| fan == 0) {
            for other in adjacency.across(side) {
                match (from, self.half_plane(other)) {
                    // A sliver lies along the edge, so the comparison is handed on to what lies beyond it.
                    (_, None) => self.visit(other / 3, from)?,
                    (None, Some(_)) if self.seeks_direction => return self.begin_again(other / 3).map(Flow::Break),
                    (Some(from), Some(next)) if !is_fan && from.bend_cosine(next) >= self.flat => {
                        self.visit(other / 3, None)?
                    }
                    _ => {}
                }
            }
        }
        if is_fan {
            let fan = self.fan_at(side)?;
            while let Some(triangle) = from.and_then(|from| self.fans[fan].take_continuing(from, self.flat)) {
                self.visit(triangle, None)?;
            }
        }
        Ok(Flow::Continue(()))
    }

    fn begin_again(&mut self, seed: u32) -> Result<()> {
        self.is_visited.fill(false);
        (self.frontier, self.fans, self.fan_of_side, self.seeks_direction) = Default::default();
        self.visit(seed, None)
    }

    fn fan_at(&mut self, side: u32) -> Result<usize> {
        if self.fan_of_side.is_empty() {
            self.fan_of_side = memory::zeroed(self.mesh.triangle_count() * 3)?;
        }
        if self.fan_of_side[side as usize] == 0 {
            let mut blades = Vec::new();
            for member in self.adjacency.across(side).chain([side]) {
                self.fan_of_side[member as usize] = self.fans.len() as u32 + 1;
                if let Some(half_plane) = self.half_plane(member) {
                    blades.try_push((half_plane, member / 3))?;
                }
            }
            let (corners, corner) = (self.mesh.corners(side / 3), side as usize % 3);
            self.fans.try_push(Fan::new(self.to_world * (corners[(corner + 1) % 3] - corners[corner]), &blades)?)?;
        }
        Ok(self.fan_of_side[side as usize] as usize - 1)
    }

    fn half_plane(&self, side: u32) -> Option<HalfPlane> {
        HalfPlane::new(&self.mesh.corners(side / 3), side as usize % 3, &self.to_world)
    }

    /// None for a sliver.
    #[inline]
    fn normal(&self, triangle: u32) -> Option<DVec3> {
        let corners = self.mesh.fetcher().doubles(triangle);
        if is_sliver(&corners) { None } else { (self.cofactors * area_vector(&corners)).try_normalize() }
    }

    fn visit(&mut self, triangle: u32, inherited: Option<HalfPlane>) -> Result<()> {
        if self.is_visited[triangle as usize] {
            return Ok(());
        }
        self.take(triangle, self.normal(triangle).map_or(Bearing::Inherited(inherited), Bearing::Normal))
    }

    #[inline]
    fn take(&mut self, triangle: u32, bearing: Bearing) -> Result<()> {
        self.is_visited[triangle as usize] = true;
        if self.clip.is_empty() || self.survives_clipping(triangle) {
            self.taken.try_push(triangle)?;
            self.frontier.try_push((triangle, bearing))?;
        }
        Ok(())
    }

    #[inline(never)]
    fn survives_clipping(&self, triangle: u32) -> bool {
        let mut polygon = Polygon::default();
        polygon.set_triangle(self.mesh.corners(triangle));
        polygon.clip(&self.clip)
    }
}
