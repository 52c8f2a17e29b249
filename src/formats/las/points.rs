//! Turns point records into columns.

use glam::DVec3;

use super::BLOCK_RECORDS;
use super::header::Header;
use crate::asset::Asset;
use crate::error::Result;
use crate::formats::cloud;
use crate::formats::scalar::u32_at;
use crate::memory::{self, TryGrow};
use crate::mesh::{Attribute, Coordinates, MeshSource, NumberType, Property};
use crate::order;

pub struct Points<'a> {
    header: &'a Header,
    /// The file's integers, which become f32 offsets in place once the origin is known.
    positions: Vec<i32>,
    least: DVec3,
    greatest: DVec3,
    intensities: Vec<u8>,
    classes: Vec<u8>,
    /// Reaches as far as the last withheld point.
    withheld: Vec<u8>,
    /// Many files have 8-bit colours in the 16-bit fields, so the low bytes count until a high one is not zero.
    colors: Vec<u8>,
    has_wide_colors: bool,
}

impl<'a> Points<'a> {
    pub fn new(header: &'a Header, room: usize) -> Result<Self> {
        Ok(Self {
            header,
            positions: memory::with_capacity(room * 3 + 1)?,
            least: DVec3::MAX,
            greatest: DVec3::MIN,
            intensities: memory::with_capacity(room * 2)?,
            classes: memory::with_capacity(room)?,
            withheld: Vec::new(),
            colors: memory::with_capacity(if header.color_offset.is_some() { room * 3 } else { 0 })?,
            has_wide_colors: false,
        })
    }

    pub fn count(&self) -> usize {
        self.classes.len()
    }

    #[inline(never)]
    pub fn append(&mut self, records: &[u8]) -> Result<()> {
        for record in records.chunks_exact(self.header.record_bytes) {
            let point = [u32_at(record, 0) as i32, u32_at(record, 4) as i32, u32_at(record, 8) as i32];
            (self.least, self.greatest) = (self.least.min(vector(point)), self.greatest.max(vector(point)));
            self.positions.try_extend(&point)?;
            self.intensities.try_extend(&record[12..14])?;
            let (class, is_withheld) = match self.header {
                Header { is_extended: true, .. } => (record[16], record[15] & 0x04 != 0),
                Header { minor_version: 0, .. } => (record[15], false),
                _ => (record[15] & 0x1f, record[15] & 0x80 != 0),
            };
            if is_withheld {
                self.pad_withheld()?;
                self.withheld.try_push(1)?;
            }
            self.classes.try_push(class)?;
            if let Some(at) = self.header.color_offset {
                let color = &record[at..at + 6];
                if !self.has_wide_colors && color[1] | color[3] | color[5] != 0 {
                    self.has_wide_colors = true;
                    self.colors.fill(0);
                }
                let byte = usize::from(self.has_wide_colors);
                self.colors.try_extend(&[color[byte], color[2 + byte], color[4 + byte]])?;
            }
        }
        Ok(())
    }

    fn pad_withheld(&mut self) -> Result<()> {
        self.withheld.make_room(self.count() - self.withheld.len())?;
        self.withheld.resize(self.count(), 0);
        Ok(())
    }

    pub fn finish(mut self) -> Result<Asset> {
        let Header { scale, offset, bounds: [min, max], is_compressed, .. } = *self.header;
        let (mut attributes, mut warnings) = (Vec::new(), Vec::new());
        if !self.withheld.is_empty() {
            self.pad_withheld()?;
            if !self.withheld.contains(&0) {
                warnings.push("all the file's points are marked as withheld, so none is shown".into());
            }
            attributes.push(Attribute::hidden(self.withheld));
        }
        if self.colors.iter().any(|&channel| channel != 0) {
            attributes.push(Attribute::vertex_colors(self.colors));
        }
        let ends = [self.least, self.greatest].map(|corner| corner * scale + offset);
        // LAZ has no checksum. Damage within a layer shows only in where the points end up.
        let margin = (max - min).max_element();
        let is_outside = |end: &DVec3| (end.cmplt(min - margin) | end.cmpgt(max + margin)).any();
        if is_compressed && margin > 0.0 && ends.iter().any(is_outside) {
            warnings.push("some points lie far outside the bounds in the LAZ's header; it may be damaged".into());
        }
        let points = self.positions.as_chunks_mut::<3>().0;
        let middle = order::median_point(points.len(), &|index| vector(points[index]));
        points.chunks_mut(BLOCK_RECORDS).for_each(|block| to_offsets(block, middle, scale));
        let property =
            |name: &str, number_type, bytes| Property { name: name.into(), is_per_triangle: false, number_type, bytes };
        let points = MeshSource {
            positions: Coordinates::Single(bytemuck::cast_vec(self.positions)),
            origin: middle * scale + offset,
            attributes,
            properties: vec![
                property("intensity", NumberType::U16, self.intensities),
                property("classification", NumberType::U8, self.classes),
            ],
            ..MeshSource::default()
        };
        Ok(cloud::survey(points, (ends[1] - ends[0]).abs(), warnings))
    }
}

#[inline]
fn vector([x, y, z]: [i32; 3]) -> DVec3 {
    DVec3::new(x.into(), y.into(), z.into())
}

#[inline(never)]
fn to_offsets(points: &mut [[i32; 3]], middle: DVec3, scale: DVec3) {
    for point in points {
        *point = bytemuck::must_cast(((vector(*point) - middle) * scale).as_vec3());
    }
}
