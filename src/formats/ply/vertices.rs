//! A PLY `vertex` element's positions, colours, normals and texture coordinates.

use super::body::Body;
use super::header::{Element, Encoding, fixed_size};
use super::others::Others;
use crate::error::Result;
use crate::formats::scalar::{BLOCK_RECORDS, Scalar, point_at, u32_at};
use crate::formats::{bad_file, color};
use crate::memory;
use crate::mesh::{Attribute, Coordinates, Domain, Semantic, Values};

/// The indices of three properties in their element.
type Triple = [usize; 3];
pub struct Vertices {
    pub positions: Coordinates,
    pub colors: Option<Vec<u8>>,
    pub attributes: Vec<Attribute>,
    pub others: Others,
}

/// Normals or texture coordinates.
struct Floats {
    semantic: Semantic,
    properties: Vec<usize>,
    values: Vec<f32>,
}

fn floats_of(element: &Element, count: usize) -> Result<Vec<Floats>> {
    let normal = element.find_all([&["nx", "normal_x"], &["ny", "normal_y"], &["nz", "normal_z"]]);
    let uv = element.find_all([&["s", "u", "texture_u", "texture_s"], &["t", "v", "texture_v", "texture_t"]]);
    let mut floats = Vec::new();
    for (semantic, properties) in [(Semantic::Normal, normal.map(Vec::from)), (Semantic::Uv, uv.map(Vec::from))] {
        if let Some(properties) = properties {
            floats.push(Floats { semantic, values: memory::with_capacity(count * properties.len())?, properties });
        }
    }
    Ok(floats)
}

fn attributes_of(floats: Vec<Floats>) -> Vec<Attribute> {
    // Some writers declare them, and give only zeros.
    let given = floats.into_iter().filter(|floats| floats.values.iter().any(|&value| value != 0.0));
    given
        .map(|it| Attribute { semantic: it.semantic, domain: Domain::Vertex, values: Values::F32(it.values) })
        .collect()
}

pub fn read(body: &mut Body, element: &Element, count: usize) -> Result<Vertices> {
    let position =
        element.find_all([&["x"], &["y"], &["z"]]).ok_or_else(|| bad_file("the PLY vertices have no x, y and z"))?;
    let (color, floats) = (element.find_color(), floats_of(element, count)?);
    let is_used = |at: usize| {
        let mut used = position.iter().chain(color.iter().flatten()).chain(floats.iter().flat_map(|it| &it.properties));
        used.any(|&used| used == at)
    };
    let others = Others::new(element, count, &is_used)?;
    let all_are = |triple: Triple, scalar| triple.iter().all(|&at| element.properties[at].scalar == scalar);
    let is_packed = |triple: Triple, scalar| all_are(triple, scalar) && triple[1..] == [triple[0] + 1, triple[0] + 2];
    if body.encoding == Encoding::LittleEndian
        && is_packed(position, Scalar::F32)
        && color.is_none_or(|color| is_packed(color, Scalar::U8))
        && floats.iter().flat_map(|floats| &floats.properties).all(|&at| element.properties[at].scalar == Scalar::F32)
        && let Some(stride) = fixed_size(&element.properties)
    {
        let offset = |at: usize| fixed_size(&element.properties[..at]).unwrap_or_default();
        let mut floats = floats;
        floats.iter_mut().flat_map(|floats| &mut floats.properties).for_each(|at| *at = offset(*at));
        let offsets = (offset(position[0]), color.map(|color| offset(color[0])));
        return read_packed(body, element, count, stride, offsets, floats, others);
    }
    read_any(body, element, count, position, color, floats, others)
}

/// The usual binary layout: three f32s side by side, and perhaps three bytes of colour. Properties are given by
/// their offsets.
fn read_packed(
    body: &mut Body,
    element: &Element,
    count: usize,
    stride: usize,
    (position, color): (usize, Option<usize>),
    mut floats: Vec<Floats>,
    mut others: Others,
) -> Result<Vertices> {
    let mut positions = memory::with_capacity(count * 3 + 1)?;
    let mut colors = memory::with_capacity(if color.is_some() { count * 3 } else { 0 })?;
    for start in (0..count).step_by(BLOCK_RECORDS) {
        let records = body.take((count - start).min(BLOCK_RECORDS) as u64 * stride as u64)?;
        append_points(records, stride, position, &mut positions);
        if let Some(color) = color {
            append_colors(records, stride, color, &mut colors);
        }
        floats.iter_mut().for_each(|floats| append_floats(records, stride, floats));
        others.append(element, records, stride, 0, 0)?;
        body.end_record()?;
    }
    Ok(Vertices {
        positions: Coordinates::Single(positions),
        colors: color.map(|_| colors),
        attributes: attributes_of(floats),
        others,
    })
}

#[inline(never)]
fn append_floats(records: &[u8], stride: usize, floats: &mut Floats) {
    for record in records.chunks_exact(stride) {
        floats.values.extend(floats.properties.iter().map(|&offset| f32::from_bits(u32_at(record, offset))));
    }
}

#[inline(never)]
fn append_points(records: &[u8], stride: usize, offset: usize, positions: &mut Vec<f32>) {
    let mut block = [0.0; 3 * BLOCK_RECORDS];
    let block = &mut block.as_chunks_mut().0[..records.len() / stride];
    for (record, point) in block.iter_mut().enumerate() {
        *point = point_at(records, record * stride + offset);
    }
    positions.extend_from_slice(block.as_flattened());
}

#[inline(never)]
fn append_colors(records: &[u8], stride: usize, offset: usize, colors: &mut Vec<u8>) {
    for record in records.chunks_exact(stride) {
        colors.extend_from_slice(&record[offset..offset + 3]);
    }
}

fn read_any(
    body: &mut Body,
    element: &Element,
    count: usize,
    position: Triple,
    color: Option<Triple>,
    mut floats: Vec<Floats>,
    mut others: Others,
) -> Result<Vertices> {
    let is_single =
        body.encoding != Encoding::Text && position.iter().all(|&at| element.properties[at].scalar == Scalar::F32);
    // For each property that is kept, where it goes among x, y, z, red, green, blue and the floats.
    let mut slots = memory::filled(None, element.properties.len())?;
    for (slot, &at) in position.iter().chain(color.iter().flatten()).enumerate() {
        slots[at] = Some(slot);
    }
    for (slot, &at) in floats.iter().flat_map(|floats| &floats.properties).enumerate() {
        slots[at] = Some(6 + slot);
    }
    let mut singles = memory::with_capacity(if is_single { count * 3 + 1 } else { 0 })?;
    let mut doubles = memory::with_capacity(if is_single { 0 } else { count * 3 })?;
    let mut channels = memory::with_capacity(if color.is_some() { count * 3 } else { 0 })?;
    let long_rows = body.long_rows;
    for _ in 0..count {
        let mut values = [0.0; 11];
        for (at, (property, slot)) in element.properties.iter().zip(&slots).enumerate() {
            match *slot {
                Some(slot @ 6..) => values[slot] = body.optional_value(property.scalar)?.into(),
                Some(slot) => values[slot] = body.value(property.scalar)?,
                None => others.read(body, element, at)?,
            }
        }
        body.end_record()?;
        others.end_record(1)?;
        let [x, y, z, red, green, blue, rest @ ..] = values;
        let mut rest = rest.iter().map(|&value| value as f32);
        for floats in &mut floats {
            floats.values.extend(rest.by_ref().take(floats.properties.len()));
        }
        if is_single {
            singles.extend_from_slice(&[x as f32, y as f32, z as f32]);
        } else {
            doubles.extend_from_slice(&[x, y, z]);
        }
        if color.is_some() {
            channels.extend_from_slice(&[red as f32, green as f32, blue as f32]);
        }
    }

    // Undeclared values may stand before the colours, as assimp's texture coordinates do.
    let color = color.filter(|_| body.long_rows == long_rows);
    let colors = color.map(|color| color::from_unknown_range(&channels, element.is_float(color[0]))).transpose()?;
    let positions = if is_single { Coordinates::Single(singles) } else { Coordinates::Double(doubles) };
    let (attributes, others) =
        if body.long_rows == long_rows { (attributes_of(floats), others) } else { Default::default() };
    Ok(Vertices { positions, colors, attributes, others })
}
