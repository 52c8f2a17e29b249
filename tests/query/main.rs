//! Selecting, snapping, growing and measuring, against brute force in f64. Every test is seeded.
#![cfg(not(target_arch = "wasm32"))]

mod absent;
mod caps;
mod closest;
mod creases;
mod faces;
mod features;
mod hidden;
#[path = "../common/meshes.rs"]
mod meshes;
mod partition;
#[path = "../common/reference.rs"]
mod reference;
mod select;
mod sets;
mod snap;
mod solids;
mod stage;
mod surfaces;
mod topology;
