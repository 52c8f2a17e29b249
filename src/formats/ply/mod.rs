//! PLY: the `vertex`, `face`, `tristrips` and `edge` elements, in any order. Other elements are passed over.

mod body;
mod edges;
mod face_attributes;
mod faces;
mod header;
mod others;
mod vertices;

use super::column::MAX_PROPERTIES;
use super::polygon::Faces;
use super::text::{self, Cursor};
use super::{MAX_IMAGES, Progress, bad_file, cloud, color, images, no_triangles, normals};
use crate::asset::Asset;
use crate::error::Result;
use crate::material::Material;
use crate::memory::{self, TryGrow};
use crate::mesh::{Attribute, Domain, MeshSource, Primitive, Semantic, Values, find_attribute};
use body::Body;
use face_attributes::FaceAttributes;
use header::{Encoding, Header};
use vertices::Vertices;

pub fn read(bytes: &[u8], all_primitives: bool, report: &mut dyn FnMut(f64)) -> Result<Asset> {
    let mut cursor = Cursor::new(bytes);
    let Header { encoding, elements, textures } = header::read(&mut cursor)?;
    let mut body = Body::new(cursor, encoding, Progress::new(report, bytes.len()));
    let vertex_count = elements.iter().find(|element| element.is("vertex")).map_or(0, |element| element.count);
    // A count this high is refused when its element is reached.
    let vertex_count = u32::try_from(vertex_count).unwrap_or(u32::MAX);
    let has_faces = elements.iter().any(|element| element.count > 0 && (element.is("face") || element.is("tristrips")));
    let has_edges = elements.iter().any(|element| element.count > 0 && element.is("edge"));
    let (mut vertices, mut lines) = (None, None);
    let mut faces = Faces::default();
    // Strips have no corners of their own to take texture coordinates.
    let has_uvs = elements.iter().any(|element| element.is("face") && element.find(&["texcoord"], true).is_some())
        && !elements.iter().any(|element| element.is("tristrips"));
    let mut looks = FaceAttributes { has_uvs, ..FaceAttributes::default() };
    for element in &elements {
        let count = body.backed_count(element)?;
        if element.is("vertex") && vertices.is_none() {
            if !has_faces && !has_edges {
                cloud::check_count(count as u64, Primitive::Points)?;
            }
            vertices = Some(vertices::read(&mut body, element, count)?);
        } else if count > 0 && (element.is("face") || element.is("tristrips")) {
            let long_rows = body.long_rows;
            faces::read(&mut body, element, count, vertex_count, &mut faces, &mut looks)?;
            if body.long_rows > long_rows {
                looks.channels.clear();
                looks.others = Default::default();
            }
        } else if count > 0 && element.is("edge") && lines.is_none() && (all_primitives || !has_faces) {
            lines = Some(edges::read(&mut body, element, count, vertex_count)?);
        } else {
            for _ in 0..count {
                body.skip(&element.properties)?;
                body.end_record()?;
            }
        }
    }
    if if has_faces { faces.triangles() == 0 } else { vertex_count == 0 } {
        return Err(no_triangles());
    }
    let Vertices { positions, colors, mut attributes, others } =
        vertices.ok_or_else(|| bad_file("the PLY file has no \"vertex\" element"))?;
    if !faces.uvs.values.is_empty() {
        attributes.retain(|attribute| attribute.semantic != Semantic::Uv);
    }
    attributes.iter_mut().try_for_each(normals::pack_attribute)?;
    if let Some(lines) = &mut lines
        && let Some(colors) = colors.as_ref().filter(|_| lines.attributes.is_empty())
    {
        lines.attributes.push(Attribute::vertex_colors(memory::copied(colors)?));
    }
    let triangles = faces.triangles();
    let mut asset = if has_faces {
        if let Some(lines) = &mut lines {
            lines.positions = cloud::copied(&positions)?;
        }
        attributes.extend(chosen_colors(colors, &looks, triangles)?);
        faces.may_be_cut_off = body.encoding == Encoding::Text && text::ends_in_short_word(bytes);
        faces.into_asset(positions, attributes, Vec::new())?
    } else {
        attributes.extend(colors.map(Attribute::vertex_colors));
        let points = || MeshSource { primitive: Primitive::Points, attributes, ..MeshSource::default() };
        let has_more = body.rest().iter().any(|&byte| byte > b' ');
        let warning = has_more.then(|| "the PLY has more data than its header declares, which was passed over".into());
        Asset::single(MeshSource { positions, ..lines.take().unwrap_or_else(points) }, Vec::from_iter(warning))
    };
    if others.is_cut_short || looks.others.is_cut_short {
        asset
            .warnings
            .push(format!("the PLY is past the limit of {MAX_PROPERTIES} properties; the rest were left out"));
    }
    looks.others.finish(true, triangles, &mut asset.meshes[0].properties)?;
    others.finish(false, vertex_count as usize, &mut asset.meshes[0].properties)?;
    if has_faces {
        add_textures(&textures, looks.images, &mut asset)?;
    }
    if let Some(lines) = lines {
        asset.append(Asset::single(lines, Vec::new()));
    }
    if body.long_rows > 0 {
        asset.warnings.push(format!(
            "{} of the PLY's rows have more values than its header declares; \
            those were passed over, and with them any colours and properties in such rows",
            body.long_rows
        ));
    }
    Ok(asset)
}

/// MeshLab writes both kinds of colour, and fills the one that is not in use with a single value.
fn chosen_colors(by_vertex: Option<Vec<u8>>, looks: &FaceAttributes, triangles: usize) -> Result<Option<Attribute>> {
    let vertices_vary = by_vertex.as_ref().map(|bytes| bytes[3..] != bytes[..bytes.len() - 3]);
    let channels = &looks.channels;
    if channels.len() != triangles * 3
        || vertices_vary.is_some_and(|vary| vary || channels[3..] == channels[..channels.len() - 3])
    {
        return Ok(by_vertex.map(Attribute::vertex_colors));
    }
    let values = Values::U8(color::from_unknown_range(channels, looks.are_fractions)?);
    Ok(Some(Attribute { semantic: Semantic::Color, domain: Domain::Triangle, values }))
}

/// `numbers` has each triangle's image, where the faces say.
fn add_textures(paths: &[&[u8]], numbers: Vec<u32>, asset: &mut Asset) -> Result<()> {
    let mesh = &mut asset.meshes[0];
    if paths.iter().all(|path| path.is_empty()) || find_attribute(&mesh.attributes, Semantic::Uv).is_none() {
        return Ok(());
    }
    let count = if numbers.len() == mesh.triangle_count() { paths.len().min(MAX_IMAGES) } else { 1 };
    if paths.len() > MAX_IMAGES {
        asset.warnings.push(format!("the PLY is past the limit of {MAX_IMAGES} images; the rest were left out"));
    }
    if count > 1 {
        let values = Values::U32(numbers);
        mesh.attributes.push(Attribute { semantic: Semantic::Material, domain: Domain::Triangle, values });
    }
    let mut list = Vec::new();
    for (source, path) in (0..).zip(&paths[..count]) {
        asset.appearance.images.try_push(images::external(source, images::reference(path, ""))?)?;
        let color_texture = Some(images::upright_texture(source, [1.0; 2], [0.0; 2]));
        list.try_push(Material { color_texture, ..Material::PLAIN })?;
    }
    asset.appearance.lists.push(list);
    (asset.placements[0].materials, asset.placements[0].color) = (Some(0), Some([255; 3]));
    Ok(())
}
