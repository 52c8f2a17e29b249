//! Turns polygons into triangles. Users store the resulting numbers, so the output must never change.
//!
//! Every polygon is first written as a fan, because its vertices may come later in the file.
//! Those that a fan does not cover are cut again in place once the positions are known.

mod corner_values;
mod cut_off;
mod ears;

use std::ops::Range;

use glam::{DVec2, DVec3};

use super::{MAX_CONCAVE_CORNERS, MAX_TRIANGLES, limits};
use crate::asset::Asset;
use crate::error::Result;
use crate::memory::{self, TryGrow};
use crate::mesh::{Attribute, Coordinates, Group, MeshSource, Semantic};
pub use corner_values::NO_VALUE;
use corner_values::{CornerValues, Fans};

/// Concave polygons of up to this many corners are allowed in any number.
const FREE_CORNERS: u64 = 256;

#[derive(Default)]
pub struct Faces {
    fans: Fans,
    pub uvs: CornerValues,
    pub normals: CornerValues,
    has_corner_values: bool,
    /// Each triangle's polygon, from the first polygon on that is not a triangle.
    polygons: Option<Vec<u32>>,
    polygon_count: u32,
    has_short_polygon: bool,
    /// The text ends in what may be only the first digits of an index.
    pub may_be_cut_off: bool,
}

impl Faces {
    pub fn triangles(&self) -> usize {
        self.fans.triangles.len()
    }

    pub fn corners(&self) -> usize {
        self.fans.corners
    }

    pub fn reserve(&mut self, triangles: usize) -> Result<()> {
        self.fans.triangles.make_room(triangles)
    }

    #[inline]
    pub fn add_corner(&mut self, vertex: u32) -> Result<()> {
        self.fans.add(vertex)
    }

    /// With the numbers of its values in `uvs` and `normals`. A file's corners all come this way, or none does.
    #[inline]
    pub fn add_corner_with(&mut self, vertex: u32, uv: u32, normal: u32) -> Result<()> {
        if self.has_corner_values || uv & normal != NO_VALUE {
            self.add_values(vertex, uv, normal)?;
        }
        self.fans.add(vertex)
    }

    /// Apart, so that it does not slow the files that have none.
    #[inline(never)]
    fn add_values(&mut self, vertex: u32, uv: u32, normal: u32) -> Result<()> {
        self.has_corner_values = true;
        self.uvs.add(&self.fans, vertex, uv)?;
        self.normals.add(&self.fans, vertex, normal)
    }

    #[inline]
    pub fn end_polygon(&mut self) -> Result<()> {
        if self.fans.corners != 3 || self.polygons.is_some() {
            self.number_triangles()?;
        }
        self.fans.corners = 0;
        self.polygon_count += 1;
        Ok(())
    }

    pub fn add_triangles(&mut self, triangles: &[[u32; 3]]) -> Result<()> {
        self.fans.triangles.try_extend(triangles)?;
        if let Some(polygons) = &mut self.polygons {
            polygons.make_room(triangles.len())?;
            polygons.extend(self.polygon_count..self.polygon_count + triangles.len() as u32);
        }
        self.polygon_count += triangles.len() as u32;
        Ok(())
    }

    fn number_triangles(&mut self) -> Result<()> {
        limits::check(self.fans.triangles.len() as u64, MAX_TRIANGLES, "triangles")?;
        self.has_short_polygon |= self.fans.corners < 3;
        let polygons = self.polygons.get_or_insert_default();
        polygons.make_room(self.fans.triangles.len() - polygons.len())?;
        // Before the first call, every triangle was a polygon of its own.
        for triangle in polygons.len()..self.fans.triangles.len() {
            let is_earlier = triangle + self.fans.corners.max(2) - 2 < self.fans.triangles.len();
            polygons.push(if is_earlier { triangle as u32 } else { self.polygon_count });
        }
        Ok(())
    }

    /// Every vertex index must be in range by now.
    pub fn into_asset(
        mut self,
        positions: Coordinates,
        mut attributes: Vec<Attribute>,
        groups: Vec<Group>,
    ) -> Result<Asset> {
        limits::check(self.fans.triangles.len() as u64, MAX_TRIANGLES, "triangles")?;
        let false_corner =
            self.may_be_cut_off.then(|| cut_off::false_corner(&self.fans.triangles, &positions)).flatten();
        if let Some(polygons) = &self.polygons {
            let own = [&mut self.uvs.own, &mut self.normals.own].into_iter().flatten();
            let mut followers: Vec<_> = own.map(|fans| &mut fans.triangles[..]).collect();
            recut_concave(&mut self.fans.triangles, &mut followers, polygons, &positions)?;
        }
        let mut warnings = Vec::new();
        if let Some(vertex) = false_corner {
            attributes.push(cut_off::hide(vertex, &self.fans.triangles, self.polygons.as_deref())?);
            warnings.push("the file is cut off in its last face, which is hidden".into());
        }
        if self.has_short_polygon {
            warnings.push("faces with fewer than three corners were passed over".into());
        }
        let vertices = match &positions {
            Coordinates::Single(values) => values.len() / 3,
            Coordinates::Double(values) => values.len() / 3,
        };
        // Where they say no more than the triangles do, they would cost memory, and a vertex for each corner on the GPU.
        if !are_flat(&self.normals, &self.fans.triangles, &positions) {
            attributes.extend(self.normals.finish(Semantic::Normal, &self.fans.triangles, vertices)?);
        }
        attributes.extend(self.uvs.finish(Semantic::Uv, &self.fans.triangles, vertices)?);
        attributes.extend(self.polygons.map(Attribute::polygons));
        let indices = Some(self.fans.triangles.into_flattened());
        Ok(Asset::single(MeshSource { positions, indices, attributes, groups, ..MeshSource::default() }, warnings))
    }
}

/// Whether every corner has its triangle's own normal, to about a degree.
fn are_flat(normals: &CornerValues, triangles: &[[u32; 3]], positions: &Coordinates) -> bool {
    const COSINE_SQUARED: f64 = 0.9997;
    let (Some(own), values) = (&normals.own, normals.values.as_chunks().0) else { return false };
    triangles.iter().zip(&own.triangles).all(|(triangle, numbers)| {
        let [a, b, c] = triangle.map(|vertex| position(positions, vertex));
        let across = (b - a).cross(c - a);
        numbers.iter().filter_map(|&number| values.get(number as usize)).all(|&normal| {
            let normal = glam::Vec3::from_array(normal).as_dvec3();
            normal.dot(across).powi(2) >= COSINE_SQUARED * normal.length_squared() * across.length_squared()
        })
    })
}

/// `followers` have other numbers for the same corners, and are cut alike.
fn recut_concave(
    triangles: &mut [[u32; 3]],
    followers: &mut [&mut [[u32; 3]]],
    polygons: &[u32],
    positions: &Coordinates,
) -> Result<()> {
    let mut outline = Vec::new();
    let mut concave = Vec::new();
    let mut start = 0;
    for polygon in polygons.chunk_by(u32::eq) {
        let range = start..start + polygon.len();
        start = range.end;
        if polygon.len() > 1 {
            flatten(&triangles[range.clone()], positions, &mut outline)?;
            if !is_covered_by_fan(&outline) {
                let may_stay = outline.len() as u64 > FREE_CORNERS && is_nearly_covered_by_fan(&outline);
                concave.try_push((range, may_stay))?;
            }
        }
    }
    // The quadratic work is added up before any is done, so that a refusal comes at once.
    let is_too_much = |concave: &[(Range<usize>, bool)]| {
        let large = concave.iter().map(|(range, _)| range.len() as u64 + 2).filter(|&corners| corners > FREE_CORNERS);
        large.map(|corners| corners * corners).sum::<u64>() > (MAX_CONCAVE_CORNERS as u64).pow(2)
    };
    // Only past the limit, because within it users have stored the numbers that clipping gives.
    if is_too_much(&concave) {
        concave.retain(|&(_, may_stay)| !may_stay);
    }
    if is_too_much(&concave) {
        let what = "corners in large polygons that are concave, if only by rounding; export it triangulated";
        return Err(limits::exceeded(MAX_CONCAVE_CORNERS, what));
    }
    for (range, _) in concave {
        let fan = &mut triangles[range.clone()];
        flatten(fan, positions, &mut outline)?;
        if !ears::crosses_itself(&outline) {
            let mut cut = memory::filled([0; 3], fan.len())?;
            ears::clip(&outline, &mut cut)?;
            for fan in followers.iter_mut().map(|numbers| &mut numbers[range.clone()]).chain([fan]) {
                let before = memory::copied(fan)?;
                for (triangle, corners) in fan.iter_mut().zip(&cut) {
                    *triangle = corners.map(|corner| vertex_of(&before, corner));
                }
            }
        }
    }
    Ok(())
}

fn vertex_of(fan: &[[u32; 3]], corner: usize) -> u32 {
    if corner < 2 { fan[0][corner] } else { fan[corner - 2][2] }
}

/// The polygon seen along the axis nearest to its normal, anticlockwise, with its first corner at the origin.
#[inline(never)]
fn flatten(fan: &[[u32; 3]], positions: &Coordinates, outline: &mut Vec<DVec2>) -> Result<()> {
    let origin = position(positions, fan[0][0]);
    let mut normal = DVec3::ZERO;
    let mut previous = position(positions, fan[0][1]) - origin;
    for triangle in fan {
        let next = position(positions, triangle[2]) - origin;
        normal += previous.cross(next);
        previous = next;
    }
    let size = normal.abs();
    let axis = if size.z >= size.x && size.z >= size.y { 2 } else { usize::from(size.y >= size.x) };
    let (u, v) = ((axis + 1) % 3, (axis + 2) % 3);
    let (u, v) = if normal[axis] < 0.0 { (v, u) } else { (u, v) };
    outline.clear();
    outline.make_room(fan.len() + 2)?;
    for corner in 0..fan.len() + 2 {
        let point = (position(positions, vertex_of(fan, corner)) - origin).to_array();
        outline.push(DVec2::new(point[u], point[v]));
    }
    Ok(())
}

#[inline]
fn position(positions: &Coordinates, vertex: u32) -> DVec3 {
    match positions {
        Coordinates::Single(values) => glam::Vec3::from_array(values.as_chunks().0[vertex as usize]).as_dvec3(),
        Coordinates::Double(values) => DVec3::from_array(values.as_chunks().0[vertex as usize]),
    }
}

/// Where corners lie nearly as close as the file's last digit, rounding dents a convex outline. The triangles of its
/// fan that then face backwards have next to no area.
fn is_nearly_covered_by_fan(outline: &[DVec2]) -> bool {
    const BACKWARD_SHARE: f64 = 1e-4;
    let areas = outline[1..].windows(2).map(|side| side[0].perp_dot(side[1]));
    areas.clone().map(|area| (-area).max(0.0)).sum::<f64>() <= BACKWARD_SHARE * areas.sum::<f64>()
}

/// Whether no triangle of the fan faces backwards. A polygon with a corner that is not finite stays a fan too.
#[inline(never)]
fn is_covered_by_fan(outline: &[DVec2]) -> bool {
    // Rounding in the file bends a straight side, which must not make a convex polygon concave.
    const SINE_SQUARED_OF_NOISE: f64 = 1e-10;
    let faces_backwards = |side: &[DVec2]| {
        let area = side[0].perp_dot(side[1]);
        area < 0.0 && area * area > SINE_SQUARED_OF_NOISE * side[0].length_squared() * side[1].length_squared()
    };
    !outline[1..].windows(2).any(faces_backwards) || !outline.iter().all(|point| point.is_finite())
}
