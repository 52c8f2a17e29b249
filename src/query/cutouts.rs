//! Where materials leave holes in a surface, as the picture shows them.

use glam::DVec3;

use super::Filter;
use crate::material::{AlphaMode, Material};
use crate::mesh::Semantic;
use crate::scene::Placed;

fn material_of<'a>(placed: &Placed<'a>, triangle: u32) -> Option<&'a Material> {
    placed.object.materials.as_ref()?;
    placed.object.material(placed.shape.mesh().material_numbers().map_or(0, |numbers| numbers[triangle as usize]))
}

/// The share of the material's alpha that the texture and the vertices leave.
fn alpha_at(material: &Material, placed: &Placed, triangle: u32, weights: DVec3) -> f64 {
    let value = |semantic| placed.shape.mesh().value_at(semantic, triangle, weights);
    let of_texture = material.alpha_source().and_then(|texture| {
        let second = if texture.second_uv { value(Semantic::SecondUv) } else { None };
        Some(texture.alpha_at(second.or_else(|| value(Semantic::Uv))?))
    });
    of_texture.unwrap_or(1.0) * value(Semantic::Alpha).map_or(1.0, |alpha| alpha.x)
}

impl Filter {
    /// Whether the query may pass through some of a triangle, which then hides nothing for certain.
    #[inline(never)]
    pub(super) fn may_pass(&self, placed: &Placed, triangle: u32) -> bool {
        let may_cut = |material: &Material| material.may_cut(placed.shape.mesh().attribute(Semantic::Alpha).is_some());
        self.cutouts && material_of(placed, triangle).is_some_and(may_cut)
    }

    /// Whether it passes through one point of a triangle.
    #[inline(never)]
    pub(super) fn passes(&self, placed: &Placed, triangle: u32, weights: DVec3) -> bool {
        let passes = |material: &Material| {
            let is_opaque = material.alpha_mode == AlphaMode::Opaque;
            let alpha = if is_opaque { 1.0 } else { alpha_at(material, placed, triangle, weights) };
            let is_blended = material.alpha_mode == AlphaMode::Blend && f64::from(material.color[3]) * alpha < 0.9;
            material.cuts(alpha) || (self.sees_through && (is_blended || material.transmission > 0.0))
        };
        self.cutouts
            && ((self.sees_through && placed.object.opacity < 1.0) || material_of(placed, triangle).is_some_and(passes))
    }
}
