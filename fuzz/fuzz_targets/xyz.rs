#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| raypick_fuzz::check(bytes, raypick::formats::Format::Xyz));
