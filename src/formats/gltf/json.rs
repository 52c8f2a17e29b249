//! The kinds of member that `schema` is made of. `serde_json` checks the text and splits it.
//!
//! A file is refused only for what is read of it. So a member of the wrong type is no error until it is asked for, and
//! of a repeated key the last counts, as the standard advises. To that end each member is handed its own JSON text.

use std::borrow::Cow;

use serde::de::IgnoredAny;

use crate::error::Result;
use crate::formats::bad_file;
use crate::formats::scalar::whole;
use crate::formats::text::decimal;
use crate::memory::{self, TryGrow};

/// `offset` is where `text` lies in the file.
pub fn parse<'a, T: Member<'a>>(text: &'a str, offset: usize) -> Result<T> {
    serde_json::from_str::<IgnoredAny>(text).map_err(|error| {
        let lines: usize = text.split_inclusive('\n').take(error.line() - 1).map(str::len).sum();
        let problem = if error.is_eof() { "cut off" } else { "not valid" };
        bad_file(format!("byte {}: the glTF's JSON is {problem}", offset + lines + error.column()))
    })?;
    let mut root = T::default();
    root.read(Value(text.trim_ascii())).map(|()| root)
}

pub trait Member<'a>: Default {
    /// Fills an empty one. The syntax is sound and no type is wrong, so only memory can fail.
    fn read(&mut self, value: Value<'a>) -> Result<()>;
}

/// Declares objects as structs, with each field's key. Anything but an object counts as an empty one.
macro_rules! objects {
    ($($name:ident<$a:lifetime> { $($key:literal => $field:ident: $kind:ty,)* })*) => {$(
        #[derive(Default)]
        pub struct $name<$a> {
            $(pub $field: $kind,)*
        }

        impl<$a> $crate::formats::gltf::json::Member<$a> for $name<$a> {
            fn read(&mut self, value: Value<$a>) -> $crate::error::Result<()> {
                let members = Members::of(value)?;
                $(self.$field.read(members.get($key))?;)*
                Ok(())
            }
        }
    )*};
}
pub(super) use objects;

/// A number, a string or a truth value, as it is written. Empty where it is absent.
#[derive(Clone, Copy, Default)]
pub struct Value<'a>(&'a str);

impl<'a> Value<'a> {
    pub fn is_absent(self) -> bool {
        matches!(self.0, "" | "null")
    }

    /// As it is written, whatever its type. Empty where it is absent.
    pub fn json(self) -> &'a str {
        self.0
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
        Ok(Cow::Owned(serde_json::from_str(self.0).unwrap_or_default()))
    }
}

impl<'a> Member<'a> for Value<'a> {
    fn read(&mut self, value: Self) -> Result<()> {
        *self = value;
        Ok(())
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

impl<'a, T: Member<'a>> Member<'a> for Optional<T> {
    fn read(&mut self, value: Value<'a>) -> Result<()> {
        if value.is_absent() {
            return Ok(());
        }
        memory::check_headroom()?;
        self.0.insert(Box::default()).read(value)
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

impl<'a, T: Member<'a>> Member<'a> for List<T> {
    fn read(&mut self, value: Value<'a>) -> Result<()> {
        (self.is_given, self.is_object) = (!value.is_absent(), value.0.starts_with('{'));
        let elements = split(value, '[')?;
        self.items = memory::with_capacity(elements.len())?;
        for (index, &(_, element)) in elements.iter().enumerate() {
            self.items.push(T::default());
            self.items[index].read(element)?;
        }
        Ok(())
    }
}

/// An object whose keys are the file's to choose, in the file's order.
#[derive(Default)]
pub struct Members<'a>(Vec<(&'a str, Value<'a>)>);

impl<'a> Members<'a> {
    pub fn of(value: Value<'a>) -> Result<Self> {
        split(value, '{').map(Self)
    }

    pub fn get(&self, key: &str) -> Value<'a> {
        self.find(|name| name == key)
    }

    /// The last whose key passes the test.
    pub fn find(&self, test: impl Fn(&str) -> bool) -> Value<'a> {
        self.0.iter().rfind(|(name, _)| test(name)).map_or(Value::default(), |&(_, value)| value)
    }
}

impl<'a> Member<'a> for Members<'a> {
    fn read(&mut self, value: Value<'a>) -> Result<()> {
        *self = Self::of(value)?;
        Ok(())
    }
}

/// The members of an object or the elements of an array, if the value begins with this bracket. The values are taken one
/// by one, since serde's visitors would bring 12 KB of tables for wording errors that are never shown.
fn split(value: Value<'_>, bracket: char) -> Result<Vec<(&str, Value<'_>)>> {
    let (mut parts, mut rest) = (Vec::new(), value.0.strip_prefix(bracket).unwrap_or_default());
    let mut next = || {
        let mut values = serde_json::Deserializer::from_str(rest).into_iter::<IgnoredAny>();
        values.next()?.ok()?;
        let (value, after) = rest.split_at_checked(values.byte_offset())?;
        // A comma, a colon or the closing bracket follows.
        rest = after.trim_ascii_start().get(1..)?;
        Some(Value(value.trim_ascii_start()))
    };
    while let Some(first) = next() {
        parts.try_push(if bracket == '[' { ("", first) } else { (first.keyword(), next().unwrap_or_default()) })?;
    }
    Ok(parts)
}
