//! An image as a material lays it on a surface.

use std::rc::Rc;

use glam::DVec2;

use super::Image;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Wrap {
    #[default]
    Repeat,
    Clamp,
    Mirror,
}

impl Wrap {
    /// Takes a whole number to a row or column of the image.
    fn apply(self, at: f64, size: u32) -> usize {
        let (at, size) = (at as i64, i64::from(size));
        let inside = match self {
            Self::Repeat => at.rem_euclid(size),
            Self::Clamp => at.max(0).min(size - 1),
            Self::Mirror => at.rem_euclid(2 * size).min(2 * size - 1 - at.rem_euclid(2 * size)),
        };
        inside as usize
    }
}

/// A texture that is drawn small always has mipmaps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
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

    /// In the image's pixels, before any wrapping.
    pub fn texel_at(&self, uv: DVec2) -> DVec2 {
        let Some(image) = &self.image else { return DVec2::ZERO };
        let along = |[u, v, shift]: [f32; 3]| f64::from(u) * uv.x + f64::from(v) * uv.y + f64::from(shift);
        DVec2::new(
            along(self.transform[0]) * f64::from(image.width),
            along(self.transform[1]) * f64::from(image.height),
        )
    }

    /// From 0 to 1, as a GPU filters the image at its full size.
    pub fn alpha_at(&self, uv: DVec2) -> f64 {
        let Some(image) = self.image.as_ref().filter(|image| !image.alpha.is_empty()) else { return 1.0 };
        let at = if self.sampler.nearest { self.texel_at(uv).floor() } else { self.texel_at(uv) - 0.5 };
        let (corner, share, [across, down]) = (at.floor(), at - at.floor(), self.sampler.wrap);
        let row = |y: f64| {
            let row = &image.alpha[down.apply(y, image.height) * image.width as usize..];
            let pixel = |x: f64| f64::from(row[across.apply(x, image.width)]);
            pixel(corner.x) + (pixel(corner.x + 1.0) - pixel(corner.x)) * share.x
        };
        let (upper, lower) = (row(corner.y), row(corner.y + 1.0));
        (upper + (lower - upper) * share.y) / 255.0
    }
}
