//! Cuts a table into lines, and a line into fields.

use crate::formats::text::decimal;

/// Stands for any run of blanks and tabs.
pub const BLANK: u8 = b' ';
/// Of two that serve as well, the earlier counts.
pub const SEPARATORS: [u8; 5] = [b';', b'\t', b',', b'|', BLANK];

/// After a "#". A row that begins with one is a faulty point, and no comment.
const SPREADSHEET_ERRORS: &str = "N/A DIV/0! VALUE! REF! NAME? NUM! NULL! SPILL! CALC! ERROR!";

/// Those that have more than separators, without their ends.
pub fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    // Files that were joined together have a byte order mark at each seam.
    text.split(|&byte| byte == b'\n' || byte == b'\r')
        .map(|line| line.strip_prefix(b"\xef\xbb\xbf").unwrap_or(line))
        .filter(|line| line.iter().any(|&byte| byte > b' ' && !matches!(byte, b',' | b';' | b'|' | b'"')))
}

/// What follows the mark, if the line is a comment.
pub fn comment(line: &[u8]) -> Option<&[u8]> {
    match trimmed(line) {
        [b'#', rest @ ..] if SPREADSHEET_ERRORS.split(' ').any(|error| rest.starts_with(error.as_bytes())) => None,
        [b'#' | b'%', rest @ ..] | [b'/', b'/', rest @ ..] => Some(rest),
        _ => None,
    }
}

/// Without their quotes and the blanks around them. A field that begins with "# " begins a comment.
pub fn fields(line: &[u8], separator: u8) -> impl Iterator<Item = &[u8]> + Clone {
    let is_separator = move |byte: u8| if separator == BLANK { byte <= b' ' } else { byte == separator };
    let mut rest = Some(line);
    std::iter::from_fn(move || {
        let text = rest.take()?;
        let is_padding = |byte: u8| byte <= b' ' && (separator == BLANK || byte != separator);
        let text = &text[text.iter().position(|&byte| !is_padding(byte)).unwrap_or(text.len())..];
        if separator == BLANK && (text.is_empty() || text.starts_with(b"# ")) {
            return None;
        }
        let (may_be_quoted, mut is_quoted) = (text.first() == Some(&b'"'), false);
        let end = text.iter().position(|&byte| {
            is_quoted ^= may_be_quoted && byte == b'"';
            !is_quoted && is_separator(byte)
        });
        rest = end.map(|end| &text[end + 1..]);
        Some(match trimmed(&text[..end.unwrap_or(text.len())]) {
            [b'"', inner @ .., b'"'] | [b'\'', inner @ .., b'\''] => trimmed(inner),
            field => field,
        })
    })
}

/// Up to the last field that is not empty.
pub fn width(line: &[u8], separator: u8) -> usize {
    (1..).zip(fields(line, separator)).filter(|(_, field)| !field.is_empty()).last().map_or(0, |(count, _)| count)
}

/// With its decimal mark, or zero.
#[inline]
pub fn number(field: &[u8]) -> Option<(f64, u8)> {
    match decimal::parse(field, 0) {
        Some(number) if number.end == field.len() => Some((number.value, number.mark)),
        _ => field.strip_prefix(b"-").unwrap_or(field).eq_ignore_ascii_case(b"nan").then_some((f64::NAN, 0)),
    }
}

/// Of a line that has nothing else, as PTS has before each block of points.
pub fn count(line: &[u8]) -> Option<u64> {
    let mut words = line.split(|&byte| byte <= b' ' || matches!(byte, b',' | b';' | b'"')).filter(|it| !it.is_empty());
    let (digits, mut count) = (words.next()?, 0);
    (digits.len() < 19 && decimal::append_digits(digits, 0, &mut count) == digits.len() && words.next().is_none())
        .then_some(count)
}

fn trimmed(mut bytes: &[u8]) -> &[u8] {
    while let [0..=b' ', rest @ ..] | [rest @ .., 0..=b' '] = bytes {
        bytes = rest;
    }
    bytes
}
