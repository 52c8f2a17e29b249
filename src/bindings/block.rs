//! A fixed block of f64s that carries a call's numbers in and its result out, in the order that both sides agree on.
//! It spares each call an allocation, and lets JavaScript build result objects itself, which is far faster.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use wasm_bindgen::prelude::*;

/// `js/block.ts` has the same number.
const LENGTH: usize = 128;

/// Atomic only so that a static can change without `unsafe`; in wasm these are plain loads and stores.
static BLOCK: [AtomicU64; LENGTH] = [const { AtomicU64::new(0) }; LENGTH];

#[wasm_bindgen]
pub fn block_address() -> usize {
    BLOCK.as_ptr() as usize
}

/// Reads the block from its start.
#[derive(Default)]
pub struct Arguments(usize);

impl Arguments {
    #[inline(always)]
    pub fn number(&mut self) -> f64 {
        self.0 += 1;
        f64::from_bits(BLOCK[(self.0 - 1) % LENGTH].load(Relaxed))
    }
}

/// Writes the block from its start.
pub fn reply(numbers: &[f64]) {
    for (slot, number) in BLOCK.iter().zip(numbers) {
        slot.store(number.to_bits(), Relaxed);
    }
}
