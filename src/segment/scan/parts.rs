//! What is kept with a mesh, and the steps from seeds to a part.

use super::border::{clear_islands, tighten};
use super::choice::choose;
use super::field::field;
use super::graph::{EXCLUDE, Graph, HIDDEN, INCLUDE, INSIDE, Level, SEED, SETTLED, filled, until};
use super::surface::{Surface, surface};
use crate::error::Result;
use crate::memory::{self, TryGrow};
use crate::mesh::Mesh;
use crate::task::Pace;
use crate::topology::Connectivity;

/// The most of its piece's area that a cell has.
const CELL_AREA: f32 = 0.0006;
/// How much larger groups may get in each round of matching.
const GROWTH: f32 = 3.0;
/// How many steps the border may move among cells, patches and triangles.
const CELL_REACH: usize = 3;
const PATCH_REACH: usize = 3;
const TRIANGLE_REACH: usize = 5;

/// Built once for a mesh, and kept with it. It takes about 50 bytes a triangle.
pub struct PartGraph {
    surface: Surface,
    /// For each triangle.
    patch_of: Vec<u32>,
    /// For each patch.
    cell_of: Vec<u32>,
}

impl PartGraph {
    pub async fn build(pace: &Pace, mesh: &Mesh, connectivity: &Connectivity) -> Result<Self> {
        let surface = surface(pace, mesh, connectivity).await?;
        let (mut rounds, mut most_area) = (2, CELL_AREA / GROWTH);
        while most_area * mesh.triangle_count() as f32 > 3.0 * GROWTH {
            (rounds, most_area) = (rounds + 1, most_area / GROWTH);
        }
        let (mut coarse, mut maps) = (Graph::default(), [Vec::new(), Vec::new()]);
        for round in 0..rounds {
            let graph = if round == 0 { &surface.graph } else { &coarse };
            let labels = graph.matched(pace, most_area).await?;
            let Level { graph, group_of, .. } = graph.grouped(pace, &labels, &[]).await?;
            let map = &mut maps[usize::from(round >= rounds / 2)];
            if map.is_empty() {
                *map = group_of;
            } else {
                until(pace, 1, &mut |at| Ok(map.get_mut(at).map(|to| *to = group_of[*to as usize]).is_some())).await?;
            }
            (coarse, most_area) = (graph, most_area * GROWTH);
        }
        let [patch_of, cell_of] = maps;
        Ok(Self { surface, patch_of, cell_of })
    }

    /// Ascending triangles. `include` is not empty; both lists are ascending, without repeats, in range, disjoint, and
    /// hold no hidden triangle.
    pub async fn part(
        &self,
        pace: &Pace,
        mesh: &Mesh,
        _connectivity: &Connectivity,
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
        let mut patches = triangles.grouped(pace, &self.patch_of, &marks).await?;
        let cell_of = |&first: &u32| self.cell_of[self.patch_of[first as usize] as usize];
        let labels = memory::collected(patches.firsts.iter().map(cell_of))?;
        let mut cells = patches.graph.grouped(pace, &labels, &patches.marks).await?;
        let mut start = 0;
        for &end in &cells.piece_ends {
            let values = field(pace, &cells.graph, &cells.marks, start..end as usize).await?;
            let triangle = patches.firsts[cells.firsts[start] as usize];
            pace.pause_for(values.len() * 40).await;
            choose(&cells.graph, &mut cells.marks, start, &values, self.surface.is_loose[triangle as usize])?;
            start = end as usize;
        }
        let levels: [(&Graph, &mut [u8], &[u32], usize); 3] = [
            (&cells.graph, &mut cells.marks, &[], CELL_REACH),
            (&patches.graph, &mut patches.marks, &cells.group_of, PATCH_REACH),
            (triangles, &mut marks, &patches.group_of, TRIANGLE_REACH),
        ];
        let mut coarser: &[u8] = &[];
        for (graph, marks, group_of, reach) in levels {
            until(pace, 1, &mut |node| {
                let Some(&group) = group_of.get(node) else { return Ok(false) };
                let inherited = coarser.get(group as usize).map_or(HIDDEN, |mark| mark & (INSIDE | SETTLED));
                marks[node] = marks[node] & SEED | inherited;
                Ok(true)
            })
            .await?;
            tighten(pace, graph, marks, reach).await?;
            clear_islands(pace, graph, marks).await?;
            coarser = marks;
        }
        let mut part = Vec::new();
        until(pace, 1, &mut |at| {
            if coarser.get(at).is_some_and(|mark| mark & INSIDE != 0) {
                part.try_push(at as u32)?;
            }
            Ok(at < count)
        })
        .await?;
        Ok(part)
    }
}
