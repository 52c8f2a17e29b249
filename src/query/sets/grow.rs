//! Floods a surface from one triangle, across the edges where it does not bend too much.

use glam::{DMat3, DVec3};

use super::fan::Fan;
use crate::bvh::Flow;
use crate::error::Result;
use crate::geom::{Plane, Polygon, area_vector, cofactors};
use crate::memory::{self, TryGrow};
use crate::mesh::{Adjacency, Mesh};
use crate::query::dihedral::{HalfPlane, is_sliver, least_cosine};
use crate::scene::{Scene, SetBuilder, TriangleSet};

/// An edge with more triangles than this becomes a `Fan`.
const FEW_ON_AN_EDGE: usize = 8;
/// V8 switches to optimised code only between calls, so a large flood takes many.
const TRIANGLES_PER_CALL: usize = 1024;

const CALLS_PER_STEP: usize = 64;

pub fn grow(scene: &Scene, object: u32, seed: u32, degrees: f64, clip: &[Plane]) -> Result<TriangleSet> {
    let mut growth = Growth::new(scene, object, seed, degrees, clip)?;
    loop {
        if let Some(set) = growth.step(scene)? {
            return Ok(set);
        }
    }
}

/// A flood that can be spread over frames, for as long as the scene stays as it is.
pub struct Growth {
    pub object: u32,
    flat: f64,
    clip: Vec<Plane>,
    /// Until the first step.
    seed: Option<u32>,
    front: Front,
}

impl Growth {
    pub fn new(scene: &Scene, object: u32, seed: u32, degrees: f64, clip: &[Plane]) -> Result<Self> {
        scene.check_triangle(object, seed)?;
        let (placement, shape) = scene.get(object)?;
        let clip = clip.iter().map(|plane| plane.to_local(&placement.to_world(shape))).collect();
        let front = Front { is_visited: memory::zeroed(shape.mesh().triangle_count())?, ..Front::default() };
        Ok(Self { object, flat: least_cosine(degrees), clip, seed: Some(seed), front })
    }

    /// Works for a few milliseconds at most. None until enough calls have been made.
    pub fn step(&mut self, scene: &Scene) -> Result<Option<TriangleSet>> {
        let (placement, shape) = scene.get(self.object)?;
        let to_world = placement.to_world(shape).matrix3;
        let mut flood = Flood {
            mesh: shape.mesh(),
            adjacency: shape.adjacency()?,
            to_world,
            cofactors: cofactors(&to_world),
            flat: self.flat,
            clip: &self.clip,
            front: std::mem::take(&mut self.front),
        };
        if let Some(seed) = self.seed.take() {
            flood.front.seeks_direction = flood.normal(seed).is_none();
            flood.visit(seed, None)?;
        }
        (0..CALLS_PER_STEP).try_for_each(|_| flood.spread())?;
        self.front = flood.front;
        if !(self.front.frontier.is_empty() && self.front.next_frontier.is_empty()) {
            return Ok(None);
        }
        let mut set = SetBuilder::default();
        set.extend(self.object, &self.front.taken)?;
        set.finish().map(Some)
    }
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
    clip: &'a [Plane],
    front: Front,
}

/// How far a flood has come.
#[derive(Default)]
struct Front {
    is_visited: Vec<bool>,
    /// Triangles whose sides are yet to be crossed, and those that they have led to. Going ring by ring keeps both short.
    frontier: Vec<(u32, Bearing)>,
    next_frontier: Vec<(u32, Bearing)>,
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
            if self.front.frontier.is_empty() {
                std::mem::swap(&mut self.front.frontier, &mut self.front.next_frontier);
            }
            let Some((triangle, bearing)) = self.front.frontier.pop() else { break };
            for side in triangle * 3..triangle * 3 + 3 {
                let other = self.adjacency.next(side);
                let is_pair = self.adjacency.next(other) == side;
                if is_pair && self.front.is_visited[other as usize / 3] {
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
        if !is_fan || self.front.fan_of_side.get(side as usize).is_none_or(|&fan| fan == 0) {
            for other in adjacency.across(side) {
                match (from, self.half_plane(other)) {
                    // A sliver lies along the edge, so the comparison is handed on to what lies beyond it.
                    (_, None) => self.visit(other / 3, from)?,
                    (None, Some(_)) if self.front.seeks_direction => {
                        return self.begin_again(other / 3).map(Flow::Break);
                    }
                    (Some(from), Some(next)) if !is_fan && from.bend_cosine(next) >= self.flat => {
                        self.visit(other / 3, None)?
                    }
                    _ => {}
                }
            }
        }
        if is_fan {
            let fan = self.fan_at(side)?;
            while let Some(triangle) = from.and_then(|from| self.front.fans[fan].take_continuing(from, self.flat)) {
                self.visit(triangle, None)?;
            }
        }
        Ok(Flow::Continue(()))
    }

    fn begin_again(&mut self, seed: u32) -> Result<()> {
        self.front.is_visited.fill(false);
        (
            self.front.frontier,
            self.front.next_frontier,
            self.front.fans,
            self.front.fan_of_side,
            self.front.seeks_direction,
        ) = Default::default();
        self.visit(seed, None)
    }

    fn fan_at(&mut self, side: u32) -> Result<usize> {
        if self.front.fan_of_side.is_empty() {
            self.front.fan_of_side = memory::zeroed(self.mesh.triangle_count() * 3)?;
        }
        if self.front.fan_of_side[side as usize] == 0 {
            let mut blades = Vec::new();
            for member in self.adjacency.across(side).chain([side]) {
                self.front.fan_of_side[member as usize] = self.front.fans.len() as u32 + 1;
                if let Some(half_plane) = self.half_plane(member) {
                    blades.try_push((half_plane, member / 3))?;
                }
            }
            let (corners, corner) = (self.mesh.corners(side / 3), side as usize % 3);
            self.front
                .fans
                .try_push(Fan::new(self.to_world * (corners[(corner + 1) % 3] - corners[corner]), &blades)?)?;
        }
        Ok(self.front.fan_of_side[side as usize] as usize - 1)
    }

    fn half_plane(&self, side: u32) -> Option<HalfPlane> {
        HalfPlane::new(&self.mesh.corners(side / 3), side as usize % 3, &self.to_world)
    }

    /// None for a sliver.
    #[inline(always)]
    fn normal(&self, triangle: u32) -> Option<DVec3> {
        let corners = self.mesh.fetcher().doubles(triangle);
        if is_sliver(&corners) { None } else { (self.cofactors * area_vector(&corners)).try_normalize() }
    }

    fn visit(&mut self, triangle: u32, inherited: Option<HalfPlane>) -> Result<()> {
        if self.front.is_visited[triangle as usize] {
            return Ok(());
        }
        self.take(triangle, self.normal(triangle).map_or(Bearing::Inherited(inherited), Bearing::Normal))
    }

    #[inline]
    fn take(&mut self, triangle: u32, bearing: Bearing) -> Result<()> {
        self.front.is_visited[triangle as usize] = true;
        if self.clip.is_empty() || self.survives_clipping(triangle) {
            self.front.taken.try_push(triangle)?;
            self.front.next_frontier.try_push((triangle, bearing))?;
        }
        Ok(())
    }

    #[inline(never)]
    fn survives_clipping(&self, triangle: u32) -> bool {
        let mut polygon = Polygon::default();
        polygon.set_triangle(self.mesh.corners(triangle));
        polygon.clip(self.clip)
    }
}
