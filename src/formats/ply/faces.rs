//! A PLY `face` or `tristrips` element's triangles.

use super::body::Body;
use super::face_attributes::{FaceAttributes, FaceRecord};
use super::header::{Element, Encoding, fixed_size};
use crate::error::Result;
use crate::formats::polygon::Faces;
use crate::formats::scalar::{BLOCK_RECORDS, Scalar, u32_at, whole};
use crate::formats::{MAX_TRIANGLES, bad_file, limits};
use crate::memory::TryGrow;

pub fn read(
    body: &mut Body,
    element: &Element,
    count: usize,
    vertices: u32,
    faces: &mut Faces,
    looks: &mut FaceAttributes,
) -> Result<()> {
    limits::check(count as u64, MAX_TRIANGLES, "triangles")?;
    let at = element.find(&["vertex_indices", "vertex_index"], true);
    let at = at.ok_or_else(|| bad_file("the PLY faces have no \"vertex_indices\" list"))?;
    let (before, list, after) = (&element.properties[..at], &element.properties[at], &element.properties[at + 1..]);
    let is_strip = element.is("tristrips");
    let mut record = FaceRecord::new(element, count, looks)?;
    let packed_color = record.packed_color(element);
    let is_usual = body.encoding == Encoding::LittleEndian
        && list.length == Some(Scalar::U8)
        && matches!(list.scalar, Scalar::I32 | Scalar::U32)
        && before.is_empty()
        && !is_strip
        && !looks.has_uvs
        && (packed_color.is_some() || !record.has_looks());
    let usual_padding = fixed_size(after).filter(|_| is_usual);
    // A triangle takes at least four bytes in any encoding.
    faces.reserve(count.min(body.rest().len() / 4))?;
    let mut remaining = count;
    while remaining > 0 {
        let usual = match usual_padding {
            Some(padding) if body.cursor.peek() == 3 => {
                let records = body.rest();
                let count = read_usual_triangles(body, remaining, padding, vertices, faces)?;
                if let Some(color) = packed_color {
                    let offset = 13 + fixed_size(&element.properties[1..color]).unwrap_or_default();
                    for record in records.chunks_exact(13 + padding).take(count) {
                        looks.channels.try_extend(&[0, 1, 2].map(|channel| record[offset + channel].into()))?;
                    }
                }
                looks.others.append(element, &records[..count * (13 + padding)], 13 + padding, 1, 13)?;
                count
            }
            _ => 0,
        };
        if usual == 0 {
            let first = faces.triangles();
            record.read(body, element, 0..at, &mut looks.others)?;
            let length = body.length(list.length.unwrap_or(Scalar::U8))?;
            if looks.has_uvs {
                for _ in 0..length {
                    let value = body.value(list.scalar)?;
                    record.vertices.try_push(index(body, value, vertices)?)?;
                }
            } else {
                let read_list = if is_strip { read_strips } else { read_polygon };
                read_list(body, list.scalar, length, vertices, faces)?;
            }
            record.read(body, element, at + 1..element.properties.len(), &mut looks.others)?;
            if looks.has_uvs {
                record.add_polygon(faces)?;
            }
            record.end(faces.triangles() - first, looks)?;
        }
        body.end_record()?;
        remaining -= usual.max(1);
    }
    Ok(())
}

/// Reads up to a block of records of a byte 3, three 32-bit indices and `padding`, and returns how many.
/// It stops before anything else, a faulty record too.
#[inline(never)]
fn read_usual_triangles(
    body: &mut Body,
    most: usize,
    padding: usize,
    vertices: u32,
    faces: &mut Faces,
) -> Result<usize> {
    let (bytes, stride) = (body.rest(), 13 + padding);
    let most = most.min(bytes.len() / stride).min(BLOCK_RECORDS);
    let mut block = [0; 3 * BLOCK_RECORDS];
    let block = block.as_chunks_mut().0;
    let mut count = 0;
    while count < most {
        let Some(record @ [3, ..]) = bytes[count * stride..].first_chunk::<13>() else { break };
        let [a, b, c] = [u32_at(record, 1), u32_at(record, 5), u32_at(record, 9)];
        if a >= vertices || b >= vertices || c >= vertices {
            break;
        }
        block[count] = [a, b, c];
        count += 1;
    }
    body.cursor.at += count * stride;
    faces.add_triangles(&block[..count])?;
    Ok(count)
}

#[inline(never)]
fn read_polygon(body: &mut Body, scalar: Scalar, length: u32, vertices: u32, faces: &mut Faces) -> Result<()> {
    for _ in 0..length {
        let value = body.value(scalar)?;
        faces.add_corner(index(body, value, vertices)?)?;
    }
    faces.end_polygon()
}

/// One list holds any number of strips, with -1 between them.
fn read_strips(body: &mut Body, scalar: Scalar, length: u32, vertices: u32, faces: &mut Faces) -> Result<()> {
    let (mut a, mut b, mut seen) = (0, 0, 0);
    for _ in 0..length {
        let value = body.value(scalar)?;
        if value == -1.0 || value == f64::from(u32::MAX) {
            seen = 0;
            continue;
        }
        let c = index(body, value, vertices)?;
        if seen >= 2 {
            faces.add_triangles(&[if seen % 2 == 0 { [a, b, c] } else { [a, c, b] }])?;
        }
        (a, b, seen) = (b, c, seen + 1);
        body.progress.advance_to(body.cursor.at);
    }
    Ok(())
}

fn index(body: &Body, value: f64, vertices: u32) -> Result<u32> {
    match whole(value) {
        Some(index) if index < vertices => Ok(index),
        _ => Err(body.error(&format!("an index is out of the range of the {vertices} vertices"))),
    }
}
