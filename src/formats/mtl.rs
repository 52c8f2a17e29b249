//! A Wavefront material library: colours, opacity and their maps. Every other statement is passed over.

use super::text::{self, Cursor, decimal};
use super::{MAX_NAME_BYTES, images};
use crate::error::Result;
use crate::memory;

/// Longer than any option of a map.
const MAX_OPTION_BYTES: usize = 16;

/// Colours are sRGB, from 0 to 1.
#[derive(Clone, Default)]
pub struct Definition {
    pub diffuse: Option<[f32; 3]>,
    pub emissive: Option<[f32; 3]>,
    dissolve: Option<f32>,
    transparency: Option<f32>,
    pub diffuse_map: Option<Map>,
    pub emissive_map: Option<Map>,
    pub opacity_map: Option<Map>,
}

#[derive(Clone)]
pub struct Map {
    pub uri: String,
    pub scale: [f32; 2],
    pub offset: [f32; 2],
    pub clamp: bool,
}

impl Definition {
    /// MeshLab writes `Tr 1` for what is opaque.
    pub fn opacity(&self) -> f32 {
        self.dissolve.or(self.transparency.filter(|&share| share < 1.0).map(|share| 1.0 - share)).unwrap_or(1.0)
    }
}

/// With one blank between its words, however an OBJ and its library space them. Names in a legacy encoding are
/// escaped, since as U+FFFD two of one length would become one material.
pub fn material_name(phrase: &[u8]) -> Result<String> {
    let words = phrase.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()).take(MAX_NAME_BYTES);
    let name = words.map(|word| &word[..word.len().min(2 * MAX_NAME_BYTES)]).collect::<Vec<_>>().join(&b' ');
    if str::from_utf8(phrase).is_ok() {
        text::name(&name)
    } else {
        text::name(name.escape_ascii().to_string().as_bytes())
    }
}

/// Fills in the `definitions` of the materials that `number_of` wants, and returns what is wrong with the library.
pub fn read(
    text: &[u8],
    uri: &str,
    number_of: &mut dyn FnMut(String) -> Option<u32>,
    definitions: &mut [Option<Definition>],
) -> Result<Option<String>> {
    let (mut cursor, mut current, mut has_material, mut fault) = (Cursor::new(text), None, false, None);
    loop {
        let keyword = cursor.word();
        // Files that were joined together have a byte order mark at each seam.
        let keyword = keyword.strip_prefix(b"\xef\xbb\xbf").filter(|rest| !rest.is_empty()).unwrap_or(keyword);
        if keyword.is_empty() {
            return Ok(if has_material {
                fault
            } else {
                Some("has no materials; it is damaged, or is not one".into())
            });
        } else if keyword.eq_ignore_ascii_case(b"newmtl") {
            let name = material_name(cursor.phrase())?;
            (current, has_material) = (if name.is_empty() { None } else { number_of(name) }, true);
            if let Some(number) = current {
                memory::check_headroom()?;
                definitions[number as usize] = Some(Definition::default());
            }
        } else if let Some(definition) = current.and_then(|number| definitions[number as usize].as_mut())
            && !statement(keyword, &mut cursor, uri, definition)
            && fault.is_none()
        {
            fault = Some(["is damaged: ", &cursor.error("a value is missing or malformed").message].concat());
        }
        cursor.rest_of_line();
    }
}

/// False if it is malformed.
fn statement(keyword: &[u8], cursor: &mut Cursor, uri: &str, definition: &mut Definition) -> bool {
    let is = |name: &str| keyword.eq_ignore_ascii_case(name.as_bytes());
    if is("Kd") || is("Ke") {
        let target = if is("Kd") { &mut definition.diffuse } else { &mut definition.emissive };
        let first = cursor.clone().word_on_line();
        *target = color(cursor, is("Kd"));
        target.is_some() || matches!(first, b"spectral" | b"xyz")
    } else if is("d") || is("Tr") {
        if cursor.clone().word_on_line() == b"-halo" {
            cursor.word();
        }
        let target = if is("d") { &mut definition.dissolve } else { &mut definition.transparency };
        *target = number(cursor).map(|share| share.clamp(0.0, 1.0));
        target.is_some()
    } else {
        let target = match () {
            () if is("map_Kd") => &mut definition.diffuse_map,
            () if is("map_Ke") => &mut definition.emissive_map,
            () if is("map_d") => &mut definition.opacity_map,
            () => return true,
        };
        *target = map(cursor, uri);
        true
    }
}

/// Takes the line's next word only if all of it is a number, since a file's name may begin with digits.
fn number(cursor: &mut Cursor) -> Option<f32> {
    let word = cursor.clone().word_on_line();
    decimal::parse(word, 0).filter(|number| matches!(word.get(number.end), None | Some(b'#')))?;
    cursor.optional_number()
}

/// One number is a grey.
fn color(cursor: &mut Cursor, may_be_bytes: bool) -> Option<[f32; 3]> {
    let red = number(cursor)?;
    let channels = match number(cursor) {
        Some(green) => [red, green, number(cursor)?],
        None if matches!(cursor.word_on_line(), [] | [b'#', ..]) => [red; 3],
        None => return None,
    };
    // A light may be brighter than 1, but a surface cannot.
    let full = if may_be_bytes && channels.iter().any(|&channel| channel >= 2.0) { 255.0 } else { 1.0 };
    Some(channels.map(|channel| (channel / full).clamp(0.0, 1.0)))
}

/// Options, and then a path, which may have blanks. Some exporters leave the path out.
fn map(cursor: &mut Cursor, beside: &str) -> Option<Map> {
    let mut map = Map { uri: String::new(), scale: [1.0; 2], offset: [0.0; 2], clamp: false };
    loop {
        let before = cursor.at;
        let word = cursor.word_on_line();
        match &word[..word.len().min(MAX_OPTION_BYTES)].to_ascii_lowercase()[..] {
            b"-s" => map.scale = pair(cursor, 3, 1.0),
            b"-o" => map.offset = pair(cursor, 3, 0.0),
            b"-t" => _ = pair(cursor, 3, 0.0),
            b"-mm" => _ = pair(cursor, 2, 0.0),
            b"-clamp" => map.clamp = cursor.word_on_line().eq_ignore_ascii_case(b"on"),
            b"-blendu" | b"-blendv" | b"-bm" | b"-boost" | b"-cc" | b"-colorspace" | b"-imfchan" | b"-texres"
            | b"-type" => _ = cursor.word_on_line(),
            _ => {
                cursor.at = before;
                map.uri = images::reference(cursor.phrase(), beside);
                return (!matches!(map.uri.as_bytes(), [] | [.., b'/' | b'.'])).then_some(map);
            }
        }
    }
}

/// The first two of up to `most` numbers.
fn pair(cursor: &mut Cursor, most: usize, default: f32) -> [f32; 2] {
    let mut numbers = [default; 3];
    for target in &mut numbers[..most] {
        *target = number(cursor).unwrap_or(default);
    }
    [numbers[0], numbers[1]]
}
