//! In wasm the engine's own sine and cosine serve, since Rust's would add 4 KB to the download.

#[cfg(target_arch = "wasm32")]
pub fn sin_cos(radians: f64) -> (f64, f64) {
    (js_sys::Math::sin(radians), js_sys::Math::cos(radians))
}

#[cfg(not(target_arch = "wasm32"))]
pub fn sin_cos(radians: f64) -> (f64, f64) {
    radians.sin_cos()
}
