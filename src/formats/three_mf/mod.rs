//! 3MF: the core specification, the production and materials extensions, and what slicers add to them.

mod build;
mod coloring;
mod filaments;
mod materials;
mod mesh;
mod model;
mod package;
mod properties;
mod slicer;
mod xml;

use crate::asset::Asset;
use crate::error::Result;
use package::Package;

pub fn read(bytes: &[u8], images: bool, report: &mut dyn FnMut(f64)) -> Result<Asset> {
    build::place(&Package::open(bytes)?, images, report)
}
