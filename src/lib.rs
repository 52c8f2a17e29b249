//! Picks triangles under a pointer. Each module uses only those above it; `docs/architecture.md` has the tour.

pub mod error;

pub mod memory;

pub mod order;

pub mod geom;

pub mod view;

pub mod material;

pub mod work;

pub mod task;

pub mod mesh;

pub mod bvh;

pub mod topology;

pub mod segment;

pub mod labels;

pub mod scene;

pub mod asset;

#[cfg(feature = "formats")]
pub mod formats;

pub mod query;

pub mod picture;

pub mod tools;

#[cfg(feature = "widget")]
pub mod render;

#[cfg(feature = "widget")]
pub mod dom;

#[cfg(feature = "widget")]
pub mod widget;

#[cfg(target_arch = "wasm32")]
mod bindings;
