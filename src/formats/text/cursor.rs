//! Walks text by words and lines. Lines end in LF, CR or both, and are counted only when an error needs it.

use super::decimal::{self, byte_at};
use crate::error::{Error, Result};
use crate::formats::bad_file;
use crate::formats::scalar::first;

const EACH_BYTE: u64 = 0x0101_0101_0101_0101;

#[derive(Clone)]
pub struct Cursor<'a> {
    pub bytes: &'a [u8],
    /// Never past the end.
    pub at: usize,
    /// The point or comma that this file's numbers use, or zero before the first.
    decimal_mark: u8,
}

impl<'a> Cursor<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, at: 0, decimal_mark: 0 }
    }

    /// Zero at the end.
    pub fn peek(&self) -> u8 {
        byte_at(self.bytes, self.at)
    }

    pub fn at_end(&self) -> bool {
        self.at >= self.bytes.len()
    }

    /// Skips blanks, line ends and control characters.
    #[inline]
    pub fn skip_space(&mut self) {
        let (bytes, mut at) = (self.bytes, self.at);
        while at < bytes.len() && bytes[at] <= b' ' {
            at += 1;
        }
        self.at = at;
    }

    /// Skips blanks, and tells whether nothing else is left on the line.
    #[inline]
    pub fn at_line_end(&mut self) -> bool {
        loop {
            match self.peek() {
                b'!'.. => return false,
                b' ' => self.at += 1,
                b'\n' | b'\r' => return true,
                _ if self.at_end() => return true,
                _ => self.at += 1,
            }
        }
    }

    /// Stops at the first byte below `limit`, looking at eight at a time.
    #[inline]
    fn skip_until_below(&mut self, limit: u8) {
        let (bytes, mut at) = (self.bytes, self.at);
        while let Some(chunk) = bytes.split_at(at).1.first_chunk() {
            let eight = u64::from_le_bytes(*chunk);
            let below = eight.wrapping_sub(EACH_BYTE * u64::from(limit)) & !eight & (EACH_BYTE * 0x80);
            if below != 0 {
                self.at = at + below.trailing_zeros() as usize / 8;
                return;
            }
            at += 8;
        }
        while byte_at(bytes, at) >= limit {
            at += 1;
        }
        self.at = at;
    }

    pub fn skip_word(&mut self) {
        self.skip_until_below(b'!');
    }

    /// The next word, on whatever line; empty at the end.
    #[inline(never)]
    pub fn word(&mut self) -> &'a [u8] {
        self.skip_space();
        let start = self.at;
        self.skip_word();
        &self.bytes[start..self.at]
    }

    /// Empty at the end of the line.
    pub fn word_on_line(&mut self) -> &'a [u8] {
        if self.at_line_end() { &[] } else { self.word() }
    }

    /// Stops before the line's ending.
    pub fn rest_of_line(&mut self) -> &'a [u8] {
        let start = self.at;
        loop {
            self.skip_until_below(b'\r' + 1);
            if self.at_end() || matches!(self.peek(), b'\n' | b'\r') {
                return &self.bytes[start..self.at];
            }
            self.at += 1;
        }
    }

    /// Takes the next word if it is `keyword` in any letter case. `keyword` is up to eight small letters.
    #[inline]
    pub fn keyword<const N: usize>(&mut self, keyword: &[u8; N]) -> bool {
        self.skip_space();
        let rest = self.bytes.split_at(self.at).1;
        let mut letters = [0; 8];
        letters[..N].copy_from_slice(keyword);
        let eight = match rest.first_chunk() {
            Some(eight) => u64::from_le_bytes(*eight),
            None => padded(rest),
        };
        let lowered = (eight | (EACH_BYTE * 0x20)) & (u64::MAX >> (64 - 8 * N));
        let found = lowered == u64::from_le_bytes(letters) && byte_at(rest, N) <= b' ';
        if found {
            self.at += N;
        }
        found
    }

    /// The next word as a number. `None` leaves the cursor on the word, for `not_a_number`.
    #[inline]
    fn number(&mut self) -> Option<f64> {
        self.skip_space();
        match decimal::parse(self.bytes, self.at) {
            Some(number) if byte_at(self.bytes, number.end) <= b' ' && self.allows_mark(number.mark) => {
                self.at = number.end;
                Some(number.value)
            }
            _ => self.unusual_number(),
        }
    }

    /// Beside decimal points, a comma may as well separate thousands or values.
    fn allows_mark(&self, mark: u8) -> bool {
        mark == self.decimal_mark || mark == 0
    }

    /// The first with a fraction, one that touches a comment or a continuation, or one that is not finite.
    #[cold]
    #[inline(never)]
    fn unusual_number(&mut self) -> Option<f64> {
        let mut after = self.clone();
        let word = after.word();
        let unsigned = if let [b'-' | b'+', rest @ ..] = word { rest } else { word };
        // Microsoft's C library writes 1.#INF, 1.#IND and 1.#QNAN.
        let name = if let [b'1', b'.' | b',', b'#', rest @ ..] = unsigned { rest } else { unsigned };
        let value = match &first(name).map(|letter| letter | 0x20) {
            b"inf" if word[0] == b'-' => f64::NEG_INFINITY,
            b"inf" => f64::INFINITY,
            b"nan" | b"ind" | b"qna" | b"sna" => f64::NAN,
            _ => {
                let number = decimal::parse(self.bytes, self.at)?;
                if self.decimal_mark == 0 {
                    self.decimal_mark = number.mark;
                }
                if !self.allows_mark(number.mark) || !matches!(byte_at(self.bytes, number.end), 0..=b' ' | b'#' | b'\\')
                {
                    return None;
                }
                after.at = number.end;
                number.value
            }
        };
        self.at = after.at;
        Some(value)
    }

    /// Takes the next word, and gives the number that it begins with. For values that a model can do without.
    #[inline(never)]
    pub fn optional_number(&mut self) -> Option<f32> {
        Some(self.optional_double()? as f32).filter(|value| value.is_finite())
    }

    #[inline]
    pub fn optional_double(&mut self) -> Option<f64> {
        self.skip_space();
        let number = decimal::parse(self.bytes, self.at);
        self.at = number.as_ref().map_or(self.at, |number| number.end);
        if self.peek() > b' ' {
            self.skip_word();
        }
        Some(number?.value)
    }

    /// The rest of the line, without blanks at its ends or a comment. A # starts one only as a word of its own.
    pub fn phrase(&mut self) -> &'a [u8] {
        self.at_line_end();
        let (start, mut end) = (self.at, self.at);
        while !matches!(self.word_on_line(), [] | [b'#']) {
            end = self.at;
        }
        self.rest_of_line();
        &self.bytes[start..end]
    }

    #[inline(never)]
    pub fn required_number(&mut self) -> Result<f64> {
        match self.number() {
            Some(value) => Ok(value),
            None => Err(self.not_a_number()),
        }
    }

    #[cold]
    pub fn not_a_number(&self) -> Error {
        if self.decimal_mark == b',' || self.clone().word().contains(&b',') {
            self.expected("numbers between blanks, all with decimal points or all with decimal commas")
        } else {
            self.expected("a number")
        }
    }

    /// An error that quotes the word under the cursor.
    #[cold]
    pub fn expected(&self, what: &str) -> Error {
        let mut after = self.clone();
        let word = after.word_on_line();
        let found = super::name(&word[..word.len().min(40)]).unwrap_or_default();
        after.skip_space();
        self.error(&match (word.is_empty(), after.at_end()) {
            (true, true) => format!("expected {what}, but the file is cut off"),
            (true, false) => format!("expected {what}, but the line ends"),
            (false, true) => format!("expected {what}, but found \"{found}\"; the file may be cut off"),
            (false, false) => format!("expected {what}, but found \"{found}\""),
        })
    }

    #[cold]
    pub fn error(&self, message: &str) -> Error {
        let ends_line = |&at: &usize| match self.bytes[at] {
            b'\r' => byte_at(self.bytes, at + 1) != b'\n',
            byte => byte == b'\n',
        };
        bad_file(format!("line {}: {message}", 1 + (0..self.at).filter(ends_line).count()))
    }
}

#[cold]
#[inline(never)]
fn padded(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |eight, &byte| eight << 8 | u64::from(byte))
}
