//! The file readers, through `raypick::formats`.
#![cfg(all(not(target_arch = "wasm32"), feature = "readers"))]

mod cases;
mod codecs;
mod detect;
mod gltf;
mod gltf_looks;
mod gltf_pose;
mod gltf_refusals;
#[cfg(feature = "las")]
mod las;
mod manifest;
mod mtl;
mod obj;
mod obj_corners;
mod ply;
mod polygons;
mod promises;
mod stl;
mod support;
mod text;
#[cfg(feature = "3mf")]
mod three_mf;
#[cfg(feature = "3mf")]
mod zip;
