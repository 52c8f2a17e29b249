//! What is kept with a mesh, and the steps from seeds to a part.

use super::border::{clear_islands, tighten};
use super::choice::choose;
use super::graph::{EXCLUDE, Graph, HIDDEN, INCLUDE, INSIDE, Level, SEED, UNDECIDED, filled, until};
use super::surface::{Surface, surface};
use crate::error::Result;
use crate::memory::{self, TryGrow};
use crate::mesh::Mesh;
use crate::task::Pace;
use crate::topology::Connectivity;

/// The most of its piece's area that a cell has.
const CELL_AREA: f32 = 0.0008;
/// How much larger groups may get in each round of matching.
const GROWTH: f32 = 3.0;
/// Rounds begin where a group has no more than the area of this many triangles.
const FIRST_GROUP: f32 = 4.0;
/// How many steps the border may move among cells, patches and triangles.
const CELL_REACH: usize = 1;
const PATCH_REACH: usize = 3;
const TRIANGLE_REACH: usize = 5;

/// Built once for a mesh, and kept with it. It takes about 60 bytes a triangle.
pub struct PartGraph {
    surface: Surface,
    patches: Graph,
    /// For each triangle.
    patch_of: Vec<u32>,
    /// For each patch.
    cell_of: Vec<u32>,
}

impl PartGraph {
    pub async fn build(pace: &Pace, mesh: &Mesh, connectivity: &Connectivity) -> Result<Self> {
        let surface = surface(pace, mesh, connectivity).await?;
        let (mut rounds, mut most_area) = (2usize, CELL_AREA / GROWTH);
        while most_area * mesh.triangle_count() as f32 > FIRST_GROUP {
            (rounds, most_area) = (rounds + 1, most_area / GROWTH);
        }
        // The patches and the cells, each with the map from the level below.
        let mut levels: [(Graph, Vec<u32>); 2] = Default::default();
        for round in 0..rounds {
            let level_of = |round| usize::from(round >= rounds.div_ceil(2));
            let graph = if round == 0 { &surface.graph } else { &levels[level_of(round - 1)].0 };
            let labels = graph.matched(pace, most_area).await?;
            let Level { graph, group_of, .. } = graph.grouped(pace, &labels, &[]).await?;
            let (coarse, map) = &mut levels[level_of(round)];
            if map.is_empty() {
                *map = group_of;
            } else {
                until(pace, 2, &mut |at| Ok(map.get_mut(at).map(|to| *to = group_of[*to as usize]).is_some())).await?;
            }
            (*coarse, most_area) = (graph, most_area * GROWTH);
        }
        let [(mut patches, patch_of), (_, cell_of)] = levels;
        patches.links = memory::copied(&patches.links)?;
        Ok(Self { surface, patches, patch_of, cell_of })
    }

    /// The marks of the patches, where one that is partly hidden counts as hidden. None if the patches are too coarse
    /// for that: one has a seed and also another kind of mark, or many are partly hidden.
    async fn patch_marks(&self, pace: &Pace, marks: &[u8]) -> Result<Option<Vec<u8>>> {
        let mut joint = filled(pace, 0, self.patches.count())?;
        until(pace, 2, &mut |at| {
            let Some(&mark) = marks.get(at) else { return Ok(false) };
            joint[self.patch_of[at] as usize] |= if mark == 0 { UNDECIDED } else { mark };
            Ok(true)
        })
        .await?;
        let (mut shown, mut divided, mut is_clear) = (0, 0, true);
        for mark in &mut joint {
            shown += usize::from(*mark != HIDDEN);
            divided += usize::from(*mark == HIDDEN | UNDECIDED);
            *mark &= !UNDECIDED;
            is_clear &= mark.count_ones() < 2;
        }
        Ok((is_clear && divided * 8 < shown).then_some(joint))
    }

    /// Ascending triangles. `include` is not empty; both lists are ascending, without repeats, in range, disjoint, and
    /// hold no hidden triangle.
    pub async fn part(
        &self,
        pace: &Pace,
        mesh: &Mesh,
        is_hidden: Option<&dyn Fn(u32) -> bool>,
        include: &[u32],
        exclude: &[u32],
    ) -> Result<Vec<u32>> {
        let (triangles, count) = (&self.surface.graph, mesh.triangle_count());
        let mut marks = filled(pace, 0, count)?;
        if let Some(is_hidden) = is_hidden {
            let mark_of = |at: usize| if is_hidden(at as u32) { HIDDEN } else { 0 };
            until(pace, 2, &mut |at| Ok(marks.get_mut(at).map(|mark| *mark = mark_of(at)).is_some())).await?;
        }
        for (seeds, mark) in [(include, INCLUDE), (exclude, EXCLUDE)] {
            seeds.iter().for_each(|&seed| marks[seed as usize] = mark);
        }
        // Grouping anew splits the patches and cells that hidden triangles divide, or that have seeds of both kinds.
        let (split, split_cells);
        let (patches, patch_of, cell_of, mut patch_marks) = match self.patch_marks(pace, &marks).await? {
            Some(patch_marks) => (&self.patches, &self.patch_of, &self.cell_of, patch_marks),
            None => {
                split = triangles.grouped(pace, &self.patch_of, &marks).await?;
                let cell_of = |&first: &u32| self.cell_of[self.patch_of[first as usize] as usize];
                split_cells = memory::collected(split.firsts.iter().map(cell_of))?;
                (&split.graph, &split.group_of, &split_cells, split.marks)
            }
        };
        let mut cells = patches.grouped(pace, cell_of, &patch_marks).await?;
        let mut is_loose = memory::filled(false, cells.graph.count())?;
        for &seed in include {
            is_loose[cells.group_of[patch_of[seed as usize] as usize] as usize] = self.surface.is_loose[seed as usize];
        }
        let mut start = 0;
        for &end in &cells.piece_ends {
            let piece = start..end as usize;
            pace.pause_for(100 + piece.len() * 4).await;
            let chosen =
                choose(pace, &cells.graph.piece(piece.clone())?, &cells.marks[piece.clone()], is_loose[start]).await?;
            cells.marks[piece].copy_from_slice(&chosen);
            start = end as usize;
        }
        let levels: [(&Graph, &mut [u8], &[u32], usize); 3] = [
            (&cells.graph, &mut cells.marks, &[], CELL_REACH),
            (patches, &mut patch_marks, &cells.group_of, PATCH_REACH),
            (triangles, &mut marks, patch_of, TRIANGLE_REACH),
        ];
        let mut coarser: &[u8] = &[];
        for (graph, marks, group_of, reach) in levels {
            until(pace, 2, &mut |node| {
                let Some(&group) = group_of.get(node) else { return Ok(false) };
                let inherited = coarser.get(group as usize).copied().unwrap_or(HIDDEN);
                if marks[node] != HIDDEN {
                    let is_left_out = inherited == HIDDEN && std::ptr::eq(graph, triangles);
                    marks[node] |= if is_left_out { UNDECIDED } else { inherited & !SEED };
                }
                Ok(true)
            })
            .await?;
            tighten(pace, graph, marks, reach, 0.0).await?;
            // Holes come from the field, and a cheapest cut makes none, so the search for them is among the cells.
            clear_islands(pace, graph, marks, if group_of.is_empty() { &[INSIDE, 0] } else { &[INSIDE] }).await?;
            coarser = marks;
        }
        let mut part = Vec::new();
        until(pace, 2, &mut |at| {
            if coarser.get(at).is_some_and(|mark| mark & INSIDE != 0) {
                part.try_push(at as u32)?;
            }
            Ok(at < count)
        })
        .await?;
        Ok(part)
    }
}
