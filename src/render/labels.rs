//! The labels and their colours, in one texture of words that `mesh.vert` reads. A scene without labels has none.
//!
//! First comes a word for each label's colour, then a texel for each record, and then the objects' labels.

use std::ops::Range;

use web_sys::WebGlTexture;

use super::draw_list::merge_runs;
use super::gl::{self, Gl, Owned};
use super::layout::Layout;
use crate::error::Result;
use crate::labels::{LABELS_PER_BLOCK, ObjectLabels};
use crate::memory::{self, TryGrow};
use crate::scene::Scene;

/// Texels in a row, as in `mesh.vert`.
pub const WIDTH: usize = 2048;
/// The texels of the colours.
const FIRST_RECORD: usize = (1 << 16) / 4;
const TEXELS_PER_BLOCK: usize = LABELS_PER_BLOCK / 8;
/// In place of an alpha, which therefore goes up to one less.
const HIDDEN: u8 = u8::MAX;
/// For one object's changes. Beyond that, the blocks between them go up too.
const MOST_CALLS: usize = 256;

type Texel = [u32; 4];

pub struct LabelTable {
    texture: Owned<WebGlTexture>,
    record_capacity: usize,
    /// In texels. Room is only handed out from the end, until all is written anew.
    capacity: usize,
    used: usize,
    colors: Vec<[[u8; 4]; 4]>,
    /// The revision of the labels that it holds.
    followed: u32,
}

fn labels_at(scene: &Scene, slot: usize) -> Option<&ObjectLabels> {
    scene.stored_at(slot)?.object.labels.as_deref()
}

impl LabelTable {
    pub fn follow(
        table: &mut Option<Self>,
        gl: &Gl,
        scene: &Scene,
        layout: &mut Layout,
        is_rearranged: bool,
    ) -> Result<()> {
        table.take_if(|_| !scene.shows_labels());
        let is_current = |table: &Self| table.followed == scene.revisions().labels && !is_rearranged;
        if !scene.shows_labels() || table.as_ref().is_some_and(is_current) {
            return Ok(());
        }
        let (mut live, mut added) = (0, 0);
        for (slot, entry) in layout.entries.iter().enumerate() {
            let texels = labels_at(scene, slot).map_or(0, |labels| labels.blocks().len() * TEXELS_PER_BLOCK);
            (live, added) = (live + texels, added + if entry.first_labels == 0 { texels } else { 0 });
        }
        table.take_if(|table| {
            let is_sparse = table.used - FIRST_RECORD - table.record_capacity > 4 * live + WIDTH;
            layout.record_count > table.record_capacity || table.used + added > table.capacity || is_sparse
        });
        let is_new = table.is_none();
        let table = match table {
            Some(table) => table,
            vacant => {
                layout.entries.iter_mut().for_each(|entry| entry.first_labels = 0);
                vacant.insert(Self::new(gl, layout.record_count * 2, live + live / 2)?)
            }
        };
        gl.bind_texture(Gl::TEXTURE_2D, table.texture());
        table.write_colors(gl, scene)?;
        table.write_objects(gl, scene, layout, is_new || is_rearranged)?;
        table.followed = scene.revisions().labels;
        Ok(())
    }

    fn new(gl: &Gl, record_capacity: usize, texels: usize) -> Result<Self> {
        let used = FIRST_RECORD + record_capacity;
        let rows = (used + texels) / WIDTH + 1;
        let texture = gl::unfiltered_texture(gl, Gl::RGBA32UI, [WIDTH as i32, rows as i32]);
        gl::check_allocations(gl, "so many labels")?;
        Ok(Self { texture, record_capacity, capacity: rows * WIDTH, used, colors: Vec::new(), followed: 0 })
    }

    pub fn texture(&self) -> Option<&WebGlTexture> {
        self.texture.raw()
    }

    fn write_colors(&mut self, gl: &Gl, scene: &Scene) -> Result<()> {
        let styles = scene.label_styles();
        let color = |label: usize| {
            let [red, green, blue, alpha] = styles.color(label as u16);
            [red, green, blue, if styles.get(label as u16).is_hidden { HIDDEN } else { alpha.min(HIDDEN - 1) }]
        };
        let count = styles.end().max(scene.label_counts().len()).div_ceil(4);
        let colors = memory::collected((0..count).map(|texel| std::array::from_fn(|at| color(texel * 4 + at))))?;
        let differs = |&texel: &usize| self.colors.get(texel) != Some(&colors[texel]);
        if let Some((first, last)) = (0..count).find(differs).zip((0..count).rfind(differs)) {
            write(gl, first, &memory::collected(colors[first..=last].iter().map(|own| own.map(u32::from_le_bytes)))?);
        }
        self.colors = colors;
        Ok(())
    }

    /// A record's texel has the first texel of its labels, or 0, and its first vertex.
    fn write_objects(&mut self, gl: &Gl, scene: &Scene, layout: &mut Layout, has_new_records: bool) -> Result<()> {
        let mut records = memory::zeroed::<Texel>(if has_new_records { layout.record_count } else { 0 })?;
        let mut runs = Vec::<Range<u32>>::new();
        for (slot, entry) in layout.entries.iter_mut().enumerate() {
            let Some(labels) = labels_at(scene, slot) else { continue };
            let is_new = entry.first_labels == 0;
            runs.clear();
            if is_new {
                entry.first_labels = self.used as u32;
                self.used += labels.blocks().len() * TEXELS_PER_BLOCK;
                runs.try_push(0..labels.blocks().len() as u32)?;
            }
            for block in labels.blocks_changed_since(self.followed).filter(|_| !is_new) {
                match runs.last_mut().filter(|run| run.end == block) {
                    Some(run) => run.end += 1,
                    None => runs.try_push(block..block + 1)?,
                }
            }
            let count = merge_runs(&mut runs, MOST_CALLS);
            for run in runs[..count].iter().map(|run| run.start as usize..run.end as usize) {
                let first = entry.first_labels as usize + run.start * TEXELS_PER_BLOCK;
                write(gl, first, bytemuck::cast_slice(&labels.blocks()[run]));
            }
            let texel = [entry.first_labels, entry.allocation.map_or(0, |allocation| allocation.start[0]), 0, 0];
            match records.get_mut(entry.record as usize) {
                Some(record) => *record = texel,
                None if is_new => write(gl, FIRST_RECORD + entry.record as usize, &[texel]),
                None => {}
            }
        }
        write(gl, FIRST_RECORD, &records);
        Ok(())
    }
}

/// The rest of a row, whole rows, and the start of a row.
pub fn write(gl: &Gl, mut first: usize, mut texels: &[Texel]) {
    while !texels.is_empty() {
        let (x, rows) = (first % WIDTH, texels.len() / WIDTH);
        let size = if x == 0 && rows > 0 { [WIDTH, rows] } else { [texels.len().min(WIDTH - x), 1] };
        let (now, rest) = texels.split_at(size[0] * size[1]);
        gl::write_words(gl, [x, first / WIDTH], size, now.as_flattened());
        (first, texels) = (first + now.len(), rest);
    }
}
