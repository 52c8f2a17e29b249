//! What a first view should show of a scene, and from where.

use glam::{DVec3, Vec3Swizzles};

use crate::bvh::{Branch, MinHeap};
use crate::error::Result;
use crate::geom::{Bounds, area_vector};
use crate::memory::TryGrow;
use crate::scene::{Placed, Scene};

/// The largest boxes are opened this many times, which sets a speck apart from the mesh that it is part of.
const OPENINGS: usize = 200;
/// A piece is a stray beyond this many standard deviations. No more than a hundredth of the area can lie that far out.
const STRAY_DEVIATIONS: f64 = 10.0;
const ROUNDS: usize = 8;
/// Strays are left out only where they make the scene this many times as large.
const WORTHWHILE: f64 = 8.0;
/// A model is flat where its thickness is under this share of its lesser width.
const FLAT: f64 = 0.02;
const FLATNESS_SAMPLES: u64 = 512;

struct Piece {
    bounds: Bounds,
    area: f64,
}

/// The box around what is drawn, less specks that lie far from the rest, such as a marker at the origin.
pub fn bulk_of(scene: &Scene, whole: Bounds) -> Result<Bounds> {
    let mut pieces = pieces_of(scene)?;
    for _ in 0..ROUNDS {
        let (count, area) = (pieces.len(), pieces.iter().map(|piece| piece.area).sum::<f64>());
        let middle = pieces.iter().map(|piece| piece.bounds.centre() * (piece.area / area)).sum::<DVec3>();
        let away = |piece: &Piece| piece.bounds.centre().distance_squared(middle);
        let spread = |piece: &Piece| (away(piece) + piece.bounds.half_size().length_squared()) * (piece.area / area);
        let limit = pieces.iter().map(spread).sum::<f64>() * STRAY_DEVIATIONS * STRAY_DEVIATIONS;
        pieces.retain(|piece| away(piece) <= limit);
        if pieces.len() == count {
            break;
        }
    }
    let mut bulk = Bounds::EMPTY;
    pieces.iter().for_each(|piece| bulk.merge(&piece.bounds));
    let is_worthwhile = !bulk.is_empty() && bulk.half_size().length() * WORTHWHILE < whole.half_size().length();
    Ok(if is_worthwhile { bulk } else { whole })
}

fn pieces_of(scene: &Scene) -> Result<Vec<Piece>> {
    let (mut pieces, mut largest_first) = (Vec::new(), MinHeap::<(Placed, Branch)>::default());
    let world = |placed: &Placed, branch: &Branch| branch.bounds().transformed(&placed.frame.to_world);
    // A box's own area stands for that of the surface in it.
    let boxed = |bounds: Bounds| Piece { bounds, area: 4.0 * bounds.half_size().dot(bounds.half_size().yzx()) };
    let mut objects = Vec::new();
    scene.drawn().filter(|placed| !placed.object.bounds.is_empty()).try_for_each(|placed| objects.try_push(placed))?;
    // Among many objects, only the largest can be among the boxes that are opened.
    let size = |placed: &Placed| placed.object.bounds.half_size().length();
    let least = if objects.len() > OPENINGS { objects.iter().map(size).fold(0.0, f64::max) / 2.0 } else { 0.0 };
    let mut waiting = 0;
    for placed in objects {
        match placed.shape.tree().root().filter(|_| size(&placed) >= least && waiting < OPENINGS) {
            Some(root) => largest_first.push(-size(&placed), 0, (placed, root)).map(|()| waiting += 1)?,
            None => pieces.try_push(boxed(placed.object.bounds))?,
        }
    }
    for _ in 0..OPENINGS {
        let Some((placed, branch)) = largest_first.pop() else { break };
        if !branch.is_leaf() {
            for child in branch.children() {
                largest_first.push(-world(&placed, &child).half_size().length(), 0, (placed, child))?;
            }
            continue;
        }
        for corners in branch.items().iter().filter_map(|&triangle| world_corners(placed, triangle)) {
            let mut bounds = Bounds::EMPTY;
            corners.iter().for_each(|&corner| bounds.include(corner));
            pieces.try_push(Piece { bounds, area: area_vector(&corners).length() / 2.0 })?;
        }
    }
    while let Some((placed, branch)) = largest_first.pop() {
        pieces.try_push(boxed(world(&placed, &branch)))?;
    }
    Ok(pieces)
}

fn world_corners(placed: Placed, triangle: u32) -> Option<[DVec3; 3]> {
    let mesh = placed.shape.mesh();
    placed.takes_part(triangle).then(|| mesh.corners(triangle).map(|corner| placed.frame.point_to_world(corner)))
}

/// A unit normal, of either sign, if what is drawn within a box is flat.
pub fn flat_side(scene: &Scene, bounds: &Bounds) -> Option<DVec3> {
    let size = bounds.half_size();
    let middle_width = size.element_sum() - size.min_element() - size.max_element();
    if size.min_element() <= FLAT * middle_width && middle_width > 0.0 {
        return Some(DVec3::AXES[size.min_position()]);
    }
    // One that is tilted is told by a sample of its triangles.
    let total: u64 = scene.drawn().map(|placed| placed.shape.mesh().triangle_count() as u64).sum();
    let (stride, mut next, mut sample) = (total / FLATNESS_SAMPLES + 1, 0, Vec::new());
    for placed in scene.drawn() {
        let count = placed.shape.mesh().triangle_count() as u64;
        while next < count {
            sample.extend(world_corners(placed, next as u32));
            next += stride;
        }
        next -= count;
    }
    let normal = sample.iter().map(area_vector).max_by(|a, b| a.length().total_cmp(&b.length()))?.try_normalize()?;
    let (low, high) = sample
        .as_flattened()
        .iter()
        .map(|corner| normal.dot(*corner - bounds.centre()))
        .fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), height| (low.min(height), high.max(height)));
    (high - low <= FLAT * middle_width).then_some(normal)
}
