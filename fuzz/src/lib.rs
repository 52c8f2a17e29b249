//! Any bytes must give an error or a sound model, without a panic, a long wait or a huge allocation.

#[path = "../../tests/formats/promises.rs"]
mod promises;

use raypick::formats::{self, Format};

pub fn check(bytes: &[u8], hint: Format) {
    let needs = formats::needs(bytes, Some(hint));
    // The input stands in for each file that it refers to.
    let uris = needs.iter().flat_map(|needs| &needs.uris);
    let files: Vec<_> = uris.map(|uri| (uri.clone(), bytes.to_vec())).collect();
    if let Ok(model) = formats::read(bytes, Some(hint), &files, &mut |_| {}) {
        assert!(needs.is_ok());
        promises::assert_kept(&model);
    }
}
