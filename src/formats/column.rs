//! Gathers a property, value by value.

use super::scalar::Scalar;
use crate::error::Result;
use crate::memory::{self, TryGrow};
use crate::mesh::{NumberType, Property};

/// Of one element of a file.
pub const MAX_PROPERTIES: usize = 256;

pub struct Column {
    name: String,
    /// The declared type, until a value comes that it cannot hold.
    scalar: Scalar,
    bytes: Vec<u8>,
}

impl Column {
    pub fn new(name: String, declared: Scalar, count: usize) -> Result<Self> {
        let scalar = match declared {
            Scalar::F16 => Scalar::F32,
            Scalar::I64 | Scalar::U64 => Scalar::F64,
            held => held,
        };
        Ok(Self { name, scalar, bytes: memory::with_capacity(count.saturating_mul(scalar.size()))? })
    }

    /// For `push_untyped`.
    pub fn untyped(count: usize) -> Result<Self> {
        Self::new(String::new(), Scalar::U8, count)
    }

    pub fn values(&self) -> impl Iterator<Item = f64> {
        self.bytes.chunks(self.scalar.size()).map(|bytes| self.scalar.read(bytes, false))
    }

    /// For a file that declares no types: the column has the narrowest that holds its values.
    pub fn push_untyped(&mut self, value: f64) -> Result<()> {
        if !holds(self.scalar, value) {
            let mut choices = [Scalar::U16, Scalar::I16, Scalar::I32, Scalar::F32].into_iter();
            let fits = |&scalar: &Scalar| holds(scalar, value) && self.values().all(|old| holds(scalar, old));
            self.convert(choices.find(fits).unwrap_or(Scalar::F64))?;
        }
        self.push(value)
    }

    #[cold]
    fn convert(&mut self, scalar: Scalar) -> Result<()> {
        let room = self.bytes.capacity() / self.scalar.size();
        let mut wide = Self::new(std::mem::take(&mut self.name), scalar, room)?;
        self.values().try_for_each(|old| wide.push(old))?;
        *self = wide;
        Ok(())
    }

    pub fn count(&self) -> usize {
        self.bytes.len() / self.scalar.size()
    }

    pub fn push(&mut self, value: f64) -> Result<()> {
        let bytes = match self.scalar {
            Scalar::F64 => value.to_bits(),
            Scalar::F32 => (value as f32).to_bits().into(),
            _ => value as i64 as u64,
        }
        .to_le_bytes();
        if !matches!(self.scalar, Scalar::F32 | Scalar::F64) && self.scalar.read(&bytes, false) != value {
            self.convert(Scalar::F64)?;
            return self.push(value);
        }
        // A copy of a length that is not constant would be a call.
        match self.scalar.size() {
            1 => self.bytes.try_push(bytes[0]),
            2 => self.bytes.try_extend(&bytes[..2]),
            4 => self.bytes.try_extend(&bytes[..4]),
            _ => self.bytes.try_extend(&bytes),
        }
    }

    /// Takes the value at an offset in each little-endian record.
    #[inline(never)]
    pub fn append(&mut self, records: &[u8], stride: usize, offset: usize, scalar: Scalar) -> Result<()> {
        records.chunks_exact(stride).try_for_each(|record| self.push(scalar.read(&record[offset..], false)))
    }

    pub fn finish(self, is_per_triangle: bool) -> Property {
        let number_type = match self.scalar {
            Scalar::I8 => NumberType::I8,
            Scalar::U8 => NumberType::U8,
            Scalar::I16 => NumberType::I16,
            Scalar::U16 => NumberType::U16,
            Scalar::I32 => NumberType::I32,
            Scalar::U32 => NumberType::U32,
            Scalar::F32 => NumberType::F32,
            _ => NumberType::F64,
        };
        Property { name: self.name, is_per_triangle, number_type, bytes: self.bytes }
    }
}

/// An f32 holds a number below 16 to six decimals.
fn holds(scalar: Scalar, value: f64) -> bool {
    match scalar {
        Scalar::U8 => f64::from(value as u8) == value,
        Scalar::U16 => f64::from(value as u16) == value,
        Scalar::I16 => f64::from(value as i16) == value,
        Scalar::I32 => f64::from(value as i32) == value,
        Scalar::F32 => f64::from(value as f32) == value || value.is_nan() || (1e-30..16.0).contains(&value.abs()),
        _ => true,
    }
}
