//! Floods a surface from one triangle, across the edges where it does not bend too much.

use glam::DMat3;

use super::dihedral::{HalfPlane, least_cosine};
use crate::error::Result;
use crate::geom::{Plane, Polygon};
use crate::memory::{self, TryGrow};
use crate::mesh::Mesh;
use crate::scene::{Scene, SetBuilder, TriangleSet};

/// Flags per triangle. Bits 0 to 2 say that the flood has crossed that side.
const VISITED: u8 = 1 << 3;

pub fn grow(scene: &Scene, object: u32, seed: u32, degrees: f64, clip: &[Plane]) -> Result<TriangleSet> {
    scene.check_triangle(object, seed)?;
    let (placement, shape) = scene.get(object)?;
    let (mesh, adjacency, to_world) = (shape.mesh(), shape.adjacency()?, placement.to_world(shape));
    let mut flood = Flood {
        mesh,
        to_world: to_world.matrix3,
        clip: clip.iter().map(|plane| plane.to_local(&to_world)).collect(),
        polygon: Polygon::default(),
        flags: memory::zeroed(mesh.triangle_count())?,
        frontier: Vec::new(),
        chosen: SetBuilder::default(),
        object,
    };
    let flat = least_cosine(degrees);
    flood.visit(seed, None)?;
    let mut may_begin_again = flood.half_plane(seed * 3).is_none();
    'flood: while let Some((triangle, inherited)) = flood.frontier.pop() {
        for side in triangle * 3..triangle * 3 + 3 {
            let mut across = adjacency.across(side);
            let is_settled = across.next().is_none_or(|other| flood.has_visited(other / 3)) && across.next().is_none();
            if is_settled || flood.cross(side) {
                continue;
            }
            let half_plane = flood.half_plane(side).or(inherited);
            for other in adjacency.across(side) {
                match (half_plane, flood.half_plane(other)) {
                    // A sliver lies along the edge, so the comparison is handed on to what lies beyond it.
                    (_, None) => flood.visit(other / 3, half_plane)?,
                    // A seed without area has no direction, so the flood begins again at the first triangle that has one.
                    (None, Some(_)) if std::mem::take(&mut may_begin_again) => {
                        flood.flags.fill(0);
                        flood.frontier.clear();
                        flood.visit(other / 3, None)?;
                        continue 'flood;
                    }
                    (Some(half_plane), Some(next)) if half_plane.bend_cosine(next) >= flat => {
                        flood.visit(other / 3, None)?
                    }
                    // A copy would find just the same neighbours here, and many copies would take quadratic time.
                    (Some(half_plane), Some(next)) if half_plane.bend_cosine(next) < -1.0 + 1e-15 => {
                        _ = flood.cross(other)
                    }
                    _ => {}
                }
            }
        }
    }
    flood.chosen.finish()
}

struct Flood<'a> {
    mesh: &'a Mesh,
    to_world: DMat3,
    clip: Vec<Plane>,
    polygon: Polygon,
    flags: Vec<u8>,
    /// Triangles whose sides are yet to be crossed, a sliver with the half_plane that led to it.
    frontier: Vec<(u32, Option<HalfPlane>)>,
    chosen: SetBuilder,
    object: u32,
}

impl Flood<'_> {
    fn half_plane(&self, side: u32) -> Option<HalfPlane> {
        HalfPlane::new(&self.mesh.corners(side / 3), side as usize % 3, &self.to_world)
    }

    fn has_visited(&self, triangle: u32) -> bool {
        self.flags[triangle as usize] & VISITED != 0
    }

    /// Marks a side as crossed, and returns whether it already was.
    fn cross(&mut self, side: u32) -> bool {
        self.mark(side / 3, 1 << (side % 3))
    }

    fn mark(&mut self, triangle: u32, flag: u8) -> bool {
        let flags = &mut self.flags[triangle as usize];
        std::mem::replace(flags, *flags | flag) & flag != 0
    }

    fn visit(&mut self, triangle: u32, inherited: Option<HalfPlane>) -> Result<()> {
        if self.mark(triangle, VISITED) {
            return Ok(());
        }
        self.polygon.set_triangle(self.mesh.corners(triangle));
        if self.polygon.clip(&self.clip) {
            self.chosen.push(self.object, triangle)?;
            self.frontier.try_push((triangle, inherited))?;
        }
        Ok(())
    }
}
