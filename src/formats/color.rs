//! Colours as sRGB bytes.

use crate::error::Result;
use crate::memory;

pub type Rgb = [u8; 3];

/// For the vertices that a partly coloured file leaves out.
pub const UNCOLORED: u8 = 200;

pub fn from_linear(linear: f32) -> u8 {
    let encoded = if linear <= 0.003_130_8 { 12.92 * linear } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 };
    (encoded * 255.0 + 0.5) as u8
}

pub fn to_linear(encoded: f32) -> f32 {
    if encoded <= 0.040_45 { encoded / 12.92 } else { ((encoded + 0.055) / 1.055).powf(2.4) }
}

/// Of `#rrggbb` or `#rrggbbaa`.
pub fn from_hex(text: &str) -> Option<[u8; 4]> {
    let digits = text.strip_prefix('#').filter(|digits| matches!(digits.len(), 6 | 8))?;
    let bits = u32::from_str_radix(digits, 16).ok()?;
    Some(if digits.len() == 6 { bits << 8 | 0xff } else { bits }.to_be_bytes())
}

/// OBJ and PLY do not say what full intensity is, so the brightest channel decides between 1, 255 and 65535.
/// NaN stands for no colour.
pub fn from_unknown_range(channels: &[f32], may_be_fractions: bool) -> Result<Vec<u8>> {
    let brightest = channels.iter().fold(0.0, |most, &channel| if channel > most { channel } else { most });
    // The margins allow for colours that were computed and overshoot.
    let scale = match brightest {
        ..2.0 if may_be_fractions => 255.0,
        ..512.0 => 1.0,
        _ => 1.0 / 257.0,
    };
    let mut bytes = memory::filled(UNCOLORED, channels.len())?;
    for (byte, channel) in bytes.iter_mut().zip(channels) {
        if !channel.is_nan() {
            *byte = (channel * scale + 0.5) as u8;
        }
    }
    Ok(bytes)
}
