//! The f32 box that trees are made of.

use glam::Vec4;

use super::Bounds;

/// The fourth lane of each corner is ignored.
#[derive(Clone, Copy, Debug)]
pub struct Aabb {
    pub min: Vec4,
    pub max: Vec4,
}

impl Aabb {
    pub const EMPTY: Self = Self { min: Vec4::INFINITY, max: Vec4::NEG_INFINITY };

    #[inline]
    pub fn of_triangle([a, b, c]: [Vec4; 3]) -> Self {
        Self { min: a.min(b).min(c), max: a.max(b).max(c) }
    }

    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.min.x > self.max.x
    }

    /// Half the longest side; zero for an empty box.
    pub fn half_side(self) -> f32 {
        (self.max * 0.5 - self.min * 0.5).max(Vec4::ZERO).truncate().max_element()
    }

    /// Half the surface area, in f64 so that no f32 box overflows it.
    #[inline]
    pub fn half_area(self) -> f64 {
        let size = (self.max - self.min).max(Vec4::ZERO).truncate().as_dvec3();
        size.x * size.y + size.z * (size.x + size.y)
    }

    pub fn widen(self) -> Bounds {
        Bounds { min: self.min.truncate().as_dvec3(), max: self.max.truncate().as_dvec3() }
    }
}
