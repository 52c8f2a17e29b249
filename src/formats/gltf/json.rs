//! JSON as glTF needs it read. A file is refused only for what is used of it, so a leaf keeps its text until it is asked
//! for, and an object or array of another type is empty. Of a repeated key the last counts, as the standard advises.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::de::value::{MapDeserializer, SeqDeserializer};
use serde::de::{Error as _, IntoDeserializer, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use crate::error::Result;
use crate::formats::bad_file;
use crate::formats::scalar::whole;
use crate::formats::text::decimal;
use crate::memory;

/// `offset` is where `text` lies in the file.
pub fn parse<'a, T: Deserialize<'a>>(text: &'a str, offset: usize) -> Result<T> {
    let root: &RawValue = serde_json::from_str(text).map_err(|error| {
        let lines: usize = text.split_inclusive('\n').take(error.line() - 1).map(str::len).sum();
        let problem = if error.is_eof() { "cut off" } else { "not valid" };
        bad_file(format!("byte {}: the glTF's JSON is {problem}", offset + lines + error.column()))
    })?;
    // The syntax is sound and no type is wrong, so only memory can fail.
    T::deserialize(leaf(root)).map_err(|_| memory::out_of_memory())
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

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("a string")
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> std::result::Result<String, E> {
        let mark = |invalid: &[u8]| if invalid == [0xed] { "\u{fffd}" } else { "" };
        Ok(bytes.utf8_chunks().flat_map(|chunk| [chunk.valid(), mark(chunk.invalid())]).collect())
    }
}

/// An object whose keys are the file's to choose.
#[derive(Default, Deserialize)]
#[serde(transparent)]
pub struct Members<'a>(#[serde(borrow)] pub BTreeMap<String, Value<'a>>);

impl<'a> Members<'a> {
    pub fn get(&self, key: &str) -> Value<'a> {
        self.0.get(key).copied().unwrap_or_default()
    }
}

/// serde cannot report full memory, so this looks ahead. No member of the schema takes more than these bytes.
fn check_room_for(members: usize) -> serde_json::Result<()> {
    memory::check_room_for(members.saturating_mul(512)).map_err(|error| serde_json::Error::custom(&error.message))
}

fn leaf(raw: &RawValue) -> Value<'_> {
    Value(raw.get())
}

fn entry((key, raw): (String, &RawValue)) -> (String, Value<'_>) {
    (key, leaf(raw))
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
        let elements: Vec<&RawValue> = serde_json::from_str(self.0).unwrap_or_default();
        check_room_for(elements.len())?;
        visitor.visit_seq(SeqDeserializer::new(elements.into_iter().map(leaf)))
    }

    fn deserialize_map<V: Visitor<'a>>(self, visitor: V) -> serde_json::Result<V::Value> {
        let members: BTreeMap<String, &RawValue> = serde_json::from_str(self.0).unwrap_or_default();
        check_room_for(members.len())?;
        visitor.visit_map(MapDeserializer::new(members.into_iter().map(entry)))
    }

    fn deserialize_struct<V: Visitor<'a>>(self, _: &str, _: &[&str], visitor: V) -> serde_json::Result<V::Value> {
        self.deserialize_map(visitor)
    }

    serde::forward_to_deserialize_any! {
        <V: Visitor<'a>>
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf unit unit_struct newtype_struct tuple
        tuple_struct enum identifier ignored_any
    }
}

impl<'a> IntoDeserializer<'a, serde_json::Error> for Value<'a> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}
