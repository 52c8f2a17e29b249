//! The kinds of member that `schema` is made of. `serde_json` splits the text, and serde fills the structs.
//!
//! A file is refused only for what is read of it. So a member of the wrong type is no error until it is asked for, and
//! of a repeated key the last counts, as the standard advises. To that end each member is handed its own JSON text.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::fmt;

use serde::de::value::{self, BorrowedStrDeserializer, MapDeserializer};
use serde::de::{self, Deserialize, Deserializer, IntoDeserializer, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use crate::error::Result;
use crate::formats::bad_file;
use crate::formats::scalar::whole;
use crate::formats::text::decimal;
use crate::memory::{self, TryGrow};

/// `offset` is where `text` lies in the file.
pub fn parse<'a, T: Deserialize<'a>>(text: &'a str, offset: usize) -> Result<T> {
    let whole = serde_json::from_str::<&RawValue>(text).map_err(|error| {
        let lines: usize = text.split_inclusive('\n').take(error.line() - 1).map(str::len).sum();
        let problem = if error.is_eof() { "cut off" } else { "not valid" };
        bad_file(format!("byte {}: the glTF's JSON is {problem}", offset + lines + error.column()))
    })?;
    // The syntax is sound and no type is wrong, which leaves one way to fail.
    Object::deserialize(Source(whole.get()).into_deserializer()).map(|root| root.0).map_err(|_| memory::out_of_memory())
}

/// A number, a string or a truth value, as it is written. Empty where it is absent.
#[derive(Clone, Copy, Default, serde::Deserialize)]
#[serde(transparent)]
pub struct Value<'a>(&'a str);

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
        memory::check_room_for(self.0.len().saturating_mul(3))?;
        let text = serde_json::Deserializer::from_str(self.0).deserialize_bytes(Lossy);
        Ok(Cow::Owned(text.unwrap_or_default()))
    }
}

/// An object as a struct. Anything else counts as an empty one.
#[derive(Default)]
pub struct Object<T>(pub T);

impl<T> std::ops::Deref for Object<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<'a, T: Deserialize<'a>> Deserialize<'a> for Object<T> {
    fn deserialize<D: Deserializer<'a>>(source: D) -> std::result::Result<Self, D::Error> {
        let members = Members::deserialize(source)?.last_of_each_key();
        T::deserialize(MapDeserializer::new(members.into_iter())).map(Self).map_err(de::Error::custom)
    }
}

/// An object whose presence matters.
pub struct Optional<T>(pub Option<Box<T>>);

impl<T> Default for Optional<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T> Optional<T> {
    pub fn get(&self) -> Option<&T> {
        self.0.as_deref()
    }
}

impl<'a, T: Deserialize<'a>> Deserialize<'a> for Optional<T> {
    fn deserialize<D: Deserializer<'a>>(source: D) -> std::result::Result<Self, D::Error> {
        let value = Value::deserialize(source)?;
        if value.is_absent() {
            return Ok(Self(None));
        }
        memory::check_headroom().map_err(|_| de::Error::custom(""))?;
        let object = Object::deserialize(Source(value.0).into_deserializer()).map_err(de::Error::custom)?;
        Ok(Self(Some(Box::new(object.0))))
    }
}

/// An array. Anything else counts as an empty one.
pub struct List<T> {
    pub items: Vec<T>,
    pub is_given: bool,
    pub is_object: bool,
}

impl<T> Default for List<T> {
    fn default() -> Self {
        Self { items: Vec::new(), is_given: false, is_object: false }
    }
}

impl<T> std::ops::Deref for List<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.items
    }
}

impl<'a, T: Deserialize<'a>> Deserialize<'a> for List<T> {
    fn deserialize<D: Deserializer<'a>>(source: D) -> std::result::Result<Self, D::Error> {
        let value = Value::deserialize(source)?;
        let elements = split(value, '[').map_err(de::Error::custom)?;
        let mut items = memory::with_capacity(elements.len()).map_err(|_| de::Error::custom(""))?;
        for (_, element) in elements {
            items.push(T::deserialize(element.into_deserializer()).map_err(de::Error::custom)?);
        }
        Ok(Self { items, is_given: !value.is_absent(), is_object: value.0.starts_with('{') })
    }
}

/// An object whose keys are the file's to choose, in the file's order.
#[derive(Default)]
pub struct Members<'a>(Vec<(&'a str, Source<'a>)>);

impl<'a> Members<'a> {
    pub fn get(&self, key: &str) -> Value<'a> {
        self.find(|name| name == key)
    }

    /// The last whose key passes the test.
    pub fn find(&self, test: impl Fn(&str) -> bool) -> Value<'a> {
        self.0.iter().rfind(|(name, _)| test(name)).map_or(Value::default(), |(_, source)| Value(source.0))
    }

    fn last_of_each_key(mut self) -> Vec<(&'a str, Source<'a>)> {
        self.0.sort_unstable_by_key(|&(key, source)| (key, Reverse(source.0.as_ptr())));
        self.0.dedup_by_key(|member| member.0);
        self.0
    }
}

impl<'de: 'a, 'a> Deserialize<'de> for Members<'a> {
    fn deserialize<D: Deserializer<'de>>(source: D) -> std::result::Result<Self, D::Error> {
        split(Value::deserialize(source)?, '{').map(Self).map_err(de::Error::custom)
    }
}

/// One value's JSON text.
#[derive(Clone, Copy)]
struct Source<'a>(&'a str);

impl<'a> IntoDeserializer<'a> for Source<'a> {
    type Deserializer = BorrowedStrDeserializer<'a, value::Error>;

    fn into_deserializer(self) -> Self::Deserializer {
        BorrowedStrDeserializer::new(self.0)
    }
}

/// The members of an object or the elements of an array, if the value begins with this bracket.
fn split(value: Value<'_>, bracket: char) -> serde_json::Result<Vec<(&str, Source<'_>)>> {
    let mut json = serde_json::Deserializer::from_str(value.0);
    match bracket {
        _ if !value.0.starts_with(bracket) => Ok(Vec::new()),
        '[' => json.deserialize_seq(Split),
        _ => json.deserialize_map(Split),
    }
}

struct Split;

impl<'a> Visitor<'a> for Split {
    type Value = Vec<(&'a str, Source<'a>)>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an array or an object")
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut array: A) -> std::result::Result<Self::Value, A::Error> {
        let mut elements = Vec::new();
        while let Some(element) = array.next_element::<&RawValue>()? {
            elements.try_push(("", Source(element.get()))).map_err(|_| de::Error::custom(""))?;
        }
        Ok(elements)
    }

    fn visit_map<A: MapAccess<'a>>(self, mut object: A) -> std::result::Result<Self::Value, A::Error> {
        let mut members = Vec::new();
        while let Some((key, value)) = object.next_entry::<&RawValue, &RawValue>()? {
            members.try_push((Value(key.get()).keyword(), Source(value.get()))).map_err(|_| de::Error::custom(""))?;
        }
        Ok(members)
    }
}

/// A string in which half a surrogate pair is no error.
struct Lossy;

impl Visitor<'_> for Lossy {
    type Value = String;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a string")
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> std::result::Result<String, E> {
        Ok(String::from_utf8_lossy(bytes).into_owned())
    }
}
