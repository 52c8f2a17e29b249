//! Decides whether paint needs setting off from what lies under it. `layer.frag` then decides for each pixel.

use crate::mesh::Semantic;
use crate::picture::Color;
use crate::scene::{Placed, Scene};

/// Chromas, out of 255. A colourful paint shows on any grey, which the usual colour of an object is.
const MOST_OF_GREY: u8 = 25;
const LEAST_OF_COLORFUL: u8 = 51;

#[derive(Clone, Copy, PartialEq)]
pub enum Emphasis {
    None,
    /// Stripes and a rim, where a surface has the paint's colour.
    Contrast,
    /// Those stripes, a grey base, and two lines all round.
    Outline,
}

fn chroma_of([red, green, blue]: [u8; 3]) -> u8 {
    red.max(green).max(blue) - red.min(green).min(blue)
}

pub fn is_colorful([red, green, blue, _]: Color) -> bool {
    chroma_of([red, green, blue].map(|value| (value * 255.0) as u8)) >= LEAST_OF_COLORFUL
}

/// Whether every object that is drawn has one colour, and that is a grey. Labels are not looked at.
pub fn is_all_grey(scene: &Scene) -> bool {
    let is_grey = |Placed { object, shape, .. }: Placed| {
        let has = |semantic| shape.mesh().attribute(semantic).is_some();
        chroma_of(object.color.rgb) <= MOST_OF_GREY
            && object.materials.is_none()
            && !has(Semantic::Color)
            && !has(Semantic::TriangleColor)
    };
    scene.drawn().all(is_grey)
}
