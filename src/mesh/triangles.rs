//! A mesh whose every index is known to name a vertex. Its numbering is the caller's.

use glam::{DMat3, DVec2, DVec3, Vec4};

use super::primitive::segment_triples;
use super::vertices::BLOCK;
use super::{
    Attribute, Corners, Domain, Group, MeshSource, PackedTriangle, Primitive, Property, Semantic, Values, Vertices,
    find_attribute,
};
use crate::error::{Code, Error, Result};
use crate::memory::TryGrow;

/// More would not fit 32-bit memory beside its tree.
pub const MAX_TRIANGLES: usize = 100_000_000;

#[derive(Debug)]
pub struct Mesh {
    primitive: Primitive,
    /// A front's corners run clockwise. They stay in the caller's order all the same.
    pub is_clockwise: bool,
    vertices: Vertices,
    indices: Option<Vec<u32>>,
    attributes: Vec<Attribute>,
    groups: Vec<Group>,
    pub properties: Vec<Property>,
    triangle_count: usize,
    /// Which triangles are hidden never changes.
    hidden_count: usize,
}

impl Mesh {
    pub fn new(source: MeshSource) -> Result<Self> {
        let MeshSource { primitive, is_clockwise, positions, origin, mut indices, attributes, groups, properties } =
            source;
        let mut vertices = Vertices::new(positions)?;
        vertices.origin += origin;
        indices.take_if(|indices| indices.is_empty() && primitive == Primitive::Points);
        primitive.check_count(indices.as_deref(), vertices.count())?;
        if primitive == Primitive::Lines {
            // Here, so that a fault is named by the caller's place in the array.
            check_indices(indices.as_deref().unwrap_or_default(), vertices.count())?;
            indices = Some(segment_triples(indices.as_deref(), vertices.count())?);
        }
        Ok(Self { is_clockwise, properties, ..Self::from_parts(primitive, vertices, indices, attributes, groups)? })
    }

    /// Lines have three indices each here.
    pub fn from_parts(
        primitive: Primitive,
        vertices: Vertices,
        indices: Option<Vec<u32>>,
        attributes: Vec<Attribute>,
        groups: Vec<Group>,
    ) -> Result<Self> {
        let vertex_count = vertices.count();
        check_indices(indices.as_deref().unwrap_or_default(), vertex_count)?;
        let triangle_count = indices.as_ref().map_or(vertex_count / primitive.corners(), |indices| indices.len() / 3);
        assert!(primitive != Primitive::Lines || indices.is_some());
        if let Some(fault) = attributes.iter().find_map(|attribute| attribute.fault(vertex_count, triangle_count)) {
            return Err(Error::invalid(fault));
        }
        if triangle_count > MAX_TRIANGLES {
            let message = format!("the mesh has {triangle_count} {}; the limit is {MAX_TRIANGLES}", primitive.plural());
            return Err(Error::new(Code::TooLarge, message));
        }
        let hidden_count = hidden_flags(&attributes).iter().filter(|&&flag| flag != 0).count();
        let (is_clockwise, properties) = (false, Vec::new());
        Ok(Self {
            primitive,
            is_clockwise,
            vertices,
            indices,
            attributes,
            groups,
            properties,
            triangle_count,
            hidden_count,
        })
    }

    pub fn replace_vertices(&mut self, vertices: Vertices) -> Result<()> {
        let (given, needed) = (vertices.count(), self.vertices.count());
        if given != needed {
            return Err(Error::invalid(format!("positions has {given} vertices, but the object has {needed}")));
        }
        self.vertices = vertices;
        Ok(())
    }

    /// Checks their lengths and makes room, so that `swap_attribute` cannot fail.
    pub fn prepare_for(&mut self, attributes: &[Attribute]) -> Result<()> {
        match attributes.iter().find_map(|attribute| attribute.fault(self.vertices.count(), self.triangle_count)) {
            Some(fault) => Err(Error::invalid(fault)),
            None => self.attributes.make_room(attributes.len()),
        }
    }

    /// Puts a prepared attribute, or none, in place of the one with this meaning, and returns that.
    pub fn swap_attribute(&mut self, semantic: Semantic, new: Option<Attribute>) -> Option<Attribute> {
        let old = self.attributes.iter().position(|old| old.semantic == semantic).map(|at| self.attributes.remove(at));
        if let Some(new) = new {
            self.attributes.push(new);
        }
        old
    }

    #[inline]
    pub fn primitive(&self) -> Primitive {
        self.primitive
    }

    /// What turns an `area_vector` of stored corners toward the front.
    #[inline]
    pub fn front_sign(&self) -> f64 {
        if self.is_clockwise { -1.0 } else { 1.0 }
    }

    /// Whether a front's corners run clockwise after a map. A mirror keeps the front in front, as in glTF.
    pub fn is_clockwise_after(&self, matrix: &DMat3) -> bool {
        self.is_clockwise != (matrix.determinant() < 0.0)
    }

    /// For what has a meaning only on a surface.
    pub fn require_triangles(&self) -> Result<()> {
        if self.primitive.is_thin() {
            let kind = self.primitive.plural();
            return Err(Error::invalid(format!("this needs a surface, but the object is made of {kind}")));
        }
        Ok(())
    }

    pub fn vertices(&self) -> &Vertices {
        &self.vertices
    }

    pub fn indices(&self) -> Option<&[u32]> {
        self.indices.as_deref()
    }

    pub fn attributes(&self) -> &[Attribute] {
        &self.attributes
    }

    pub fn attribute(&self, semantic: Semantic) -> Option<&Attribute> {
        find_attribute(&self.attributes, semantic)
    }

    pub fn groups(&self) -> &[Group] {
        &self.groups
    }

    pub fn triangle_count(&self) -> usize {
        self.triangle_count
    }

    pub fn polygon_of(&self, triangle: u32) -> u32 {
        match self.attribute(Semantic::Polygon) {
            Some(Attribute { values: Values::U32(polygons), .. }) => polygons[triangle as usize],
            _ => triangle,
        }
    }

    /// The first two components of an attribute at a point of a triangle. Bytes are fractions of 255.
    #[inline]
    pub fn value_at(&self, semantic: Semantic, triangle: u32, weights: DVec3) -> Option<DVec2> {
        self.attribute(semantic).map(|attribute| self.interpolate(attribute, triangle, weights))
    }

    #[inline(never)]
    fn interpolate(&self, attribute: &Attribute, triangle: u32, weights: DVec3) -> DVec2 {
        let count = attribute.semantic.components();
        let at_corner = |corner: usize| {
            let element = match attribute.domain {
                Domain::Vertex => self.vertices_of(triangle)[corner] as usize,
                Domain::Corner => triangle as usize * 3 + corner,
                Domain::Triangle => triangle as usize,
            };
            let component = |index: usize| match &attribute.values {
                Values::U8(values) => f64::from(values[element * count + index]) / 255.0,
                Values::U32(values) => values[element * count + index].into(),
                Values::F32(values) => values[element * count + index].into(),
            };
            DVec2::new(component(0), component(1.min(count - 1)))
        };
        let first = at_corner(0);
        first + (at_corner(1) - first) * weights.y + (at_corner(2) - first) * weights.z + 0.0
    }

    /// For each triangle, where the mesh has several.
    pub fn material_numbers(&self) -> Option<&[u32]> {
        self.whole_numbers(Semantic::Material)
    }

    /// For each triangle, where the caller gave them.
    pub fn face_numbers(&self) -> Option<&[u32]> {
        self.whole_numbers(Semantic::Face)
    }

    fn whole_numbers(&self, semantic: Semantic) -> Option<&[u32]> {
        match self.attribute(semantic) {
            Some(Attribute { values: Values::U32(numbers), .. }) => Some(numbers),
            _ => None,
        }
    }

    #[inline]
    pub fn fetcher(&self) -> Corners<'_> {
        let indices = self.indices.as_ref().map(|indices| indices.as_chunks().0);
        let step = u32::from(self.primitive != Primitive::Points);
        // SAFETY: `from_parts` has checked the indices and counted the triangles, and `replace_vertices` keeps the number of vertices.
        unsafe { Corners::new(self.vertices.padded(), indices, self.triangle_count as u32, step) }
    }

    /// Whether `PackedTriangle` holds its vertex numbers, and would spare a look-up.
    pub fn can_pack(&self) -> bool {
        self.indices.is_some() && self.vertices.count() <= PackedTriangle::VERTICES
    }

    pub fn vertices_of(&self, triangle: u32) -> [u32; 3] {
        self.fetcher().vertices_of(triangle)
    }

    /// The corners as offsets from the origin.
    pub fn corners(&self, triangle: u32) -> [DVec3; 3] {
        self.fetcher().doubles(triangle)
    }

    pub fn is_finite(&self, triangle: u32) -> bool {
        self.vertices.all_finite || self.corners(triangle).iter().all(|corner| corner.is_finite())
    }

    #[inline]
    pub fn has_hidden(&self) -> bool {
        self.hidden_count > 0
    }

    /// Whether its file says that it is no part of the model, as a slicer's helper volume is not.
    #[inline]
    pub fn is_hidden(&self, triangle: u32) -> bool {
        self.has_hidden() && is_flagged(&self.attributes, triangle)
    }

    /// A triangle that is hidden, or has a NaN or infinite corner, keeps its number but takes part in nothing: it has no
    /// box in the tree and no neighbour, and is not drawn.
    #[inline]
    pub fn takes_part(&self, triangle: u32) -> bool {
        self.all_take_part() || (self.is_finite(triangle) && !self.is_hidden(triangle))
    }

    #[inline]
    pub fn all_take_part(&self) -> bool {
        self.vertices.all_finite && !self.has_hidden()
    }

    /// Whether a list without repeats has every triangle that is not hidden.
    pub fn is_covered_by(&self, triangles: &[u32]) -> bool {
        let wanted = self.triangle_count - self.hidden_count;
        triangles.len() >= wanted
            && (!self.has_hidden() || triangles.iter().filter(|&&own| !self.is_hidden(own)).count() == wanted)
    }
}

fn hidden_flags(attributes: &[Attribute]) -> &[u8] {
    find_attribute(attributes, Semantic::Hidden).map_or(&[], Attribute::bytes)
}

#[inline(never)]
fn is_flagged(attributes: &[Attribute], triangle: u32) -> bool {
    hidden_flags(attributes)[triangle as usize] != 0
}

fn check_indices(indices: &[u32], vertex_count: usize) -> Result<()> {
    if indices.chunks(BLOCK).all(|block| all_below(block, vertex_count as u32)) {
        return Ok(());
    }
    let at = indices.iter().take_while(|&&index| (index as usize) < vertex_count).count();
    Err(Error::invalid(format!("indices[{at}] is {}, but there are {vertex_count} vertices", indices[at])))
}

/// Eight at a time. `limit` is below 2^30, so numbers below it are those whose bits make a smaller float without a sign.
#[inline(never)]
fn all_below(values: &[u32], limit: u32) -> bool {
    let ((blocks, rest), ceiling) = (values.as_chunks::<8>(), Vec4::splat(f32::from_bits(limit)));
    let mut good = 0b1111;
    for &block in blocks {
        let [low, high]: [Vec4; 2] = bytemuck::must_cast(block);
        good &= (low.cmplt(ceiling) & high.cmplt(ceiling)).bitmask()
            & !(low.is_negative_bitmask() | high.is_negative_bitmask());
    }
    good == 0b1111 && rest.iter().all(|&value| value < limit)
}
