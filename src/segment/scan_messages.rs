//! What the core tells the module that has `segment` and `path`. It is private to one build.

use bytemuck::{Pod, Zeroable};
use glam::{DMat3, DVec3};

#[derive(Clone, Copy)]
pub enum ScanArray {
    Positions,
    Indices,
    Hidden,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct ScanHeader {
    pub origin: DVec3,
    pub bounds: [DVec3; 2],
    /// Of each `ScanArray`.
    pub bytes: [u32; 3],
    pub all_finite: u16,
    pub is_clockwise: u16,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct PathQuestion {
    /// Lengths are measured after this.
    pub linear: DMat3,
    pub weights: [DVec3; 2],
    pub triangles: [u32; 2],
}

pub enum ScanQuestion<'a> {
    /// Its answer is triangles. Without an `include` it only prepares the mesh.
    Part { include: &'a [u32], exclude: &'a [u32] },
    /// Its answer is points in stored coordinates, and empty where there is no way.
    Path(&'a PathQuestion),
}
