//! An image as a material lays it on a surface.

use std::rc::Rc;

use super::Image;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Wrap {
    #[default]
    Repeat,
    Clamp,
    Mirror,
}

/// A texture that is drawn small always has mipmaps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sampler {
    /// Along u and v.
    pub wrap: [Wrap; 2],
    /// Enlarged, it shows its pixels as squares.
    pub nearest: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Texture {
    /// Which of its file's images it shows. A reader gives this.
    pub source: u32,
    /// `Material::bind` gives this, on the page. None where the image is not to be had.
    pub image: Option<Rc<Image>>,
    pub sampler: Sampler,
    /// Whether it goes by `Semantic::SecondUv`. A mesh without that gives its `Semantic::Uv`.
    pub second_uv: bool,
    /// Two rows, which take (u, v, 1) to the image, where (0, 0) is the top left and (1, 1) the bottom right. A mesh
    /// keeps its file's coordinates, so for OBJ and PLY this also turns v over.
    pub transform: [[f32; 3]; 2],
}

impl Texture {
    pub fn new(source: u32) -> Self {
        let transform = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
        Self { source, image: None, sampler: Sampler::default(), second_uv: false, transform }
    }
}
