//! Copies arrays in from JavaScript. wasm-bindgen's own slices would trap where memory is full.

use bytemuck::Pod;
use js_sys::Uint8Array;

use crate::error::Result;
use crate::memory::TryGrow;

/// `bytes` holds a whole number of values.
pub fn append<T: Pod>(values: &mut Vec<T>, bytes: &Uint8Array) -> Result<()> {
    let length = bytes.length() as usize;
    let count = length / size_of::<T>();
    values.make_room(length.div_ceil(size_of::<T>()))?;
    // SAFETY: there is room for `length` more bytes, the copy fills the `count` values that they hold, and any bytes are
    // a valid `T`. Zeroing them first would touch every page twice.
    unsafe {
        bytes.raw_copy_to_ptr(values.as_mut_ptr().add(values.len()).cast());
        values.set_len(values.len() + count);
    }
    Ok(())
}

#[cfg(any(feature = "widget", feature = "scans"))]
pub fn array<T: Pod>(bytes: &Uint8Array) -> Result<Vec<T>> {
    let mut values = Vec::new();
    append(&mut values, bytes)?;
    Ok(values)
}
