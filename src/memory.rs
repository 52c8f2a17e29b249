//! Fallible allocation. Whatever grows with the input goes through here, so that full memory is an error, not a trap.

use bytemuck::Zeroable;

use crate::error::{Code, Error, Result};

#[cfg(target_arch = "wasm32")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

/// Room left for the small allocations that cannot fail gracefully: messages, results, bookkeeping.
const HEADROOM_BYTES: usize = 1 << 20;

#[cold]
#[inline(never)]
pub fn out_of_memory() -> Error {
    Error::new(Code::TooLarge, "there is not enough WebAssembly memory for this; remove objects or use a smaller model")
}

/// Fails when memory is so full that a small allocation could be the next to fail.
pub fn check_headroom() -> Result<()> {
    check_room_for(0)
}

/// For an allocation that a library is about to make, and that cannot fail gracefully.
pub fn check_room_for(bytes: usize) -> Result<()> {
    let mut probe = Vec::<u8>::new();
    let reserved = probe.try_reserve_exact(bytes.saturating_add(HEADROOM_BYTES));
    // Otherwise the optimiser removes the unused allocation and assumes that it succeeded.
    std::hint::black_box(&mut probe);
    reserved.map_err(|_| out_of_memory())
}

#[inline(never)]
pub fn with_capacity<T>(capacity: usize) -> Result<Vec<T>> {
    let mut values = Vec::new();
    values.try_reserve_exact(capacity).map_err(|_| out_of_memory())?;
    Ok(values)
}

pub fn filled<T: Clone>(value: T, len: usize) -> Result<Vec<T>> {
    let mut values = with_capacity(len)?;
    values.resize(len, value);
    Ok(values)
}

pub fn refill<T: Clone>(values: &mut Vec<T>, value: T, len: usize) -> Result<()> {
    values.clear();
    values.make_room(len)?;
    values.resize(len, value);
    Ok(())
}

pub fn zeroed<T: Zeroable>(len: usize) -> Result<Vec<T>> {
    bytemuck::allocation::try_zeroed_vec(len).map_err(|()| out_of_memory())
}

pub fn copied<T: Copy>(source: &[T]) -> Result<Vec<T>> {
    let mut values = with_capacity(source.len())?;
    values.extend_from_slice(source);
    Ok(values)
}

/// `Vec`'s growing methods, with an error in place of an abort.
pub trait TryGrow<T> {
    fn make_room(&mut self, additional: usize) -> Result<()>;
    fn try_push(&mut self, value: T) -> Result<()>;
    fn try_extend(&mut self, values: &[T]) -> Result<()>
    where
        T: Copy;
}

impl<T> TryGrow<T> for Vec<T> {
    #[inline]
    fn make_room(&mut self, additional: usize) -> Result<()> {
        if self.capacity() - self.len() >= additional { Ok(()) } else { grow(self, additional) }
    }

    #[inline]
    fn try_push(&mut self, value: T) -> Result<()> {
        // As a loop, it shows the compiler that `push` need not check and grow again.
        while self.len() == self.capacity() {
            grow(self, 1)?;
        }
        self.push(value);
        Ok(())
    }

    fn try_extend(&mut self, values: &[T]) -> Result<()>
    where
        T: Copy,
    {
        self.make_room(values.len())?;
        self.extend_from_slice(values);
        Ok(())
    }
}

/// Doubles where it can; near the end of memory an eighth more may still fit.
#[cold]
#[inline(never)]
fn grow<T>(values: &mut Vec<T>, additional: usize) -> Result<()> {
    let mut wishes = [values.len().max(4), values.len() / 8].into_iter();
    if wishes.any(|wish| values.try_reserve_exact(wish.max(additional)).is_ok()) {
        Ok(())
    } else {
        Err(out_of_memory())
    }
}

pub fn string(text: &str) -> Result<String> {
    let mut string = String::new();
    string.try_reserve_exact(text.len()).map_err(|_| out_of_memory())?;
    string.push_str(text);
    Ok(string)
}

pub fn collected<T>(items: impl ExactSizeIterator<Item = T>) -> Result<Vec<T>> {
    let mut values = with_capacity(items.len())?;
    values.extend(items);
    Ok(values)
}
