//! The number types of binary files.

/// How many records a binary reader converts in one call.
pub const BLOCK_RECORDS: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scalar {
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F16,
    F32,
    F64,
}

impl Scalar {
    #[inline]
    pub fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 | Self::F16 => 2,
            Self::I32 | Self::U32 | Self::F32 => 4,
            Self::I64 | Self::U64 | Self::F64 => 8,
        }
    }

    /// The number at the start of `bytes`, which the caller has checked to be long enough.
    pub fn read(self, bytes: &[u8], big_endian: bool) -> f64 {
        macro_rules! read {
            ($type:ty) => {
                (if big_endian { <$type>::from_be_bytes(first(bytes)) } else { <$type>::from_le_bytes(first(bytes)) })
                    as f64
            };
        }
        match self {
            Self::I8 => read!(i8),
            Self::U8 => read!(u8),
            Self::I16 => read!(i16),
            Self::U16 => read!(u16),
            Self::I32 => read!(i32),
            Self::U32 => read!(u32),
            Self::I64 => read!(i64),
            Self::U64 => read!(u64),
            Self::F16 => half(read!(u16) as u16),
            Self::F32 => read!(f32),
            Self::F64 => read!(f64),
        }
    }
}

/// An IEEE 754 binary16.
fn half(bits: u16) -> f64 {
    let fraction = f64::from(bits & 0x3ff);
    let steps = match (bits >> 10) & 0x1f {
        0 => fraction,
        31 if fraction == 0.0 => f64::INFINITY,
        31 => f64::NAN,
        exponent => (1024.0 + fraction) * f64::from(1 << (exponent - 1)),
    };
    steps / f64::from(if bits >> 15 == 0 { 1 << 24 } else { -1 << 24 })
}

/// The first `N` bytes, or zeros if there are fewer.
#[inline]
pub fn first<const N: usize>(bytes: &[u8]) -> [u8; N] {
    match bytes.first_chunk() {
        Some(chunk) => *chunk,
        None => [0; N],
    }
}

pub fn u16_at(bytes: &[u8], at: usize) -> u16 {
    u16::from_le_bytes(first(&bytes[at..]))
}

pub fn u32_at(bytes: &[u8], at: usize) -> u32 {
    u32::from_le_bytes(first(&bytes[at..]))
}

/// Three consecutive little-endian f32s, bit for bit.
#[inline]
pub fn point_at(bytes: &[u8], at: usize) -> [f32; 3] {
    let bytes = &bytes[at..at + 12];
    [f32::from_bits(u32_at(bytes, 0)), f32::from_bits(u32_at(bytes, 4)), f32::from_bits(u32_at(bytes, 8))]
}

/// `None` unless the value is a whole number that a u32 holds.
#[inline]
pub fn whole(value: f64) -> Option<u32> {
    let narrowed = value as u32;
    (f64::from(narrowed) == value).then_some(narrowed)
}
