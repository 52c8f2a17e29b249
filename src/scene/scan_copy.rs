//! `segment` and `path` are in a module that is downloaded on demand, and work on its copy of a mesh.

use std::cell::OnceCell;
use std::rc::Rc;

use crate::error::Result;
use crate::geom::Bounds;
use crate::mesh::{Attribute, Mesh, Semantic};
use crate::segment::{ScanArray, ScanHeader, ScanQuestion};
use crate::work::Budget;

pub trait ScanModule {
    fn begin_copy(&self, header: &ScanHeader) -> Result<Box<dyn ScanCopy>>;
}

pub trait ScanCopy {
    fn append(&self, array: ScanArray, bytes: &[u8]) -> Result<()>;
    /// `hidden` has a byte for each triangle, or none.
    fn ask(&self, question: &ScanQuestion, hidden: &[u8]) -> Result<Box<dyn ScanSearch>>;
}

pub trait ScanSearch {
    /// Ends with the words of its answer.
    fn step(&mut self, budget: &mut Budget) -> Result<Option<Vec<u32>>>;
}

thread_local! {
    static MODULE: OnceCell<Box<dyn ScanModule>> = const { OnceCell::new() };
}

pub fn set_scan_module(module: Box<dyn ScanModule>) {
    MODULE.with(|cell| cell.set(module).ok());
}

pub fn has_scan_module() -> bool {
    MODULE.with(|cell| cell.get().is_some())
}

/// What one unit of a budget copies.
const BYTES_PER_UNIT: usize = 4;

#[derive(Default)]
pub struct ScanTransfer {
    copy: Option<Box<dyn ScanCopy>>,
    /// The bytes of each array.
    sent: [usize; 3],
}

impl ScanTransfer {
    /// It gets nowhere until the module is there.
    pub fn step(&mut self, mesh: &Mesh, bounds: Bounds, budget: &mut Budget) -> Result<Option<Rc<dyn ScanCopy>>> {
        let arrays: [(_, &[u8]); 3] = [
            (ScanArray::Positions, bytemuck::cast_slice(mesh.vertices().offsets())),
            (ScanArray::Indices, bytemuck::cast_slice(mesh.indices().unwrap_or_default())),
            (ScanArray::Hidden, mesh.attribute(Semantic::Hidden).map_or(&[], Attribute::bytes)),
        ];
        if self.copy.is_none() {
            let header = ScanHeader {
                origin: mesh.vertices().origin,
                bounds: [bounds.min, bounds.max],
                bytes: arrays.map(|(_, bytes)| bytes.len() as u32),
                all_finite: mesh.vertices().all_finite.into(),
                is_clockwise: mesh.is_clockwise.into(),
            };
            self.copy = MODULE.with(|cell| cell.get().map(|module| module.begin_copy(&header))).transpose()?;
        }
        let Some(copy) = &self.copy else { return Ok(None) };
        for ((array, bytes), sent) in arrays.into_iter().zip(&mut self.sent) {
            let rest = &bytes[*sent..];
            let count = rest.len().min(budget.take(rest.len().div_ceil(BYTES_PER_UNIT)) * BYTES_PER_UNIT);
            copy.append(array, &rest[..count])?;
            *sent += count;
            if count < rest.len() {
                return Ok(None);
            }
        }
        Ok(self.copy.take().map(Rc::from))
    }
}
