//! A PLY `vertex` element's positions and colours.

use super::body::Body;
use super::header::{Element, Encoding, fixed_size};
use crate::error::Result;
use crate::formats::scalar::{BLOCK_RECORDS, Scalar, point_at};
use crate::formats::{bad_file, color};
use crate::memory;
use crate::mesh::Coordinates;

/// The indices of three properties in their element.
type Triple = [usize; 3];
type Vertices = (Coordinates, Option<Vec<u8>>);

pub fn read(body: &mut Body, element: &Element, count: usize) -> Result<Vertices> {
    let find =
        |[a, b, c]: [&[&str]; 3]| Some([element.find(a, false)?, element.find(b, false)?, element.find(c, false)?]);
    let position = find([&["x"], &["y"], &["z"]]).ok_or_else(|| bad_file("the PLY vertices have no x, y and z"))?;
    let color = find([&["red", "diffuse_red", "r"], &["green", "diffuse_green", "g"], &["blue", "diffuse_blue", "b"]]);
    let all_are = |triple: Triple, scalar| triple.iter().all(|&at| element.properties[at].scalar == scalar);
    let is_packed = |triple: Triple, scalar| all_are(triple, scalar) && triple[1..] == [triple[0] + 1, triple[0] + 2];
    if body.encoding == Encoding::LittleEndian
        && is_packed(position, Scalar::F32)
        && color.is_none_or(|color| is_packed(color, Scalar::U8))
        && let Some(stride) = fixed_size(&element.properties)
    {
        let offset = |triple: Triple| fixed_size(&element.properties[..triple[0]]).unwrap_or_default();
        return read_packed(body, count, stride, offset(position), color.map(offset));
    }
    let is_single = body.encoding != Encoding::Text && all_are(position, Scalar::F32);
    read_any(body, element, count, position, color, is_single)
}

/// The usual binary layout: three f32s side by side, and perhaps three bytes of colour.
fn read_packed(
    body: &mut Body,
    count: usize,
    stride: usize,
    position: usize,
    color: Option<usize>,
) -> Result<Vertices> {
    let mut positions = memory::with_capacity(count * 3 + 1)?;
    let mut colors = memory::with_capacity(if color.is_some() { count * 3 } else { 0 })?;
    for start in (0..count).step_by(BLOCK_RECORDS) {
        let records = body.take((count - start).min(BLOCK_RECORDS) as u64 * stride as u64)?;
        append_points(records, stride, position, &mut positions);
        if let Some(color) = color {
            append_colors(records, stride, color, &mut colors);
        }
        body.end_record()?;
    }
    Ok((Coordinates::Single(positions), color.map(|_| colors)))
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
    is_single: bool,
) -> Result<Vertices> {
    // For each property that is kept, where it goes among x, y, z, red, green and blue.
    let mut slots = memory::filled(None, element.properties.len())?;
    for (slot, &at) in position.iter().chain(color.iter().flatten()).enumerate() {
        slots[at] = Some(slot);
    }
    let mut singles = memory::with_capacity(if is_single { count * 3 + 1 } else { 0 })?;
    let mut doubles = memory::with_capacity(if is_single { 0 } else { count * 3 })?;
    let mut channels = memory::with_capacity(if color.is_some() { count * 3 } else { 0 })?;
    let long_rows = body.long_rows;
    for _ in 0..count {
        let mut values = [0.0; 6];
        for (property, slot) in element.properties.iter().zip(&slots) {
            match *slot {
                Some(slot) => values[slot] = body.value(property.scalar)?,
                None => body.skip(std::slice::from_ref(property))?,
            }
        }
        body.end_record()?;
        let [x, y, z, red, green, blue] = values;
        if is_single {
            singles.extend_from_slice(&[x as f32, y as f32, z as f32]);
        } else {
            doubles.extend_from_slice(&[x, y, z]);
        }
        if color.is_some() {
            channels.extend_from_slice(&[red as f32, green as f32, blue as f32]);
        }
    }
    let is_float =
        |color: Triple| matches!(element.properties[color[0]].scalar, Scalar::F16 | Scalar::F32 | Scalar::F64);
    // Undeclared values may stand before the colours, as assimp's texture coordinates do.
    let color = color.filter(|_| body.long_rows == long_rows);
    let colors = color.map(|color| color::from_unknown_range(&channels, is_float(color))).transpose()?;
    Ok((if is_single { Coordinates::Single(singles) } else { Coordinates::Double(doubles) }, colors))
}
