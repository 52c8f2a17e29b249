//! An invertible affine map between an object's stored coordinates and the world.

use glam::{DAffine3, DMat3, DVec3};

use super::{Ray, exp2};

#[derive(Clone, Copy, Debug)]
pub struct Frame {
    pub to_world: DAffine3,
    inverse: DMat3,
    /// The usual case, in which rays and hits need no matrix.
    only_moves: bool,
}

impl Frame {
    /// None where the map is singular, or so nearly that rounding decides its determinant.
    pub fn new(to_world: DAffine3) -> Option<Self> {
        let DMat3 { x_axis, y_axis, z_axis } = to_world.matrix3;
        let (y, z) = (y_axis.abs(), z_axis.abs());
        let terms = x_axis.abs().dot(DVec3::new(y.y * z.z + y.z * z.y, y.z * z.x + y.x * z.z, y.x * z.y + y.y * z.x));
        let regular = to_world.matrix3.determinant().abs() > terms * exp2(-50);
        let inverse = regular.then(|| to_world.matrix3.inverse())?;
        let only_moves = to_world.matrix3 == DMat3::IDENTITY;
        (inverse.is_finite() && to_world.translation.is_finite()).then_some(Self { to_world, inverse, only_moves })
    }

    pub fn moved_to(origin: DVec3) -> Self {
        Self { to_world: DAffine3::from_translation(origin), inverse: DMat3::IDENTITY, only_moves: true }
    }

    /// An origin and a direction. That is not made unit again, so distances stay in world units.
    #[inline]
    pub fn ray_to_local(&self, ray: &Ray) -> (DVec3, DVec3) {
        let origin = ray.origin - self.to_world.translation;
        if self.only_moves { (origin, ray.direction) } else { (self.inverse * origin, self.inverse * ray.direction) }
    }

    /// Subtracts before it multiplies, which keeps far-off coordinates precise.
    pub fn point_to_local(&self, point: DVec3) -> DVec3 {
        self.inverse * (point - self.to_world.translation)
    }

    pub fn vector_to_local(&self, vector: DVec3) -> DVec3 {
        self.inverse * vector
    }

    /// How far along each stored axis a step of one unit in the world can lead.
    pub fn local_reach(&self) -> DVec3 {
        let DMat3 { x_axis, y_axis, z_axis } = self.inverse;
        if self.only_moves { DVec3::ONE } else { (x_axis * x_axis + y_axis * y_axis + z_axis * z_axis).map(f64::sqrt) }
    }

    #[inline]
    pub fn point_to_world(&self, point: DVec3) -> DVec3 {
        (if self.only_moves { point } else { self.to_world.matrix3 * point }) + self.to_world.translation
    }

    /// A mirror keeps the front side in front, as in glTF.
    pub fn normal_to_world(&self, normal: DVec3) -> DVec3 {
        let normal = if self.only_moves { normal } else { self.inverse.transpose() * normal };
        normal.try_normalize().unwrap_or_else(|| (normal / normal.abs().max_element()).normalize_or_zero())
    }
}
