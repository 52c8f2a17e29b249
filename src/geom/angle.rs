//! Sine and cosine for angles of a few turns. The standard ones add 4 KB to the download, most of it for huge angles.

use std::f64::consts::TAU;

/// Within 1e-15 for angles up to a full turn.
#[inline(never)]
pub fn sin_cos(radians: f64) -> (f64, f64) {
    let angle = radians - (radians / TAU).round_ties_even() * TAU;
    // Taylor series, summed from the smallest term. At half a turn the first term left out is below 1e-19.
    let (mut sin, mut cos) = (1.0, 1.0);
    for term in (1..=16).rev() {
        let even = f64::from(2 * term);
        sin = 1.0 - sin * angle * angle / (even * (even + 1.0));
        cos = 1.0 - cos * angle * angle / (even * (even - 1.0));
    }
    (sin * angle, cos)
}
