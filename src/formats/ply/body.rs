//! The values after a PLY header, one at a time, in any encoding.

use super::header::{Element, Encoding, Property};
use crate::error::{Error, Result};
use crate::formats::scalar::{Scalar, whole};
use crate::formats::text::{self, Cursor};
use crate::formats::{MAX_VERTICES, Progress, bad_file, limits};

pub struct Body<'a> {
    pub cursor: Cursor<'a>,
    pub encoding: Encoding,
    pub progress: Progress<'a>,
    /// How many rows of a text had more values than the header declares.
    pub long_rows: usize,
    record_start: usize,
}

impl<'a> Body<'a> {
    pub fn new(cursor: Cursor<'a>, encoding: Encoding, progress: Progress<'a>) -> Self {
        Self { record_start: cursor.at, cursor, encoding, progress, long_rows: 0 }
    }

    pub fn rest(&self) -> &'a [u8] {
        &self.cursor.bytes[self.cursor.at..]
    }

    /// The element's count, once it is clear that the file is long enough for it.
    pub fn backed_count(&self, element: &Element) -> Result<usize> {
        let is_text = self.encoding == Encoding::Text;
        let least = |property: &Property| if is_text { 2 } else { property.length.unwrap_or(property.scalar).size() };
        let record_bytes = element.properties.iter().map(least).sum::<usize>() as u64;
        // The last value of a text needs no blank after it.
        if element.count.saturating_mul(record_bytes) > self.rest().len() as u64 + u64::from(is_text) {
            let (end, name, count) = (self.cursor.bytes.len(), text::name(element.name)?, element.count);
            return Err(bad_file(format!("byte {end}: the file is cut off; its header counts {count} of \"{name}\"")));
        }
        limits::check(element.count, MAX_VERTICES, "records in an element")?;
        Ok(if record_bytes == 0 { 0 } else { element.count as usize })
    }

    #[inline(never)]
    pub fn value(&mut self, scalar: Scalar) -> Result<f64> {
        if self.encoding == Encoding::Text {
            return self.cursor.required_number();
        }
        let bytes = self.take(scalar.size() as u64)?;
        Ok(scalar.read(bytes, self.encoding == Encoding::BigEndian))
    }

    /// In a text, any word that is no number is NaN.
    pub fn any_value(&mut self, scalar: Scalar) -> Result<f64> {
        if self.encoding != Encoding::Text {
            return self.value(scalar);
        }
        self.cursor.skip_space();
        if self.cursor.at_end() {
            return Err(self.cursor.not_a_number());
        }
        Ok(self.cursor.optional_double().unwrap_or(f64::NAN))
    }

    /// For a value that the model can do without: in a text, any word that is no finite number counts as zero.
    pub fn optional_value(&mut self, scalar: Scalar) -> Result<f32> {
        let value = self.any_value(scalar)? as f32;
        Ok(if value.is_finite() || self.encoding != Encoding::Text { value } else { 0.0 })
    }

    pub fn length(&mut self, scalar: Scalar) -> Result<u32> {
        whole(self.value(scalar)?).ok_or_else(|| self.error("a list's length is negative or not whole"))
    }

    pub fn take(&mut self, bytes: u64) -> Result<&'a [u8]> {
        let rest = self.rest();
        if bytes > rest.len() as u64 {
            return Err(self.error("the file is cut off"));
        }
        self.cursor.at += bytes as usize;
        Ok(&rest[..bytes as usize])
    }

    pub fn skip(&mut self, properties: &[Property]) -> Result<()> {
        for property in properties {
            let values = property.length.map_or(Ok(1), |length| self.length(length))?;
            if self.encoding != Encoding::Text {
                self.take(u64::from(values) * property.scalar.size() as u64)?;
            } else if (0..values).any(|_| self.cursor.word().is_empty()) {
                return Err(self.cursor.not_a_number());
            }
        }
        Ok(())
    }

    pub fn end_record(&mut self) -> Result<()> {
        self.progress.advance_to(self.cursor.at);
        if self.encoding == Encoding::Text && !self.cursor.at_line_end() {
            self.pass_undeclared_values()?;
        }
        self.record_start = self.cursor.at;
        Ok(())
    }

    /// A record that ends in the middle of a later line lacks a value instead, which would shift all that follow.
    fn pass_undeclared_values(&mut self) -> Result<()> {
        let record = self.cursor.bytes[self.record_start..self.cursor.at].trim_ascii_start();
        if record.iter().any(|byte| matches!(byte, b'\n' | b'\r')) {
            return Err(self.cursor.expected("the line to end after the values that the header declares"));
        }
        self.cursor.rest_of_line();
        self.long_rows += 1;
        Ok(())
    }

    #[cold]
    pub fn error(&self, message: &str) -> Error {
        match self.encoding {
            Encoding::Text => self.cursor.error(message),
            _ => bad_file(format!("byte {}: {message}", self.cursor.at)),
        }
    }
}
