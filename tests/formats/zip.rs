//! Writes a ZIP archive, without the library that reads them.

/// Splits `bytes` at zero bytes into the parts of a 3MF.
pub fn three_mf(bytes: &[u8]) -> Vec<u8> {
    const NAMES: [&str; 4] = ["3D/3dmodel.model", "3D/other.model", "Metadata/model_settings.config", "_rels/.rels"];
    stored(&NAMES.into_iter().zip(bytes.split(|&byte| byte == 0)).collect::<Vec<_>>())
}

pub fn stored(parts: &[(&str, &[u8])]) -> Vec<u8> {
    let (mut archive, mut directory) = (Vec::new(), Vec::new());
    for (name, content) in parts {
        let [offset, size] = [archive.len(), content.len()].map(|number| (number as u32).to_le_bytes());
        let name_length = (name.len() as u32).to_le_bytes();
        let header = [&[20, 0, 0, 0, 0, 0, 0, 0, 0, 0][..], &crc(content).to_le_bytes(), &size, &size, &name_length];
        let (header, name) = (header.concat(), name.as_bytes());
        archive.extend([&b"PK\x03\x04"[..], &header, name, content].concat());
        directory.extend([&b"PK\x01\x02\x14\0"[..], &header, &[0; 10], &offset, name].concat());
    }
    let count = (parts.len() as u16).to_le_bytes();
    let [size, offset] = [directory.len(), archive.len()].map(|number| (number as u32).to_le_bytes());
    [&archive[..], &directory, b"PK\x05\x06\0\0\0\0", &count, &count, &size, &offset, &[0; 2]].concat()
}

fn crc(bytes: &[u8]) -> u32 {
    let shift = |crc: u32, _| (crc >> 1) ^ if crc & 1 == 1 { 0xedb8_8320 } else { 0 };
    !bytes.iter().fold(!0, |crc, &byte| (0..8).fold(crc ^ u32::from(byte), shift))
}
