//! JSON as glTF needs it read. A file is refused only for what is used of it, so a leaf keeps its text until it is asked
//! for, and an object or array of another type is empty. Of a repeated key the last counts, as the standard advises.

use std::borrow::Cow;
use std::fmt;

use serde::de::value::SeqDeserializer;
use serde::de::{Error as _, IgnoredAny, IntoDeserializer, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use crate::error::Result;
use crate::formats::bad_file;
use crate::formats::scalar::whole;
use crate::formats::text::decimal;
use crate::memory::{self, TryGrow};

/// `offset` is where `text` lies in the file.
pub fn parse<'a, T: Deserialize<'a>>(text: &'a str, offset: usize) -> Result<T> {
    // Splitting the root checks the syntax of all that is in it.
    let root = Value(text.trim_ascii_start());
    let checked = if root.0.starts_with('{') { Ok(IgnoredAny) } else { serde_json::from_str(root.0) };
    checked.and_then(|_| T::deserialize(root)).map_err(|error| {
        // No type is wrong, so that leaves only one error of this kind.
        if error.is_data() {
            return memory::out_of_memory();
        }
        let lines: usize = root.0.split_inclusive('\n').take(error.line() - 1).map(str::len).sum();
        let at = offset + text.len() - root.0.len() + lines + error.column();
        bad_file(format!("byte {at}: the glTF's JSON is {}", if error.is_eof() { "cut off" } else { "not valid" }))
    })
}

/// Any value, as it is written. Empty where it is absent.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(transparent)]
pub struct Value<'a>(pub &'a str);

impl<'a> Value<'a> {
    pub fn is_absent(self) -> bool {
        matches!(self.0, "" | "null")
    }

    pub fn boolean(self) -> Option<bool> {
        self.0.parse().ok()
    }

    pub fn number(self) -> Option<f64> {
        Some(decimal::parse(self.0.as_bytes(), 0)?.value)
    }

    /// Some writers print a whole number as 3.0.
    pub fn integer(self) -> Option<usize> {
        Some(whole(self.number()?)? as usize)
    }

    /// Empty for anything but a string. Enough for the words that glTF defines, which are written without escapes.
    pub fn keyword(self) -> &'a str {
        self.0.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or_default()
    }

    /// Empty for anything but a string.
    pub fn text(self) -> Result<Cow<'a, str>> {
        if !self.keyword().contains('\\') {
            return Ok(Cow::Borrowed(self.keyword()));
        }
        memory::check_room_for(self.0.len().saturating_mul(4))?;
        Ok(serde_json::Deserializer::from_str(self.0).deserialize_bytes(LossyText).unwrap_or_default().into())
    }
}

/// Half a surrogate pair becomes U+FFFD, where `String` would refuse the whole text.
struct LossyText;

impl Visitor<'_> for LossyText {
    type Value = String;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a string")
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> std::result::Result<String, E> {
        let mark = |invalid: &[u8]| if invalid == [0xed] { "\u{fffd}" } else { "" };
        Ok(bytes.utf8_chunks().flat_map(|chunk| [chunk.valid(), mark(chunk.invalid())]).collect())
    }
}

/// An object whose keys are the file's to choose, in the file's order.
#[derive(Default)]
pub struct Members<'a>(pub Vec<(&'a str, Value<'a>)>);

impl<'a> Members<'a> {
    pub fn get(&self, key: &str) -> Value<'a> {
        self.0.iter().rfind(|(name, _)| *name == key).map_or(Value::default(), |&(_, value)| value)
    }

    fn of(value: Value<'a>) -> serde_json::Result<Self> {
        if !value.0.starts_with('{') {
            return Ok(Self::default());
        }
        let mut json = serde_json::Deserializer::from_str(value.0);
        json.deserialize_map(Self::default()).and_then(|members| json.end().map(|()| members))
    }
}

impl<'de: 'a, 'a> Deserialize<'de> for Members<'a> {
    fn deserialize<D: Deserializer<'de>>(json: D) -> std::result::Result<Self, D::Error> {
        Self::of(Value::deserialize(json)?).map_err(D::Error::custom)
    }
}

impl<'a> Visitor<'a> for Members<'a> {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(mut self, mut map: A) -> std::result::Result<Self, A::Error> {
        while let Some((key, value)) = map.next_entry()? {
            self.0.try_push((leaf(key).keyword(), leaf(value))).map_err(|error| A::Error::custom(&error.message))?;
        }
        Ok(self)
    }
}

fn leaf(raw: &RawValue) -> Value<'_> {
    Value(raw.get())
}

/// serde cannot report full memory, so this looks ahead. No struct of the schema has 256 bytes, and a `Vec` doubles.
fn elements(value: Value<'_>) -> serde_json::Result<Vec<&RawValue>> {
    if !value.0.starts_with('[') {
        return Ok(Vec::new());
    }
    let elements: Vec<_> = serde_json::from_str(value.0)?;
    let room = memory::check_room_for(elements.len().saturating_mul(512));
    room.map(|()| elements).map_err(|error| serde_json::Error::custom(&error.message))
}

impl<'a> Deserializer<'a> for Value<'a> {
    type Error = serde_json::Error;

    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> serde_json::Result<V::Value> {
        visitor.visit_borrowed_str(self.0)
    }

    fn deserialize_option<V: Visitor<'a>>(self, visitor: V) -> serde_json::Result<V::Value> {
        if self.is_absent() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_seq<V: Visitor<'a>>(self, visitor: V) -> serde_json::Result<V::Value> {
        visitor.visit_seq(SeqDeserializer::new(elements(self)?.into_iter().map(leaf)))
    }

    fn deserialize_struct<V: Visitor<'a>>(self, _: &str, keys: &[&str], visitor: V) -> serde_json::Result<V::Value> {
        visitor.visit_seq(SeqDeserializer::new(fields(&Members::of(self)?, keys)))
    }

    serde::forward_to_deserialize_any! {
        <V: Visitor<'a>>
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf unit unit_struct newtype_struct tuple
        tuple_struct map enum identifier ignored_any
    }
}

/// A struct's values in the order of its keys, each once.
fn fields<'a>(members: &Members<'a>, keys: &[&str]) -> impl Iterator<Item = Value<'a>> {
    keys.iter().map(|key| members.get(key))
}

impl<'a> IntoDeserializer<'a, serde_json::Error> for Value<'a> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}
