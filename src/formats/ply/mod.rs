//! PLY: the `vertex`, `face` and `tristrips` elements, in any order. Other elements are passed over.

mod body;
mod faces;
mod header;
mod vertices;

use super::polygon::Faces;
use super::text::Cursor;
use super::{Progress, bad_file, no_triangles};
use crate::asset::Asset;
use crate::error::Result;
use body::Body;

pub fn read(bytes: &[u8], report: &mut dyn FnMut(f64)) -> Result<Asset> {
    let mut cursor = Cursor::new(bytes);
    let (encoding, elements) = header::read(&mut cursor)?;
    let mut body = Body::new(cursor, encoding, Progress::new(report, bytes.len()));
    let vertex_count = elements.iter().find(|element| element.is("vertex")).map_or(0, |element| element.count);
    // A count this high is refused when its element is reached.
    let vertex_count = u32::try_from(vertex_count).unwrap_or(u32::MAX);
    let has_faces = elements.iter().any(|element| element.count > 0 && (element.is("face") || element.is("tristrips")));
    let mut vertices = None;
    let mut faces = Faces::default();
    for element in &elements {
        let count = body.backed_count(element)?;
        if !has_faces {
            // A point cloud, however large, is refused without reading it.
            continue;
        }
        if element.is("vertex") && vertices.is_none() {
            vertices = Some(vertices::read(&mut body, element, count)?);
        } else if count > 0 && (element.is("face") || element.is("tristrips")) {
            faces::read(&mut body, element, count, vertex_count, &mut faces)?;
        } else {
            for _ in 0..count {
                body.skip(&element.properties)?;
                body.end_record()?;
            }
        }
    }
    if faces.triangles() == 0 {
        return Err(no_triangles());
    }
    let (positions, colors) = vertices.ok_or_else(|| bad_file("the PLY file has no \"vertex\" element"))?;
    let mut asset = faces.into_asset(positions, colors, Vec::new())?;
    if body.long_rows > 0 {
        asset.warnings.push(format!(
            "{} of the PLY's rows have more values than its header declares; \
            those were passed over, and with them any colours in such rows",
            body.long_rows
        ));
    }
    Ok(asset)
}
