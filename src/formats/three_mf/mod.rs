//! 3MF: the core specification, the production extension, and the colours of the materials extension.

mod build;
mod colors;
mod model;
mod package;
mod slicer_names;
mod xml;

use super::Progress;
use crate::asset::Asset;
use crate::error::Result;
use package::Package;

pub fn read(bytes: &[u8], report: &mut dyn FnMut(f64)) -> Result<Asset> {
    let package = Package::open(bytes)?;
    build::place(&package, Progress::new(report, package.model_bytes().max(1)))
}
