//! What a JavaScript engine has already, and Rust's own versions of which would add kilobytes to the download.

#[cfg(target_arch = "wasm32")]
pub fn sin_cos(radians: f64) -> (f64, f64) {
    (js_sys::Math::sin(radians), js_sys::Math::cos(radians))
}

#[cfg(not(target_arch = "wasm32"))]
pub fn sin_cos(radians: f64) -> (f64, f64) {
    radians.sin_cos()
}

/// The text of a JSON string.
#[cfg(all(feature = "readers", target_arch = "wasm32"))]
pub fn unescape(quoted: &str) -> Option<String> {
    js_sys::JSON::parse(quoted).ok()?.as_string()
}

#[cfg(all(feature = "readers", not(target_arch = "wasm32")))]
pub fn unescape(quoted: &str) -> Option<String> {
    serde_json::from_str(quoted).ok()
}
