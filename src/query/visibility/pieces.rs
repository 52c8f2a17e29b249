//! The triangles in a tile, in f32. They give their f64 form for what f32 cannot decide.

use glam::{DMat4, DVec2, DVec3, Vec4};

use crate::geom::{Aabb, ShearedRay, cross_triangle};
use crate::query::screen::projected::to_window_point;
use crate::query::screen::screen_triangle::ScreenTriangle;
use crate::scene::Placed;
use crate::view::View;

/// A triangle, or a part of a clipped one.
pub struct Piece {
    /// Window coordinates from the tile's origin. The fourth lanes mean nothing.
    pub corners: [Vec4; 3],
    /// An index into `Pieces::objects`.
    pub object: u32,
    pub triangle: u32,
    /// An index into `Pieces::exact`, or beyond it where the f64 form is worked out on demand.
    pub exact: u32,
    pub is_chosen: bool,
    /// It covers no point for certain.
    pub has_holes: bool,
    /// A ray may cross its triangle where that is cut away.
    pub is_cut: bool,
    /// Only a ray can tell whether its centroid is seen.
    pub needs_ray: bool,
}

impl Piece {
    #[inline]
    pub fn new(corners: [Vec4; 3], object: u32, triangle: u32) -> Self {
        let exact = u32::MAX;
        Self { corners, object, triangle, exact, is_chosen: false, has_holes: false, is_cut: false, needs_ray: false }
    }

    /// It holds the true triangle, and all samples whose true place is in that. `slack` is `Pieces::slack`.
    #[inline]
    pub fn bounds(&self, slack: Vec4) -> Aabb {
        let Aabb { min, max } = Aabb::of_triangle(self.corners);
        let slack = slack + max.max(-min) * ROUNDING;
        Aabb { min: min - slack, max: max + slack }
    }

    /// Whether it is certainly not edge-on.
    #[inline]
    pub fn has_area(&self, slack: Vec4) -> bool {
        let Aabb { min, max } = Aabb::of_triangle(self.corners);
        let size = (max - min).x + (max - min).y;
        self.winding().abs() > size * (2.0 * slack.x + size * ROUNDING)
    }

    /// Twice the area, with the sign of the winding.
    #[inline]
    fn winding(&self) -> f32 {
        let [a, b, c] = self.corners;
        let (ab, ac) = (b - a, c - a);
        ab.x * ac.y - ab.y * ac.x
    }
}

/// Sixteen roundings of f32.
pub const ROUNDING: f32 = 8.0 * f32::EPSILON;

#[derive(Default)]
pub struct Pieces<'a> {
    pub all: Vec<Piece>,
    /// Each with the matrix from its stored coordinates to the window's.
    pub objects: Vec<(Placed<'a>, DMat4)>,
    pub exact: Vec<ScreenTriangle>,
    /// The middle of the tile, and the depth of something in it.
    pub origin: DVec3,
    /// How far a corner and a sample in the tile may together be from their true places, in x, y and depth.
    pub slack: Vec4,
}

impl<'a> Pieces<'a> {
    /// A point in window coordinates, as the pieces have them.
    pub fn narrowed(&self, point: DVec3) -> Vec4 {
        (point - self.origin).as_vec3().extend(0.0)
    }

    pub fn placed(&self, piece: &Piece) -> Placed<'a> {
        self.objects[piece.object as usize].0
    }

    /// The f64 form of a piece that is large or clipped.
    #[inline]
    pub fn stored(&self, index: u32) -> Option<&ScreenTriangle> {
        self.exact.get(self.all[index as usize].exact as usize)
    }

    #[inline(never)]
    pub fn exact(&self, index: u32) -> ScreenTriangle {
        self.stored(index).copied().unwrap_or_else(|| {
            let piece = &self.all[index as usize];
            let (placed, to_window) = &self.objects[piece.object as usize];
            let mut corners = placed.shape.mesh().corners(piece.triangle);
            corners.iter_mut().for_each(|corner| *corner = to_window_point(to_window, *corner));
            ScreenTriangle::new(corners, placed.object.id, piece.triangle)
        })
    }

    /// Of a piece's whole triangle, in window coordinates.
    #[inline(never)]
    pub fn centroid(&self, index: u32) -> DVec3 {
        let piece = &self.all[index as usize];
        let (placed, to_window) = &self.objects[piece.object as usize];
        let [a, b, c] = placed.shape.mesh().corners(piece.triangle);
        to_window_point(to_window, (a + b + c) * (1.0 / 3.0))
    }

    /// Whether the ray at a point crosses a piece's whole triangle, by the test that every ray makes.
    pub fn is_crossed(&self, index: u32, view: &View, point: DVec2) -> bool {
        let piece = &self.all[index as usize];
        let placed = self.placed(piece);
        view.ray_at(point).is_some_and(|(ray, _)| {
            let (origin, direction) = placed.frame.ray_to_local(&ray);
            cross_triangle(&ShearedRay::new(origin, direction), &placed.shape.mesh().corners(piece.triangle)).is_some()
        })
    }

    /// Parts the listed pieces by their winding, the nearer lot first. Of a closed surface, that lot hides the other.
    #[inline(never)]
    pub fn near_side_first<'p>(&self, listed: &[u32], parted: &'p mut [u32]) -> [&'p [u32]; 2] {
        let (mut low, mut high, mut depths) = (0, listed.len(), (0.0, 0.0));
        // Without a branch, which would be a coin toss.
        for &index in listed {
            let piece = &self.all[index as usize];
            let (is_low, depth) = (usize::from(piece.winding() < 0.0), piece.corners[0].z);
            (parted[low], parted[high - 1]) = (index, index);
            (low, high) = (low + is_low, high + is_low - 1);
            depths = (depths.0 + depth * is_low as i32 as f32, depths.1 + depth);
        }
        let (first, second) = parted.split_at(low);
        if depths.0 * listed.len() as f32 > depths.1 * low as f32 { [second, first] } else { [first, second] }
    }
}
