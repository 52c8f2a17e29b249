//! The graph of a mesh's triangles, with what it costs to cut between them.

use glam::Vec3;

use super::graph::{Graph, Link, NONE, filled, until};
use crate::error::Result;
use crate::memory::{self, TryGrow};
use crate::mesh::Mesh;
use crate::task::Pace;
use crate::topology::{Connectivity, HalfEdge};

/// About the concave curvature that halves a border's cost, on a piece whose area is 1.
const VALLEY: f32 = 4.5;
/// Added to the curvature, so that a flat place is a little cheaper than a ridge.
const OFFSET: f32 = 2.0;
/// The share of its length that a border costs in the deepest valley, so that it runs straight there too.
const LEAST_COST: f32 = 0.03;
/// Normals are smoothed once for each this many triangles, which is over about the same distance on any mesh.
const TRIANGLES_A_PASS: f32 = 25000.0;
/// And further while a pass turns them by more than this on average, as it does where there is noise.
const CALM: f32 = 0.05;
const MOST_PASSES: usize = 10;
/// An open sheet that encloses less than this, on an area of 1, has no inside and keeps its winding.
const FLAT_VOLUME: f64 = 0.001;
/// A piece with less than this share of the mesh's area is a part as it stands.
const LOOSE_SHARE: f64 = 0.05;
/// Keeps ratios finite beside triangles without area.
const TINY: f32 = 1e-14;

pub struct Surface {
    pub graph: Graph,
    /// Whether each triangle's piece is a small one among others.
    pub is_loose: Vec<bool>,
}

/// Sums over a connected piece, with its triangles wound like its first.
#[derive(Default)]
struct Piece {
    area: f64,
    /// The area that is wound like the first triangle, less the rest.
    agreement: f64,
    moment: glam::DVec3,
    normal: glam::DVec3,
    flux: f64,
}

impl Piece {
    /// 1 if its first triangle faces outwards, and -1 if not. The volume is taken from the centroid, so that the side to
    /// which an open sheet bulges is its outside.
    fn outwards(&self) -> f32 {
        let volume = (self.flux - self.normal.dot(self.moment) / self.area) / 3.0;
        let is_flat = volume.abs() < FLAT_VOLUME * self.area * self.area.sqrt();
        if (if is_flat { self.agreement } else { volume }) < 0.0 { -1.0 } else { 1.0 }
    }
}

pub async fn surface(pace: &Pace, mesh: &Mesh, connectivity: &Connectivity) -> Result<Surface> {
    let count = mesh.triangle_count();
    let mut graph = Graph {
        areas: memory::with_capacity(count)?,
        starts: memory::with_capacity(count + 1)?,
        links: memory::with_capacity(count * 3)?,
    };
    let mut centres: Vec<Vec3> = memory::with_capacity(count)?;
    let mut normals: Vec<Vec3> = memory::with_capacity(count)?;
    let scale = 1.0 / connectivity.size();
    // For now a link's cost is 1 where the windings agree, -1 where they do not, and 0 at a triangle without area.
    until(pace, 20, &mut |at| {
        graph.starts.push(graph.links.len() as u32);
        if at == count {
            return Ok(false);
        }
        let corners @ [a, b, c] = mesh.corners(at as u32);
        let normal = ((b - a) * scale).cross((c - a) * scale * mesh.front_sign()).as_vec3() * 0.5;
        let has_area = !connectivity.is_degenerate(at as u32) && normal.length().is_finite();
        normals.push(if has_area { normal } else { Vec3::ZERO });
        centres.push(if has_area { ((a + b + c) * (scale / 3.0)).as_vec3() } else { Vec3::ZERO });
        graph.areas.push(normals[at].length());
        // The order of the links decides between equal cuts.
        for corner in if mesh.is_clockwise { [2, 1, 0] } else { [0, 1, 2] } {
            let own = HalfEdge::of(at as u32)[corner];
            let side = ((corners[corner] - corners[(corner + 1) % 3]) * scale).as_vec3().length();
            for other in connectivity.across(own) {
                let (mut length, to) = (side, other.triangle());
                if connectivity.widest_crack() > 0.0 || connectivity.twin(own) != Some(other) {
                    let [from, end] = other.ends(mesh);
                    length = length.min(((from - end) * scale).as_vec3().length());
                }
                let sign = if connectivity.are_opposed(own, other) { 1.0 } else { -1.0 };
                let cost = if has_area && !connectivity.is_degenerate(to) { sign } else { 0.0 };
                graph.links.try_push(Link { to, length, cost })?;
            }
        }
        Ok(true)
    })
    .await?;

    let (mut piece_of, mut signs) = (filled(pace, NONE, count)?, filled(pace, 1i8, count)?);
    let (mut pieces, mut queue) = (Vec::<Piece>::new(), memory::with_capacity::<u32>(count)?);
    let (mut root, mut done, mut total) = (0, 0, 0.0);
    until(pace, 18, &mut |_| {
        let Some(at) = queue.get(done).map(|&at| at as usize) else {
            root += piece_of[root..].iter().take(32).take_while(|&&piece| piece != NONE).count();
            if piece_of.get(root) == Some(&NONE) {
                piece_of[root] = pieces.len() as u32;
                pieces.try_push(Piece::default())?;
                queue.push(root as u32);
            }
            return Ok(root < count);
        };
        done += 1;
        normals[at] *= f32::from(signs[at]);
        let (area, centre, normal) = (f64::from(graph.areas[at]), centres[at].as_dvec3(), normals[at].as_dvec3());
        let piece = &mut pieces[piece_of[at] as usize];
        total += area;
        piece.area += area;
        piece.agreement += area * f64::from(signs[at]);
        piece.moment += centre * area;
        piece.normal += normal;
        piece.flux += centre.dot(normal);
        for link in graph.links_of(at) {
            let other = link.to as usize;
            if piece_of[other] == NONE {
                (piece_of[other], signs[other]) = (piece_of[at], if link.cost < 0.0 { -signs[at] } else { signs[at] });
                queue.push(link.to);
            }
        }
        Ok(true)
    })
    .await?;
    drop((queue, signs));

    for pass in 1..=MOST_PASSES {
        let mut turn = 0.0;
        until(pace, 3, &mut |at| {
            let Some(&own) = normals.get(at) else { return Ok(false) };
            let mut sum = own;
            for link in graph.links_of(at) {
                sum += normals[link.to as usize];
            }
            normals[at] = sum * 0.25;
            if at % 7 == 0 {
                turn += own.normalize_or_zero().distance(sum.normalize_or_zero());
            }
            Ok(true)
        })
        .await?;
        if pass as f32 * TRIANGLES_A_PASS >= count as f32 && turn * 7.0 < CALM * count as f32 {
            break;
        }
    }
    until(pace, 2, &mut |at| Ok(normals.get_mut(at).map(|normal| *normal = normal.normalize_or_zero()).is_some()))
        .await?;

    let mut is_loose = memory::with_capacity(count)?;
    let (mut current, mut unit, mut outwards) = (NONE, 0.0, 0.0);
    until(pace, 8, &mut |at| {
        let Some(&number) = piece_of.get(at) else { return Ok(false) };
        let piece = &pieces[number as usize];
        if number != current {
            (current, unit, outwards) = (number, (piece.area.sqrt() as f32).max(TINY), piece.outwards());
        }
        is_loose.push(piece.area <= total * LOOSE_SHARE);
        graph.areas[at] = (graph.areas[at] / (unit * unit)).max(TINY);
        for link in &mut graph.links[graph.starts[at] as usize..graph.starts[at + 1] as usize] {
            let other = link.to as usize;
            let step = centres[other] - centres[at];
            let bend = (normals[at] - normals[other]).dot(step) / step.length_squared();
            let depth = ((bend * outwards * unit + OFFSET) / VALLEY).max(0.0);
            // A triangle without area stays with the one that it hangs on.
            link.length = if link.cost == 0.0 { 1.0 } else { (link.length / unit).clamp(TINY, 1e3) };
            link.cost = if link.cost == 0.0 { 1.0 } else { link.length * (LEAST_COST + 1.0 / (1.0 + depth * depth)) };
        }
        Ok(true)
    })
    .await?;
    Ok(Surface { graph, is_loose })
}
