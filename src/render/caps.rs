//! The shapes of the caps, for filling with the stencil buffer.
//!
//! A fan of triangles over a cap's outline counts each sample's winding number, and a rectangle around it then colours
//! the samples that are inside. So the work follows the outline and not the model, and holes need no care.

use std::ops::Range;

use glam::{DVec2, DVec3};

use super::gl::{Buffer, Gl};
use super::layout::Layout;
use crate::error::Result;
use crate::geom::{Plane, Rect};
use crate::memory::{self, TryGrow};
use crate::order;
use crate::picture::Picture;
use crate::query;
use crate::scene::Revisions;

/// Caps that share no cell of a grid with this many a side cannot overlap.
const GRID: usize = 128;
/// A cover is larger than its outline by this share, so that rounding leaves no sample of the fan outside it.
const COVER_MARGIN: f64 = 0.01;
pub const COVER_VERTICES: usize = 6;

/// A stored position and its record, as `mesh.vert` takes them.
type Vertex = [f32; 4];

/// Caps of one plane that do not overlap, and so can be filled at once.
pub struct CapBatch {
    pub plane: usize,
    pub is_even_odd: bool,
    /// Its part of `Caps::fans`.
    pub fans: Range<usize>,
    /// Its part of `Caps::objects`.
    pub covers: Range<usize>,
}

pub struct Caps {
    /// Plane by plane. Of caps that overlap, the lowest object's comes first.
    pub batches: Vec<CapBatch>,
    /// The id that each cover belongs to.
    pub objects: Vec<u32>,
    pub fans: Buffer,
    pub covers: Buffer,
    /// The outlines.
    pub lines: Buffer,
    /// Where each plane's part of them ends.
    pub line_ends: Vec<usize>,
    made_for: (Revisions, Vec<Plane>),
}

/// One object's cap.
struct Cut {
    slot: u32,
    is_even_odd: bool,
    /// Its part of the outlines' vertices.
    ends: Range<usize>,
    /// Around it, along the plane's axes.
    rect: Rect,
}

fn shape_revisions(picture: &Picture) -> Revisions {
    Revisions { looks: 0, attributes: 0, labels: 0, ..picture.scene.revisions() }
}

fn vertex(point: DVec3, record: u32) -> Vertex {
    point.as_vec3().extend(record as f32).to_array()
}

impl Caps {
    pub fn new(gl: &Gl, picture: &Picture, layout: &Layout) -> Result<Self> {
        let (mut batches, mut objects, mut line_ends) = (Vec::<CapBatch>::new(), Vec::new(), Vec::new());
        let [mut fans, mut covers, mut ends] = [const { Vec::<Vertex>::new() }; 3];
        for (index, plane) in picture.clip.iter().enumerate() {
            let normal = plane.unit_normal();
            let (across, up) = normal.any_orthonormal_pair();
            let origin = normal * (-plane.offset / plane.normal.dot(normal));
            let cuts = cut_all(picture, layout, plane, [across, up], &mut ends)?;
            line_ends.push(ends.len());
            let (levels, mut last_level) = (levels_of(&cuts)?, None);
            for at in order::ranked(cuts.len(), &|at| levels[at].into())? {
                let Cut { slot, is_even_odd, ref rect, .. } = cuts[at];
                let Some(placed) = picture.scene.drawn_at(slot) else { continue };
                if last_level.replace(levels[at]) != last_level {
                    let (fans, covers) = (fans.len()..fans.len(), objects.len()..objects.len());
                    batches.try_push(CapBatch { plane: index, is_even_odd, fans, covers })?;
                }
                let own = &ends[cuts[at].ends.clone()];
                own.as_chunks().0.iter().try_for_each(|&[from, to]| fans.try_extend(&[own[0], from, to]))?;
                for corner in [0, 1, 2, 0, 2, 3].map(|corner| rect.corners()[corner]) {
                    let point = placed.frame.point_to_local(origin + across * corner.x + up * corner.y);
                    covers.try_push(vertex(point, layout.entries[slot as usize].record))?;
                }
                objects.try_push(placed.object.id)?;
                if let Some(batch) = batches.last_mut() {
                    (batch.fans.end, batch.covers.end) = (fans.len(), objects.len());
                }
            }
        }
        let upload = |vertices: &[Vertex]| {
            let buffer = Buffer::new(gl, Gl::ARRAY_BUFFER);
            buffer.replace(vertices.as_flattened());
            buffer
        };
        Ok(Self {
            batches,
            objects,
            fans: upload(&fans),
            covers: upload(&covers),
            lines: upload(&ends),
            line_ends,
            made_for: (shape_revisions(picture), picture.clip.to_vec()),
        })
    }

    pub fn are_for(&self, picture: &Picture) -> bool {
        self.made_for.0 == shape_revisions(picture) && self.made_for.1 == picture.clip
    }
}

/// The caps in one plane, ascending by object. Their outlines are added to `ends`.
fn cut_all(
    picture: &Picture,
    layout: &Layout,
    plane: &Plane,
    axes: [DVec3; 2],
    ends: &mut Vec<Vertex>,
) -> Result<Vec<Cut>> {
    let mut cuts = Vec::new();
    query::for_each_cap(picture.scene, plane, &mut |placed, lines, is_even_odd| {
        let slot = picture.scene.slot_of(placed.object.id).unwrap_or(usize::MAX);
        let Some(entry) = layout.entries.get(slot) else { return Ok(()) };
        let (first, mut rect) = (ends.len(), Rect::EMPTY);
        for &end in lines.as_flattened() {
            let world = placed.frame.point_to_world(end);
            rect = rect.including(DVec2::new(axes[0].dot(world), axes[1].dot(world)));
            ends.try_push(vertex(end, entry.record))?;
        }
        let rect = rect.grown(rect.size().max_element() * COVER_MARGIN);
        cuts.try_push(Cut { slot: slot as u32, is_even_odd, ends: first..ends.len(), rect })
    })?;
    Ok(cuts)
}

/// For each cut, a number above those of all earlier ones that it may overlap. It is odd for the even-odd rule.
fn levels_of(cuts: &[Cut]) -> Result<Vec<u32>> {
    let all = cuts.iter().fold(Rect::EMPTY, |all, cut| all.including(cut.rect.min).including(cut.rect.max));
    let side = GRID.min(cuts.len());
    let (mut grid, mut levels) = (memory::zeroed::<u32>(side * side)?, memory::with_capacity(cuts.len())?);
    for cut in cuts {
        let cell =
            |point: DVec2, axis: usize| (((point - all.min) / all.size() * side as f64)[axis] as usize).min(side - 1);
        let [columns, rows] = [0, 1].map(|axis| cell(cut.rect.min, axis)..cell(cut.rect.max, axis) + 1);
        let cells = rows.map(|row| row * side + columns.start..row * side + columns.end);
        let least = cells.clone().flatten().fold(0, |least, cell| grid[cell].max(least));
        let level = least + (least + u32::from(cut.is_even_odd)) % 2;
        cells.for_each(|row| grid[row].fill(level + 1));
        levels.push(level);
    }
    Ok(levels)
}
