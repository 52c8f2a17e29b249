//! The tree and the ray queries, against brute force in f64. Every test is seeded.
#![cfg(not(target_arch = "wasm32"))]

mod improvement;
#[path = "../common/meshes.rs"]
mod meshes;
mod rays;
#[path = "../common/reference.rs"]
mod reference;
#[path = "../common/sound_tree.rs"]
mod sound_tree;
mod structure;
mod watertight;
