//! A PLY `edge` element: the ends of each segment, its colour and its other values.

use super::body::Body;
use super::header::Element;
use super::others::Others;
use crate::error::Result;
use crate::formats::scalar::whole;
use crate::formats::{bad_file, cloud, color};
use crate::memory;
use crate::mesh::{Attribute, Domain, MeshSource, Primitive, Semantic, Values};

/// The lines, without their vertices.
pub fn read(body: &mut Body, element: &Element, count: usize, vertex_count: u32) -> Result<MeshSource> {
    cloud::check_count(count as u64, Primitive::Lines)?;
    let ends = element.find_all([&["vertex1", "vertex_1", "v1"], &["vertex2", "vertex_2", "v2"]]);
    let ends = ends.ok_or_else(|| bad_file("the PLY edges have no vertex1 and vertex2"))?;
    let color = element.find_color();
    let slot_of = |at: usize| ends.iter().chain(color.iter().flatten()).position(|&used| used == at);
    let mut others = Others::new(element, count, &|at| slot_of(at).is_some())?;
    let mut indices = memory::with_capacity(count * 2)?;
    let mut channels = memory::with_capacity(if color.is_some() { count * 3 } else { 0 })?;
    let long_rows = body.long_rows;
    for _ in 0..count {
        let mut values = [0.0; 5];
        for (at, property) in element.properties.iter().enumerate() {
            match slot_of(at) {
                Some(slot) => values[slot] = body.value(property.scalar)?,
                None => others.read(body, element, at)?,
            }
        }
        for &end in &values[..2] {
            let index = whole(end).filter(|&index| index < vertex_count);
            let message = || format!("an edge's index is out of the range of the {vertex_count} vertices");
            indices.push(index.ok_or_else(|| body.error(&message()))?);
        }
        if color.is_some() {
            channels.extend(values[2..].iter().map(|&channel| channel as f32));
        }
        body.end_record()?;
        others.end_record(1)?;
    }
    let mut lines = MeshSource { primitive: Primitive::Lines, indices: Some(indices), ..MeshSource::default() };
    if body.long_rows == long_rows {
        others.finish(true, count, &mut lines.properties)?;
        if let Some([red, ..]) = color {
            let values = Values::U8(color::from_unknown_range(&channels, element.is_float(red))?);
            lines.attributes.push(Attribute { semantic: Semantic::Color, domain: Domain::Triangle, values });
        }
    }
    Ok(lines)
}
