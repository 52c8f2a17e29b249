//! Skins: where their joints stand, and how those carry vertices.

use glam::{DAffine3, DMat4, DVec3, DVec4, Mat3, Vec3};

use super::accessor::Accessor;
use super::buffers::Buffers;
use super::document::Item;
use super::schema;
use crate::error::Result;
use crate::memory;

#[derive(Clone, Copy)]
pub struct Skin<'a> {
    pub item: Item<'a, schema::Skin<'a>>,
    pub inverse_binds: Option<Accessor<'a>>,
}

/// Takes a vertex as it is stored to the world.
#[derive(Clone, Copy)]
pub struct Joint {
    matrix: DAffine3,
    /// The inverse transpose, at a size that does not outweigh another joint's.
    for_normals: Mat3,
    mirrors: bool,
}

impl<'a> Skin<'a> {
    pub fn new(item: Item<'a, schema::Skin<'a>>) -> Result<Self> {
        let joints = item.json.joints.len();
        let inverse_binds = Accessor::named(item, item.json.inverse_bind_matrices, 16)?;
        if joints == 0 {
            return Err(item.invalid("joints"));
        }
        inverse_binds.map(|accessor| accessor.check(joints)).transpose()?;
        Ok(Self { item, inverse_binds })
    }

    /// `None` for a joint that is no node, or whose matrix is not finite. `worlds` has each node's world transform.
    pub fn joints(&self, worlds: &[DMat4], buffers: &Buffers) -> Result<Vec<Option<Joint>>> {
        let inverse_binds = self.inverse_binds.map_or(Ok(Vec::new()), |accessor| accessor.floats(buffers, 16))?;
        memory::collected(self.item.json.joints.iter().enumerate().map(|(joint, node)| {
            let inverse_bind = inverse_binds.as_chunks::<16>().0.get(joint);
            let inverse_bind = inverse_bind.map_or(DMat4::IDENTITY, |it| DMat4::from_cols_array(&it.map(f64::from)));
            let matrix = DAffine3::from_mat4(*worlds.get(node.integer()?)?) * DAffine3::from_mat4(inverse_bind);
            let determinant = matrix.matrix3.determinant();
            let for_normals = if determinant.is_normal() {
                let inverse = matrix.matrix3.inverse().transpose();
                (inverse / inverse.x_axis.length()).as_mat3()
            } else {
                Mat3::ZERO
            };
            matrix.is_finite().then_some(Joint { matrix, for_normals, mirrors: determinant < 0.0 })
        }))
    }
}

/// Linear blend skinning, one `JOINTS_n` and `WEIGHTS_n` set at a time.
pub struct Blend<'a> {
    joints: &'a [Option<Joint>],
    /// For each vertex, the weighted sum of its places, and in `w` the sum of its weights.
    sums: Vec<DVec4>,
    /// Empty, or one for each vertex.
    normals: &'a mut [[f32; 3]],
    normal_sums: Vec<Vec3>,
    /// The weight on joints that mirror, less that on the others.
    mirroring: f64,
    pub has_bad_joint: bool,
}

impl<'a> Blend<'a> {
    pub fn new(joints: &'a [Option<Joint>], vertices: usize, normals: &'a mut [[f32; 3]]) -> Result<Self> {
        Ok(Self {
            joints,
            normal_sums: memory::zeroed(normals.len())?,
            normals,
            sums: memory::zeroed(vertices)?,
            mirroring: 0.0,
            has_bad_joint: false,
        })
    }

    pub fn add_set(&mut self, points: &[[f64; 3]], joints: &[f32], weights: &[f32], is_first: bool) {
        let influences = joints.as_chunks().0.iter().zip(weights.as_chunks().0);
        for (vertex, (&point, (joints, weights))) in points.iter().zip(influences).enumerate() {
            self.add_vertex(vertex, point.into(), joints, weights);
            if is_first && weights.iter().all(|&weight| weight == 0.0) {
                // A vertex without any weight follows its first joint, as in three.js. Any later weight outweighs this.
                self.add_vertex(vertex, point.into(), joints, &[f32::MIN_POSITIVE, 0.0, 0.0, 0.0]);
            }
        }
    }

    #[inline(never)]
    fn add_vertex(&mut self, vertex: usize, point: DVec3, joints: &[f32; 4], weights: &[f32; 4]) {
        for (&joint, &weight) in joints.iter().zip(weights).filter(|(_, weight)| **weight > 0.0) {
            match self.joints.get(joint as usize) {
                Some(Some(Joint { matrix, for_normals, mirrors })) if joint >= 0.0 && weight.is_finite() => {
                    self.sums[vertex] += matrix.transform_point3(point).extend(1.0) * f64::from(weight);
                    if let Some(&normal) = self.normals.get(vertex) {
                        self.normal_sums[vertex] += *for_normals * Vec3::from(normal) * weight;
                    }
                    self.mirroring += f64::from(if *mirrors { weight } else { -weight });
                }
                _ => self.has_bad_joint = true,
            }
        }
    }

    /// Moves the points, and returns the transform that takes them on to the world. That is a mirror where the joints
    /// mostly are: in the points themselves it would turn the surface inside out, since corners keep their order.
    pub fn finish(self, points: &mut [[f64; 3]]) -> DMat4 {
        let scale = DVec3::new(if self.mirroring > 0.0 { -1.0 } else { 1.0 }, 1.0, 1.0);
        for (point, sum) in points.iter_mut().zip(&self.sums) {
            let place = if sum.w > 0.0 { sum.truncate() / sum.w } else { DVec3::from(*point) };
            *point = (place * scale).into();
        }
        for (normal, sum) in self.normals.iter_mut().zip(&self.normal_sums) {
            *normal = (sum.as_dvec3() * scale).normalize_or_zero().as_vec3().into();
        }
        DMat4::from_scale(scale)
    }
}
