//! Decimal numbers to f64.
//!
//! It reads in place, takes decimal commas, and is faster than `str::parse`, which needs the word found and checked
//! first. It rounds the first 19 digits using about 100 bits, so it agrees with `str::parse` on whatever a program
//! prints from an f32 or a normal f64, and is otherwise off by at most the last bit.

use crate::formats::scalar::first;

pub struct Decimal {
    pub value: f64,
    /// The position after the last digit.
    pub end: usize,
    /// The point or comma before the fraction, or zero.
    pub mark: u8,
}

/// The powers of ten that an f64 holds exactly.
const POWERS: [f64; 23] = [
    1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20,
    1e21, 1e22,
];
const DIGITS_IN_U64: usize = 19;

pub fn byte_at(bytes: &[u8], at: usize) -> u8 {
    if at < bytes.len() { bytes[at] } else { 0 }
}

/// Reads the number that starts at `at`, with a decimal point or a decimal comma.
#[inline]
pub fn parse(bytes: &[u8], mut at: usize) -> Option<Decimal> {
    let sign = byte_at(bytes, at);
    at += usize::from((sign == b'-') | (sign == b'+'));
    let start = at;
    let mut mantissa = 0;
    at = append_digits(bytes, at, &mut mantissa);
    let mut digits = at - start;
    let mut exponent = 0;
    let mut mark = byte_at(bytes, at);
    if mark == b'.' || (mark == b',' && byte_at(bytes, at + 1).is_ascii_digit()) {
        let fraction = at + 1;
        at = append_digit_quads(bytes, fraction, &mut mantissa);
        at = append_digits(bytes, at, &mut mantissa);
        digits += at - fraction;
        exponent = -((at - fraction) as i64);
    } else {
        mark = 0;
    }
    if digits == 0 {
        return None;
    }
    if digits > DIGITS_IN_U64 {
        let dropped;
        (mantissa, dropped) = leading_digits(&bytes[start..at]);
        exponent += dropped;
    }
    if byte_at(bytes, at) | 0x20 == b'e' {
        let sign = byte_at(bytes, at + 1);
        let start = at + 1 + usize::from((sign == b'-') | (sign == b'+'));
        let mut power = 0;
        at = append_digits(bytes, start, &mut power);
        if !(1..=18).contains(&(at - start)) {
            return None;
        }
        exponent += if sign == b'-' { -(power as i64) } else { power as i64 };
    }
    // With both factors exact, one operation rounds correctly (Clinger 1990).
    let magnitude = match exponent {
        -22..=0 if mantissa < 1 << 53 => mantissa as i64 as f64 / POWERS[-exponent as usize],
        1..=22 if mantissa < 1 << 53 => mantissa as i64 as f64 * POWERS[exponent as usize],
        _ => scale(mantissa, exponent),
    };
    let value = f64::from_bits(magnitude.to_bits() | u64::from(sign == b'-') << 63);
    Some(Decimal { value, end: at, mark })
}

/// Returns the position after the digits. `value` wraps if there are too many.
#[inline]
pub fn append_digits(bytes: &[u8], mut at: usize, value: &mut u64) -> usize {
    while at < bytes.len() {
        let digit = u32::from(bytes[at]).wrapping_sub(u32::from(b'0'));
        if digit > 9 {
            break;
        }
        *value = value.wrapping_mul(10).wrapping_add(digit.into());
        at += 1;
    }
    at
}

#[inline]
fn append_digit_quads(bytes: &[u8], mut at: usize, value: &mut u64) -> usize {
    loop {
        let digits = u32::from_le_bytes(first(bytes.split_at(at).1)) ^ 0x3030_3030;
        if (digits | digits.wrapping_add(0x7676_7676)) & 0x8080_8080 != 0 {
            return at;
        }
        let pairs = (digits * 10 + (digits >> 8)) & 0x00ff_00ff;
        *value = value.wrapping_mul(10_000).wrapping_add(((pairs & 0xff) * 100 + (pairs >> 16)).into());
        at += 4;
    }
}

/// The first significant digits, and how many follow them.
#[inline(never)]
fn leading_digits(text: &[u8]) -> (u64, i64) {
    let (mut mantissa, mut dropped) = (0, 0);
    for digit in text.iter().filter(|byte| byte.is_ascii_digit()) {
        if mantissa < 10u64.pow(DIGITS_IN_U64 as u32 - 1) {
            mantissa = mantissa * 10 + u64::from(digit - b'0');
        } else {
            dropped += 1;
        }
    }
    (mantissa, dropped)
}

/// `mantissa` times ten to the `exponent`, carried as a sum of two f64s (Dekker 1971).
#[inline(never)]
fn scale(mantissa: u64, exponent: i64) -> f64 {
    // Working away from the ends of the range keeps the low half from underflowing and the high one from overflowing.
    const SHIFT: f64 = f64::from_bits((1023 + 300) << 52);
    let shift = if exponent < 0 { SHIFT } else { 1.0 / SHIFT };
    let rounded = mantissa as f64;
    let (mut high, mut low) = (rounded * shift, mantissa.wrapping_sub(rounded as u64) as i64 as f64 * shift);
    let mut remaining = exponent.unsigned_abs().min(350) as usize;
    while remaining > 0 {
        let step = remaining.min(POWERS.len() - 1);
        let power = POWERS[step];
        if exponent < 0 {
            let quotient = high / power;
            let (product, error) = exact_product(quotient, power);
            (high, low) = (quotient, (high - product - error + low) / power);
        } else {
            let (product, error) = exact_product(high, power);
            (high, low) = (product, low * power + error);
        }
        remaining -= step;
    }
    (high + low) / shift
}

/// The rounded product and what the rounding lost.
#[inline]
fn exact_product(a: f64, b: f64) -> (f64, f64) {
    let ((a_high, a_low), (b_high, b_low)) = (halves(a), halves(b));
    let product = a * b;
    (product, a_high * b_high - product + a_high * b_low + a_low * b_high + a_low * b_low)
}

#[inline]
fn halves(value: f64) -> (f64, f64) {
    let spread = value * 134_217_729.0;
    let high = spread - (spread - value);
    (high, value - high)
}
