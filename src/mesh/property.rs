//! A named column of numbers that a file has beside its geometry, kept in the file's own type.

use bytemuck::{CheckedBitPattern, NoUninit};

/// As JavaScript's typed arrays have them. The scripts know these by their numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, NoUninit, CheckedBitPattern)]
#[repr(u8)]
pub enum NumberType {
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    F32,
    F64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Property {
    pub name: String,
    /// Otherwise it goes by vertex.
    pub is_per_triangle: bool,
    pub number_type: NumberType,
    /// Little-endian.
    pub bytes: Vec<u8>,
}
