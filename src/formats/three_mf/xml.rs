//! Walks a part's elements, and reads their attributes. `quick-xml` checks the text and splits it.

use std::borrow::Cow;

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, escape};

use crate::error::{Code, Error, Result};
use crate::formats::text::{self, decimal};
use crate::formats::{bad_file, color, limits};
use crate::memory;

/// Of elements. The specifications need six.
const MAX_DEPTH: usize = 256;

pub struct Part<'a> {
    pub name: &'a str,
    pub bytes: Cow<'a, [u8]>,
}

/// Gets an element and the scope that it is in. Returns its children's scope, or None to pass them over.
pub type Visit<'v, Scope> = &'v mut dyn FnMut(Scope, &Element) -> Result<Option<Scope>>;

impl Part<'_> {
    /// A fault in the file is given the part's name and the line.
    pub fn walk<Scope: Copy>(&self, top: Scope, visit: Visit<Scope>) -> Result<()> {
        let decoded = text::decode(&self.bytes)?;
        let text = text::string(&decoded)?;
        let (mut reader, mut scopes) = (Reader::from_str(&text), vec![Some(top)]);
        // Some writers do not escape their titles.
        reader.config_mut().allow_dangling_amp = true;
        loop {
            match step(&mut reader, &mut scopes, visit) {
                Ok(true) => {}
                Ok(false) => return Ok(()),
                Err(error) if error.code == Code::BadFile => {
                    let before = text.bytes().take(reader.buffer_position() as usize);
                    let line = before.filter(|&byte| byte == b'\n').count() + 1;
                    return Err(bad_file(format!("{}, line {line}: {}", self.name, error.message)));
                }
                Err(error) => return Err(error),
            }
        }
    }
}

/// Returns whether there is more.
#[inline(never)]
fn step<Scope: Copy>(reader: &mut Reader<&[u8]>, scopes: &mut Vec<Option<Scope>>, visit: Visit<Scope>) -> Result<bool> {
    let (tag, has_children) = match reader.read_event().map_err(|_| not_valid())? {
        Event::Start(tag) => (tag, true),
        Event::Empty(tag) => (tag, false),
        Event::End(_) => return Ok(scopes.pop().is_some()),
        Event::Eof if scopes.len() > 1 => return Err(bad_file("the XML is cut off")),
        Event::Eof => return Ok(false),
        _ => return Ok(true),
    };
    let element = Element { tag, following: reader.get_ref(), position: reader.buffer_position() as usize };
    let inner = scopes.last().copied().flatten().map_or(Ok(None), |scope| visit(scope, &element))?;
    if has_children {
        limits::check(scopes.len() as u64, MAX_DEPTH, "levels of XML elements")?;
        scopes.push(inner);
    }
    Ok(true)
}

pub struct Element<'a> {
    tag: BytesStart<'a>,
    following: &'a [u8],
    /// In the part's text.
    pub position: usize,
}

impl Element<'_> {
    /// The prefix, which may be empty, and the local name.
    pub fn name(&self) -> (&str, &str) {
        let name = self.tag.name().into_inner();
        name.bytes().position(|byte| byte == b':').map_or(("", name), |colon| (&name[..colon], &name[colon + 1..]))
    }

    /// What stands between its tag and the next, as it is written.
    pub fn text(&self) -> &[u8] {
        self.following.split(|&byte| byte == b'<').next().unwrap_or_default().trim_ascii()
    }

    /// A key that begins with a colon stands for that name with any prefix.
    pub fn attributes<'k, const N: usize>(&'k self, keys: [&'k str; N]) -> Result<[Value<'k>; N]> {
        let mut values = keys.map(|key| Value { key, source: None });
        self.fill(&mut values).map(|()| values)
    }

    fn fill<'k>(&'k self, values: &mut [Value<'k>]) -> Result<()> {
        for attribute in self.tag.attributes().with_checks(false) {
            let attribute = attribute.map_err(|_| not_valid())?;
            let name = attribute.key.into_inner();
            let is_wanted = |key: &str| name == key || key.starts_with(':') && name.ends_with(key);
            if let Some(value) = values.iter_mut().find(|value| is_wanted(value.key))
                && let Cow::Borrowed(source) = attribute.value
            {
                value.source = Some(source);
            }
        }
        Ok(())
    }
}

/// An attribute, which may be absent.
#[derive(Clone, Copy)]
pub struct Value<'a> {
    key: &'a str,
    source: Option<&'a str>,
}

impl<'a> Value<'a> {
    pub fn is_given(self) -> bool {
        self.source.is_some_and(|source| !source.is_empty())
    }

    /// Empty where it is absent. One with a stray ampersand stays as it is written.
    pub fn text(self) -> Result<Cow<'a, str>> {
        let source = self.source.unwrap_or_default();
        if source.contains('&') {
            memory::check_room_for(source.len())?;
        }
        Ok(escape::unescape(source).unwrap_or(Cow::Borrowed(source)))
    }

    pub fn name(self) -> Result<String> {
        text::name(self.text()?.as_bytes())
    }

    pub fn words(self) -> impl Iterator<Item = Self> {
        self.source.unwrap_or_default().split_ascii_whitespace().map(move |word| Self { source: Some(word), ..self })
    }

    pub fn number(self) -> Result<f64> {
        let bytes = self.trimmed();
        let number = decimal::parse(bytes, 0).filter(|number| number.end == bytes.len());
        number.map(|number| number.value).ok_or_else(|| self.wrong("a number"))
    }

    pub fn index(self) -> Result<u32> {
        let (bytes, mut value) = (self.trimmed(), 0);
        let digits = bytes.strip_prefix(b"+").unwrap_or(bytes);
        let is_whole = (1..19).contains(&digits.len()) && decimal::append_digits(digits, 0, &mut value) == digits.len();
        u32::try_from(value).ok().filter(|_| is_whole).ok_or_else(|| self.wrong("an index"))
    }

    /// For what is worth no refusal.
    pub fn index_if_any(self) -> Option<u32> {
        self.source.and_then(|_| self.index().ok())
    }

    pub fn color(self) -> Option<[u8; 4]> {
        color::from_hex(self.source?.trim_ascii())
    }

    #[cold]
    pub fn wrong(self, expected: &str) -> Error {
        let key = self.key;
        bad_file(match self.source {
            Some(source) => format!("{key}={} is not {expected}", quoted(source)),
            None => format!("the attribute {key} is missing"),
        })
    }

    pub fn trimmed(self) -> &'a [u8] {
        self.source.unwrap_or_default().as_bytes().trim_ascii()
    }
}

/// Shortened, for a message.
pub fn quoted(text: &str) -> String {
    format!("\"{}\"", text::name(text.as_bytes()).unwrap_or_default())
}

fn not_valid() -> Error {
    bad_file("the XML is not valid")
}
