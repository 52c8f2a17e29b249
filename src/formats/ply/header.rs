//! The text at the start of a PLY file, which lays out the rest.

use crate::error::Result;
use crate::formats::scalar::Scalar;
use crate::formats::text::{Cursor, decimal};
use crate::memory::TryGrow;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Encoding {
    Text,
    LittleEndian,
    BigEndian,
}

pub struct Property<'a> {
    pub name: &'a [u8],
    pub scalar: Scalar,
    /// The type of the length, if this is a list.
    pub length: Option<Scalar>,
}

pub struct Element<'a> {
    pub name: &'a [u8],
    pub count: u64,
    pub properties: Vec<Property<'a>>,
}

pub struct Header<'a> {
    pub encoding: Encoding,
    pub elements: Vec<Element<'a>>,
    /// The paths of its `TextureFile` comments.
    pub textures: Vec<&'a [u8]>,
}

impl Element<'_> {
    /// The indices of the single values that have these names, if it has them all.
    pub fn find_all<const N: usize>(&self, names: [&[&str]; N]) -> Option<[usize; N]> {
        let found = names.map(|names| self.find(names, false));
        (!found.contains(&None)).then(|| found.map(Option::unwrap_or_default))
    }

    pub fn find_color(&self) -> Option<[usize; 3]> {
        self.find_all([&["red", "diffuse_red", "r"], &["green", "diffuse_green", "g"], &["blue", "diffuse_blue", "b"]])
    }

    pub fn is_float(&self, property: usize) -> bool {
        matches!(self.properties[property].scalar, Scalar::F16 | Scalar::F32 | Scalar::F64)
    }

    pub fn is(&self, name: &str) -> bool {
        equals(self.name, name)
    }

    /// The index of the first list, or the first single value, that has one of these names.
    pub fn find(&self, names: &[&str], is_list: bool) -> Option<usize> {
        self.properties.iter().position(|property| {
            property.length.is_some() == is_list && names.iter().any(|name| equals(property.name, name))
        })
    }
}

/// The bytes that these properties take in a binary file, unless one is a list.
pub fn fixed_size(properties: &[Property]) -> Option<usize> {
    properties.iter().try_fold(0, |size, property| property.length.is_none().then(|| size + property.scalar.size()))
}

/// Leaves the cursor on the first byte of the data.
pub fn read<'a>(cursor: &mut Cursor<'a>) -> Result<Header<'a>> {
    if !equals(cursor.clone().word(), "ply") {
        return Err(cursor.expected("\"ply\""));
    }
    cursor.word();
    cursor.rest_of_line();
    let ends_lines_with_cr = cursor.peek() == b'\r' && decimal::byte_at(cursor.bytes, cursor.at + 1) != b'\n';
    let (mut encoding, mut textures) = (None, Vec::new());
    let mut elements = Vec::<Element>::new();
    loop {
        // Any other line is a comment: some writers leave out the keyword.
        let keyword = cursor.word();
        if keyword.is_empty() {
            return Err(cursor.expected("\"end_header\""));
        } else if equals(keyword, "format") {
            encoding = Some(self::encoding(cursor)?);
        } else if equals(keyword, "element") {
            let name = cursor.word_on_line();
            elements.try_push(Element { name, count: count(cursor)?, properties: Vec::new() })?;
        } else if equals(keyword, "property") {
            let element = elements.last_mut().ok_or_else(|| cursor.error("a property comes before any element"))?;
            element.properties.try_push(property(cursor, encoding == Some(Encoding::Text))?)?;
        } else if equals(keyword, "comment") && equals(cursor.word_on_line(), "TextureFile") {
            textures.try_push(cursor.rest_of_line().trim_ascii())?;
        } else if equals(keyword, "end_header") {
            break;
        } else if !keyword.is_ascii() && (keyword.starts_with(b"element") || keyword.starts_with(b"property")) {
            return Err(cursor.error("expected an ordinary blank after the keyword"));
        }
        cursor.rest_of_line();
    }
    let encoding = encoding.ok_or_else(|| cursor.error("the PLY header has no \"format\" line"))?;
    // Exactly one line ending follows, as binary data may begin with bytes that look like another.
    cursor.rest_of_line();
    cursor.at += match cursor.bytes[cursor.at..] {
        [] => 0,
        [b'\r', b'\n', ..] if !ends_lines_with_cr => 2,
        _ => 1,
    };
    Ok(Header { encoding, elements, textures })
}

fn count(cursor: &mut Cursor) -> Result<u64> {
    let digits = cursor.clone().word_on_line();
    let mut count = 0;
    if digits.is_empty() || decimal::append_digits(digits, 0, &mut count) < digits.len() {
        return Err(cursor.expected("the element's count"));
    }
    Ok(if digits.iter().skip_while(|&&digit| digit == b'0').count() > 19 { u64::MAX } else { count })
}

fn property<'a>(cursor: &mut Cursor<'a>, is_text: bool) -> Result<Property<'a>> {
    let mut length = None;
    if equals(cursor.clone().word_on_line(), "list") {
        cursor.word();
        length = Some(scalar(cursor, is_text)?);
    }
    let scalar = scalar(cursor, is_text)?;
    Ok(Property { name: cursor.word_on_line(), scalar, length })
}

fn scalar(cursor: &mut Cursor, is_text: bool) -> Result<Scalar> {
    const TYPES: [(&str, Scalar); 11] = [
        ("char int8", Scalar::I8),
        ("uchar uint8 bool", Scalar::U8),
        ("short int16", Scalar::I16),
        ("ushort uint16", Scalar::U16),
        ("int int32", Scalar::I32),
        ("uint uint32", Scalar::U32),
        ("longlong int64", Scalar::I64),
        ("ulonglong uint64", Scalar::U64),
        ("half float16", Scalar::F16),
        ("float float32", Scalar::F32),
        ("double float64", Scalar::F64),
    ];
    let before = cursor.clone();
    let word = cursor.word_on_line();
    // The size of a C `long` depends on the writer's platform, which only a text can ignore.
    if is_text && (equals(word, "long") || equals(word, "ulong")) {
        return Ok(Scalar::I64);
    }
    let known = TYPES.iter().find(|(names, _)| names.split(' ').any(|name| equals(word, name)));
    known.map(|&(_, scalar)| scalar).ok_or_else(|| before.expected("a PLY number type"))
}

fn encoding(cursor: &mut Cursor) -> Result<Encoding> {
    let before = cursor.clone();
    match cursor.word_on_line().to_ascii_lowercase().as_slice() {
        b"ascii" => Ok(Encoding::Text),
        b"binary_little_endian" => Ok(Encoding::LittleEndian),
        b"binary_big_endian" => Ok(Encoding::BigEndian),
        _ => Err(before.expected("a PLY format")),
    }
}

fn equals(word: &[u8], name: &str) -> bool {
    word.eq_ignore_ascii_case(name.as_bytes())
}
