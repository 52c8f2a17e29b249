//! What the API does not show of a 3MF. `tests/node/three-mf.test.mjs` has its numbering and its refusals.

use fastrand::Rng;
use raypick::formats;
use raypick::mesh::Domain;

use crate::support::*;
use crate::zip;

/// The root part, another model part and a slicer's settings, with a zero byte between them.
const PARTS: &[u8] = include_bytes!("../../fuzz/seeds/three_mf/parts");
const DEFLATED: &[u8] = include_bytes!("../../fuzz/seeds/three_mf/deflated.3mf");

#[test]
fn a_mesh_is_stored_once_with_its_colours_in_their_smallest_form() {
    let model = read(zip::three_mf(PARTS));
    let placed: Vec<_> =
        model.placements.iter().map(|it| (it.mesh, it.name.as_str(), it.color, it.materials)).collect();
    let plain = (0, "Plain", Some([255, 128, 0]), Some(0));
    assert_eq!(placed, [plain, (1, "Striped", None, None), (2, "Shaded", None, None), plain]);
    let domains: Vec<_> = model.meshes.iter().map(|mesh| mesh.attributes.first().map(|it| it.domain)).collect();
    assert_eq!(domains, [None, Some(Domain::Triangle), Some(Domain::Corner)]);
    assert_eq!(colors(&model.meshes[1]), Some(vec![0, 0, 255, 255, 128, 0]));
    assert_eq!(colors(&model.meshes[2]), Some(vec![1, 2, 3, 4, 5, 6, 1, 2, 3]));
    assert_eq!(read(DEFLATED), model);
}

#[test]
fn only_a_3mf_needs_its_reader() {
    assert_eq!(formats::needs(DEFLATED, Default::default()).unwrap().module, formats::Module::ThreeMf);
    assert!(formats::needs(&zip::stored(&[("notes.xml", b"<a/>")]), Default::default()).is_err());
}

#[test]
fn no_cut_file_is_read() {
    assert!((0..DEFLATED.len()).all(|end| try_read(&DEFLATED[..end]).is_err()));
}

#[test]
fn a_changed_file_is_read_or_refused() {
    let (mut rng, mut loaded) = (Rng::with_seed(1), 0);
    for _ in 0..2000 {
        let [parts, archive] = [PARTS, DEFLATED].map(|bytes| {
            let mut bytes = bytes.to_vec();
            for _ in 0..rng.usize(1..3) {
                let (from, to) = (rng.usize(..bytes.len()), rng.usize(..bytes.len()));
                bytes[to] = if bytes[to].is_ascii_digit() { rng.u8(b'0'..=b'9') } else { bytes[from] };
            }
            bytes
        });
        loaded += usize::from(try_read(zip::three_mf(&parts)).is_ok()) + usize::from(try_read(archive).is_ok());
    }
    assert!((200..3800).contains(&loaded), "{loaded}");
}
