//! Where materials leave holes in a surface, as the picture shows them.

use glam::{DMat3, DVec2, DVec3};

use super::filter::Filter;
use crate::material::{AlphaMode, Material, Side, Texture};
use crate::mesh::Semantic;
use crate::scene::Placed;

/// What is less opaque than this hides no label.
const SEE_THROUGH: f64 = 0.9;
/// It bounds the search for a hole's rim at 4^8 parts of a triangle.
const MOST_HALVINGS: u32 = 8;

fn material_of<'a>(placed: &Placed<'a>, triangle: u32) -> Option<&'a Material> {
    placed.object.materials.as_ref()?;
    placed.object.material(placed.shape.mesh().material_numbers().map_or(0, |numbers| numbers[triangle as usize]))
}

fn uv_for(texture: &Texture, placed: &Placed, triangle: u32, weights: DVec3) -> Option<DVec2> {
    let value = |semantic| placed.shape.mesh().value_at(semantic, triangle, weights);
    texture.second_uv.then(|| value(Semantic::SecondUv)).flatten().or_else(|| value(Semantic::Uv))
}

/// The share of the material's alpha that the texture and the vertices leave.
fn alpha_at(material: &Material, placed: &Placed, triangle: u32, weights: DVec3) -> f64 {
    let of_texture = |texture: &Texture| Some(texture.alpha_at(uv_for(texture, placed, triangle, weights)?));
    let of_vertices = placed.shape.mesh().value_at(Semantic::Alpha, triangle, weights);
    let of_vertices = of_vertices.filter(|_| material.host.as_ref().is_none_or(|rules| rules.has_vertex_alpha));
    let second = material.host.as_ref().and_then(|rules| rules.second_alpha.as_ref());
    material.alpha_source().and_then(of_texture).unwrap_or(1.0)
        * second.and_then(of_texture).unwrap_or(1.0)
        * of_vertices.map_or(1.0, |alpha| alpha.x)
}

/// The side that an object shows of one of its triangles.
#[inline]
pub(super) fn side_of(placed: &Placed, triangle: u32) -> Side {
    if placed.object.sides_differ { side_by_material(placed, triangle) } else { placed.object.side }
}

#[cold]
fn side_by_material(placed: &Placed, triangle: u32) -> Side {
    material_of(placed, triangle).and_then(|material| material.host.as_ref()).map_or(Side::Both, |rules| rules.side)
}

/// How often a triangle's sides are to be halved before its parts are as fine as its holes.
pub(super) fn halvings(placed: &Placed, triangle: u32) -> u32 {
    let Some(material) = material_of(placed, triangle).filter(|material| !material.cuts(1.0)) else { return 0 };
    let Some(texture) = material.alpha_source() else { return MOST_HALVINGS };
    let texel = |corner| texture.texel_at(uv_for(texture, placed, triangle, corner).unwrap_or_default());
    let (a, b, c) = (texel(DVec3::X), texel(DVec3::Y), texel(DVec3::Z));
    let texels = (a.max(b).max(c) - a.min(b).min(c)).max_element() as u32;
    // A hole in an image of few pixels still has a sharp rim.
    (texels.max(16).ilog2() + 2).min(MOST_HALVINGS)
}

impl Filter {
    /// Whether the query may pass through some of a triangle, which then hides nothing for certain.
    #[inline(never)]
    pub(super) fn may_pass(&self, placed: &Placed, triangle: u32) -> bool {
        self.cutouts && material_of(placed, triangle).is_some_and(|it| it.may_cut(placed.shape.has_vertex_alpha()))
    }

    /// Whether points or lines are too faint to hide anything from it.
    pub(super) fn sees_past(&self, placed: &Placed) -> bool {
        self.sees_through && placed.object.opacity < SEE_THROUGH
    }

    /// Whether it passes through one point of a triangle.
    #[inline]
    pub(super) fn passes(&self, placed: &Placed, triangle: u32, weights: DVec3) -> bool {
        self.cutouts
            && (placed.object.materials.is_some() || self.sees_through)
            && self.is_open(placed, triangle, weights)
    }

    #[inline(never)]
    fn is_open(&self, placed: &Placed, triangle: u32, weights: DVec3) -> bool {
        let mut opacity = placed.object.opacity;
        if let Some(material) = material_of(placed, triangle) {
            let is_opaque = material.alpha_mode == AlphaMode::Opaque;
            let alpha = if is_opaque { 1.0 } else { alpha_at(material, placed, triangle, weights) };
            let point = || {
                let [a, b, c] = placed.shape.mesh().corners(triangle);
                placed.frame.point_to_world(DMat3::from_cols(a, b, c) * weights)
            };
            if material.cuts(alpha) || material.host.as_ref().is_some_and(|rules| !rules.keeps(point())) {
                return true;
            }
            if material.alpha_mode == AlphaMode::Blend {
                opacity *= f64::from(material.color[3]) * alpha;
            }
            opacity *= f64::from(material.opacity_by_transmission());
        }
        self.sees_through && opacity < SEE_THROUGH
    }
}
