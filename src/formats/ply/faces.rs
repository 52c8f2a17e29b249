//! A PLY `face` or `tristrips` element's triangles.

use super::body::Body;
use super::header::{Element, Encoding, fixed_size};
use crate::error::Result;
use crate::formats::polygon::Faces;
use crate::formats::scalar::{Scalar, u32_at, whole};
use crate::formats::{MAX_TRIANGLES, bad_file, limits};

pub fn read(body: &mut Body, element: &Element, count: usize, vertices: u32, faces: &mut Faces) -> Result<()> {
    limits::check(count as u64, MAX_TRIANGLES, "triangles")?;
    let place = element.find(&["vertex_indices", "vertex_index"], true);
    let place = place.ok_or_else(|| bad_file("the PLY faces have no \"vertex_indices\" list"))?;
    let (before, list, after) =
        (&element.properties[..place], &element.properties[place], &element.properties[place + 1..]);
    let is_strip = element.is("tristrips");
    let is_usual = body.encoding == Encoding::LittleEndian
        && list.length == Some(Scalar::U8)
        && matches!(list.scalar, Scalar::I32 | Scalar::U32)
        && before.is_empty()
        && !is_strip;
    let usual_padding = fixed_size(after).filter(|_| is_usual);
    // A triangle takes at least four bytes in any encoding.
    faces.reserve(count.min(body.rest().len() / 4))?;
    let mut remaining = count;
    loop {
        if let Some(padding) = usual_padding {
            remaining -= read_usual_triangles(body, remaining, padding, vertices, faces)?;
        }
        if remaining == 0 {
            return Ok(());
        }
        body.skip(before)?;
        let length = body.length(list.length.unwrap_or(Scalar::U8))?;
        if is_strip {
            read_strips(body, list.scalar, length, vertices, faces)?;
        } else {
            for _ in 0..length {
                let value = body.value(list.scalar)?;
                faces.add_corner(index(body, value, vertices)?)?;
            }
            faces.end_polygon()?;
        }
        body.skip(after)?;
        body.end_record()?;
        remaining -= 1;
    }
}

/// Reads records of a byte 3, three 32-bit indices and `padding`, and returns how many.
/// It stops before anything else, a faulty record too.
fn read_usual_triangles(
    body: &mut Body,
    most: usize,
    padding: usize,
    vertices: u32,
    faces: &mut Faces,
) -> Result<usize> {
    let (bytes, stride) = (body.cursor.bytes, 13 + padding);
    let (mut at, mut count) = (body.cursor.at, 0);
    while count < most && bytes.len() - at >= stride {
        let Some(record @ [3, ..]) = bytes[at..].first_chunk::<13>() else { break };
        let [a, b, c] = [u32_at(record, 1), u32_at(record, 5), u32_at(record, 9)];
        if a >= vertices || b >= vertices || c >= vertices {
            break;
        }
        faces.add_triangle([a, b, c])?;
        at += stride;
        count += 1;
        body.progress.reach(at);
    }
    body.cursor.at = at;
    Ok(count)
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
            faces.add_triangle(if seen % 2 == 0 { [a, b, c] } else { [a, c, b] })?;
        }
        (a, b, seen) = (b, c, seen + 1);
        body.progress.reach(body.cursor.at);
    }
    Ok(())
}

#[inline(always)]
fn index(body: &Body, value: f64, vertices: u32) -> Result<u32> {
    match whole(value) {
        Some(index) if index < vertices => Ok(index),
        _ => Err(body.error(&format!("index {} is out of the range of the {vertices} vertices", value as i64))),
    }
}
