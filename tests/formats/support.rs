use glam::DVec3;
use raypick::asset::{Asset, ImageData};
use raypick::error::{Code, Result};
use raypick::formats;
use raypick::mesh::{Coordinates, Domain, MeshSource, Semantic, find_attribute};

pub fn try_read(bytes: impl AsRef<[u8]>) -> Result<Asset> {
    formats::read(bytes.as_ref(), Default::default(), &[], &mut |_| {}).inspect(crate::promises::assert_kept)
}

#[track_caller]
pub fn read(bytes: impl AsRef<[u8]>) -> Asset {
    try_read(bytes).unwrap()
}

#[track_caller]
pub fn read_part(bytes: impl AsRef<[u8]>) -> MeshSource {
    let mut model = read(bytes);
    assert_eq!(model.meshes.len(), 1);
    model.meshes.remove(0)
}

#[track_caller]
pub fn assert_refused(bytes: impl AsRef<[u8]>, code: Code, words: &str) {
    let error = try_read(bytes).expect_err("the file should be refused");
    assert!(error.code == code && error.message.contains(words), "expected {code:?} and {words:?}, got {error:?}");
}

/// Every shorter start of `bytes`, up to `length`, is a bad file.
#[track_caller]
pub fn assert_cuts_refused(bytes: &[u8], length: usize) {
    read(bytes);
    for end in 0..length {
        assert_eq!(try_read(&bytes[..end]).map_err(|error| error.code), Err(Code::BadFile), "cut at {end}");
    }
}

pub fn positions(part: &MeshSource) -> Vec<f64> {
    match &part.positions {
        Coordinates::Single(values) => values.iter().map(|&value| value.into()).collect(),
        Coordinates::Double(values) => values.clone(),
    }
}

pub fn triangles(part: &MeshSource) -> Vec<[u32; 3]> {
    let indices = part.indices.clone().unwrap_or_else(|| (0..positions(part).len() as u32 / 3).collect());
    indices.as_chunks().0.to_vec()
}

pub fn colors(part: &MeshSource) -> Option<Vec<u8>> {
    find_attribute(&part.attributes, Semantic::Color).map(|colors| colors.bytes().to_vec())
}

pub fn polygons(part: &MeshSource) -> Option<Vec<u32>> {
    find_attribute(&part.attributes, Semantic::Polygon).map(|polygons| bytemuck::cast_slice(polygons.bytes()).to_vec())
}

pub fn domain(part: &MeshSource, semantic: Semantic) -> Option<Domain> {
    find_attribute(&part.attributes, semantic).map(|attribute| attribute.domain)
}

/// An attribute's value at each corner of each triangle, whatever its domain.
pub fn at_corners<T: bytemuck::Pod>(part: &MeshSource, semantic: Semantic) -> Vec<T> {
    let Some(attribute) = find_attribute(&part.attributes, semantic) else { return Vec::new() };
    let values: &[T] = bytemuck::cast_slice(attribute.bytes());
    let element = |(corner, &vertex): (usize, &u32)| match attribute.domain {
        Domain::Vertex => values[vertex as usize],
        Domain::Corner => values[corner],
        Domain::Triangle => values[corner / 3],
    };
    triangles(part).as_flattened().iter().enumerate().map(element).collect()
}

pub fn uvs(part: &MeshSource) -> Vec<[f32; 2]> {
    at_corners(part, Semantic::Uv)
}

/// The largest component of each is 127.
pub fn normals(part: &MeshSource) -> Vec<[i8; 3]> {
    at_corners(part, Semantic::Normal)
}

/// Each image's source, and its reference or else its bytes as text.
pub fn images(model: &Asset) -> Vec<(u32, &str)> {
    let images = model.appearance.images.iter().map(|image| match &image.data {
        ImageData::External(uri, _) => (image.source, uri.as_str()),
        ImageData::Embedded(bytes) => (image.source, str::from_utf8(bytes).unwrap()),
    });
    images.collect()
}

#[track_caller]
pub fn assert_warns(model: &Asset, words: &str) {
    assert!(matches!(&model.warnings[..], [only] if only.contains(words)), "{words:?} in {:?}", model.warnings);
}

/// All that users' stored numbers rest on.
pub fn numbering(model: &Asset) -> impl PartialEq + std::fmt::Debug + use<> {
    let part = |part| (positions(part), triangles(part), polygons(part), MeshSource::clone(part).groups);
    let objects = model.placements.iter().map(|it| (part(&model.meshes[it.mesh]), it.name.clone(), it.transform));
    objects.collect::<Vec<_>>()
}

pub fn groups(part: &MeshSource) -> Vec<(&str, u32, u32)> {
    part.groups.iter().map(|group| (group.name.as_str(), group.start, group.count)).collect()
}

pub fn world_triangles(model: &Asset) -> Vec<[DVec3; 3]> {
    let mut world = Vec::new();
    for placement in &model.placements {
        let part = &model.meshes[placement.mesh];
        let points = positions(part);
        let point = |index: u32| placement.transform.transform_point3(DVec3::from_slice(&points[index as usize * 3..]));
        world.extend(triangles(part).iter().map(|triangle| triangle.map(point)));
    }
    world
}

pub fn area(triangles: &[[DVec3; 3]]) -> f64 {
    triangles.iter().map(|&[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum()
}

pub fn floats(values: &[f32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

/// As the scripts and the manifests spell it.
pub fn code_name(code: Code) -> &'static str {
    match code {
        Code::InvalidArgument => "invalid-argument",
        Code::NoWebgl2 => "no-webgl2",
        Code::GpuFailed => "gpu-failed",
        Code::FetchFailed => "fetch-failed",
        Code::BadFile => "bad-file",
        Code::Unsupported => "unsupported",
        Code::NoTriangles => "no-triangles",
        Code::TooLarge => "too-large",
    }
}
