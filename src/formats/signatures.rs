//! The first bytes of formats that are not read, so that a refusal can name them.

/// A `?` stands for any byte.
const SIGNATURES: &[(&[u8], &str)] = &[
    (b"PK\x03\x04", "a ZIP archive that holds no 3MF model"),
    (b"\x1f\x8b\x08", "compressed with gzip"),
    (b"\x28\xb5\x2f\xfd", "compressed with Zstandard"),
    (b"7z\xbc\xaf", "a 7-Zip archive"),
    (b"Rar!\x1a", "a RAR archive"),
    (b"ISO-10303-21", "STEP or IFC"),
    (b"Kaydara FBX", "FBX"),
    (b"; FBX", "FBX"),
    (b"DRACO\x01", "Draco outside a glTF"),
    (b"DRACO\x02", "Draco outside a glTF"),
    (b"BLENDER-v", "a Blender project"),
    (b"PXR-USDC", "USD"),
    (b"#usda", "USD"),
    (b"#VRML", "VRML"),
    (b"# vtk", "VTK"),
    (b"OFF\n", "OFF"),
    (b"OFF\r", "OFF"),
    (b"3D Geometry File", "Rhino 3DM"),
    (b"b3dm", "a 3D Tiles tile"),
    // The main chunk and its length, then the version chunk or the editor's.
    (b"MM????\x02\0", "3DS"),
    (b"MM????==", "3DS"),
    (b"AC10??\0", "DWG"),
    // It is read, but must not pass for a binary STL.
    (b"LASF", "a LAS or LAZ point cloud"),
    (b"ASTM-E57", "an E57 point cloud"),
    (b"# .PCD", "a PCD point cloud"),
    (b"\x89PNG", "a PNG image"),
    (b"\xff\xd8\xff", "a JPEG image"),
    (b"GIF8?a", "a GIF image"),
    (b"RIFF????WEBP", "a WebP image"),
    (b"II*\0", "a TIFF image"),
    (b"MM\0*", "a TIFF image"),
    (b"\xabKTX", "a KTX texture"),
    (b"%PDF-", "a PDF document"),
];

/// What the file is, in words that follow "the file is".
pub fn other_format(start: &[u8]) -> Option<&'static str> {
    let matches = |signature: &[u8]| {
        signature.len() <= start.len() && signature.iter().zip(start).all(|(&own, &byte)| own == byte || own == b'?')
    };
    SIGNATURES.iter().find(|(signature, _)| matches(signature)).map(|&(_, name)| name)
}
