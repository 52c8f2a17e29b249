//! Picks triangles under a pointer. `docs/architecture.md` tells how the modules fit together.

pub mod error;
pub mod memory;
pub mod mesh;

#[cfg(feature = "readers")]
pub mod formats;
