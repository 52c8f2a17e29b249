//! The file's name and build, in a custom section that the scripts read before they run anything of it.

const fn build() -> &'static [u8] {
    match option_env!("RAYPICK_BUILD") {
        Some(build) => build.as_bytes(),
        None => b"unpackaged",
    }
}

#[used]
#[unsafe(link_section = "raypick-build")]
static SECTION: [u8; build().len()] = *build().first_chunk().unwrap();
