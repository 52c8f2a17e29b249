//! A PLY `vertex` element's positions and colours.

use super::body::Body;
use super::header::{Element, Encoding, fixed_size};
use crate::error::Result;
use crate::formats::scalar::{Scalar, point_at};
use crate::formats::{bad_file, color};
use crate::memory;
use crate::mesh::Coordinates;

/// The places of three properties in their element.
type Triple = [usize; 3];
type Vertices = (Coordinates, Option<Vec<u8>>);

pub fn read(body: &mut Body, element: &Element, count: usize) -> Result<Vertices> {
    let find =
        |[a, b, c]: [&[&str]; 3]| Some([element.find(a, false)?, element.find(b, false)?, element.find(c, false)?]);
    let position = find([&["x"], &["y"], &["z"]]).ok_or_else(|| bad_file("the PLY vertices have no x, y and z"))?;
    let color = find([&["red", "diffuse_red", "r"], &["green", "diffuse_green", "g"], &["blue", "diffuse_blue", "b"]]);
    let all_are = |triple: Triple, scalar| triple.iter().all(|&place| element.properties[place].scalar == scalar);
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
    let start = body.cursor.at;
    let records = body.take(count as u64 * stride as u64)?;
    let mut positions = memory::filled(0.0, count * 3 + 1)?;
    positions.pop();
    for (vertex, point) in positions.as_chunks_mut().0.iter_mut().enumerate() {
        *point = point_at(records, vertex * stride + position);
        body.progress.reach(start + vertex * stride);
    }
    let Some(color) = color else { return Ok((Coordinates::Single(positions), None)) };
    let mut colors = memory::filled(0, count * 3)?;
    for (channels, record) in colors.as_chunks_mut().0.iter_mut().zip(records.chunks_exact(stride)) {
        *channels = [record[color], record[color + 1], record[color + 2]];
    }
    Ok((Coordinates::Single(positions), Some(colors)))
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
    for (slot, &place) in position.iter().chain(color.iter().flatten()).enumerate() {
        slots[place] = Some(slot);
    }
    let mut singles = memory::with_capacity(if is_single { count * 3 + 1 } else { 0 })?;
    let mut doubles = memory::with_capacity(if is_single { 0 } else { count * 3 })?;
    let mut channels = memory::with_capacity(if color.is_some() { count * 3 } else { 0 })?;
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
    let is_float = |color: Triple| matches!(element.properties[color[0]].scalar, Scalar::F32 | Scalar::F64);
    let colors = color.map(|color| color::from_unknown_range(&channels, is_float(color))).transpose()?;
    Ok((if is_single { Coordinates::Single(singles) } else { Coordinates::Double(doubles) }, colors))
}
