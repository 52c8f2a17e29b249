//! How a surface looks, and where it has holes.
//!
//! A surface's colour is the product of its object's colour, its material's, its vertices' and its texture's. An object
//! has no materials, or a list: the mesh's `Semantic::Material` picks one for each triangle, and without that attribute
//! it is the first. Objects share a list, and lists share images, so an image goes with its last object.
//!
//! A reader makes the lists, whose textures name images by number. On the page, each decoded image
//! becomes an `Image`, `Material::bind` puts those in, and `Change::materials` gives a list to an object.

mod host;
mod image;
mod texture;

use std::rc::Rc;

pub use host::HostRules;
pub use image::Image;
pub use texture::{Sampler, Texture, Wrap};

/// Blended, less alpha than this rounds to none. As in `mesh.frag`.
const LEAST_ALPHA: f64 = 1.0 / 510.0;

/// Clear glass keeps this much opacity, or it could not be seen.
const CLEAREST: f32 = 0.25;

/// Never empty.
pub type Materials = Rc<Vec<Material>>;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum AlphaMode {
    /// Alpha is ignored.
    #[default]
    Opaque,
    /// What has less alpha than this is cut away, and the rest is opaque.
    Mask(f32),
    Blend,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Material {
    /// None for a stand-in, which `objects()` does not list.
    pub name: Option<String>,
    /// JSON, or empty.
    pub extras: String,
    /// Linear red, green, blue and alpha. A glTF's red, green and blue are its object's colour, and are 1 here.
    pub color: [f32; 4],
    pub color_texture: Option<Texture>,
    /// An OBJ's `map_d`, or a glTF's transmission. Its image's `alpha` counts in place of that of `color_texture`.
    pub alpha_texture: Option<Texture>,
    pub alpha_mode: AlphaMode,
    /// Linear, with its strength.
    pub emissive: [f32; 3],
    pub emissive_texture: Option<Texture>,
    pub unlit: bool,
    pub metallic: f32,
    pub roughness: f32,
    /// From 0 to 1. It is drawn as translucency, and cuts nothing away.
    pub transmission: f32,
    /// Only in a scene that follows another renderer's.
    pub host: Option<Box<HostRules>>,
}

impl Material {
    /// Changes nothing about a surface.
    pub const PLAIN: Self = Self {
        name: None,
        extras: String::new(),
        color: [1.0; 4],
        color_texture: None,
        alpha_texture: None,
        alpha_mode: AlphaMode::Opaque,
        emissive: [0.0; 3],
        emissive_texture: None,
        unlit: false,
        metallic: 0.0,
        roughness: 1.0,
        transmission: 0.0,
        host: None,
    };

    pub fn textures(&self) -> [Option<&Texture>; 3] {
        [&self.color_texture, &self.alpha_texture, &self.emissive_texture]
            .map(|texture| texture.as_ref().filter(|texture| texture.image.is_some()))
    }

    /// The texture that its alpha goes by, unless that is opaque.
    pub fn alpha_source(&self) -> Option<&Texture> {
        let [color, alpha, _] = self.textures();
        let has_alpha = |texture: &&Texture| texture.image.as_ref().is_some_and(|image| !image.alpha.is_empty());
        alpha.filter(has_alpha).or(color.filter(has_alpha))
    }

    /// `factor` is the alpha of the texture and the vertices.
    pub fn cuts(&self, factor: f64) -> bool {
        let alpha = f64::from(self.color[3]) * factor;
        match self.alpha_mode {
            AlphaMode::Opaque => false,
            AlphaMode::Mask(cutoff) => alpha < f64::from(cutoff),
            AlphaMode::Blend => alpha < LEAST_ALPHA,
        }
    }

    /// `has_vertex_alpha` is of the mesh, here and below.
    pub fn may_cut(&self, has_vertex_alpha: bool) -> bool {
        (self.cuts(0.0) && (has_vertex_alpha || self.cuts(1.0) || self.alpha_source().is_some()))
            || self.host.as_ref().is_some_and(|rules| rules.has_planes())
    }

    pub fn opacity_by_transmission(&self) -> f32 {
        1.0 - self.transmission * (1.0 - CLEAREST)
    }

    pub fn may_be_translucent(&self, has_vertex_alpha: bool) -> bool {
        self.transmission > 0.0
            || (self.alpha_mode == AlphaMode::Blend && (self.color[3] < 1.0 || self.may_cut(has_vertex_alpha)))
    }

    /// With another colour texture, or none. That lies as the old one did, and its transparency counts.
    pub fn with_image(&self, image: Option<&Rc<Image>>) -> Self {
        let mut material = self.clone();
        material.color_texture.get_or_insert_with(|| Texture::new(0)).image = image.cloned();
        if material.alpha_mode == AlphaMode::Opaque && image.is_some_and(|image| !image.alpha.is_empty()) {
            (material.alpha_mode, material.color[3]) = (AlphaMode::Blend, 1.0);
        }
        material
    }

    /// Gives each texture its image, from a file's list. One that is missing leaves the plain colour.
    pub fn bind(&mut self, images: &[Option<Rc<Image>>]) {
        for texture in
            [&mut self.color_texture, &mut self.alpha_texture, &mut self.emissive_texture].into_iter().flatten()
        {
            texture.image = images.get(texture.source as usize).cloned().flatten();
        }
    }
}

impl Default for Material {
    fn default() -> Self {
        Self::PLAIN
    }
}

/// Of a triangle: the front is where its corners go counter-clockwise.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Side {
    #[default]
    Both,
    Front,
    Back,
}

impl Side {
    #[inline]
    pub fn admits(self, front_facing: bool) -> bool {
        self == Self::Both || front_facing == (self == Self::Front)
    }
}
