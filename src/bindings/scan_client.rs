//! The core's side of the module that has `segment` and `path`.

use bytemuck::{bytes_of, cast_slice};
use js_sys::Uint32Array;
use wasm_bindgen::prelude::*;

use super::records::whole_numbers;
use crate::error::{Error, Result};
use crate::memory;
use crate::scene::{self, ScanCopy, ScanModule, ScanSearch};
use crate::segment::{ScanArray, ScanHeader, ScanQuestion};
use crate::work::Budget;

type Caught<T> = std::result::Result<T, Thrown>;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "{ copy(header: Uint8Array): object }")]
    pub type Module;
    #[wasm_bindgen(method, catch)]
    fn copy(this: &Module, header: &[u8]) -> Caught<Remote>;

    /// A `MeshCopy` or a `Search` of `scans.rs`.
    type Remote;
    #[wasm_bindgen(method, catch)]
    fn append(this: &Remote, array: u8, bytes: &[u8]) -> Caught<()>;
    #[wasm_bindgen(method, catch)]
    fn part(this: &Remote, include: &[u8], exclude: &[u8], hidden: &[u8]) -> Caught<Remote>;
    #[wasm_bindgen(method, catch)]
    fn path(this: &Remote, question: &[u8], hidden: &[u8]) -> Caught<Remote>;
    #[wasm_bindgen(method, catch)]
    fn step(this: &Remote, budget: usize) -> Caught<usize>;
    #[wasm_bindgen(method)]
    fn answer(this: &Remote) -> Option<Uint32Array>;
    #[wasm_bindgen(method)]
    fn free(this: &Remote);

    type Thrown;
    #[wasm_bindgen(method, getter)]
    fn code(this: &Thrown) -> JsValue;
}

/// The module's one error is that its memory is full. Anything else is a trap, and goes on as one.
fn failure(thrown: Thrown) -> Error {
    if thrown.code().is_undefined() { wasm_bindgen::throw_val(thrown.into()) } else { memory::out_of_memory() }
}

#[wasm_bindgen]
pub fn set_scan_module(module: Module) {
    scene::set_scan_module(Box::new(module));
}

struct Owned(Remote);

impl Drop for Owned {
    fn drop(&mut self) {
        self.0.free();
    }
}

impl ScanModule for Module {
    fn begin_copy(&self, header: &ScanHeader) -> Result<Box<dyn ScanCopy>> {
        Ok(Box::new(Owned(self.copy(bytes_of(header)).map_err(failure)?)))
    }
}

impl ScanCopy for Owned {
    fn append(&self, array: ScanArray, bytes: &[u8]) -> Result<()> {
        self.0.append(array as u8, bytes).map_err(failure)
    }

    fn ask(&self, question: &ScanQuestion, hidden: &[u8]) -> Result<Box<dyn ScanSearch>> {
        Ok(Box::new(Owned(
            match *question {
                ScanQuestion::Part { include, exclude } => {
                    self.0.part(cast_slice(include), cast_slice(exclude), hidden)
                }
                ScanQuestion::Path(question) => self.0.path(bytes_of(question), hidden),
            }
            .map_err(failure)?,
        )))
    }
}

impl ScanSearch for Owned {
    fn step(&mut self, budget: &mut Budget) -> Result<Option<Vec<u32>>> {
        loop {
            let slice = budget.next_slice();
            let left = self.0.step(slice).map_err(failure)?;
            budget.take(slice - left);
            // It leaves some only when it is done.
            if left > 0 || budget.is_spent() || self.0.answer().is_some() {
                return self.0.answer().map(|words| whole_numbers(&words)).transpose();
            }
        }
    }
}
