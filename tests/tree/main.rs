//! The tree and the ray queries, against brute force in f64. Every test is seeded.
#![cfg(not(target_arch = "wasm32"))]

mod meshes;
mod rays;
mod reference;
mod structure;
mod watertight;
